"""Deciding which tie the split must respect. docs/tables.md lists the rules in this order."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlp_tui.cells.wording import listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.readers.tables.identifiers import is_named_subject
from mlp_tui.readers.tables.plan import Plan
from mlp_tui.readers.tables.ties.clumps import find_clumps
from mlp_tui.readers.tables.ties.columns import find_order, guessed_columns, label_of, traits_of
from mlp_tui.readers.tables.ties.copies import find_copies
from mlp_tui.readers.tables.ties.drift import changes_with_time, drifts, is_sorted
from mlp_tui.readers.tables.ties.fixed import find_fixed_traits
from mlp_tui.readers.tables.ties.likeness import Array, Trait, components, likeness, partners_in
from mlp_tui.readers.tables.ties.order import Order, rows_in_order
from mlp_tui.readers.tables.ties.subjects import Subjects, find_subjects, group_numbers

_LONG_SERIES = 20  # Rows of each subject.
_MANY_ARRIVALS = 40  # Of fewer groups, the latest may well be all of one class.


@dataclass(frozen=True, eq=False)
class Ties:
    """What binds a table's rows together."""

    kind: str = "random"
    why: str = ""
    groups: Array | None = None
    times: Array | None = None
    column: str | None = None  # The one that names the groups.
    copied: bool = False  # Whether many rows are copies of others.
    drifting: bool = False  # Whether the rows change with time, so that later ones may score otherwise.


def find_ties(plan: Plan, options: Options) -> Ties:
    if options.group is not None and options.split not in (None, "group"):
        raise MlpError(
            f"--group keeps groups together, which --split {options.split} would not. Give one of them."
        )
    if options.split == "random":
        return Ties()
    search = _Search(plan)
    if plan.group is not None:
        return search.by_subject(Subjects(plan.group, group_numbers(plan.cells[plan.group])))
    if options.split == "time":
        return search.by_time(search.order() or search.order_as_asked())
    if options.split == "group":
        return search.groups_as_asked()
    return search.first_that_fits()


class _Search:
    """One table, and the rules that may apply to it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.columns = guessed_columns(plan)
        self.label = label_of(plan)
        self.traits, self.dates = traits_of(plan)
        self.rows = np.arange(len(plan.labels))
        self.copies = find_copies(self.traits, self.dates, self.label)

    def first_that_fits(self) -> Ties:
        order, subjects = self.order(), self.subjects()
        if subjects:
            people = is_named_subject(subjects.column)
            if order and not people and self.run_side_by_side(subjects.groups, order):
                return self.by_time(order)
            return self.latest_groups(self.by_subject(subjects), order)
        queue = rows_in_order(order.times) if order else self.rows
        if self.copies is not None:  # They are alike for another reason.
            queue = queue[self.copies[queue] == queue]
        births = [] if order else [date for date in self.dates if is_sorted(date.values)]  # Only a sort key.
        if drifts(self.traits + births, self.label, queue):
            return self.by_time(order or Order(self.rows, "neighbouring rows are nearly the same"))
        unnamed = self.unnamed_groups()
        if order and (unnamed is None or self.time_serves(unnamed, order)):
            return self.by_time(order)
        return self.latest_groups(unnamed, order) if unnamed else Ties()

    def order(self) -> Order | None:
        return find_order(self.plan, self.columns, self.traits)

    def order_as_asked(self) -> Order:
        if self.dates:
            return Order(self.dates[0].values, f"as asked, by {quoted(self.dates[0].name)}")
        return Order(self.rows, "as asked")

    def subjects(self) -> Subjects | None:
        candidates = [column for column in self.columns if column.role in ("number", "category", "dropped")]
        return find_subjects(self.plan.cells, candidates, self.traits, self.label)

    def groups_as_asked(self) -> Ties:
        if subjects := self.subjects():
            return self.by_subject(subjects)
        if unnamed := self.unnamed_groups():
            return unnamed
        raise MlpError("No column clearly says which rows belong together. Name one with --group.")

    def unnamed_groups(self) -> Ties | None:
        """Rows that belong together though no column says so."""
        if (clumps := find_clumps(self.traits, self.label)) is not None:
            why = f"the rows come in {clumps.max() + 1:,} clumps of near copies, and each stays on one side"
            return Ties("group", why, clumps, copied=self.copies is not None)
        if self.copies is not None:
            count = np.count_nonzero(self.copies != self.rows)
            why = f"{count:,} rows are copies of others, and copies stay on one side"
            return Ties("group", why, self.copies, copied=True)
        if fixed := find_fixed_traits(self.traits + self.dates, self.label):
            names, groups = fixed
            why = f"the rows come in {groups.max() + 1:,} groups with the same {listed(names, most=3)}"
            return Ties("group", f"{why}, and each stays on one side", groups)
        return None

    def by_subject(self, subjects: Subjects) -> Ties:
        count = int(subjects.groups.max()) + 1
        if count < 2:
            raise MlpError(f"{quoted(subjects.column)} has only one value, so it cannot divide the rows.")
        groups = subjects.groups if self.copies is None else _joined(subjects.groups, self.copies)
        why = f"the rows come in {count:,} groups by {quoted(subjects.column)}, and each stays on one side"
        return Ties("group", why, groups, column=subjects.column, copied=self.copies is not None)

    def by_time(self, order: Order) -> Ties:
        times, why = _known_times(order), order.why
        if _follows_classes(times, self.label):
            times = pd.Series(times).groupby(self.label.values).rank(pct=True).to_numpy()
            why += " within each class"
        if self.copies is not None:
            times = _earliest(times, self.copies)
        drifting = changes_with_time(self.traits, self.label, rows_in_order(times, self.copies))
        return Ties("time", why, times=times, copied=self.copies is not None, drifting=drifting)

    def latest_groups(self, ties: Ties, order: Order | None) -> Ties:
        """If the table also changes with time, the groups that arrived last are tested."""
        if order is None or ties.groups is None:
            return ties
        times = _known_times(order)
        arrivals = _earliest(times, ties.groups)
        if len(pd.unique(arrivals)) < _MANY_ARRIVALS or _follows_classes(arrivals, self.label):
            return ties
        if not changes_with_time(self.traits, self.label, rows_in_order(times, ties.groups)):
            return ties
        return replace(ties, why=f"{ties.why}; the latest are for testing", times=arrivals, drifting=True)

    def run_side_by_side(self, groups: Array, order: Order) -> bool:
        """Shops or sensors that are all followed over the same days will next be met on later days.

        That would be no test if each kept one label throughout.
        """
        if len(groups) < _LONG_SERIES * (groups.max() + 1):
            return False
        keeps_label = _likeness_within(groups, self.label) >= (0.9 if self.label.coded else 0.999)
        return not keeps_label and _likeness_within(groups, Trait("", order.times)) < 0.3

    def time_serves(self, unnamed: Ties, order: Order) -> bool:
        """Whether a split by time serves these groups too: they are copies, or brief, or side by side."""
        if unnamed.groups is None or unnamed.groups is self.copies:
            return True
        brief = _likeness_within(unnamed.groups, Trait("", order.times)) >= 0.6
        return brief or self.run_side_by_side(unnamed.groups, order)


def _likeness_within(groups: Array, trait: Trait) -> float:
    own, mate, _, stranger = partners_in(groups)
    return likeness(trait, own, mate, stranger)


def _joined(groups: Array, copies: Array) -> Array:
    """Groups that share a row become one, unless that would leave too few to divide."""
    joined: Array = components(groups.max() + 1, groups, groups[copies])[groups]
    return joined if np.bincount(joined).max() < len(groups) / 2 else groups


def _known_times(order: Order) -> Array:
    """A row without a time counts as early, and so is learned from."""
    return np.nan_to_num(order.times.astype(np.float64), nan=-np.inf)


def _earliest(times: Array, groups: Array) -> Array:
    """For each row, the time of the first in its group."""
    return pd.Series(times).groupby(groups).transform("min").to_numpy()


def _follows_classes(times: Array, label: Trait) -> bool:
    """Whether one class was recorded after another, so that the latest rows are no sample of them."""
    if not label.coded:
        return False
    labels = label.values
    late = times > np.quantile(times, 0.75, method="lower")
    totals = np.bincount(labels)
    tested = np.bincount(labels[late], minlength=len(totals))
    changes = np.count_nonzero(np.diff(labels[np.argsort(times, kind="stable")]))
    unlearned = ((tested > 0.9 * totals) & (tested > 0.2 * late.sum())).any()
    return bool(changes < 2 * len(totals) or unlearned)
