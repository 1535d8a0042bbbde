"""How far a run has come on its own training examples, beside how far any learner could."""

from functools import lru_cache

import numpy as np

from mlp_engine.frames import Frame
from mlp_tui.problem.dataset import Dataset, Part

NEIGHBOURS, SHORTFALL = 5, 0.08  # On shapes: how far below its neighbours' vote a network counts as failing.
UNEXPLAINED = 0.25  # On curves: the share of the variance, beyond the noise, that counts as failing.
NEXT_TO_NOTHING = 0.1  # Of the way from one fixed answer to a perfect score.
FEWEST_POINTS, MOST_POINTS = 10, 500


def learned_nothing(frame: Frame, dataset: Dataset) -> bool:
    """So far, one fixed answer would do about as well on the training examples."""
    train = frame.history[-1].train
    if train is None:
        return False
    labels = dataset.target.for_engine(dataset.train.labels)[0]
    weights = dataset.train.row_weights
    if train.accuracy is None:
        variance = np.average((labels - np.average(labels, weights=weights)) ** 2, weights=weights)
        return bool(train.loss > (1 - NEXT_TO_NOTHING) * variance)
    counts = np.bincount(labels, weights)
    commonest = counts.max() / counts.sum()
    return bool(train.accuracy < commonest + NEXT_TO_NOTHING * (1 - commonest))


def failing(frame: Frame, dataset: Dataset) -> bool:
    """It has had its chance on a problem that can be solved, and has not solved it."""
    train = frame.history[-1].train
    if frame.status == "learning" or train is None:
        return False
    if frame.status == "gave up":
        return True
    if frame.settings.dropout:  # Training scores are then those of a network with neurons missing.
        return dataset.kind in ("gate", "points", "curve") and learned_nothing(frame, dataset)
    if train.accuracy is None:
        return dataset.kind == "curve" and train.loss > _loss_within_reach(dataset.train)
    if dataset.kind == "points":
        return train.accuracy < _accuracy_within_reach(dataset.train) - SHORTFALL
    return dataset.kind == "gate" and train.accuracy < 1


@lru_cache(maxsize=2)
def _accuracy_within_reach(part: Part) -> float:
    """How many points agree with their nearest neighbours. Noise keeps any learner from much more."""
    if len(part) < FEWEST_POINTS * NEIGHBOURS:
        return 1.0
    points = part.inputs[:, 0] + 1j * part.inputs[:, 1]
    sample = slice(None, None, len(part) // MOST_POINTS | 1)  # An odd step, as classes may alternate.
    distances = np.abs(points[sample, None] - points)
    nearest = np.argpartition(distances, NEIGHBOURS)[:, : NEIGHBOURS + 1]  # Each point is among its own.
    own = part.labels[sample]
    votes = part.labels[nearest].sum(axis=1) - own
    return float(((votes > NEIGHBOURS / 2) == own).mean())


def _loss_within_reach(part: Part) -> float:
    """Neighbours on a curve differ by little but their noise, whose variance is half their squared gap."""
    if len(part) < FEWEST_POINTS:
        return np.inf
    values = part.labels[part.inputs[:, 0].argsort()]
    return float((np.diff(values) ** 2).mean() / 2 + UNEXPLAINED * values.var())
