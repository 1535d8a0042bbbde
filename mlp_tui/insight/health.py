"""A network's layers at one moment, summed up for drawing, and their gradients over a run."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.frames import Frame
from mlp_tui.problem.dataset import Dataset
from mlp_tui.runs.vitals import LayerVitals, vitals

MOST_VALUES = 20_000  # Of one layer's outputs. More would not change the look of a histogram.
MOST_MOMENTS = 2000
SMOOTHING = 24  # A curve is averaged over one part in so many of its moments, to each side.
SPIKE = 100  # Times the mean.
BOUNDS = {"sigmoid": (0.0, 1.0), "step": (0.0, 1.0), "softmax": (0.0, 1.0), "tanh": (-1.0, 1.0)}


@dataclass(frozen=True, eq=False)
class LayerHealth:
    activation: str
    size: int
    gradient: float
    dead: int
    saturated: int
    values: NDArray[Any]  # A sample of its outputs, sorted.
    span: tuple[float, float]  # Of its histogram.

    def histogram(self, bins: int) -> NDArray[np.intp]:
        """Values beyond the span count in the bins at its ends."""
        inner_edges = np.linspace(*self.span, bins + 1)[1:-1]
        return np.diff(np.searchsorted(self.values, inner_edges), prepend=0, append=len(self.values))


@dataclass(frozen=True, eq=False)
class Checkup:
    epoch: float
    layers: list[LayerHealth]  # The output layer last.


def check_up(frame: Frame, dataset: Dataset) -> Checkup | None:
    """None once the numbers have overflowed."""
    layers = vitals(frame.network, frame.settings, dataset)
    samples = [np.sort(each.outputs[:: each.outputs.size // MOST_VALUES + 1], axis=None) for each in layers]
    if not np.isfinite(np.concatenate([*samples, [layer.gradient for layer in layers]])).all():
        return None
    # Hidden layers share one span, so that outputs which shrink or grow from layer to layer show as such.
    spans = [_span(samples[:-1]) for _ in samples[:-1]] + [_span(samples[-1:])]
    return Checkup(frame.seen / frame.epoch_size, list(map(_summed_up, layers, samples, spans)))


def _span(samples: list[NDArray[Any]]) -> tuple[float, float]:
    """From the lowest value to the highest, with 0 and without the few wildest."""
    low = min(0.0, *(float(values[len(values) // 200]) for values in samples))
    high = max(0.0, *(float(values[-1 - len(values) // 200]) for values in samples))
    return (low, high) if low < high else (0.0, 1.0)


def _summed_up(layer: LayerVitals, values: NDArray[Any], span: tuple[float, float]) -> LayerHealth:
    dead = int(layer.dead.sum())
    saturated = int(layer.saturated.sum())
    size = layer.outputs.shape[1]
    span = BOUNDS.get(layer.activation, span)
    return LayerHealth(layer.activation, size, layer.gradient, dead, saturated, values, span)


class GradientHistory:
    """Only what was measured. Where nobody was looking, one stretch ends and another begins."""

    def __init__(self) -> None:
        self.stretches: list[list[list[float]]] = []  # Each moment is an epoch, then a gradient a layer.
        self._gap_after = -1.0  # An epoch.

    def interrupt(self, epoch: float) -> None:
        """Nobody looks after that epoch. A checkup up to it may still be on its way."""
        self._gap_after = min(self._gap_after, epoch)

    def add(self, checkup: Checkup) -> None:
        moment = [checkup.epoch, *(layer.gradient for layer in checkup.layers)]
        latest = self.stretches[-1][-1][0] if self.stretches else -1
        if checkup.epoch < latest:
            return
        if checkup.epoch == latest:
            self.stretches[-1].pop()
        elif checkup.epoch > self._gap_after:
            self.stretches.append([])
            self._gap_after = np.inf
        stretch = self.stretches[-1]
        stretch.append(moment)
        if len(stretch) > MOST_MOMENTS:
            self._thin(stretch)

    @staticmethod
    def _thin(stretch: list[list[float]]) -> None:
        """Drop moments evenly in epochs, so that the start of a long run is not thinned again and again."""
        slot = 2 * (stretch[-1][0] - stretch[0][0]) / MOST_MOMENTS
        between = [now for before, now in pairwise(stretch[:-1]) if now[0] // slot != before[0] // slot]
        stretch[1:-1] = between


def smoothed(stretch: NDArray[Any]) -> NDArray[Any]:
    """Running geometric means, since from one step to the next a gradient jumps by more than layers differ.

    The first moment, a gradient of 0 and an explosion are no such noise, and stay as they were measured.
    """
    places, gradients = np.arange(len(stretch)), stretch[:, 1:]
    reach = np.minimum(places, len(stretch) // SMOOTHING)
    starts = places - reach
    stops = (places + reach + 1).clip(0, len(stretch))

    def window_sums(values: NDArray[Any]) -> NDArray[Any]:
        totals = np.pad(values.cumsum(axis=0), ((1, 0), (0, 0)))
        return np.asarray(totals[stops] - totals[starts])

    logs = np.log(np.where(gradients > 0, gradients, 1))
    means = np.exp(window_sums(logs) / window_sums(gradients > 0).clip(1))
    is_noise = (gradients > 0) & (gradients < SPIKE * means)
    return np.column_stack([stretch[:, 0], np.where(is_noise, means, gradients)])
