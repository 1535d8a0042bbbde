"""A patch of ink, and its measurements."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.pictures.filters import Grey, stroke_width

Boxes = NDArray[np.int_]  # Four rows: the lefts, tops, rights and bottoms of some marks.

SMALLEST_DIGIT = 7  # Pixels high.


@dataclass(frozen=True, eq=False)
class Mark:
    """Some ink, cropped tightly, and where it lies in the picture."""

    ink: Grey
    top: int
    left: int
    at_edge: bool = False  # Of the picture, so there may be more of it.

    @classmethod
    def cropped(cls, ink: Grey, top: int, left: int) -> Mark:
        rows = np.flatnonzero(ink.any(axis=1))
        columns = np.flatnonzero(ink.any(axis=0))
        tight = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return cls(tight, top + int(rows[0]), left + int(columns[0]))

    @cached_property
    def height(self) -> int:
        return int(self.ink.shape[0])

    @cached_property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    @property
    def middle(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @cached_property
    def shade(self) -> float:
        """The darkness along the middle of its strokes."""
        values = np.sort(self.ink[self.ink > 0], kind="stable")  # For bytes, much the fastest kind.
        return float(values[int(0.8 * len(values))])

    @cached_property
    def pen(self) -> float:
        """The width of its strokes."""
        return stroke_width(np.minimum(self.ink / np.float32(self.shade), 1))

    @property
    def blur(self) -> float:
        """The pixels that its steeper edges take to go from paper to ink."""
        smooth = ndimage.uniform_filter(self.ink.astype(np.float32), 3, mode="nearest")
        slopes = ndimage.morphological_gradient(smooth, (3, 3))[self.ink > 0.4 * self.shade] / 2
        return self.shade / max(float(np.percentile(slopes, 95)), 0.1)

    @property
    def is_blot(self) -> bool:
        """Hardly longer than it is thick."""
        return self.size < 2.9 * self.pen

    @cached_property
    def length(self) -> float:
        """Of all its strokes together."""
        return float(np.minimum(self.ink, self.shade).sum()) / (self.shade * self.pen)

    @property
    def is_dash(self) -> bool:
        return self.width > 2.5 * self.height and self.length < 1.5 * self.width

    @cached_property
    def is_stroke(self) -> bool:
        """One upright line, straight or gently bent."""
        spread = np.linalg.eigvalsh(self._scatter)[0] - self.pen**2 / 12
        return bool(spread < (0.07 * self.size) ** 2 and self.width < 1.4 * self.height)

    @cached_property
    def lean(self) -> float:
        """How far it goes to the right for each pixel up."""
        return float(-self._scatter[0, 1] / max(self._scatter[0, 0], 1e-6))

    @cached_property
    def _scatter(self) -> NDArray[np.float32]:
        """The covariance of its points' rows and columns."""
        centred = self.points - self.points.mean(axis=0)
        return np.asarray(centred.T @ centred / len(centred))

    @cached_property
    def points(self) -> NDArray[np.float32]:
        """Up to a few hundred of its pixels, as (row, column) in the picture."""
        points = np.argwhere(self.ink > 0.4 * self.shade) + np.array([self.top, self.left])
        return np.array(points[:: 1 + len(points) // 300], np.float32)

    def distance(self, other: Mark) -> float:
        rows, columns = (np.subtract.outer(self.points[:, axis], other.points[:, axis]) for axis in (0, 1))
        return float(np.sqrt((rows * rows + columns * columns).min())) - 1

    def joined(self, other: Mark) -> Mark:
        top, left = min(self.top, other.top), min(self.left, other.left)
        ink = np.zeros((max(self.bottom, other.bottom) - top, max(self.right, other.right) - left), np.uint8)
        for mark in (self, other):
            place = ink[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left]
            np.maximum(place, mark.ink, out=place)
        return Mark(ink, top, left, self.at_edge or other.at_edge)


def boxes_of(marks: list[Mark]) -> Boxes:
    return np.array([(mark.left, mark.top, mark.right, mark.bottom) for mark in marks], int).reshape(-1, 4).T
