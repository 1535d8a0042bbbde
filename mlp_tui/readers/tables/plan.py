"""Settling every column's role: the user's word first, then the guesses."""

from dataclasses import dataclass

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
from mlp_tui.problem.dataset import Column, Role, TableOptions
from mlp_tui.readers.tables.roles import (
    category_decides_label,
    decides_label,
    describe,
    guess_role,
    repeats_label,
)
from mlp_tui.readers.tables.target import guess_target, learn_classes

Verdicts = dict[str, tuple[Role, str]]


@dataclass(frozen=True, eq=False)
class Plan:
    cells: pd.DataFrame  # The rows that have a label.
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    labels: NDArray[np.int32]


def make_plan(table: Table, options: TableOptions, warn: Warn) -> Plan:
    verdicts = _chosen(table, options)
    if options.target is None:
        target, why = guess_target(table, verdicts)
        warn(f"Predicting {quoted(target)}: {why}. --target chooses another column.")
    else:
        target, why = table.find(options.target), "as asked"
    insisted = target in table.find_all(options.category)
    weights = [name for name, (role, _) in verdicts.items() if role == "weight"]
    cells = labelled_rows(with_gaps(table.cells, options.missing, [target, *weights]), target, warn)
    if len(cells) < 2:
        raise MlpError(f"{table.source} has {'only one' if len(cells) else 'no'} labelled row. Add more.")
    classes = learn_classes(cells[target], insisted, warn)
    labels = positions_in(classes, cells[target])
    verdicts[target] = ("target", f"{len(classes)} classes; {why}")
    for position, name in enumerate(table.names):
        if name not in verdicts:
            guess = _guess(cells[name], position, table.has_header)
            verdicts[name] = _unless_leaking(cells[name], guess, labels, len(classes), warn)
    return Plan(cells, tuple(describe(cells[name], *verdicts[name]) for name in table.names), classes, labels)


def columns_without_target(table: Table, options: TableOptions) -> tuple[Column, ...]:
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


def _chosen(table: Table, options: TableOptions) -> Verdicts:
    asked: dict[Role, list[str]] = {
        "number": table.find_all(options.number),
        "category": table.find_all(options.category),
        "dropped": table.find_all(options.drop),
        "weight": [] if options.weight is None else [table.find(options.weight)],
    }
    target = None if options.target is None else table.find(options.target)
    verdicts: Verdicts = {}
    for role, names in asked.items():
        for name in names:
            earlier = verdicts[name][0] if name in verdicts else role
            if earlier != role or (name == target and role != "category"):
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
