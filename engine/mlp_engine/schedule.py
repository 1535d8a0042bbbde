"""How the learning rate moves during a run."""

import math

import numpy as np
from numpy.typing import NDArray

from mlp_engine.settings import Settings

WARM_UP_STEPS = 200
PLATEAU_EPOCHS = 3
LEAST_GAIN = 0.999  # A loss must fall below this share of the best to count as progress.
LEAST_FACTOR = 2**-10


class Schedule:
    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._factor, self._best, self._stale = 1.0, math.inf, 0

    def rates(self, settings: Settings, first: int, count: int) -> NDArray[np.float64]:
        """The rates of `count` updates, from update number `first`."""
        if settings.schedule != "decay":
            return np.full(count, settings.rate * self._factor)
        step = np.arange(first, first + count)
        rising = (step + 1) / max(1, min(WARM_UP_STEPS, self._steps // 10))
        return float(settings.rate) * np.minimum(rising, 1 - step / max(1, self._steps))

    def observe(self, settings: Settings, loss: float) -> None:
        """The adaptive schedule halves the rate whenever the loss has stopped falling."""
        self._stale += 1
        if loss < self._best * LEAST_GAIN:
            self._best, self._stale = loss, 0
        elif settings.schedule == "adaptive" and self._stale >= PLATEAU_EPOCHS:
            self._factor, self._stale = max(self._factor / 2, LEAST_FACTOR), 0
