"""Keeping score while a network learns."""

import numpy as np
from numpy.typing import NDArray

from mlp_engine.frames import Point, Score

STRETCHES, LEAST_STRETCH = 30, 1000  # An epoch's training curve: how many points, of how many examples.
MOST_POINTS = 4096


class Tally:
    """Each example's loss and hit in the current epoch, and the curve that they trace through the run."""

    def __init__(self, size: int) -> None:
        self.losses, self.hits = np.empty(size), np.empty(size, bool)
        self.curve: list[Point] = []
        self._stretches = max(1, min(STRETCHES, size // LEAST_STRETCH))
        self._due, self._spacing = 0, 1  # In stretches: the next to get a point, and the gap between points.

    def draw_up_to(self, seen: int) -> None:
        """Give the finished stretches their points. A long run has them ever further apart."""
        size = len(self.losses)
        while True:
            epoch, stretch = divmod(self._due, self._stretches)
            first, last = size * stretch // self._stretches, size * (stretch + 1) // self._stretches
            if epoch * size + last > seen:
                return
            score = mean_score(self.losses[first:last], self.hits[first:last])
            self.curve.append(Point(epoch + last / size, score))
            self._due += self._spacing
            if len(self.curve) == MOST_POINTS:
                del self.curve[1::2]
                self._spacing *= 2


def mean_score(losses: NDArray[np.float64], hits: NDArray[np.bool_]) -> Score:
    return Score(float(losses.sum()) / len(losses), int(np.count_nonzero(hits)) / len(hits))
