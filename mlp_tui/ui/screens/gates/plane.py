"""The part of the input space that a map shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.dataset import Dataset

SHAPE_REACH = 2.8


def plain_inputs(dataset: Dataset) -> NDArray[Any]:
    """The training inputs, without those that were made from them."""
    return dataset.train.inputs[:, :2] if dataset.extra_inputs else dataset.train.inputs


def slices(dataset: Dataset) -> NDArray[Any]:
    """A map has two axes. These are the values that a gate's further inputs take."""
    further = plain_inputs(dataset)[:, 2:]
    return np.unique(further, axis=0)[::-1] if further.size else np.empty((1, 0), np.float32)


@dataclass(frozen=True, eq=False)
class Plane:
    low: NDArray[Any]
    high: NDArray[Any]
    further: NDArray[Any]
    dataset: Dataset

    @classmethod
    def of(cls, dataset: Dataset, chosen_slice: int = 0) -> "Plane":
        if dataset.kind == "points":
            return cls(np.full(2, -SHAPE_REACH), np.full(2, SHAPE_REACH), np.empty(0), dataset)
        points = _two_columns(dataset.train.inputs[:, :2]).astype(float)
        low, high = points.min(axis=0), points.max(axis=0)
        margin = np.where(high > low, high - low, 1) * (0.25 if dataset.kind == "gate" else 0.06)
        choices = slices(dataset)
        return cls(low - margin, high + margin, choices[chosen_slice % len(choices)], dataset)

    def grid(self, columns: int, rows: int) -> NDArray[Any]:
        """The network's inputs at each pixel's centre, row by row from the top."""
        from mlp_tui.readers.shapes import expand

        across, up = np.meshgrid((np.arange(columns) + 0.5) / columns, 1 - (np.arange(rows) + 0.5) / rows)
        points = self.point_at(np.stack([across.ravel(), up.ravel()], axis=1))[:, : self.dataset.features]
        points = np.hstack([points, np.tile(self.further, (len(points), 1))]).astype(np.float32)
        return expand(points, self.dataset.extra_inputs)

    def point_at(self, shares: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self.low + shares * (self.high - self.low))

    def holds(self, inputs: NDArray[Any]) -> NDArray[np.bool_]:
        """Which rows lie in this slice."""
        return np.asarray((inputs[:, 2 : 2 + len(self.further)] == self.further).all(axis=1))

    def cells(self, inputs: NDArray[Any], columns: int, rows: int) -> list[tuple[int, int]]:
        shares = (_two_columns(inputs[:, :2]) - self.low) / (self.high - self.low)
        across, down = np.floor(shares[:, 0] * columns), np.floor((1 - shares[:, 1]) * rows)
        return list(zip(across.astype(int).tolist(), down.astype(int).tolist(), strict=True))


def _two_columns(points: NDArray[Any]) -> NDArray[Any]:
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
