"""Rows for a trained model, read as its training table was."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import gaps_outside, in_full, with_gaps
from mlp_tui.cells.opening import read_table
from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.table import Table, table_in_memory
from mlp_tui.cells.tidy import as_numbers, where
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.ams import are_event_weights
from mlp_tui.problem.dataset import Part
from mlp_tui.problem.encoder import encode_cells, matched_table
from mlp_tui.problem.extras import expand
from mlp_tui.problem.features import Encoding, Number
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.targets import Quantity, Target
from mlp_tui.readers.tables.label_file import with_labels
from mlp_tui.readers.tables.plan import column_weights, labelled_rows
from mlp_tui.readers.tables.target import quantity_values


def unheard(message: str) -> None:
    """For callers that have nowhere to show a warning."""


def read_for_model(
    path: Path,
    encoding: Encoding,
    options: Options,
    warn: Warn,
    classes: Sequence[str] = (),
) -> Table:
    """A file read as the model's training file was, under the names that the model knows."""
    encoding = replace(encoding, missing=(*encoding.missing, *options.missing))

    def read(decimal: str) -> tuple[Table, list[str]]:
        notes: list[str] = []
        table = read_table(
            path,
            notes.append,
            header=options.header,
            encoding=options.encoding,
            sheet=options.sheet,
            known=encoding.columns,
            answers={*encoding.words, *classes},
            decimal=decimal,
        )
        return matched_table(encoding, table, notes.append), notes

    readings = [read(".")]
    if readings[0][0].doubtful:
        readings.append(read(","))
        readings.sort(key=lambda reading: _strangeness(encoding, reading[0].cells))
    table, notes = readings[0]
    for note in notes:
        warn(note)
    return table


def _strangeness(encoding: Encoding, cells: pd.DataFrame) -> float:
    numbers = [feature for feature in encoding.features if isinstance(feature, Number)]
    return sum(_distance(as_numbers(cells[each.name]), each.centre, each.scale) for each in numbers)


def _distance(values: NDArray[Any], centre: float, scale: float) -> float:
    """By how many orders of magnitude, in all, the values differ from those of the training rows."""
    ratios = np.abs(values) / np.hypot(centre, scale)
    return float(np.abs(np.log10(ratios[ratios > 0])).sum())


def load_for_model(
    path: Path, inputs: Columns, target: Target, options: Options, warn: Warn = unheard
) -> Part:
    """Every labelled row of a file, encoded as the model expects."""
    return _labelled_part(
        read_for_model(path, inputs.encoding, options, warn, target.names), inputs, target, options, warn
    )


def rows_for_model(rows: Any, inputs: Columns, target: Target, options: Options, warn: Warn) -> Part:
    """The same for rows in memory."""
    table = table_in_memory(rows, warn, {*inputs.encoding.words, *target.names})
    return _labelled_part(matched_table(inputs.encoding, table, warn), inputs, target, options, warn)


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
    whole = table.cells.copy(deep=False)
    whole[name] = with_gaps(whole[[name]], (*encoding.missing, *options.missing), [name])[name]
    if isinstance(target, Quantity):
        whole[name] = quantity_values(_as_learned(whole[name], target), warn)
    else:
        written = replace(table, cells=whole).with_labels_in([name]).cells[name]
        whole[name] = gaps_outside(target.names, written)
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


def _as_learned(column: pd.Series, quantity: Quantity) -> pd.Series:
    """The K of "300K" may be a unit or mean thousands. The reading nearer the training rows wins."""
    readings = [in_full(column), column]
    read = ~np.isnan(as_numbers(column))  # "€3M" has only one reading.
    return min(readings, key=lambda each: _distance(as_numbers(each)[read], quantity.centre, quantity.scale))


def _class_labels(column: pd.Series, classes: Sequence[str], source: str) -> NDArray[np.int32]:
    labels = positions_in(classes, column)
    if (unknown := labels < 0).any():
        raise MlpError(
            f"{source} has the label {listed(column[unknown].unique().tolist())} on "
            f"{where(column, unknown)}, but the training classes are {listed(classes)}."
        )
    return labels
