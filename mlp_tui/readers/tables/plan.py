"""Settling every column's role: the user's word first, then the guesses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import in_full, with_gaps
from mlp_tui.cells.header import unnamed
from mlp_tui.cells.meaning import are_abbreviated, mixed_units, signs_on
from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.table import Table
from mlp_tui.cells.tidy import as_numbers, as_words, dates_in, is_text, where
from mlp_tui.cells.wording import Warn, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.ams import are_event_weights
from mlp_tui.problem.dataset import Column, Role
from mlp_tui.problem.features import MAX_CATEGORIES
from mlp_tui.problem.fitting import wild_values
from mlp_tui.readers.tables.identifiers import is_named_id
from mlp_tui.readers.tables.leaks import REPEATS, WEIGHS, unless_leaking
from mlp_tui.readers.tables.roles import AMOUNTS, FEATURE_ROLES, describe, guess_role
from mlp_tui.readers.tables.target import guess_target, is_continuous, learn_classes, quantity_values

Verdicts = dict[str, tuple[Role, str]]
_NO_TARGETS = ("dropped", "weight")


@dataclass(frozen=True, eq=False)
class Plan:
    cells: pd.DataFrame  # The rows that have a label.
    columns: tuple[Column, ...]
    classes: tuple[str, ...]  # Empty for a quantity.
    labels: NDArray[Any]
    event_weights: str | None = None  # This and the next two name a column.
    row_weights: str | None = None
    group: str | None = None
    day_first: Mapping[str, bool] = field(default_factory=dict)  # For each column of dates.
    signs: Mapping[str, str] = field(default_factory=dict)  # A column's currency or percent sign.

    @cached_property
    def wild(self) -> NDArray[np.bool_]:
        """The rows whose quantity is so far from all others that it is more likely a slip."""
        return np.zeros(len(self.labels), bool) if self.classes else wild_values(self.labels)


def make_plan(table: Table, options: Options, warn: Warn) -> Plan:
    verdicts = _chosen(table, options)
    if options.target is None:
        target, why = guess_target(table, verdicts)
        warn(f"Predicting {quoted(target)}: {why}. --target chooses another column.")
    else:
        target, why = table.find(options.target), "as asked"
    asked = verdicts[target][0] if target in verdicts else None
    weights = _with_role(verdicts, "weight")
    table = replace(table, cells=with_gaps(table.cells, options.missing, [target, *weights]))
    table = _unabbreviated(table, _with_role(verdicts, "category"))
    undeclared = asked is None and target not in table.categories
    quantity = asked == "number" or (
        undeclared and is_continuous(table.cells[target]) and not _holds_codes(table, target)
    )
    if quantity:
        if asked is None and len(signs := table.signs.get(table.names.index(target), ())) > 1:
            raise MlpError(f"The target {_mixture(table.cells[target], signs)}. Convert it to one.")
        cells = table.cells.assign(**{target: quantity_values(table.cells[target], warn)})
    else:
        cells = table.with_labels_in([target]).cells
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
    guesses = {
        name: _guess_in(table, cells[name], position, warn)
        for position, name in enumerate(table.names)
        if name not in verdicts
    }
    verdicts |= _without_leaks(cells, guesses, verdicts, labels, len(classes), warn)
    cells = replace(table, cells=cells).with_labels_in(_with_role(verdicts, "category")).cells
    plan = Plan(
        cells,
        tuple(describe(cells[name], *verdicts[name]) for name in table.names),
        classes,
        labels,
        group=options.group and table.find(options.group),
        day_first={name: _day_first(cells[name], warn) for name in _with_role(verdicts, "date")},
        signs={table.names[position]: signs[0] for position, signs in table.signs.items() if len(signs) == 1},
    )
    if plan.group == target:
        raise MlpError(f"{quoted(target)} is the target, so it cannot name the groups too.")
    return _with_weights(plan, table, options, warn)


def _unabbreviated(table: Table, categories: list[str]) -> Table:
    """With amounts such as "€1.2M" and "€500K" written out."""
    cells, signs = table.cells.copy(deep=False), dict(table.signs)
    for position, (name, column) in enumerate(table.cells.items()):
        if is_text(column) and name not in categories and are_abbreviated(list(column.cat.categories[:500])):
            cells[name] = in_full(column)
            if found := signs_on(word.rstrip("kKMB ") for word in column.cat.categories):
                signs[position] = found
    return replace(table, cells=cells, signs=signs)


def _without_leaks(
    cells: pd.DataFrame, guesses: Verdicts, chosen: Verdicts, labels: NDArray[Any], classes: int, warn: Warn
) -> Verdicts:
    """With nothing else to learn from, a copy of the label is kept, and a row index is a curve's x."""
    verdicts = {name: unless_leaking(cells[name], guess, labels, classes) for name, guess in guesses.items()}
    if not any(role in FEATURE_ROLES for role, _ in (chosen | verdicts).values()):
        axes = [name for name in guesses if not classes and _may_be_axis(cells[name], guesses[name][1])]
        axis: tuple[Role, str] = ("number", "the only numbers to learn from")
        return guesses | dict.fromkeys(axes, axis)
    for name, (_, why) in verdicts.items():
        if why in (REPEATS, WEIGHS):
            warn(f"{quoted(name)} {why}, so it was set aside. --{guesses[name][0]} brings it back.")
    return verdicts


def _may_be_axis(column: pd.Series, why: str) -> bool:
    return not is_text(column) and why not in ("constant", "empty") and not is_named_id(str(column.name))


def _holds_codes(table: Table, target: str) -> bool:
    """Whether its numbers are written as no quantity's are: 007, or both 1.1 and 1.10."""
    if table.cells[target].nunique() > min(MAX_CATEGORIES, len(table.cells) / 4):
        return False
    words = as_words(table.with_labels_in([target]).cells[target])[1]
    sections = [word for word in words if re.fullmatch(r"\d+\.[1-9]\d?", word)]
    twins = len(sections) == len(words) and any(word + "0" in sections for word in sections)
    return twins or any(re.fullmatch(r"0\d+", word) for word in words)


def _with_role(verdicts: Verdicts, wanted: Role) -> list[str]:
    return [name for name, (role, _) in verdicts.items() if role == wanted]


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


def _guess_in(table: Table, column: pd.Series, position: int, warn: Warn) -> tuple[Role, str]:
    """The guess, given what the file itself says of the column."""
    guess, signs = _guess(column, position, table.has_header), table.signs.get(position, ())
    if guess[0] != "number":
        signs = mixed_units(list(column.cat.categories[:500])) if is_text(column) else ()
    if len(signs) > 1:
        asking = "number" if guess[0] == "number" else "category"
        warn(f"{_mixture(column, signs)}, so it was set aside. Convert it to one, or insist with --{asking}.")
        return "dropped", f"{AMOUNTS} {' and '.join(signs)}"
    if column.name in table.categories and not is_text(column) and 1 < column.nunique() <= MAX_CATEGORIES:
        return "category", f"{column.nunique()} categories, as declared"
    return guess


def _mixture(column: pd.Series, signs: tuple[str, ...]) -> str:
    kinds = "units" if any(sign == "%" or sign.islower() for sign in signs) else "currencies"
    return f"{quoted(column.name)} mixes the {kinds} {' and '.join(signs)}, which share no scale"


def _day_first(column: pd.Series, warn: Warn) -> bool:
    if not is_text(column):
        return False
    dates = dates_in(column)
    day_first, doubtful = dates.likely_day_first()
    these = f"Dates such as {quoted(column.dropna().iloc[0])} in {quoted(column.name)}"
    if dates.may_be_year_first():
        warn(f"{these} were read with the year last. If it is first, write them as 2024-01-31.")
    elif doubtful:
        warn(f"{these} were read month first. If the day is first, write them as 2024-01-31.")
    return day_first
