"""Event weights, and the approximate median significance that particle physics scores a classifier by."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

SELECTED_SHARE = 0.15
_REGULARISER = 10
_FAINT = 20


def ams(
    probabilities: NDArray[Any],
    labels: NDArray[Any],
    weights: NDArray[np.float64],
    share: float = SELECTED_SHARE,
) -> float:
    """Score the rows most likely to be signal, given the network's outputs or just P(signal)."""
    signal = signal_class(labels, weights)
    if probabilities.ndim == 2:
        single = probabilities.shape[1] == 1  # One output is the probability of the second class.
        probabilities = probabilities[:, 0] * (1 if signal else -1) if single else probabilities[:, signal]
    selected = np.argsort(-probabilities, kind="stable")[: round(share * len(labels))]
    weights = weights[selected]
    is_signal = labels[selected] == signal
    s = weights[is_signal].sum()
    b = weights[~is_signal].sum() + _REGULARISER
    return math.sqrt(max(0.0, 2 * ((s + b) * math.log1p(s / b) - s)))


def are_event_weights(weights: NDArray[np.float64], labels: NDArray[np.int32]) -> bool:
    """Simulated signal is plentiful, so its events weigh next to nothing. To train on that would erase it."""
    counts = np.bincount(labels)
    if len(counts) != 2 or len(np.unique(weights)) <= 10:
        return False
    signal, background = np.sort(np.bincount(labels, weights) / counts)
    return bool(background > _FAINT * signal)


def signal_class(labels: NDArray[np.int32], weights: NDArray[np.float64]) -> int:
    """Signal is the rare thing looked for: the class of least total weight, and the later of two equals."""
    totals = np.bincount(labels, weights)
    return int(min(np.unique(labels)[::-1], key=lambda label: totals[label]))


def rescaled(
    weights: NDArray[np.float64], labels: NDArray[np.int32], totals: NDArray[Any]
) -> NDArray[np.float64]:
    """Scale each class to its total, so that a part of the events stands for the whole experiment."""
    present = np.bincount(labels, weights, len(totals))
    scaled: NDArray[np.float64] = weights * (totals / np.where(present > 0, present, 1))[labels]
    return scaled
