"""Gradients that shrink to nothing, or grow without bound, on their way through the layers.

A run that has failed usually ends with tiny gradients, whatever the cause. So the blame goes to the
gradients only if they were already wrong at the first weights, which the seed gives again.
"""

import math

from mlp_engine.examples import Examples
from mlp_engine.frames import Frame
from mlp_engine.network import Network
from mlp_engine.probes import SAMPLE_ROWS, gradient_sizes
from mlp_tui.problem.dataset import Dataset
from mlp_tui.runs.diagnosis.finding import Diagnosis
from mlp_tui.runs.diagnosis.progress import failing, learned_nothing
from mlp_tui.runs.diagnosis.weights import first_weights

# Sizes are root mean squares. In a healthy network, each layer starts between about 0.001 and 1.
FADED = 1000  # The last layer's gradient is this many times the first's.
FADED_SIGMOIDS = 100  # Sigmoids barely tell their inputs apart at first, so they recover from less.
TINY, HUGE = 1e-5, 20.0
FIRST_CHANCE = 0.02  # Of its epochs, which a run is given before it is judged.
FEWEST_SEEN = 200  # Examples. A healthy network learns nothing from fewer, either.


def diverged(frame: Frame, dataset: Dataset) -> Diagnosis:
    return _exploding_from_the_start(frame, dataset) or Diagnosis(
        "diverged", "the weights grew without bound", _lower_rate(frame)
    )


def exploding(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if not _deep_and_unwell(frame, dataset):
        return None
    if found := _exploding_from_the_start(frame, dataset):
        return found
    largest = max(_sizes(frame.network, frame, dataset))
    if largest <= HUGE:
        return None
    return Diagnosis(
        "exploding gradients", f"each step overshoots, and they reach {largest:.0e}", _lower_rate(frame)
    )


def vanishing(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    settings = frame.settings
    if settings.init in ("zeros", "ones") or not _deep_and_unwell(frame, dataset):
        return None
    at_first = _sizes(first_weights(frame), frame, dataset)
    fading = FADED_SIGMOIDS if settings.activation == "sigmoid" else FADED
    if not (_faded(at_first, fading) and _faded(_sizes(frame.network, frame, dataset), fading)):
        return None
    first, last = at_first[0], at_first[-1]
    if first and last > fading * first:
        finding = f"layer 1's began {_times(last / first)} times smaller than the output's"
    else:
        finding = f"layer 1's began at only {first:.0e}"
    if settings.activation == "sigmoid":
        advice = "Try tanh" if settings.init == "auto" else "Try tanh, with auto weights"
    else:
        advice = "Try fewer layers" if settings.init == "auto" else "Start from auto weights"
    return Diagnosis("vanishing gradients", finding, advice)


def _deep_and_unwell(frame: Frame, dataset: Dataset) -> bool:
    too_soon = frame.seen < FEWEST_SEEN or (frame.status == "learning" and frame.progress < FIRST_CHANCE)
    if len(frame.settings.hidden) < 2 or too_soon:
        return False
    return learned_nothing(frame, dataset) or failing(frame, dataset)


def _exploding_from_the_start(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if len(frame.settings.hidden) < 2 or frame.settings.init == "auto":
        return None
    largest = max(_sizes(first_weights(frame), frame, dataset))
    if largest <= HUGE:
        return None
    finding = f"each layer magnifies them, and they began at {largest:.0e}"
    return Diagnosis("exploding gradients", finding, "Start from auto weights")


def _faded(sizes: list[float], fading: float) -> bool:
    return sizes[0] < TINY or sizes[0] * fading < sizes[-1]


def _sizes(network: Network, frame: Frame, dataset: Dataset) -> list[float]:
    """A gradient too large for a float counts as infinite."""
    train = dataset.train
    if len(train) > 4 * SAMPLE_ROWS and train.row_weights is None:
        train = train.take(slice(None, None, len(train) // SAMPLE_ROWS | 1))  # Odd, as classes may alternate.
    examples = Examples(train.inputs, *dataset.target.for_engine(train.labels), train.row_weights)
    sizes = gradient_sizes(network, frame.settings, examples)
    return [math.inf if math.isnan(size) else size for size in sizes]


def _lower_rate(frame: Frame) -> str:
    usual = 0.001 if frame.settings.optimizer == "adam" else 0.01
    return f"Try a rate of {min(frame.settings.rate / 10, usual):.2g}"


def _times(ratio: float) -> str:
    return f"{float(f'{ratio:.1g}'):,.0f}" if ratio < 1e7 else f"{ratio:.0e}"
