"""`mlp_tui.train` and `mlp_tui.compare`: the commands, as functions."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from mlp_engine import threads
from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.targets import Classes
from mlp_tui.runs.comparison import Comparison, checked_variations
from mlp_tui.runs.diagnosis import diagnose
from mlp_tui.runs.model import Model, check_output
from mlp_tui.runs.results import notes_on, results
from mlp_tui.runs.run import IN_MEMORY, Run
from mlp_tui.runs.store import Store


def train(data: Any = None, *, output: str | os.PathLike[str] | None = None, **options: Any) -> Model:
    """Train on a named dataset, a file or a DataFrame, with the options of `mlp-tui train`.

        model = mlp_tui.train("penguins", target="species", hidden=(64, 32), epochs=50)

    Write `_` for `-` in an option's name. `test` may be a DataFrame too, and `from_` a model. The model's
    `report` is what `--json` prints. Nothing is saved unless `output` is given.
    """
    file = paths.typed(output) if output else None
    if file:  # Nobody should wait for a run that cannot be saved.
        check_output(file)
    start = options.pop("from_") if isinstance(options.get("from_"), Model) else None
    if data is None and (start or options.get("from_")):
        data = ""  # The earlier run's.
    run = Run(*_asked(data, options), start)
    frame = run.to_the_end()
    notes = notes_on(run, diagnose(frame, run.dataset))
    if frame.status == "diverged":
        raise MlpError(notes[-1])
    for note in notes:
        warnings.warn(note, stacklevel=2)
    saved = Store().follow(run, file).pin(frame) if file else None
    return replace(run.model(frame), reporter=lambda: results(run, frame, saved))


def compare(
    data: Any, *, vary: Mapping[str, Iterable[Any]] | None = None, seeds: int = 1, **options: Any
) -> list[dict[str, Any]]:
    """Train every combination of the options in `vary`, and give what `mlp-tui compare --json` prints.

        best, *others = mlp_tui.compare("spiral", vary={"rate": [0.003, 0.03]}, seeds=5)

    The data and the other options are as for `train`.
    """
    if not isinstance(seeds, Integral) or seeds < 1:
        raise MlpError(f"seeds must be a whole number of 1 or more, not {seeds!r}.")
    if vary is not None and not isinstance(vary, Mapping):
        raise MlpError('Give vary as a dict of lists, such as {"rate": [0.01, 0.1]}.')
    varied = checked_variations(vary or {})
    asked, dataset = _asked(data, options)
    comparison = Comparison(asked, varied, int(seeds), dataset)
    for note in comparison.dataset.warnings:
        warnings.warn(note, stacklevel=2)
    with threads.limit(asked.threads):
        comparison.run()
    return comparison.report()


def _asked(data: Any, given: dict[str, Any]) -> tuple[Options, Dataset | None]:
    """The options and, if any of the rows are in memory, the dataset."""
    if data is None:
        raise MlpError('Give the data to learn from: a DataFrame, a file, or a name such as "spiral".')
    test_rows = given.pop("test") if hasattr(given.get("test"), "columns") else None
    stored = isinstance(data, str | os.PathLike)
    options = Options(data if stored else IN_MEMORY, **given)
    if test_rows is not None:
        return options.changed(test=IN_MEMORY), _dataset(data, stored, options, test_rows)
    return options, None if stored else _dataset(data, stored, options, None)


def _dataset(data: Any, stored: bool, options: Options, test_rows: Any) -> Dataset:
    import pandas as pd

    from mlp_tui.readers.catalogue import table_file
    from mlp_tui.readers.tables.load import load_rows, load_table

    if stored:
        if not (file := table_file(options.data)):
            raise MlpError(f"Test rows go with a table of your own, and {options.data} is not one.")
        return load_table(file, options, test_rows)
    dataset = load_rows(data, options, test_rows)
    assert dataset.encoding
    if isinstance(dataset.target, Classes) and isinstance(data, pd.DataFrame):
        # Labels that were given as text, such as "1", must come back as text.
        column = data.rename(columns=str).get(dataset.encoding.target)
        if isinstance(column, pd.Series) and isinstance(column.dropna().iloc[0], str):
            return replace(dataset, target=replace(dataset.target, textual=True))
    return dataset
