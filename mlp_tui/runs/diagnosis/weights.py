"""What has become of a run's weights since it began, which tells whether its steps were of a useful size."""

import numpy as np

from mlp_engine.frames import Frame
from mlp_engine.history import TRAIN
from mlp_engine.network import Network
from mlp_tui.problem.dataset import Dataset
from mlp_tui.runs.diagnosis.finding import Diagnosis

# Distances are in multiples of the first weights' size. Runs that learn a shape or a gate move 2 to 15.
NOT_FAR, VERY_FAR = 1.2, 15
SHRUNK = 0.8
JUMPY = 0.04  # The usual change in the training loss from one epoch to the next, as a share of it.


def first_weights(frame: Frame) -> Network:
    """Drawn again from the seed. Of an ensemble's first member; the others were drawn in the same way."""
    settings, network = frame.settings, frame.network.copy()
    network.initialise([*(settings.init for _ in settings.hidden), settings.head_init], settings.seed)
    return network


def has_shrunk(frame: Frame) -> bool:
    first = first_weights(frame).parameters
    return bool(np.linalg.norm(frame.network.parameters) < SHRUNK * np.linalg.norm(first))


def wrong_steps(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    """For a run that has done badly: whether its steps were too large, or too small or too few."""
    if dataset.kind == "table":  # It may hold nothing to learn, whatever the steps.
        return None
    settings, first = frame.settings, first_weights(frame).parameters
    has_step_neurons = "step" in (settings.activation, settings.head)  # They ignore their weights' size.
    if has_step_neurons or settings.dropout > 0.2 or not first.any():
        return None
    moved = np.linalg.norm(frame.network.parameters - first) / np.linalg.norm(first)
    if moved > VERY_FAR and _is_jumpy(frame):
        advice = "Try less momentum, or a lower rate" if settings.momentum > 0.9 else "Try a lower rate"
        return Diagnosis("stuck", "each step overshoots, so the error jumps about", advice)
    ran_its_course = frame.status in ("finished", "gave up") and frame.kept.number == frame.epoch
    if moved < NOT_FAR and ran_its_course and not has_shrunk(frame):
        return Diagnosis("stuck", "the weights have not moved far", "Try a higher rate, or more epochs")
    return None


def _is_jumpy(frame: Frame) -> bool:
    losses = frame.history.table[1:, TRAIN]
    latest = losses[-len(losses) // 4 :]
    return len(latest) >= 5 and bool(np.median(np.abs(np.diff(latest))) > JUMPY * np.median(latest))
