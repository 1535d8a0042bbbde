"""Runs that cannot fit even their own training examples."""

from functools import lru_cache

import numpy as np

from mlp_engine.frames import Frame
from mlp_engine.history import TRAIN
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.runs.diagnosis.finding import Diagnosis
from mlp_tui.runs.diagnosis.held_out import at_baseline
from mlp_tui.runs.diagnosis.progress import failing, learned_nothing
from mlp_tui.runs.diagnosis.weights import has_shrunk, wrong_steps
from mlp_tui.runs.vitals import vitals

DEAD_SHARE = 0.75
HUGE_WEIGHT = 1000
HEAVY_DROPOUT = 0.3
FEWEST_EPOCHS = 20
DEEP = 4  # Hidden layers.
MAX_SEPARATION_CELLS = 200_000
_RECTIFIERS = {"relu": "ReLUs", "silu": "SiLUs"}


def not_separable(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if frame.settings.hidden or not dataset.classes or not failing(frame, dataset):
        return None
    if separable(dataset.train, len(dataset.classes), frame.network.sizes[-1]) is not False:
        return None
    divider = "straight line" if dataset.features == 2 else "flat plane"
    return Diagnosis("not linearly separable", f"no {divider} divides the classes", "Add a hidden layer")


def dead_neurons(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    """An ensemble's members are counted together, since the others cover for one that has died."""
    settings, networks = frame.settings, frame.networks
    if settings.activation not in _RECTIFIERS or not settings.hidden:
        return None
    silent = [
        [int(layer.dead.sum()) for layer in vitals(network, settings, dataset)[:-1]] for network in networks
    ]
    for number, (dead, width) in enumerate(zip(np.sum(silent, axis=0), settings.hidden, strict=True), 1):
        size = width * len(networks)
        if dead == size or (dead >= DEAD_SHARE * size and (width >= 16 or failing(frame, dataset))):
            name = f"dead {_RECTIFIERS[settings.activation]}"
            finding = f"{dead} of {size} neurons in hidden layer {number} never fire"
            if settings.init in ("zeros", "ones"):
                return Diagnosis(name, finding, "Start from random weights")
            return Diagnosis(name, finding, "Try a lower rate, or tanh")
    return None


def stuck(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    settings = frame.settings
    saturated = np.abs(frame.network.parameters).max() > HUGE_WEIGHT and bool(at_baseline(frame, dataset))
    failed = failing(frame, dataset) and _has_levelled(frame)
    if settings.init in ("zeros", "ones") and settings.hidden:
        never_began = frame.status != "learning" and learned_nothing(frame, dataset)
        if saturated or failed or never_began:
            return Diagnosis("stuck", "neurons that start equal stay equal", "Start from random weights")
    if saturated or (failed and settings.rate >= (0.5 if settings.optimizer == "adam" else 10)):
        return Diagnosis("stuck", "the steps are so large that the neurons saturate", "Try a far lower rate")
    return _why_it_levelled(frame, dataset) if failed else None


def badly_paced(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    """It ended barely better than one fixed answer, and its steps are to blame."""
    if frame.status == "learning" or not learned_nothing(frame, dataset):
        return None
    return wrong_steps(frame, dataset)


def short_of_the_goal(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    """Why a run with every row right has given up."""
    test, settings = frame.kept.test, frame.settings
    if frame.status != "gave up" or not settings.goal or test is None or test.accuracy != 1:
        return None
    finding = f"every row is right, but the error is still above {settings.goal:g}"
    advice = "Try less dropout" if settings.dropout else "Try a higher rate, or more epochs"
    return Diagnosis("short of the goal", finding, advice)


def _why_it_levelled(frame: Frame, dataset: Dataset) -> Diagnosis:
    settings = frame.settings
    if not settings.hidden:
        if not dataset.classes:
            return Diagnosis("stuck", "no straight line follows these points", "Add a hidden layer")
        return wrong_steps(frame, dataset) or Diagnosis(
            "stuck", "the error has stopped falling", "Try more epochs"
        )
    if settings.activation == "linear":
        return Diagnosis("stuck", "linear layers add up to one straight line", "Try tanh")
    if settings.activation == "step":
        return Diagnosis("stuck", "a step has no slope to guide the hidden weights", "Try tanh")
    if settings.l2 and (has_shrunk(frame) or learned_nothing(frame, dataset)):
        return Diagnosis("stuck", "L2 holds the weights near 0", "Try less of it")
    if settings.dropout >= HEAVY_DROPOUT:
        return Diagnosis("stuck", "dropout leaves too few neurons at work", "Try less dropout")
    if len(settings.hidden) >= DEEP:
        advice = "Try a lower rate, or wider layers"
    else:
        advice = "Try another seed, more neurons or more epochs"
    return wrong_steps(frame, dataset) or Diagnosis("stuck", "the error has stopped falling", advice)


def _has_levelled(frame: Frame) -> bool:
    losses = frame.history.table[1:, TRAIN]
    quarter = len(losses) // 4
    if len(losses) < FEWEST_EPOCHS:
        return False
    return bool(np.median(losses[-quarter:]) >= 0.95 * np.median(losses[-2 * quarter : -quarter]))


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
