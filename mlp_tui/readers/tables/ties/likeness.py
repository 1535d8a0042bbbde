"""Measuring how much more alike some pairs of rows are than others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
MOST_PAIRS = 1_000  # Enough to judge by, so the cost does not grow with the table.
_MOST_TRAITS = 60


@dataclass(frozen=True, eq=False)
class Trait:
    """A column's values: numbers, or codes that are only equal or not."""

    name: str
    values: Array
    coded: bool = False


def likeness(trait: Trait, rows: Array, near: Array, far: Array) -> float:
    """1 if `rows` equal their `near` partners, 0 if the `far` ones are as close, NaN if all agree."""
    values = trait.values[np.array([rows, near, far])]
    if values.dtype.kind == "f":
        values = values[:, ~np.isnan(values).any(axis=0)]
    values = values.astype(np.float64)
    if values.shape[1] < 10:
        return np.nan
    if trait.coded:
        close, apart = (values[1:] != values[0]).mean(axis=1)
    else:
        ordered, tail = np.sort(values[0]), values.shape[1] // 50
        values = values.clip(ordered[tail], ordered[-1 - tail])
        close, apart = np.square(values[1:] - values[0]).mean(axis=1)
    return max(-1.0, 1 - float(close / apart)) if apart else np.nan


def likenesses(traits: list[Trait], rows: Array, near: Array, far: Array) -> Array:
    """The same for each trait that varies, or for a sample of them."""
    found = np.array([likeness(trait, rows, near, far) for trait in thinned(traits)])
    return np.asarray(found[~np.isnan(found)])


def mean_likeness(traits: list[Trait], rows: Array, near: Array, far: Array) -> float:
    found = likenesses(traits, rows, near, far)
    return float(found.mean()) if len(found) else 0.0


def partners_in(groups: Array) -> tuple[Array, Array, Array, Array]:
    """Some rows that share their group, and for each a row of that group, of the next group, and of any."""
    generator = np.random.default_rng(0)
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)
    starts = sizes.cumsum() - sizes
    at = some_of(np.flatnonzero(sizes[groups[order]] > 1))
    group = groups[order[at]]
    mate = starts[group] + (at - starts[group] + generator.integers(1, sizes[group])) % sizes[group]
    beside = np.where(group + 1 < len(sizes), group + 1, group - 1)
    neighbour = starts[beside] + generator.integers(sizes[beside])
    return order[at], order[mate], order[neighbour], generator.integers(len(groups), size=len(at))


def thinned(traits: list[Trait]) -> list[Trait]:
    return traits[:: 1 + len(traits) // _MOST_TRAITS]


def some_of(positions: Array, count: int = MOST_PAIRS) -> Array:
    """At most `count` of them, in their order."""
    if len(positions) <= count:
        return positions
    return positions[np.sort(np.random.default_rng(0).choice(len(positions), count, replace=False))]


def components(count: int, ends: Array, other_ends: Array) -> Array:
    """For each of `count` things, a number that it shares with all those that links lead to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(ends)), (ends, other_ends)), (count, count))
    return connected_components(links, directed=False)[1]


def has_many(trait: Trait, values: int) -> bool:
    """Whether it has at least so many different values, going by a sample."""
    return len(pd.unique(trait.values[:: 1 + len(trait.values) // 2_000])) >= values
