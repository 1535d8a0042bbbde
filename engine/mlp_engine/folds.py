"""Which rows are held back for validation."""

import numpy as np
from numpy.typing import ArrayLike

from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples
from mlp_engine.layout import Indices
from mlp_engine.random import Random, unrelated_seeds

MOST_BANDS, LEAST_BAND = 20, 16  # A quantity's range is cut into bands of rows, which stand in for classes.


def folds(examples: Examples, share: float, seed: int, count: int = 1) -> list[Indices]:
    """Sets of that share of the rows, with every class in proportion. They overlap only where they must."""
    size = len(examples)
    if not share:
        return [np.empty(0, np.int32)] * count
    strata = _bands(examples) if examples.classes is None else examples.labels
    per_deal = min(count, int(1 / share + 1e-9))
    chosen: list[Indices] = []
    for deal_seed in unrelated_seeds(seed, -(-count // per_deal), "folds"):
        rows = np.arange(size, dtype=np.int32)
        Random(deal_seed).shuffle(rows)
        rows = rows[np.argsort(strata[rows], kind="stable")]
        spare = np.diff(strata[rows], prepend=-1) == 0  # Each class keeps a row to learn from.
        held = np.diff(np.floor(np.arange(size + per_deal) * share + 0.5)) > 0
        chosen += [np.sort(rows[held[fold : fold + size] & spare]) for fold in range(per_deal)]
    usable = [fold for fold in chosen if len(fold)]
    if not usable:
        raise MlpError(f"{size:,} examples are too few to hold {share:.0%} back. Set validation to 0.")
    return [usable[fold % len(usable)] for fold in range(count)]


def split(examples: Examples, held_back: ArrayLike) -> tuple[Indices, Indices]:
    """The rows to learn from and the rows to validate on, each in rising order."""
    rows = np.asarray(held_back)
    held = np.zeros(len(examples), bool)
    if rows.size:
        if not (rows.ndim == 1 and rows.dtype.kind in "iu" and 0 <= rows.min() <= rows.max() < len(held)):
            raise MlpError(f"The rows to hold back must be a list of numbers from 0 to {len(held) - 1:,}.")
        held[rows] = True
    learned = np.flatnonzero(~held).astype(np.int32)
    validated = np.flatnonzero(held).astype(np.int32)
    if not len(learned):
        raise MlpError("There are no examples to learn from.")
    weights = examples.weights
    if weights is not None and rows.size and not (weights[learned].any() and weights[validated].any()):
        raise MlpError("Too few rows have a weight above zero to hold some back. Set validation to 0.")
    return learned, validated


def _bands(examples: Examples) -> Indices:
    size = len(examples)
    bands = np.empty(size, np.int32)
    count = max(1, min(MOST_BANDS, size // LEAST_BAND))
    bands[np.argsort(examples.labels, kind="stable")] = np.arange(size) * count // size
    return bands
