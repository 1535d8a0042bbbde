"""The part of the input space that a picture shows: a plane, or a line for a curve."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.arithmetic import Arithmetic
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.extras import expand
from mlp_tui.problem.features import Number
from mlp_tui.problem.inputs import Columns, Inputs, Numbers
from mlp_tui.problem.targets import Quantity, Target

SHAPE_REACH = 2.8
MOST_SLICED_ROWS = 4096


def has_picture(inputs: Inputs) -> bool:
    """Whether a map or a curve can show all that a network does with such inputs."""
    if isinstance(inputs, Columns):
        return inputs.encoding.plane is not None
    return isinstance(inputs, Numbers) and inputs.count <= 2


def has_curve(inputs: Inputs, target: Target) -> bool:
    return is_line(inputs) and isinstance(target, Quantity)


def is_line(inputs: Inputs) -> bool:
    """Whether all of them come from one number. A table's may have ramps."""
    if isinstance(inputs, Columns):
        return [type(feature) for feature in inputs.encoding.features] == [Number]
    return inputs.width == 1


def fits_a_picture(dataset: Dataset) -> bool:
    """A gate with more inputs is shown a slice at a time."""
    return dataset.kind == "gate" or has_picture(dataset.inputs) or has_curve(dataset.inputs, dataset.target)


@dataclass(frozen=True, eq=False)
class Plane:
    """`low` and `high` are corners, in the user's own units. A gate's `further` inputs are held still."""

    inputs: Inputs
    low: NDArray[Any]
    high: NDArray[Any]
    further: NDArray[Any]
    square: bool = False  # Whether both axes have one unit, so that a circle should look round.

    @classmethod
    def for_shapes(cls, inputs: Inputs) -> Self:
        return cls(inputs, np.full(2, -SHAPE_REACH), np.full(2, SHAPE_REACH), np.empty(0), square=True)

    @classmethod
    def around(cls, inputs: Inputs, part: Part, flips: int = 0) -> Self:
        plain = part.inputs[:, :2] if inputs.extras or is_line(inputs) else part.inputs
        points = _own_units(inputs, plain)
        low, high = points.min(axis=0), points.max(axis=0)
        for axis, number in enumerate(_numbers(inputs)):  # One wild cell must not squash all the rest.
            low[axis], high[axis] = np.clip([low[axis], high[axis]], *number.plausible)
        is_gate = np.isin(points, (0, 1)).all()
        margin = np.where(high > low, high - low, 1) * (0.25 if is_gate else 0.06)
        slices = (
            np.unique(plain[:MOST_SLICED_ROWS, 2:], axis=0)[::-1] if plain.shape[1] > 2 else np.empty((1, 0))
        )
        return cls(inputs, low - margin, high + margin, slices[flips % len(slices)])

    @classmethod
    @lru_cache(maxsize=4)  # Each frame asks, and a truth table may have a million rows.
    def of(cls, dataset: Dataset, flips: int = 0) -> "Plane":
        if dataset.kind == "points":
            return cls.for_shapes(dataset.inputs)
        return cls.around(dataset.inputs, dataset.train, flips)

    @cached_property
    def names(self) -> tuple[str, str]:
        across, up, *_ = (*self.inputs.names, "")
        return across, up

    def stretched(self, aspect: float) -> Self:
        """For a picture so many times as wide as high. It shows more, and does not distort."""
        if not self.square:
            return self
        growth = np.array([max(1, aspect), max(1, 1 / aspect)])
        return replace(self, low=self.low * growth, high=self.high * growth)

    def span(self, axis: int) -> tuple[float, float]:
        return float(self.low[axis]), float(self.high[axis])

    def grid(self, columns: int, rows: int) -> NDArray[Any]:
        """The network's inputs at each pixel's centre, row by row from the top."""
        if isinstance(self.inputs, Columns) and is_line(self.inputs):
            values = self.low[0] + (np.arange(columns) + 0.5) / columns * (self.high[0] - self.low[0])
            return Arithmetic(self.inputs.encoding).inputs(np.tile(values, (1, rows))).T
        across, up = np.meshgrid((np.arange(columns) + 0.5) / columns, 1 - (np.arange(rows) + 0.5) / rows)
        points = self.point_at(np.stack([across.ravel(), up.ravel()], axis=1))[:, : self.inputs.width]
        points = np.hstack([points, np.tile(self.further, (len(points), 1))]).astype(np.float32)
        return expand(points, self.inputs.extras)

    def point_at(self, shares: NDArray[Any]) -> NDArray[Any]:
        """The network's first two inputs, at places from 0 to 1 across and up."""
        points = np.asarray(self.low + shares * (self.high - self.low))
        for axis, number in enumerate(_numbers(self.inputs)):
            points[..., axis] = number.encoded(points[..., axis])
        return points

    def shares(self, inputs: NDArray[Any]) -> NDArray[Any]:
        """Where each row lies, from 0 to 1 across and up."""
        return np.asarray((_own_units(self.inputs, inputs) - self.low) / (self.high - self.low))

    def rows_of(self, part: Part) -> NDArray[np.intp]:
        """Those that lie in this slice. One whose only number is missing lies nowhere."""
        if is_line(self.inputs) and any(number.gaps for number in _numbers(self.inputs)):
            return np.flatnonzero(part.inputs[:, 1] == 0)
        return _rows_in_slice(part, tuple(self.further.tolist()))


@lru_cache(maxsize=4)
def _rows_in_slice(part: Part, further: tuple[float, ...]) -> NDArray[np.intp]:
    return np.flatnonzero((part.inputs[:, 2 : 2 + len(further)] == further).all(axis=1))


def _numbers(inputs: Inputs) -> tuple[Number, ...]:
    features = inputs.encoding.features if isinstance(inputs, Columns) else ()
    return tuple(each for each in features[:2] if isinstance(each, Number))


def _own_units(inputs: Inputs, rows: NDArray[Any]) -> NDArray[Any]:
    points = np.zeros((len(rows), 2))
    points[:, : rows.shape[1]] = rows[:, :2]
    for axis, number in enumerate(_numbers(inputs)):
        points[:, axis] = number.raw(points[:, axis])
    return points
