"""Judging a set of answers."""

import numpy as np
from numpy.typing import NDArray

from mlp_engine.layout import Indices


def confusion(labels: Indices, guesses: Indices, classes: int) -> NDArray[np.int64]:
    """Counts, with a row for each true class and a column for each answer."""
    pairs = labels.astype(np.int64) * classes + guesses
    return np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)


def baseline(labels: Indices) -> float:
    """The accuracy of always giving the commonest class of these rows."""
    return float(np.bincount(labels).max() / len(labels))
