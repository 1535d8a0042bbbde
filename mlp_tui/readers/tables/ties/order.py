"""Finding out when each row was recorded."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlp_tui.cells.meaning import name_words
from mlp_tui.cells.wording import quoted
from mlp_tui.readers.tables.ties.drift import drifts, is_sorted
from mlp_tui.readers.tables.ties.likeness import Array, Trait, has_many, some_of

_BIRTH = re.compile(r"birth|\bborn\b|\bdob\b|geburt|geboorte|naissance|nacimiento|nascimento|nascita")
# Such a date tells how old something is, as a birth date does. But a table may be a log of these events.
_AGE = re.compile(r"\b(hire|join|sign ?up|signed|regist|enrol|since|built|founded|expir)")
_CLOCK = re.compile(r"(t|time|timestamp|day|week|month|year|period|frame|step)( (s|ms|step|index))?")
_FEW_DATES = 4
_FEW_TICKS = 8  # Fewer may be the days of the week, or an experiment's settings.
_MANY_TICKS = 32  # More than a month has days, so the clock does not go round.
_YEAR = 365.25


@dataclass(frozen=True, eq=False)
class Order:
    times: Array
    why: str


def order_by_column(
    dates: list[Trait], counters: list[Trait], traits: list[Trait], label: Trait
) -> Order | None:
    """By the column that tells when a row was recorded, whether or not the file follows it.

    `counters` are serial numbers and times of day, which may or may not tell that.
    """
    dates = [date for date in dates if not _BIRTH.search(_words(date.name)) and _can_order(date, _FEW_DATES)]
    clocks = [trait for trait in traits + counters if _is_clock(trait)]
    in_order = [date for date in dates if is_sorted(date.values)] + [*filter(_never_turns, clocks)]
    if in_order:
        return Order(in_order[0].values, f"the rows are in order of {quoted(in_order[0].name)}")
    dates += _dates_in_parts(traits)
    telling = [date for date in dates if _dates_an_event(date, label)] + [*filter(_counts_time, clocks)]
    if telling:
        return Order(telling[0].values, f"{quoted(telling[0].name)} tells when each row was recorded")
    shuffled = [counter for counter in counters if not is_sorted(counter.values)]
    for column in dates + clocks + shuffled:
        # Within a class, an age that bears on the label makes a feature seem to drift a little.
        if drifts(traits, label, rows_in_order(column.values), faintest=0.5):
            return Order(column.values, f"rows that are close in {quoted(column.name)} are alike")
    return None


def rows_in_order(times: Array, groups: Array | None = None) -> Array:
    """The rows that have a time, or one of each group.

    Those of one time are shuffled, since the file may be sorted another way.
    """
    rows = np.flatnonzero(np.isfinite(times))
    if groups is None and (np.diff(times[rows].astype(np.float64)) > 0).all():
        return rows
    rows = np.random.default_rng(0).permutation(rows)
    if groups is not None:
        rows = rows[~pd.Series(groups[rows]).duplicated().to_numpy()]
    return np.asarray(rows[np.argsort(times[rows], kind="stable")])


def is_named_clock(name: str) -> bool:
    return bool(_CLOCK.fullmatch(_words(name)))


def _words(name: str) -> str:
    return " ".join(name_words(name))


def _can_order(trait: Trait, fewest: int) -> bool:
    """Not if many rows lack it, as they do a date of cancelling, nor if most share one value."""
    if not has_many(trait, fewest) or np.isnan(trait.values).mean() >= 0.2:
        return False
    return bool(pd.Series(trait.values).value_counts(normalize=True).max() < 0.5)


def _is_clock(trait: Trait) -> bool:
    fewest = _FEW_DATES if _words(trait.name) == "year" else _FEW_TICKS
    return is_named_clock(trait.name) and not trait.coded and _can_order(trait, fewest)


def _never_turns(clock: Trait) -> bool:
    steps = np.diff(clock.values.astype(np.float64))
    return not (steps < 0).any() or not (steps > 0).any()


def _dates_in_parts(traits: list[Trait]) -> list[Trait]:
    """Roughly the days that columns named year, month and day spell together."""
    parts = {trait.name.lower(): trait for trait in traits if not trait.coded}
    if not {"year", "month"} <= parts.keys():
        return []
    lengths = {"year": _YEAR, "month": _YEAR / 12, "day": 0.98}
    days = [
        length * parts[name].values.astype(np.float64) for name, length in lengths.items() if name in parts
    ]
    date = Trait(parts["year"].name, np.sum(days, axis=0))
    return [date] if _can_order(date, _FEW_DATES) else []


def _dates_an_event(date: Trait, label: Trait) -> bool:
    """Any date is taken for that of its row, since testing on the latest costs little if nothing changes."""
    lifetimes = _years(date) > 30 and not _ticks_evenly(date)  # Likely births, whatever the column is called.
    return not (lifetimes or _AGE.search(_words(date.name)) or is_one_round_of_seasons(date, label))


def _years(date: Trait) -> float:
    return float(np.fmax.reduce(date.values) - np.fmin.reduce(date.values)) / _YEAR


def is_one_round_of_seasons(date: Trait, label: Trait) -> bool:
    """Whether the dates span about a year, and the label follows a yearly wave more than anything else.

    The latest rows then hold a season that the network could learn from no others.
    """
    if not 0.8 < _years(date) < 4 / 3:
        return False
    days = date.values
    rows = some_of(np.flatnonzero(~np.isnan(days)), 5_000)
    labels = label.values[rows]
    years = (days[rows] - days[rows].min()) / _YEAR
    truth = pd.get_dummies(labels).to_numpy(np.float64) if label.coded else labels[:, None]
    truth = truth - truth.mean(axis=0)

    def explained(*curves: Array) -> float:
        """The share of the label's variance, beyond what so many curves explain by chance."""
        basis = np.column_stack([np.ones(len(rows)), *curves])
        fitted = basis @ np.linalg.lstsq(basis, truth)[0]
        return float(np.square(fitted).sum() / max(np.square(truth).sum(), 1e-300) - len(curves) / len(rows))

    wave = explained(np.sin(2 * np.pi * years), np.cos(2 * np.pi * years))
    fortnights = pd.get_dummies((years * 26).astype(int), drop_first=True).to_numpy(np.float64)
    return wave > max(0.1, explained(years), explained(*fortnights.T) / 2)


def _counts_time(clock: Trait) -> bool:
    """Whether it counts on and on, unlike a duration, a month of the year or a car's year of building."""
    return (has_many(clock, _MANY_TICKS) or _words(clock.name) == "year") and _ticks_evenly(clock)


def _ticks_evenly(trait: Trait) -> bool:
    """Whether the values come in equal steps, with equally many rows each: one, or one for each shop."""
    values, rows_each = np.unique(trait.values.astype(np.float64), return_counts=True)
    steps = np.diff(values)
    even_steps = np.isclose(steps, np.nanmedian(steps), rtol=0.15).mean()
    return bool(min(even_steps, (rows_each == np.median(rows_each)).mean()) >= 0.8)
