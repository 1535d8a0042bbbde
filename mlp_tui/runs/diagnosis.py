"""What went wrong with a run, in one line, with what to try. A healthy run gets none."""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np

from mlp_engine.frames import Frame
from mlp_engine.trace import layer_outputs
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.scores import Scores
from mlp_tui.runs.model import Model
from mlp_tui.text import amount, shortened

DEAD_SHARE = 0.75
OVERFIT_RATIO, OVERFIT_RISE = 1.15, 0.03  # How far the held-out loss must be above its lowest.
NEIGHBOURS, SHORTFALL = 5, 0.08  # On shapes: how far below its neighbours' vote a network counts as failing.
RARE_SHARE, POOR_RECALL = 0.1, 0.25
SAMPLE_ROWS = 1000
MAX_SEPARATION_CELLS = 200_000


@dataclass(frozen=True)
class Diagnosis:
    name: str
    finding: str
    advice: str

    def __str__(self) -> str:
        return f"{self.name[0].upper()}{self.name[1:]}: {self.finding}. {self.advice}."


def diagnose(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if frame.status == "diverged":
        lower = min(frame.settings.rate / 10, 0.01)
        return Diagnosis("diverged", "the weights grew without bound", f"Try a rate of {lower:.2g}")
    if frame.status == "learned" or not frame.epoch:
        return None
    checks = (_not_separable, _dead_relus, _stuck, _overfitting, _rare_class_missed, _at_baseline)
    return next(filter(None, (check(frame, dataset) for check in checks)), None)


def _failing(frame: Frame, dataset: Dataset) -> bool:
    """It has had its chance on a problem that can be solved, and has not solved it."""
    train = frame.history[-1].train
    if frame.status == "learning" or train is None:
        return False
    if frame.status == "gave up":
        return True
    if train.accuracy is None:
        return False
    if dataset.kind == "points":
        return train.accuracy < _within_reach(dataset.train) - SHORTFALL
    return dataset.kind == "gate" and train.accuracy < 1


@lru_cache(maxsize=2)
def _within_reach(part: Part) -> float:
    """How many points agree with their nearest neighbours. Noise keeps any learner from much more."""
    if len(part) < 10 * NEIGHBOURS:
        return 1.0
    points = part.inputs[:, :2]
    nearest = ((points[:, None] - points) ** 2).sum(axis=2).argsort(axis=1)[:, 1 : NEIGHBOURS + 1]
    return float(((part.labels[nearest].mean(axis=1) > 0.5) == part.labels).mean())


def _not_separable(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if frame.settings.hidden or not _failing(frame, dataset):
        return None
    if separable(dataset.train, len(dataset.classes), frame.network.sizes[-1]) is not False:
        return None
    divider = "straight line" if dataset.features == 2 else "flat plane"
    return Diagnosis("not linearly separable", f"no {divider} divides the classes", "Add a hidden layer")


def _dead_relus(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if frame.settings.activation != "relu" or not frame.settings.hidden:
        return None
    inputs = dataset.train.inputs
    for number, outputs in enumerate(
        layer_outputs(frame.network, inputs[:: len(inputs) // SAMPLE_ROWS + 1])[:-1], 1
    ):
        dead, size = int((outputs.max(axis=0) == 0).sum()), outputs.shape[1]
        if dead == size or (dead >= DEAD_SHARE * size and (size >= 16 or _failing(frame, dataset))):
            advice = (
                "Start from random weights" if frame.settings.init == "zeros" else "Try a lower rate, or tanh"
            )
            return Diagnosis(
                "dead ReLUs", f"{dead} of {size} neurons in hidden layer {number} never fire", advice
            )
    return None


def _stuck(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    losses = [epoch.train.loss for epoch in frame.history if epoch.train]
    saturated = np.abs(frame.network.parameters).max() > 1000 and _at_baseline(frame, dataset)
    if not saturated:
        if not _failing(frame, dataset) or len(losses) < 20:
            return None
        quarter = len(losses) // 4
        if median(losses[-quarter:]) < 0.95 * median(losses[-2 * quarter : -quarter]):
            return None
    settings = frame.settings
    if settings.init in ("zeros", "ones") and settings.hidden:
        return Diagnosis("stuck", "neurons that start equal stay equal", "Start from random weights")
    if saturated or settings.rate >= 10:
        return Diagnosis("stuck", "the steps are so large that the neurons saturate", "Try a far lower rate")
    if settings.activation == "linear" and settings.hidden:
        return Diagnosis("stuck", "linear layers add up to one straight line", "Try tanh")
    advice = "Try another seed, more neurons or more epochs" if settings.hidden else "Try more epochs"
    return Diagnosis("stuck", "the error has stopped falling", advice)


def _overfitting(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    restored_later = frame.settings.patience is not None
    if restored_later or dataset.test is dataset.train:
        return None
    curve = [
        (held.loss, epoch.number, epoch.train.loss)
        for epoch in frame.history
        if epoch.train and (held := epoch.validation or epoch.test)
    ]
    if len(curve) < 8:
        return None
    # Medians of five, since one lucky or unlucky epoch proves nothing.
    smooth = [median(point[0] for point in curve[max(0, i - 2) : i + 3]) for i in range(len(curve))]
    lowest = min(smooth)
    _, number, train_then = curve[smooth.index(lowest)]
    risen = smooth[-1] > lowest * OVERFIT_RATIO and smooth[-1] > lowest + OVERFIT_RISE
    if not risen or curve[-1][2] > 0.9 * train_then:
        return None
    return Diagnosis(
        "overfitting", f"held-out loss has risen since epoch {number}", "Try early stopping or L2"
    )


def _rare_class_missed(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    """The network ranks the rows well, but the common class is still the likelier one for nearly all."""
    if frame.status == "learning" or not dataset.classes or dataset.train.row_weights is not None:
        return None
    counts = np.bincount(dataset.test.labels)
    if np.count_nonzero(counts) < 2 or counts.max() < (1 - RARE_SHARE) * counts.sum():
        return None
    scores, rare = _test_scores(frame, dataset), int(np.argsort(counts)[-2])
    if scores["test_recall"][rare] > POOR_RECALL or not _ranks_well(scores):
        return None
    finding = (
        f"it ranks the rows well (AUC {scores['test_auc']:.2f}), but finds {scores['test_recall'][rare]:.0%} "
        f"of {shortened(dataset.classes[rare], 30)!r}"
    )
    return Diagnosis("rare class", finding, "Go by its probabilities, or try --class-weight balanced")


def _at_baseline(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    test, labels = frame.kept.test, dataset.test.labels
    if frame.status == "learning" or test is None:
        return None
    if test.accuracy is None:
        scores = _test_scores(frame, dataset)
        if scores["test_rmse"] < scores["baseline_rmse"]:
            return None
        finding = f"always answering the mean is off by {amount(scores['baseline_rmse'])}"
    else:
        baseline = np.bincount(labels).max() / len(labels)
        if test.accuracy > baseline or test.accuracy == 1:
            return None
        if dataset.train.row_weights is not None and _ranks_well(_test_scores(frame, dataset)):
            return None  # Weights trade accuracy for the rows that matter.
        finding = f"one fixed guess scores {baseline:.1%}"
    return Diagnosis(
        "no better than the baseline", finding, "Check the inputs, or try another rate or more epochs"
    )


def _test_scores(frame: Frame, dataset: Dataset) -> Scores:
    outputs = Model(frame.networks, dataset.inputs, dataset.target).outputs(dataset.test.inputs)
    return dataset.target.scores(dataset.test.labels, outputs)


def _ranks_well(scores: Scores) -> bool:
    """Whether the AUC is two standard errors above that of a network that knows nothing."""
    rows = scores["test_examples"]
    common = scores["baseline_accuracy"] * rows
    return common < rows and bool(
        scores["test_auc"] > 0.5 + 2 * math.sqrt((rows + 1) / (12 * common * (rows - common)))
    )


@lru_cache(maxsize=1)
def separable(part: Part, classes: int, outputs: int) -> bool | None:
    """Whether a network without a hidden layer can get every row right. None if too large to decide."""
    if part.inputs.size * outputs**2 > MAX_SEPARATION_CELLS:
        return None
    from scipy.optimize import linprog

    rows = np.hstack([part.inputs, np.ones((len(part), 1))])
    if outputs < classes:  # Each output must be on the right side of 0.
        signs = (part.labels[:, None] >> np.arange(outputs) & 1) * 2 - 1
        contests = signs[:, :, None] * np.eye(outputs)
    else:  # The true class's output must beat each other one.
        contests = np.eye(outputs)[part.labels][:, None] - np.eye(outputs)
    margins = (contests[..., None] * rows[:, None, None]).reshape(len(part) * outputs, -1)
    margins = margins[margins.any(axis=1)]
    result = linprog(np.zeros(margins.shape[1]), -margins, -np.ones(len(margins)), bounds=(None, None))
    return {0: True, 2: False}.get(result.status)
