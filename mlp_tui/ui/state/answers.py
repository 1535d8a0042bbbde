"""What a network said of one example, in the terms of its target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.targets import Classes, Target

if TYPE_CHECKING:
    from mlp_engine.network import Network
    from mlp_tui.runs.model import Model

BEYOND_DIGITS = ("none", "many")


@dataclass(frozen=True, eq=False)
class Choice:
    classes: Sequence[str]
    scores: Sequence[float]  # One for each class.
    guess: int
    truth: int | None = None


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    truth: float
    low: float  # The span of the true values.
    high: float


Answer = Choice | Estimate


@dataclass(frozen=True, eq=False)
class Example:
    """The one in view on the Test screen: a test example, a digit from a picture, or the drawing."""

    model: Model  # The one that answers it.
    inputs: NDArray[Any]  # As the network gets them: floats, or pixels as bytes.
    truth: Any  # Its label, or None.
    name: str


def class_names(target: Target) -> tuple[str, ...]:
    """The shipped reader calls a mark that is no digit `?`, and several that touch `??`."""
    names = target.names
    return (*names[:-2], *BEYOND_DIGITS) if names[-2:] == ("?", "??") else names


def answer_of(
    target: Target, outputs: NDArray[Any], truth: Any, labels: NDArray[Any] | None = None
) -> Answer:
    """From one row of outputs. A quantity is drawn against the span of `labels`."""
    guess = target.guesses(outputs[None])[0]
    if not isinstance(target, Classes):
        span = [guess, truth] if labels is None else labels
        return Estimate(float(guess), float(truth), float(np.min(span)), float(np.max(span)))
    scores = outputs if len(outputs) == len(target.names) else target.probabilities(outputs[None])[0]
    return Choice(class_names(target), scores.tolist(), int(guess), None if truth is None else int(truth))


def mean_outputs(networks: Sequence[Network], inputs: NDArray[Any]) -> NDArray[Any]:
    """Unlike a model's own, these never fail: a run that is diverging has to be drawn too."""
    from mlp_engine.committee import Committee

    return np.nan_to_num(Committee(networks).predict(inputs))
