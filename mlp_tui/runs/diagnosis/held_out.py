"""Runs that fit their training examples, and do badly on those held out."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlp_engine.frames import Frame
from mlp_engine.history import NUMBER, TEST, TRAIN, VALIDATION
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.scores import Scores
from mlp_tui.runs.diagnosis.finding import Diagnosis
from mlp_tui.runs.diagnosis.weights import wrong_steps
from mlp_tui.runs.model import Model
from mlp_tui.text import amount, shortened

OVERFIT_RATIO, OVERFIT_RISE = 1.15, 0.03  # How far the held-out loss must be above its lowest.
FEWEST_TO_STOP_EARLY = 100  # With fewer examples, none can be spared to validate on.
FEWEST_HELD_OUT = 30  # Among fewer, one example swings the loss by that much.
RARE_SHARE, POOR_RECALL = 0.1, 0.25
AS_BAD = 0.999  # Of the baseline's RMSE. A network that answers one number may beat it by chance.


def overfitting(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    restored_later = frame.settings.patience is not None
    if restored_later or dataset.test is dataset.train:
        return None
    table = frame.history.table[1:]
    column = TEST if np.isnan(table[:, VALIDATION]).all() else VALIDATION
    epochs, train, held = table[~np.isnan(table[:, column])][:, [NUMBER, TRAIN, column]].T
    examples = len(dataset.test) if column == TEST else frame.settings.validation * len(dataset.train)
    if len(held) < 8 or examples < FEWEST_HELD_OUT:
        return None
    # Medians of five, since one lucky or unlucky epoch proves nothing.
    smooth = np.median(sliding_window_view(held, 5), axis=1)
    risen = held[-5:].min() > max(smooth.min() * OVERFIT_RATIO, smooth.min() + OVERFIT_RISE)
    if not risen or train[-1] > 0.9 * train[smooth.argmin() + 2]:
        return None
    lowest = frame.best.number if frame.best else int(epochs[held.argmin()])  # A long history is thinned.
    few = len(dataset.train) < FEWEST_TO_STOP_EARLY
    advice = "Try L2, or more examples" if few else "Try early stopping or L2"
    return Diagnosis("overfitting", f"held-out loss has risen since epoch {lowest:,}", advice)


def rare_class_missed(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    """The network ranks the rows well, but the common class is still the likelier one for nearly all."""
    if frame.status == "learning" or not dataset.classes or dataset.train.row_weights is not None:
        return None
    counts = np.bincount(dataset.test.labels)
    if np.count_nonzero(counts) < 2 or counts.max() < (1 - RARE_SHARE) * counts.sum():
        return None
    scores = _test_scores(frame, dataset)
    rare = int(np.argsort(counts)[-2])
    if scores["test_recall"][rare] > POOR_RECALL or not _ranks_well(scores):
        return None
    finding = (
        f"it ranks the rows well (AUC {scores['test_auc']:.2f}), but finds {scores['test_recall'][rare]:.0%} "
        f"of {shortened(dataset.classes[rare], 30)!r}"
    )
    return Diagnosis("rare class", finding, "Go by its probabilities, or try --class-weight balanced")


def at_baseline(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    test, labels = frame.kept.test, dataset.test.labels
    if frame.status == "learning" or test is None:
        return None
    if test.accuracy is None:
        scores = _test_scores(frame, dataset)
        if scores["test_rmse"] < AS_BAD * scores["baseline_rmse"]:
            return None
        finding = f"always answering the mean is off by {amount(scores['baseline_rmse'])}"
    else:
        baseline = np.bincount(labels).max() / len(labels)
        if test.accuracy > baseline or test.accuracy == 1:
            return None
        if dataset.train.row_weights is not None and _ranks_well(_test_scores(frame, dataset)):
            return None  # Weights trade accuracy for the rows that matter.
        finding = f"one fixed guess scores {baseline:.1%}"
    cause = wrong_steps(frame, dataset)
    advice = cause.advice if cause else "Check the inputs, or try another rate or more epochs"
    return Diagnosis("no better than the baseline", finding, advice)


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
