"""A table's columns, in the forms that the searches for ties take."""

import numpy as np
import pandas as pd

from mlp_tui.cells.meaning import is_clock
from mlp_tui.cells.tidy import as_dates, as_numbers, as_pairs, dates_in, is_text
from mlp_tui.cells.wording import quoted
from mlp_tui.problem.dataset import Column
from mlp_tui.readers.tables.plan import Plan
from mlp_tui.readers.tables.roles import AMOUNTS, CLOCK_TIMES, guess_role
from mlp_tui.readers.tables.ties.likeness import Trait
from mlp_tui.readers.tables.ties.order import Order, is_named_clock, order_by_column

_MOST_COUNTERS = 3


def traits_of(plan: Plan) -> tuple[list[Trait], list[Trait]]:
    """The features that are not dates, and those that are."""
    traits, dates = [], []
    for column in plan.columns:
        name, cells = column.name, plan.cells[column.name]
        if column.role == "number":
            traits.append(Trait(name, as_numbers(cells)))
        elif column.role == "category":
            traits.append(Trait(name, pd.factorize(cells)[0], coded=True))
        elif column.role == "pair":
            traits += [Trait(f"{name} {at}", values) for at, values in enumerate(as_pairs(cells).T)]
        elif column.role == "date":
            dates.append(date_of(plan, name))
    return traits, dates


def label_of(plan: Plan) -> Trait:
    return Trait("", plan.labels, coded=bool(plan.classes))


def date_of(plan: Plan, name: str) -> Trait:
    cells = plan.cells[name]
    day_first = plan.day_first.get(name)
    if day_first is None:  # The column was dropped.
        day_first = is_text(cells) and dates_in(cells).likely_day_first()[0]
    return Trait(name, as_dates(cells, day_first))


def guessed_columns(plan: Plan) -> list[Column]:
    """The columns, each dropped one in the role that its cells suggest. It may still tie rows together."""
    columns = []
    for position, column in enumerate(plan.columns):
        if column.role != "dropped":
            columns.append(column)
        elif not column.why.startswith(AMOUNTS):
            columns.append(Column(column.name, *guess_role(plan.cells[column.name], position == 0)))
    return columns


def find_order(plan: Plan, columns: list[Column], traits: list[Trait]) -> Order | None:
    """By one of the `guessed_columns`."""
    dates = [date_of(plan, column.name) for column in columns if column.role == "date"]
    names = [column.name for column in columns if _is_counter(column, plan.cells[column.name])]
    counters = [Trait(name, as_numbers(plan.cells[name])) for name in names[:_MOST_COUNTERS]]
    order = order_by_column(dates, counters, traits, label_of(plan))
    clocks = [column.name for column in columns if column.why == CLOCK_TIMES]
    if clocks and not order:
        return Order(np.arange(len(plan.labels)), f"the rows are in order of {quoted(clocks[0])}")
    return order


def _is_counter(column: Column, cells: pd.Series) -> bool:
    """A time of day, or whole numbers that were dropped because they only count the rows."""
    if is_text(cells):
        return column.role == "number" and any(map(is_clock, cells.cat.categories[:1]))
    return column.role == "dropped" and (cells.is_unique or is_named_clock(column.name))
