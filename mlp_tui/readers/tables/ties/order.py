"""Finding out whether the rows are in time order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlp_tui.cells.meaning import name_words
from mlp_tui.cells.wording import quoted
from mlp_tui.readers.tables.ties.likeness import Array, Trait, likeness, likenesses, some_of, thinned

_BIRTH_WORDS = {"birth", "born", "dob", "birthday", "birthdate"}
_CLOCK_WORDS = {
    "t",
    "time",
    "timestamp",
    "day",
    "week",
    "month",
    "year",
    "period",
    "frame",
    "s",
    "ms",
    "step",
}
_FEW_TIMES = 8
_FEW_ROWS = 40
_YEAR = 365


@dataclass(frozen=True, eq=False)
class Order:
    times: Array
    why: str


def order_by_column(
    dates: list[Trait], counters: list[Trait], traits: list[Trait], label: Trait
) -> Order | None:
    """By a column that the rows follow, or would follow if they had not been shuffled.

    `counters` are serial numbers and times of day, which may or may not tell when a row was recorded.
    """
    dates = [
        date
        for date in dates
        if not _BIRTH_WORDS & set(name_words(date.name)) and _has_many(date, _FEW_TIMES)
    ]
    clocks = [trait for trait in traits if _is_named_clock(trait)]
    for date in dates:
        if is_sorted(date.values):
            return Order(date.values, f"the rows are in order of {quoted(date.name)}")
    for clock in clocks:
        steps = np.diff(clock.values.astype(np.float64))
        if not (steps < 0).any() or not (steps > 0).any():
            return Order(clock.values, f"the rows are in order of {quoted(clock.name)}")
    for date in dates:
        if _is_panel(date):
            return Order(date.values, f"each {quoted(date.name)} has the same number of rows")
    dates += _dates_in_parts(traits)
    for column in dates + clocks + counters:
        rows = _in_order(column.values)
        if _drifts(traits, label, rows) or (column in dates and _label_drifts(label, column.values, rows)):
            return Order(column.values, f"rows that are close in {quoted(column.name)} are alike")
    return None


def order_by_position(traits: list[Trait], label: Trait, rows: Array) -> Order | None:
    """`rows` leave out copies, which are alike for another reason."""
    if not _drifts(traits, label, rows):
        return None
    return Order(np.arange(len(label.values)), "neighbouring rows are nearly the same")


def is_sorted(values: Array) -> bool:
    """Whether nearly every step goes the same way. The order may start again, as in a table sorted twice."""
    steps = np.diff(values[:100_000].astype(np.float64))
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(rises, falls) >= 0.85 * (rises + falls) > 0)


def _in_order(times: Array) -> Array:
    """The rows that have a time. Those of one time are shuffled, since the file may be sorted another way."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(times)))
    return np.asarray(rows[np.argsort(times[rows], kind="stable")])


def _dates_in_parts(traits: list[Trait]) -> list[Trait]:
    """Roughly the days that columns named year, month and day spell together."""
    parts = {trait.name.lower(): trait for trait in traits if not trait.coded}
    if not {"year", "month"} <= parts.keys():
        return []
    lengths = {"year": _YEAR, "month": _YEAR / 12, "day": 0.98}
    days = [
        length * parts[name].values.astype(np.float64) for name, length in lengths.items() if name in parts
    ]
    return [Trait(parts["year"].name, np.sum(days, axis=0))]


def _is_named_clock(trait: Trait) -> bool:
    words = set(name_words(trait.name))
    return bool(words and words <= _CLOCK_WORDS and not trait.coded and _has_many(trait, _FEW_TIMES))


def _is_panel(date: Trait) -> bool:
    """Whether the same few shops or sensors seem to report on every date."""
    rows_each = pd.Series(date.values).value_counts().to_numpy()
    usual = np.median(rows_each)
    return bool(usual > 1 and (rows_each == usual).mean() >= 0.8)


def _label_drifts(label: Trait, days: Array, rows: Array) -> bool:
    """Whether nearby dates share their label. `rows` are in order of `days`.

    Within two years it may be the season's doing, and the latest rows may hold one that no others do.
    """
    if not _label_lingers(label, rows):
        return False
    days = days[rows]
    if not 0.8 * _YEAR <= days[-1] - days[0] < 1.9 * _YEAR:
        return True
    early = some_of(np.flatnonzero(days < days[-1] - _YEAR))
    if days[-1] - days[0] < 1.25 * _YEAR:
        return False
    a_year_on = np.searchsorted(days, days[early] + _YEAR)
    far = np.random.default_rng(0).integers(len(rows), size=len(early))
    return likeness(label, rows[early], rows[a_year_on], rows[far]) < 0.25


def _drifts(traits: list[Trait], label: Trait, rows: Array) -> bool:
    """Whether each of these rows is nearly the one before it, for more reason than a class or a sort key."""
    if len(rows) < _FEW_ROWS:
        return False
    start, traits = rows[:5_000], thinned(traits)
    keys = [trait for trait in traits if _has_many(trait, 3) and is_sorted(trait.values[start])]
    free = [trait for trait in traits if not trait.coded and trait not in keys and _has_many(trait, 12)]
    classes = label.values if label.coded else np.zeros(len(label.values), np.int16)
    queue = rows[np.argsort(classes[rows].astype(np.int16), kind="stable")]
    at = some_of(np.flatnonzero(classes[queue[:-1]] == classes[queue[1:]]))
    sizes = np.bincount(classes[queue])
    size, first = sizes[classes[queue[at]]], (sizes.cumsum() - sizes)[classes[queue[at]]]
    generator = np.random.default_rng(0)
    if keys or (not label.coded and is_sorted(label.values[start])):
        # In a sorted table the rows a little further on are as near as the next one. In time they are not.
        least = min(6, max(3, len(rows) // 60))
        far = at + generator.integers(least, 2 * least + min(200, len(rows) // 40), len(at))
        at, far = at[far < first + size], far[far < first + size]
    else:
        far = first + generator.integers(size)
    alike = likenesses(free, queue[at], queue[at + 1], queue[far])
    if not len(alike):
        return False
    if len(alike) > 2 and alike.mean() >= 0.6:  # With fewer, this may be a spiral that was drawn in order.
        return True
    # Where no column explains the order, a faint drift is enough to learn a lingering label by.
    unexplained = not any(is_sorted(trait.values[start]) for trait in traits)
    enough = min(0.8, max(0.25, 6 / len(at) ** 0.5)) if unexplained else 0.8
    return bool((alike.mean() >= 0.5 or alike.max() >= enough) and _label_lingers(label, rows, unsorted=True))


def _label_lingers(label: Trait, rows: Array, unsorted: bool = False) -> bool:
    """Whether a row's label tells the next one's. With `unsorted`, not merely because it is the sort key."""
    if len(rows) < _FEW_ROWS:
        return False
    if unsorted and is_sorted(pd.factorize(label.values[rows])[0] if label.coded else label.values[rows]):
        return False
    at = some_of(np.arange(len(rows) - 1))
    far = np.random.default_rng(0).integers(len(rows), size=len(at))
    return likeness(label, rows[at], rows[at + 1], rows[far]) >= min(0.4, max(0.25, 5 / len(at) ** 0.5))


def _has_many(trait: Trait, values: int) -> bool:
    return len(pd.unique(trait.values[:: 1 + len(trait.values) // 2_000])) >= values
