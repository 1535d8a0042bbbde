"""Settling every column's role: the user's word first, then the guesses."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.header import unnamed
from mlp_tui.cells.meaning import name_words
from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.table import Table
from mlp_tui.cells.tidy import as_numbers, where, with_gaps
from mlp_tui.cells.wording import Warn, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.ams import are_event_weights
from mlp_tui.problem.dataset import Column, Role
from mlp_tui.readers.tables.roles import (
    category_decides_label,
    decides_label,
    describe,
    guess_role,
    repeats_label,
)
from mlp_tui.readers.tables.target import guess_target, is_continuous, learn_classes, quantity_values

Verdicts = dict[str, tuple[Role, str]]
_NO_TARGETS = ("dropped", "weight")


@dataclass(frozen=True, eq=False)
class Plan:
    cells: pd.DataFrame  # The rows that have a label.
    columns: tuple[Column, ...]
    classes: tuple[str, ...]  # Empty for a quantity.
    labels: NDArray[Any]
    event_weights: str | None = None  # This and the next name a column.
    row_weights: str | None = None


def make_plan(table: Table, options: Options, warn: Warn) -> Plan:
    verdicts = _chosen(table, options)
    if options.target is None:
        target, why = guess_target(table, verdicts)
        warn(f"Predicting {quoted(target)}: {why}. --target chooses another column.")
    else:
        target, why = table.find(options.target), "as asked"
    asked = verdicts[target][0] if target in verdicts else None
    weights = [name for name, (role, _) in verdicts.items() if role == "weight"]
    cells = with_gaps(table.cells, options.missing, [target, *weights])
    quantity = asked == "number" or (asked is None and is_continuous(cells[target]))
    if quantity:
        cells = cells.assign(**{target: quantity_values(cells[target], warn)})
    cells = labelled_rows(cells, target, warn)
    if len(cells) < 2:
        raise MlpError(f"{table.source} has {'only one' if len(cells) else 'no'} labelled row. Add more.")
    classes: tuple[str, ...] = ()
    if quantity:
        labels = cells[target].to_numpy()
        if labels.min() == labels.max():
            raise MlpError(
                f"The target {quoted(target)} is always {labels[0]:g}, so there is nothing to predict."
            )
        verdicts[target] = ("target", f"a quantity from {labels.min():.6g} to {labels.max():.6g}; {why}")
    else:
        classes = learn_classes(cells[target], asked == "category", warn)
        labels = positions_in(classes, cells[target])
        verdicts[target] = ("target", f"{len(classes)} classes; {why}")
    for position, name in enumerate(table.names):
        if name not in verdicts:
            guess = _guess(cells[name], position, table.has_header)
            verdicts[name] = (
                _unless_leaking(cells[name], guess, labels, len(classes), warn) if classes else guess
            )
    columns = tuple(describe(cells[name], *verdicts[name]) for name in table.names)
    return _with_weights(Plan(cells, columns, classes, labels), table, options, warn)


def column_weights(column: pd.Series) -> NDArray[np.float64]:
    weights = as_numbers(column).astype(np.float64)
    if (unusable := ~(weights >= 0)).any():
        raise MlpError(f"The weight {quoted(column.name)} is not 0 or more on {where(column, unusable)}.")
    return weights


def _with_weights(plan: Plan, table: Table, options: Options, warn: Warn) -> Plan:
    events, rows = (name and table.find(name) for name in (options.event_weight, options.weight))
    if events and not plan.classes:
        raise MlpError("Event weights score signal against background, so they need a target of classes.")
    if (
        rows
        and not events
        and plan.classes
        and are_event_weights(column_weights(plan.cells[rows]), plan.labels)
    ):
        warn(f"{quoted(rows)} makes one class a faint signal, so it is taken as event weights, for AMS.")
        events, rows = rows, None
    return replace(plan, event_weights=events, row_weights=rows)


def columns_without_target(table: Table, options: Options) -> tuple[Column, ...]:
    """What can be said of the columns while the target is in doubt or refused."""
    verdicts = _chosen(table, options)
    return tuple(
        describe(column, *(verdicts.get(str(name)) or _guess(column, position, table.has_header)))
        for position, (name, column) in enumerate(with_gaps(table.cells, options.missing).items())
    )


def labelled_rows(cells: pd.DataFrame, target: str, warn: Warn) -> pd.DataFrame:
    gaps = cells[target].isna().to_numpy()
    if not gaps.any():
        return cells
    warn(f"No label in {quoted(target)} on {where(cells[target], gaps)}: left out.")
    return cells[~gaps]


def _chosen(table: Table, options: Options) -> Verdicts:
    asked: dict[Role, list[str]] = {
        "number": table.find_all(options.number),
        "category": table.find_all(options.category),
        "dropped": table.find_all(options.drop),
        "weight": [table.find(name) for name in (options.weight, options.event_weight) if name is not None],
    }
    target = None if options.target is None else table.find(options.target)
    verdicts: Verdicts = {}
    for role, names in asked.items():
        for name in names:
            earlier = verdicts[name][0] if name in verdicts else role
            if earlier != role or (name == target and role in _NO_TARGETS):
                other = "target" if earlier == role else earlier
                raise MlpError(f"{quoted(name)} was given two roles, {other} and {role}. Choose one.")
            verdicts[name] = (role, "as asked")
    return verdicts


def _guess(column: pd.Series, position: int, has_header: bool) -> tuple[Role, str]:
    """R and pandas write row names under an empty name, which pandas reads back as "Unnamed: 0"."""
    if has_header and str(column.name).split(".")[0] in (unnamed(0), "Unnamed: 0") and column.is_unique:
        return "dropped", "a row index"
    return guess_role(column, position == 0)


def _unless_leaking(
    column: pd.Series, guess: tuple[Role, str], labels: NDArray[np.int32], classes: int, warn: Warn
) -> tuple[Role, str]:
    """A column that gives the answer away earns a perfect score and teaches nothing."""
    role, name = guess[0], quoted(column.name)
    if role != "dropped" and repeats_label(column, labels, classes):
        warn(f"{name} repeats the label, so it was set aside. --{role} brings it back.")
        return "dropped", "repeats the label"
    by_range = role == "number" and decides_label(as_numbers(column), labels)
    if by_range and "weight" in name_words(str(column.name)):
        warn(f"{name} is a weight that gives the label away, so it was set aside. --number brings it back.")
        return "dropped", "a weight that gives the label away"
    if by_range or (role == "category" and category_decides_label(column, labels)):
        warn(f"{name} alone decides the class. If it gives the answer away, leave it out with --drop.")
    return guess
