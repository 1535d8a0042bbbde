"""Choosing the test rows, so that they are as new to the network as the user's next rows will be."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlp_tui.cells.meaning import is_clock
from mlp_tui.cells.tidy import as_dates, as_numbers, as_pairs, is_text
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Column, Part
from mlp_tui.problem.splits import Indices, Split, front_of, queue_places, strata, stratified_split
from mlp_tui.readers.tables.plan import Plan
from mlp_tui.readers.tables.roles import AMOUNTS, CLOCK_TIMES, guess_role
from mlp_tui.readers.tables.ties.clumps import find_clumps
from mlp_tui.readers.tables.ties.copies import find_copies, row_keys
from mlp_tui.readers.tables.ties.fixed import find_fixed_traits
from mlp_tui.readers.tables.ties.likeness import Array, Trait, components
from mlp_tui.readers.tables.ties.order import Order, is_sorted, order_by_column, order_by_position
from mlp_tui.readers.tables.ties.subjects import Subjects, find_subjects, group_numbers

_LONG_SERIES = 20  # Rows of each subject.
_MOST_COUNTERS = 3
_STRETCHES = 12  # The test rows of a series count as so many groups, for a score's interval.


@dataclass(frozen=True, eq=False)
class Ties:
    """What binds a table's rows together."""

    kind: str = "random"
    why: str = ""
    groups: Array | None = None
    times: Array | None = None
    column: str | None = None  # The one that names the groups.
    copied: bool = False  # Whether many rows are copies of others.


def find_ties(plan: Plan, options: Options) -> Ties:
    if options.group is not None and options.split not in (None, "group"):
        raise MlpError(
            f"--group keeps groups together, which --split {options.split} would not. Give one of them."
        )
    traits = _traits(plan)
    if options.split == "random" or (not traits and options.split is None and options.group is None):
        return Ties()
    label = Trait("", plan.labels, coded=bool(plan.classes))
    copies = find_copies(traits, label) if traits else None
    if plan.group is not None:
        return _by_subject(Subjects(plan.group, group_numbers(plan.cells[plan.group]), True), copies)
    dates = [trait for trait in traits if trait.name in plan.day_first]
    others = [trait for trait in traits if trait not in dates]
    order = None if options.split == "group" else _order_by_column(plan, dates, others, label)
    if options.split == "time":
        first = Order(dates[0].values, f"as asked, by {quoted(dates[0].name)}") if dates else None
        return _by_time(order or first or Order(np.arange(len(plan.labels)), "as asked"), label, copies)
    subjects = find_subjects(plan.cells, _possible_subjects(plan), others, label)
    if subjects and not (order and _run_side_by_side(subjects, order)):
        return _by_subject(subjects, copies)
    rows = np.arange(len(plan.labels))
    if options.split is None:
        order = order or order_by_position(others, label, rows if copies is None else rows[copies == rows])
    if order:
        return _by_time(order, label, copies)
    if (clumps := find_clumps(others, label)) is not None:
        why = f"the rows come in {clumps.max() + 1:,} clumps of near copies, and each stays on one side"
        return Ties("group", why, clumps, copied=copies is not None)
    if copies is not None:
        count = np.count_nonzero(copies != rows)
        return Ties(
            "group", f"{count:,} rows are copies of others, and copies stay on one side", copies, copied=True
        )
    if fixed := find_fixed_traits(traits, label):
        names, groups = fixed
        why = f"the rows come in {groups.max() + 1:,} groups with the same {listed(names, most=3)}"
        return Ties("group", f"{why}, and each stays on one side", groups)
    if options.split == "group":
        raise MlpError("No column clearly says which rows belong together. Name one with --group.")
    return Ties()


def split_rows(plan: Plan, ties: Ties, share: float) -> tuple[Indices, Indices, Split]:
    """The training and the test rows, each in file order."""
    amount = "quarter" if share == 0.25 else f"{100 * share:.3g}%"
    if ties.kind == "random":
        train, test = stratified_split(plan.labels if plan.classes else strata(plan.labels), share)
        train, test = np.sort(np.append(train, test[plan.wild[test]])), test[~plan.wild[test]]
        return train, test, Split("random", f"{'a ' * (share == 0.25)}{amount} of the rows, at random")
    tested = front_of(queue_places(plan.labels, ties.groups, ties.times), share)
    why = f"{ties.why}, so the latest {amount} is for testing" if ties.kind == "time" else ties.why
    return np.flatnonzero(~tested), np.flatnonzero(tested), Split(ties.kind, why)


def stretches(times: Array) -> Array:
    """Rows that are close in time err together, so each stretch of time is one group."""
    edges = np.sort(times)[np.arange(1, _STRETCHES) * len(times) // _STRETCHES] if len(times) else times
    return np.searchsorted(edges, times, "right")


def check_unseen(train: Part, test: Part, ties: Ties, source: str, warn: Warn) -> None:
    """Refuse test rows that the network will have learned, unless such a table repeats its rows by nature."""
    ours, theirs = (row_keys(_encoded_traits(part)) for part in (train, test))
    learned = pd.Series(theirs).isin(ours).to_numpy()
    # By nature, a test row is about as likely to have a twin in training as a training row is.
    usual = 1.5 * pd.Series(ours).duplicated(keep=False).mean() + 0.02
    problem = f"{learned.sum():,} of the {len(learned):,} rows of {source} are training rows"
    refused = learned.mean() > (0.5 if ties.copied else max(0.1, usual))
    if refused or np.array_equal(np.sort(ours), np.sort(theirs)):
        raise MlpError(f"{problem}, so they would test nothing. Give other rows, or leave --test out.")
    if learned.mean() > (0.02 if ties.copied else usual):
        warn(f"{problem}, which flatters the score.")


def _encoded_traits(part: Part) -> list[Trait]:
    return [Trait(str(position), values) for position, values in enumerate([*part.inputs.T, part.labels])]


def _traits(plan: Plan) -> list[Trait]:
    traits = []
    for column in plan.columns:
        name, cells = column.name, plan.cells[column.name]
        if column.role == "number":
            traits.append(Trait(name, as_numbers(cells)))
        elif column.role == "category":
            traits.append(Trait(name, pd.factorize(cells)[0], coded=True))
        elif column.role == "date":
            traits.append(Trait(name, as_dates(cells, plan.day_first[name])))
        elif column.role == "pair":
            traits += [Trait(f"{name} {at}", values) for at, values in enumerate(as_pairs(cells).T)]
    return traits


def _possible_subjects(plan: Plan) -> list[Column]:
    """The columns in the roles that their own cells suggest, whatever has been done with them since."""
    columns = []
    for position, column in enumerate(plan.columns):
        if column.why.startswith(AMOUNTS):
            continue
        if column.role == "dropped":
            role, why = guess_role(plan.cells[column.name], position == 0)
            columns.append(Column(column.name, role, why))
        else:
            columns.append(column)
    return [column for column in columns if column.role in ("number", "category", "dropped")]


def _order_by_column(plan: Plan, dates: list[Trait], others: list[Trait], label: Trait) -> Order | None:
    order = order_by_column(dates, _counters(plan), others, label)
    clocks = [column.name for column in plan.columns if column.why == CLOCK_TIMES]
    if clocks and not order:
        return Order(np.arange(len(plan.labels)), f"the rows are in order of {quoted(clocks[0])}")
    return order


def _counters(plan: Plan) -> list[Trait]:
    """Times of day, and the whole numbers that were dropped because they tell the rows apart."""
    counters = []
    for column in plan.columns:
        cells = plan.cells[column.name]
        if is_text(cells):
            counts = column.role == "number" and any(map(is_clock, cells.cat.categories[:1]))
        else:
            counts = column.role == "dropped" and cells.is_unique and not is_sorted(cells.to_numpy())
        if counts:
            counters.append(Trait(column.name, as_numbers(cells)))
    return counters[:_MOST_COUNTERS]


def _run_side_by_side(subjects: Subjects, order: Order) -> bool:
    """Shops or sensors that are all followed over the same days will next be met on later days."""
    rows = len(subjects.groups)
    long = rows >= _LONG_SERIES * (subjects.groups.max() + 1)
    return bool(not subjects.lasting and long and len(pd.unique(order.times)) <= rows / 3)


def _by_subject(subjects: Subjects, copies: Array | None) -> Ties:
    groups = subjects.groups if copies is None else _joined(subjects.groups, copies)
    count = int(subjects.groups.max()) + 1
    if count < 2:
        raise MlpError(f"{quoted(subjects.column)} has only one value, so it cannot divide the rows.")
    why = f"the rows come in {count:,} groups by {quoted(subjects.column)}, and each stays on one side"
    return Ties("group", why, groups, column=subjects.column, copied=copies is not None)


def _joined(groups: Array, copies: Array) -> Array:
    """Groups that share a row become one, unless that would leave too few to divide."""
    joined: Array = components(groups.max() + 1, groups, groups[copies])[groups]
    return joined if np.bincount(joined).max() < len(groups) / 2 else groups


def _by_time(order: Order, label: Trait, copies: Array | None) -> Ties:
    times: Array = np.nan_to_num(order.times.astype(np.float64), nan=-np.inf)
    why = order.why
    if label.coded and _follows_classes(times, label.values):
        times = pd.Series(times).groupby(label.values).rank(pct=True).to_numpy()
        why += " within each class"
    if copies is not None:
        times = pd.Series(times).groupby(copies).transform("min").to_numpy()
    return Ties("time", why, times=times, copied=copies is not None)


def _follows_classes(times: Array, labels: Array) -> bool:
    """Whether one class was recorded after another, so that the latest rows are no sample of them."""
    late = times > np.quantile(times, 0.75, method="lower")
    totals = np.bincount(labels)
    tested = np.bincount(labels[late], minlength=len(totals))
    changes = np.count_nonzero(np.diff(labels[np.argsort(times, kind="stable")]))
    unlearned = ((tested > 0.9 * totals) & (tested > 0.2 * late.sum())).any()
    return bool(changes < 2 * len(totals) or unlearned)
