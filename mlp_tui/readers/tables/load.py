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
from mlp_tui.options import Options
from mlp_tui.problem.ams import are_event_weights, rescaled
from mlp_tui.problem.dataset import Column, Dataset, Part
from mlp_tui.problem.encoder import (
    ALL,
    Rows,
    check_numbers,
    encode_cells,
    fit_category,
    fit_number,
    matched_cells,
)
from mlp_tui.problem.extras import expand
from mlp_tui.problem.features import Encoding, Feature, Number
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.splits import RANDOM, Split, strata, stratified_split
from mlp_tui.problem.targets import Classes, Quantity, Target
from mlp_tui.readers.tables.label_file import with_labels
from mlp_tui.readers.tables.plan import Plan, column_weights, columns_without_target, labelled_rows, make_plan
from mlp_tui.readers.tables.target import DoubtfulTarget, quantity_values

__all__ = [
    "DoubtfulTarget",
    "load_for_model",
    "load_rows",
    "load_table",
    "preview_columns",
    "read_for_model",
    "rows_for_model",
]


def _unheard(message: str) -> None:
    """For callers that have nowhere to show a warning."""


def load_table(path: Path, options: Options, test_rows: Any = None) -> Dataset:
    warnings: list[str] = []
    table = read_table(path, warnings.append, header=options.header)
    return _dataset(table, Path(path.name.removesuffix(".gz")).stem, options, warnings, test_rows)


def load_rows(rows: Any, options: Options, test_rows: Any = None, tested: bool = True) -> Dataset:
    """As `load_table`, for a DataFrame, a list of dicts, a dict of lists or a 2-D array.

    Unless it is to be `tested`, every row trains, and the test part is empty.
    """
    warnings: list[str] = []
    table = table_in_memory(_with_text_names(rows), warnings.append)
    return _dataset(table, "table", options, warnings, _with_text_names(test_rows), tested)


def _with_text_names(rows: Any) -> Any:
    """A DataFrame's column 3 is the one that pandas calls 3, not the third."""
    return rows.set_axis(list(map(str, rows.columns)), axis=1) if isinstance(rows, pd.DataFrame) else rows


def preview_columns(path: Path, options: Options) -> tuple[Column, ...]:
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
    options: Options,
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
    path: Path, inputs: Columns, target: Target, options: Options, warn: Warn = _unheard
) -> Part:
    """Every labelled row of a file, encoded as the model expects."""
    return _labelled_part(
        read_for_model(path, inputs.encoding, options, warn, target.names), inputs, target, options, warn
    )


def rows_for_model(rows: Any, inputs: Columns, target: Target, options: Options, warn: Warn) -> Part:
    """The same for rows in memory."""
    table = table_in_memory(rows, warn, {*inputs.encoding.words, *target.names})
    return _labelled_part(
        replace(table, cells=matched_cells(inputs.encoding, table, warn)), inputs, target, options, warn
    )


def _labelled_part(table: Table, inputs: Columns, target: Target, options: Options, warn: Warn) -> Part:
    encoding = inputs.encoding
    if options.labels is not None:
        table, name = with_labels(table, Path(options.labels), options.target, warn)
    elif options.target is not None:
        name = table.find(options.target)
    elif (name := encoding.target) not in table.names:
        raise MlpError(
            f"{table.source} has no column {quoted(name)} to score against. Name the labels' column with "
            "--target, or their file with --labels (--test-labels for --test)."
        )
    column = with_gaps(table.cells[[name]], (*encoding.missing, *options.missing), [name])[name]
    whole = table.cells.copy(deep=False)
    whole[name] = gaps_outside(target.names, column) if target.names else quantity_values(column, warn)
    cells = labelled_rows(whole, name, warn)
    if cells.empty:
        raise MlpError(f"{table.source} has no labelled rows: {quoted(name)} is empty.")
    labels = (
        _class_labels(cells[name], target.names, table.source) if target.names else cells[name].to_numpy()
    )
    asked = options.event_weight or options.weight
    weight = encoding.weight if asked is None else table.find(asked)
    weights = column_weights(cells[weight]) if weight in table.names and target.names else None
    if weights is not None and asked and not options.event_weight and not are_event_weights(weights, labels):
        weights = None  # Weights for training play no part in a score.
    encoded = expand(encode_cells(encoding, cells), inputs.extras)
    return Part(encoded, labels, weights, cells=whole, positions=np.flatnonzero(whole[name].notna()))


def _class_labels(column: pd.Series, classes: Sequence[str], source: str) -> NDArray[np.int32]:
    labels = positions_in(classes, column)
    if (unknown := labels < 0).any():
        raise MlpError(
            f"{source} has the label {listed(column[unknown].unique().tolist())} on "
            f"{where(column, unknown)}, but the training classes are {listed(classes)}."
        )
    return labels


def make_part(plan: Plan, encoding: Encoding, rows: Rows) -> Part:
    labels, events, counts = plan.labels[rows], None, None
    if plan.event_weights:
        every = column_weights(plan.cells[plan.event_weights])
        events = rescaled(every[rows], labels, np.bincount(plan.labels, every))
    if plan.row_weights:
        counts = column_weights(plan.cells[plan.row_weights])[rows]
    inputs, positions = encode_cells(encoding, plan.cells, rows), np.arange(len(plan.cells))[rows]
    return Part(inputs, labels, events, counts, cells=plan.cells, positions=positions)


def _with_label_file(table: Table, options: Options, warn: Warn) -> tuple[Table, Options]:
    if options.labels is None:
        return table, options
    table, target = with_labels(table, Path(options.labels), options.target, warn)
    return table, options.changed(target=target)


def _dataset(
    table: Table, name: str, options: Options, warnings: list[str], test_rows: Any, tested: bool = True
) -> Dataset:
    if options.test_labels is not None and options.test is None:
        raise MlpError("--test-labels needs --test, the file of rows that those labels belong to.")
    table, options = _with_label_file(table, options, warnings.append)
    plan = make_plan(table, options, warnings.append)
    train: Rows = ALL
    held_out = np.arange(0)
    if tested and options.test is None and test_rows is None:
        train, held_out = stratified_split(plan.labels if plan.classes else strata(plan.labels))
        if not len(held_out):
            raise MlpError(
                f"{table.source} has too few rows to hold some back for testing. Add rows, or give --test."
            )
    encoding = _fit(plan, train, options, warnings.append)
    target = Classes(plan.classes) if plan.classes else Quantity.fitted(encoding.target, plan.labels[train])
    if test_rows is not None:
        test = rows_for_model(test_rows, Columns(encoding), target, Options(), warnings.append)
        split = Split("given", "the rows of test")
    elif options.test is None:
        test, split = make_part(plan, encoding, held_out), RANDOM
    else:
        wanted = encoding.target if options.test_labels else None
        reading = Options(target=wanted, labels=options.test_labels, header=options.header)
        test = load_for_model(Path(options.test), Columns(encoding), target, reading, warnings.append)
        split = Split("given", "the rows of --test")
    learned, notes = make_part(plan, encoding, train), tuple(dict.fromkeys(warnings))
    return Dataset(
        name, "table", Columns(encoding), target, learned, test, "table", split, plan.columns, notes
    )


def _fit(plan: Plan, train: Rows, options: Options, warn: Warn) -> Encoding:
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
    return Encoding(tuple(features), names, by_role["target"], plan.event_weights, missing)
