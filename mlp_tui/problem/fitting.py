"""Learning each column's `Feature` from the training rows."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.spelling import learn_vocabulary
from mlp_tui.cells.tidy import as_dates, as_numbers, as_pairs, unit_of
from mlp_tui.cells.wording import quoted
from mlp_tui.errors import MlpError
from mlp_tui.problem.arithmetic import PARTS
from mlp_tui.problem.features import MAX_CATEGORIES, Category, Compound, Feature, Number

Array = NDArray[Any]
Rows = NDArray[np.intp] | slice

_ENOUGH_ROWS = 50_000  # For quantiles.
_FAR = 10  # An outlier is this many times further from the median than most values are,
_APART = 4  # and a wild one this many times further than any value before it.
_DAYS_FOR_SEASONS = 300  # Within a shorter time, the date itself says as much.


def fit_published(
    column: pd.Series, rows: Rows, fill: float | None = None, keep_flags: bool = True
) -> Number:
    """By mean and deviation, as published results have it. With `keep_flags`, 0 and 1 stay as they are."""
    values = as_numbers(column)[rows]
    if values.dtype.kind == "f":
        values, gaps = values.astype(np.float64), np.isnan(values)
        values = values[~gaps] if fill is None else np.where(gaps, fill, values)
    if not len(values):
        return Number(str(column.name), 0.0, 0.0, 1.0)
    flag = values.min() >= 0 and values.max() <= 1 and (values.dtype.kind != "f" or not (values % 1).any())
    mean = np.count_nonzero(values) / len(values) if flag else float(values.mean())
    fill = mean if fill is None else fill
    if keep_flags and flag:
        return Number(str(column.name), fill, 0.0, 1.0)
    deviation = float(values.std())
    return Number(str(column.name), fill, mean, deviation if deviation > 1e-14 * abs(mean) else 1.0)


def fit_number(column: pd.Series, rows: Rows, sign: str | None = None) -> Number:
    return replace(_robust(str(column.name), as_numbers(column)[rows]), unit=unit_of(column), sign=sign)


def fit_category(column: pd.Series, rows: Rows, fill: str | None = None, as_flag: bool = True) -> Category:
    learned = column.iloc[rows]
    values, gaps = learn_vocabulary(learned).values, bool(learned.isna().any())
    if len(values) > MAX_CATEGORIES:
        raise MlpError(
            f"{quoted(column.name)} has {len(values):,} different values, and the limit is "
            f"{MAX_CATEGORIES:,} categories. Leave it out with --drop."
        )
    if fill is None and "None" in values and not gaps:
        fill = "None"  # pandas.read_csv turns this answer into a gap, and must not change the prediction.
    return Category(str(column.name), values, fill, as_flag and len(values) == 2 and not gaps, gaps)


def fit_date(column: pd.Series, rows: Rows, day_first: bool) -> Compound:
    days = as_dates(column, day_first)[rows]
    seasons = np.fmax.reduce(days) - np.fmin.reduce(days) >= _DAYS_FOR_SEASONS
    daily = len(pd.unique(np.floor(days[:_ENOUGH_ROWS]))) >= 14 and _has_short_steps(days)
    parts: list[Number] = []
    for name, made in PARTS["date"].items():
        if (name.startswith("season") and not seasons) or (name.startswith("week") and not daily):
            continue
        part = _robust(name, made(days))
        if not parts or len(set(part.extent)) > 1:
            # Later dates are what a model is for, so none is far outside.
            parts.append(replace(part, gaps=part.gaps and not parts, extent=()))
    return Compound(str(column.name), "date", tuple(parts), day_first)


def fit_pair(column: pd.Series, rows: Rows) -> Compound:
    pairs = as_pairs(column)[rows]
    first, second = (_robust(name, made(pairs)) for name, made in PARTS["pair"].items())
    return Compound(str(column.name), "pair", (first, replace(second, gaps=False)))


def with_ramps(feature: Number | Compound, sources: list[Array], rows: Rows, bins: int) -> Feature:
    """`sources` are the values of the feature, or of each of its parts."""
    if isinstance(feature, Compound):
        parts = zip(feature.parts, sources, strict=True)
        return replace(feature, parts=tuple(_ramped(part, values[rows], bins) for part, values in parts))
    return _ramped(feature, sources[0][rows], bins)


def wild_values(values: Array) -> NDArray[np.bool_]:
    """Which few values stand far apart from all the others, as slips of the hand do. A long tail does not."""
    known = _without_gaps(values)
    if len(known) < 20 or (known.dtype.kind != "f" and int(known.max()) - int(known.min()) <= _FAR):
        return np.zeros(len(values), bool)
    return _wild_beyond(values, *_centre_and_fence(_sample(known)))


def _wild_beyond(values: Array, centre: float, fence: float) -> NDArray[np.bool_]:
    known = _without_gaps(values)
    if len(known) < 20 or max(float(known.max()) - centre, centre - float(known.min())) <= fence:
        return np.zeros(len(values), bool)
    distances = np.abs(values - centre)
    steps = np.append(distances[distances <= fence].max(), np.unique(distances[distances > fence]))
    leaps = steps[1:][steps[1:] > _APART * steps[:-1]]
    wild: NDArray[np.bool_] = distances >= (leaps[0] if len(leaps) else np.inf)
    return wild if wild.sum() <= max(2, len(known) / 20) else np.zeros(len(values), bool)


def _robust(name: str, values: Array) -> Number:
    """Outliers have no say in the centre or the scale, and the squash limits their pull on the network."""
    known = _without_gaps(values)
    gaps = len(known) < len(values)
    if not len(known):
        return Number(name, 0.0, 0.0, 1.0, squashed=True, gaps=gaps)
    least, most = known.min(), known.max()
    low, high = float(least), float(most)
    two_values = (known.dtype.kind != "f" and high - low <= 1) or ((known == least) | (known == most)).all()
    if two_values:  # They become 0 and 1.
        fill = low + (high - low) * np.count_nonzero(known != least) / len(known)
        step = high - low or abs(low) or 1.0
        return Number(name, fill, low, step, squashed=low == high, gaps=gaps, extent=(low, high))
    sample = _sample(known)
    centre, fence = _centre_and_fence(sample)
    lower, upper = np.quantile(sample, (0.25, 0.75))
    scale = float(max(upper - lower, sample[np.abs(sample - centre) <= fence].std() / 2)) or high - low
    tame = known[~_wild_beyond(known, centre, fence)]
    extent = (float(tame.min()), float(tame.max()))
    return Number(name, centre, centre, scale, squashed=True, gaps=gaps, extent=extent)


def _ramped(number: Number, values: Array, bins: int) -> Number:
    if not number.squashed:
        return number
    values = _sample(values)
    known = _without_gaps(values)
    if not len(known):
        return number
    tame = known.clip(number.extent[0], number.extent[1]) if number.extent else known
    quantiles = np.unique(np.quantile(tame, np.linspace(0, 1, bins + 1)))
    knots = quantiles[np.append(True, np.diff(quantiles) > 1e-4 * number.scale)].tolist()
    if len(knots) < 3:  # One ramp would only repeat the number.
        return replace(number, knots=(), levels=())
    filled = np.where(np.isnan(values), number.fill, values)
    levels = [
        round(float((filled.clip(low, high) - low).mean() / (high - low)), 4) for low, high in pairwise(knots)
    ]
    return replace(number, knots=tuple(knots), levels=tuple(levels))


def _centre_and_fence(values: Array) -> tuple[float, float]:
    """Each distinct value counts once, so that neither many zeros nor many a 9999 can move the fence."""
    centre = float(np.median(values))
    distances = np.abs(np.unique(values) - centre)
    distances = distances[distances > 0]
    return centre, _FAR * float(np.quantile(distances, 0.75, method="lower")) if len(distances) else np.inf


def _has_short_steps(days: Array) -> bool:
    """Monthly and yearly dates fall on weekdays that mean nothing."""
    return bool((np.diff(np.unique(_without_gaps(days[:_ENOUGH_ROWS]))) < 28).any())


def _without_gaps(values: Array) -> Array:
    return values[~np.isnan(values)] if values.dtype.kind == "f" else values


def _sample(values: Array) -> Array:
    if len(values) > _ENOUGH_ROWS:  # Not every nth row, which could keep step with a cycle in the table.
        values = values[np.random.default_rng(0).integers(len(values), size=_ENOUGH_ROWS)]
    return values.astype(np.float64)
