"""Choosing rows: for testing, for validation, and for the class-balanced subset."""

from __future__ import annotations  # Else a signature imports numpy.random before the app's first frame.

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Indices = NDArray[np.intp]
SPLIT_SEED = 42  # Fixed, so that runs with different seeds are scored on the same rows.
TEST_SHARE = 0.25


@dataclass(frozen=True)
class Split:
    """How the test rows were chosen."""

    kind: str  # random, time, group or given.
    why: str


GIVEN = Split("given", "the data comes with its own test examples")
UNSPLIT = Split("given", "every example is learned, and tested too")


def strata(values: NDArray[np.float64]) -> NDArray[np.int32]:
    """Bands of a quantity, which stand in for classes so that both sides of a split span its range."""
    bands = max(1, min(10, len(values) // 20))
    return (np.argsort(np.argsort(values, kind="stable")) * bands // len(values)).astype(np.int32)


def stratified_split(labels: NDArray[np.int32], share: float = TEST_SHARE) -> tuple[Indices, Indices]:
    """The training and the test rows, each in file order."""
    tested = np.zeros(len(labels), bool)
    for rows in _shuffled_classes(labels, np.random.default_rng(SPLIT_SEED)):
        tested[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def queue_places(labels: Array, groups: Array | None, times: Array | None, seed: int = SPLIT_SEED) -> Array:
    """Each row's place, from 0 to 1, in the queue for being held out. Any stretch of it is a fair sample.

    With `times` the latest rows come first. Otherwise the order is random, with the classes evenly spread.
    Rows of one group, or of one time, share a place.
    """
    if times is not None:
        return _middles(-times)
    classes = strata(labels) if labels.dtype.kind == "f" else labels
    _, firsts, members, sizes = np.unique(
        np.arange(len(labels)) if groups is None else groups,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    generator = np.random.default_rng(seed)
    places = np.empty(len(sizes))
    for queue in _shuffled_classes(classes[firsts], generator):
        places[queue] = (sizes[queue].cumsum() - sizes[queue] / 2) / sizes[queue].sum()
    tie_breaks = generator.random(len(places)) * 1e-9
    return _middles((places + tie_breaks)[members])


def front_of(places: Array, share: float) -> NDArray[np.bool_]:
    """About this share of the rows: at least one group or time, and never all of them."""
    return np.asarray(((places < share) | (places == places.min())) & (places < places.max()))


def validation_rows(
    labels: Array, groups: Array | None, times: Array | None, share: float, members: int, seed: int
) -> list[Indices]:
    """For each of the `members`, another `share` of the rows, by the rule that chose the test rows."""
    places = queue_places(labels, groups, times, seed)
    starts = (
        np.arange(members) * min(share, 1 / members) if times is not None else np.arange(members) / members
    )
    return [np.flatnonzero(front_of((places - start) % 1, share)) for start in starts]


def balanced_rows(labels: NDArray[np.int32], size: int, seed: int) -> Indices:
    """At most `size` rows, shuffled, with as many from each class as the smallest can match."""
    generator = np.random.default_rng(seed)
    classes = _shuffled_classes(labels, generator)
    quota = min(-(-size // len(classes)), *map(len, classes))
    return generator.permutation(np.concatenate([rows[:quota] for rows in classes]))[:size]


def _middles(keys: Array) -> Array:
    """For each row, the share of rows with a lower key, plus half of those with the same."""
    _, members, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(((sizes.cumsum() - sizes / 2) / len(keys))[members])


def _shuffled_classes(labels: NDArray[np.int32], generator: np.random.Generator) -> list[Indices]:
    present = np.flatnonzero(np.bincount(labels))
    return [generator.permutation(np.flatnonzero(labels == label)) for label in present]
