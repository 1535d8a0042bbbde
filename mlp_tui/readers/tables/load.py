"""The table reader's entry points: a dataset to train on, a preview of its columns, rows to score."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.table import Table, read_table, table_in_memory
from mlp_tui.cells.tidy import as_numbers, gaps_outside, where, with_gaps
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.problem.ams import rescaled
from mlp_tui.problem.dataset import Column, Dataset, Part, TableOptions
from mlp_tui.problem.encoder import (
    ALL,
    Rows,
    check_numbers,
    encode_cells,
    fit_category,
    fit_number,
    matched_cells,
)
from mlp_tui.problem.features import Encoding, Feature, Number
from mlp_tui.problem.splits import stratified_split
from mlp_tui.readers.tables.label_file import with_labels
from mlp_tui.readers.tables.plan import Plan, columns_without_target, labelled_rows, make_plan
from mlp_tui.readers.tables.target import DoubtfulTarget

__all__ = ["DoubtfulTarget", "load_for_model", "load_rows", "load_table", "preview_columns", "read_for_model"]


def _unheard(message: str) -> None:
    """For callers that have nowhere to show a warning."""


def load_table(path: Path, options: TableOptions) -> Dataset:
    warnings: list[str] = []
    table = read_table(path, warnings.append, header=options.header)
    return _dataset(table, Path(path.name.removesuffix(".gz")).stem, options, warnings)


def load_rows(rows: Any, options: TableOptions) -> Dataset:
    """As `load_table`, for a DataFrame, a list of dicts, a dict of lists or a 2-D array."""
    warnings: list[str] = []
    if isinstance(rows, pd.DataFrame):  # Its column 3 is the one that pandas calls 3, not the third.
        rows = rows.set_axis(list(map(str, rows.columns)), axis=1)
    return _dataset(table_in_memory(rows, warnings.append), "table", options, warnings)


def preview_columns(path: Path, options: TableOptions) -> tuple[Column, ...]:
    """How each column would be read. While the target is doubtful or refused, no column has that role."""
    table = read_table(path, _unheard, header=options.header)
    table, options = _with_label_file(table, options, _unheard)
    try:
        return make_plan(table, options, _unheard).columns
    except MlpError:
        return columns_without_target(table, options)


def read_for_model(
    path: Path,
    encoding: Encoding,
    options: TableOptions,
    warn: Warn,
    classes: Sequence[str] = (),
    verbatim: bool = False,
) -> Table:
    """A file read as the model's training file was, under the names that the model knows."""
    encoding = replace(encoding, missing=(*encoding.missing, *options.missing))

    def read(decimal: str) -> tuple[Table, list[str]]:
        notes: list[str] = []
        table = read_table(
            path,
            notes.append,
            header=options.header,
            known=encoding.columns,
            answers={*encoding.words, *classes},
            decimal=decimal,
            verbatim=verbatim,
        )
        return replace(table, cells=matched_cells(encoding, table, notes.append)), notes

    readings = [read(".")]
    if readings[0][0].doubtful:
        readings.append(read(","))
        readings.sort(key=lambda reading: _strangeness(encoding, reading[0].cells))
    table, notes = readings[0]
    for note in notes:
        warn(note)
    return table


def _strangeness(encoding: Encoding, cells: pd.DataFrame) -> float:
    """By how many orders of magnitude, in all, the numbers differ from those of the training rows."""
    numbers = [feature for feature in encoding.features if isinstance(feature, Number)]
    ratios = (np.abs(as_numbers(cells[each.name])) / np.hypot(each.centre, each.scale) for each in numbers)
    return sum(float(np.abs(np.log10(ratio[ratio > 0])).sum()) for ratio in ratios)


def load_for_model(
    path: Path, encoding: Encoding, classes: Sequence[str], options: TableOptions, warn: Warn = _unheard
) -> Part:
    """Every labelled row of a file, encoded as the model expects."""
    table = read_for_model(path, encoding, options, warn, classes)
    if options.labels is not None:
        table, target = with_labels(table, Path(options.labels), options.target, warn)
    elif options.target is not None:
        target = table.find(options.target)
    elif (target := encoding.target) not in table.names:
        raise MlpError(
            f"{path} has no column {quoted(target)} to score against. Name the labels' column with --target, "
            "or their file with --labels (--test-labels for --test)."
        )
    column = with_gaps(table.cells[[target]], (*encoding.missing, *options.missing), [target])[target]
    cells = table.cells.copy(deep=False)
    cells[target] = gaps_outside(classes, column)
    cells = labelled_rows(cells, target, warn)
    if cells.empty:
        raise MlpError(f"{path} has no labelled rows: {quoted(target)} is empty.")
    labels = positions_in(classes, cells[target])
    if (unknown := labels < 0).any():
        raise MlpError(
            f"{path} has the label {listed(cells[target][unknown].unique().tolist())} on "
            f"{where(cells[target], unknown)}, but the training classes are {listed(classes)}."
        )
    weight = encoding.weight if options.weight is None else table.find(options.weight)
    weights = event_weights(cells[weight]) if weight in table.names else None
    return Part(encode_cells(encoding, cells), labels, weights, cells)


def event_weights(column: pd.Series) -> NDArray[np.float64]:
    weights = as_numbers(column).astype(np.float64)
    if (unusable := ~(weights >= 0)).any():
        raise MlpError(f"The weight {quoted(column.name)} is not 0 or more on {where(column, unusable)}.")
    return weights


def make_part(plan: Plan, encoding: Encoding, rows: Rows, shown: bool = False) -> Part:
    """These rows of a table. A part that is `shown` keeps its cells."""
    labels, weights = plan.labels[rows], None
    if encoding.weight is not None:
        every = event_weights(plan.cells[encoding.weight])
        weights = rescaled(every[rows], labels, np.bincount(plan.labels, every))
    cells = plan.cells.iloc[rows] if shown else None
    return Part(encode_cells(encoding, plan.cells, rows), labels, weights, cells)


def _with_label_file(table: Table, options: TableOptions, warn: Warn) -> tuple[Table, TableOptions]:
    if options.labels is None:
        return table, options
    table, target = with_labels(table, Path(options.labels), options.target, warn)
    return table, replace(options, target=target)


def _dataset(table: Table, name: str, options: TableOptions, warnings: list[str]) -> Dataset:
    if options.test_labels is not None and options.test is None:
        raise MlpError("--test-labels needs --test, the file of rows that those labels belong to.")
    if options.balanced:
        raise MlpError(f"{name} has no balanced subset. `mlp-tui datasets list` shows the datasets that do.")
    table, options = _with_label_file(table, options, warnings.append)
    plan = make_plan(table, options, warnings.append)
    train: Rows = ALL
    if options.test is None:
        train, tested = stratified_split(plan.labels)
        if not len(tested):
            raise MlpError(
                f"{table.source} has too few rows to hold some back for testing. Add rows, or give --test."
            )
        encoding = _fit(plan, train, options, warnings.append)
        test = make_part(plan, encoding, tested, shown=True)
    else:
        encoding = _fit(plan, train, options, warnings.append)
        wanted = encoding.target if options.test_labels else None
        reading = TableOptions(target=wanted, labels=options.test_labels, header=options.header)
        test = load_for_model(Path(options.test), encoding, plan.classes, reading, warnings.append)
    return Dataset(
        name,
        "table",
        plan.classes,
        make_part(plan, encoding, train),
        test,
        recipe="table",
        encoding=encoding,
        columns=plan.columns,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _fit(plan: Plan, train: Rows, options: TableOptions, warn: Warn) -> Encoding:
    features: list[Feature] = []
    for column in plan.columns:
        cells = plan.cells[column.name]
        if column.role == "number":
            check_numbers(cells, warn)
            features.append(fit_number(cells, train))
        elif column.role == "category" and (category := fit_category(cells, train)).values:
            features.append(category)
    if not features:
        reasons = [f"{quoted(c.name)}: {c.why}" for c in plan.columns if c.role == "dropped"]
        advice = f" ({listed(reasons, str)}). --number or --category brings one back" if reasons else ""
        raise MlpError(f"No column is left to learn from{advice}.")
    by_role = {column.role: column.name for column in plan.columns}
    names, missing = tuple(column.name for column in plan.columns), tuple(dict.fromkeys(options.missing))
    return Encoding(tuple(features), names, by_role["target"], by_role.get("weight"), missing)
