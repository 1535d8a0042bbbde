"""Choosing rows: the stratified test split and the class-balanced subset."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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
RANDOM = Split("random", "a quarter of the rows, at random")


def strata(values: NDArray[np.float64]) -> NDArray[np.int32]:
    """Bands of a quantity, which stand in for classes so that both sides of a split span its range."""
    bands = max(1, min(10, len(values) // 20))
    return (np.argsort(np.argsort(values, kind="stable")) * bands // len(values)).astype(np.int32)


def stratified_split(labels: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """The training and the test rows, each in file order."""
    tested = np.zeros(len(labels), bool)
    for rows in _shuffled_classes(labels, np.random.default_rng(SPLIT_SEED)):
        tested[rows[: round(TEST_SHARE * len(rows))]] = True
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def balanced_rows(labels: NDArray[np.int32], size: int, seed: int) -> Indices:
    """At most `size` rows, shuffled, with as many from each class as the smallest can match."""
    generator = np.random.default_rng(seed)
    classes = _shuffled_classes(labels, generator)
    quota = min(-(-size // len(classes)), *map(len, classes))
    return generator.permutation(np.concatenate([rows[:quota] for rows in classes]))[:size]


def _shuffled_classes(labels: NDArray[np.int32], generator: np.random.Generator) -> list[Indices]:
    present = np.flatnonzero(np.bincount(labels))
    return [generator.permutation(np.flatnonzero(labels == label)) for label in present]
