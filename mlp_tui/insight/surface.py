"""The loss all over a plane of weights, as the engine measures it."""

import numpy as np
from numpy.typing import ArrayLike

from mlp_engine.examples import Examples
from mlp_engine.probes import LossProbe
from mlp_tui.errors import MlpError
from mlp_tui.insight.weight_plane import Array, WeightPlane, positions, rehearse
from mlp_tui.runs.run import Run

MOST_WEIGHTS = 2_000_000
MOST_ROWS, FEWEST_ROWS, PROBE_WORK = 1000, 128, 1_000_000  # One probe's weights × rows, if it can be helped.
FINEST, COARSEST, MAP_WORK = 81, 15, 8_000_000_000  # Probes along a side, and the work of them all.


class Surface:
    """Making one takes from a blink to a few seconds. The run itself is only read."""

    def __init__(self, run: Run) -> None:
        self.network, self.settings = run.trainer.network.copy(), run.trainer.settings
        count = self.network.parameter_count
        if count > MOST_WEIGHTS:
            raise MlpError(f"A surface is drawn for up to {MOST_WEIGHTS:,} weights, and this has {count:,}.")
        self.positions = positions(self.network)
        self.way = rehearse(run)
        self.plane = WeightPlane.of(self.way)
        self.examples, self.learned_rows = _sample(run, max(FEWEST_ROWS, min(MOST_ROWS, PROBE_WORK // count)))
        self.places, self.distances = self.plane.shadow(self.way.weights)
        self.low, self.high = _corners(self.places, self.plane.is_slice)
        self.span = float((self.high - self.low).max())
        side = int(np.clip((MAP_WORK / count / len(self.examples)) ** 0.5, COARSEST, FINEST))
        self.across, self.up = np.linspace(self.low, self.high, side).T
        self._probe = self.probe()
        # A row for each of `up`, and a column for each of `across`.
        self.losses = np.array([[self.loss_at((x, y)) for x in self.across] for y in self.up])

    @property
    def usual_start(self) -> Array:
        """Where the run began or, in a bowl, far enough up its side to make a race."""
        if self.plane.is_slice:
            return np.asarray(self.places[0])
        return np.asarray(self.low + (self.high - self.low) * (0.12, 0.88))

    def probe(self) -> LossProbe:
        """Each thread needs its own."""
        return LossProbe(self.network, self.settings, self.examples, len(self.examples))

    def loss_at(self, place: ArrayLike) -> float:
        self._probe.network.parameters[self.positions] = self.plane.weights_at(place)
        return self._probe.loss()


def _sample(run: Run, most: int) -> tuple[Examples, int]:
    """Evenly spaced rows of those that are learned from, and how many of those there are."""
    train = run.dataset.train
    rows = np.setdiff1d(np.arange(len(train)), run.trainer.validation_rows)
    if train.row_weights is not None:
        rows = rows[train.row_weights[rows] > 0]
    count = min(most, len(rows))
    part = train.take(rows[np.arange(count) * len(rows) // count])
    return Examples(part.inputs, *run.dataset.target.for_engine(part.labels), part.row_weights), len(rows)


def _corners(places: Array, is_slice: bool) -> tuple[Array, Array]:
    """Around the run's way, with room to overshoot its end. A bowl has its bottom in the middle."""
    if is_slice:
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        extent = np.ptp(places, axis=0)
        reach = np.maximum((0.75, 1.0) * extent, 0.5 * extent.max() if extent.max() > 1e-6 else 1.0)
    else:
        middle = places[-1]
        reach = np.full(2, max(2.0, 1.3 * np.abs(places - middle).max()))
    return middle - reach, middle + reach
