"""Event weights, and the approximate median significance that particle physics scores a classifier by."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Part

SELECTED_SHARE = 0.15
_REGULARISER = 10


def ams(probabilities: NDArray[Any], part: Part, selected_share: float = SELECTED_SHARE) -> float:
    """Score the rows most likely to be signal, given the network's outputs or just P(signal)."""
    if part.weights is None:
        raise MlpError("AMS needs event weights. Name their column with --weight.")
    signal = signal_class(part.labels, part.weights)
    if probabilities.ndim == 2:
        single = probabilities.shape[1] == 1  # One output is the probability of the second class.
        probabilities = probabilities[:, 0] * (1 if signal else -1) if single else probabilities[:, signal]
    selected = np.argsort(-probabilities, kind="stable")[: round(selected_share * len(part))]
    weights, is_signal = part.weights[selected], part.labels[selected] == signal
    s, b = weights[is_signal].sum(), weights[~is_signal].sum() + _REGULARISER
    return math.sqrt(max(0.0, 2 * ((s + b) * math.log1p(s / b) - s)))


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
