"""`mlp_tui.train`: the command, as a function."""

import os
import warnings
from dataclasses import replace
from typing import Any

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.targets import Classes
from mlp_tui.runs.diagnosis import diagnose
from mlp_tui.runs.model import Model, check_output
from mlp_tui.runs.results import notes_on, results
from mlp_tui.runs.run import IN_MEMORY, Run
from mlp_tui.runs.store import Store


def train(data: Any = "", *, output: str | os.PathLike[str] | None = None, **options: Any) -> Model:
    """Train on a named dataset, a file or a DataFrame, with the options of `mlp-tui train`.

    `test` may be a DataFrame too, and `from_` a model. The model's `report` is what `--json` prints.
    Nothing is saved unless `output` is given.
    """
    file = paths.typed(output) if output else None
    if file:  # Nobody should wait for a run that cannot be saved.
        check_output(file)
    start = options.pop("from_") if isinstance(options.get("from_"), Model) else None
    test_rows = options.pop("test") if hasattr(options.get("test"), "columns") else None
    stored = isinstance(data, str | os.PathLike)
    asked = Options(data if stored else IN_MEMORY, **options)
    in_memory = None if stored and test_rows is None else _dataset(data, stored, asked, test_rows)
    run = Run(asked, in_memory, start)
    frame = run.to_the_end()
    notes = notes_on(run, diagnose(frame, run.dataset))
    if frame.status == "diverged":
        raise MlpError(notes[-1])
    for note in notes:
        warnings.warn(note, stacklevel=2)
    saved = str(Store().follow(run, file).pin(frame)) if file else None
    return replace(run.model(frame), reporter=lambda: results(run, frame) | {"model": saved})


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
        column = data.rename(columns=str).get(dataset.encoding.target)
        if isinstance(column, pd.Series) and isinstance(column.dropna().iloc[0], str):
            return replace(dataset, target=replace(dataset.target, textual=True))
    return dataset
