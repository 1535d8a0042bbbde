"""What is to be learned from a table: its labelled rows, its labels, and every column's role."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import unabbreviated, with_gaps
from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.table import Table
from mlp_tui.cells.tidy import as_numbers, as_words, dates_in, is_text, where
from mlp_tui.cells.wording import Warn, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.ams import are_event_weights
from mlp_tui.problem.dataset import Column
from mlp_tui.problem.features import MAX_CATEGORIES
from mlp_tui.problem.fitting import wild_values
from mlp_tui.readers.tables.roles import describe
from mlp_tui.readers.tables.target import guess_target, is_continuous, learn_classes, quantity_values
from mlp_tui.readers.tables.verdicts import chosen_roles, guessed_roles, mixture, with_role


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
    verdicts = chosen_roles(table, options)
    if options.target is None:
        target, why = guess_target(table, verdicts)
        warn(f"Predicting {quoted(target)}: {why}. --target chooses another column.")
    else:
        target, why = table.find(options.target), ""
    cells = with_gaps(table.cells, options.missing, [target, *with_role(verdicts, "weight")])
    table = replace(table, cells=unabbreviated(cells, spared=with_role(verdicts, "category")))

    asked = verdicts[target][0] if target in verdicts else None
    if asked == "number" or (asked is None and _is_quantity(table, target)):
        table = _with_quantities(table, target, warn)
        classes: tuple[str, ...] = ()
        labels = table.cells[target].to_numpy()
        what = f"a quantity from {labels.min():.6g} to {labels.max():.6g}"
    else:
        table = _labelled(table.with_labels_in([target]), target, warn)
        classes = learn_classes(table.cells[target], asked == "category", warn)
        labels = positions_in(classes, table.cells[target])
        what = f"{len(classes)} classes"
    verdicts[target] = ("target", f"{what}; {why}" if why else what)

    verdicts |= guessed_roles(table, verdicts, labels, len(classes), warn)
    cells = table.with_labels_in(with_role(verdicts, "category")).cells
    plan = Plan(
        cells,
        tuple(describe(cells[name], *verdicts[name]) for name in table.names),
        classes,
        labels,
        group=options.group and table.find(options.group),
        day_first={name: _day_first(cells[name], warn) for name in with_role(verdicts, "date")},
        signs={table.names[position]: signs[0] for position, signs in table.signs.items() if len(signs) == 1},
    )
    if plan.group == target:
        raise MlpError(f"{quoted(target)} is the target, so it cannot name the groups too.")
    return _with_weights(plan, table, options, warn)


def _is_quantity(table: Table, target: str) -> bool:
    if target in table.categories or not is_continuous(table.cells[target]) or _holds_codes(table, target):
        return False
    if len(signs := table.signs.get(table.names.index(target), ())) > 1:
        raise MlpError(f"The target {mixture(table.cells[target], signs)}. Convert it to one.")
    return True


def _holds_codes(table: Table, target: str) -> bool:
    """Whether its numbers are written as no quantity's are: 007, or both 1.1 and 1.10."""
    if table.cells[target].nunique() > min(MAX_CATEGORIES, len(table.cells) / 4):
        return False
    words = as_words(table.with_labels_in([target]).cells[target])[1]
    sections = [word for word in words if re.fullmatch(r"\d+\.[1-9]\d?", word)]
    twins = len(sections) == len(words) and any(word + "0" in sections for word in sections)
    return twins or any(re.fullmatch(r"0\d+", word) for word in words)


def _with_quantities(table: Table, target: str, warn: Warn) -> Table:
    """The rows whose target is a number."""
    cells = table.cells.assign(**{target: quantity_values(table.cells[target], warn)})
    table = _labelled(replace(table, cells=cells), target, warn)
    if (value := table.cells[target].min()) == table.cells[target].max():
        raise MlpError(f"The target {quoted(target)} is always {value:g}, so there is nothing to predict.")
    return table


def _labelled(table: Table, target: str, warn: Warn) -> Table:
    cells = labelled_rows(table.cells, target, warn)
    if len(cells) < 2:
        raise MlpError(f"{table.source} has {'only one' if len(cells) else 'no'} labelled row. Add more.")
    return replace(table, cells=cells)


def column_weights(column: pd.Series) -> NDArray[np.float64]:
    weights = as_numbers(column).astype(np.float64)
    if (unusable := ~(weights >= 0)).any():
        raise MlpError(f"The weight {quoted(column.name)} is not 0 or more on {where(column, unusable)}.")
    return weights


def _with_weights(plan: Plan, table: Table, options: Options, warn: Warn) -> Plan:
    events, rows = (name and table.find(name) for name in (options.event_weight, options.weight))
    if events and not plan.classes:
        raise MlpError("Event weights score signal against background, so they need a target of classes.")
    undeclared = rows and not events and plan.classes
    if undeclared and are_event_weights(column_weights(plan.cells[rows]), plan.labels):
        warn(f"{quoted(rows)} makes one class a faint signal, so it is taken as event weights, for AMS.")
        events, rows = rows, None
    return replace(plan, event_weights=events, row_weights=rows)


def labelled_rows(cells: pd.DataFrame, target: str, warn: Warn) -> pd.DataFrame:
    gaps = cells[target].isna().to_numpy()
    if not gaps.any():
        return cells
    warn(f"No label in {quoted(target)} on {where(cells[target], gaps)}: left out.")
    return cells[~gaps]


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
