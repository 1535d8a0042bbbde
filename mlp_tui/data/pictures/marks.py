"""Finding the connected patches of ink, and telling writing from dirt."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.data.pictures.filters import TOUCHING, Grey, dilated, stroke_width
from mlp_tui.data.pictures.levelling import FAINTEST
from mlp_tui.errors import MlpError

MAX_MARKS = 3000
SMALLEST_DIGIT = 7  # Pixels high.


@dataclass(frozen=True, eq=False)
class Mark:
    """Some ink, cropped tightly, and where it lies in the picture."""

    ink: Grey
    top: int
    left: int

    @classmethod
    def cropped(cls, ink: Grey, top: int, left: int) -> Mark:
        rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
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
        values = np.sort(self.ink[self.ink > 0])
        return float(values[int(0.8 * len(values))])

    @cached_property
    def pen(self) -> float:
        """The width of its strokes."""
        return stroke_width(np.minimum(self.ink / np.float32(self.shade), 1))

    @property
    def is_blot(self) -> bool:
        """Hardly longer than it is thick."""
        return self.size < 2.9 * self.pen

    @cached_property
    def points(self) -> NDArray[np.float32]:
        """Up to a few hundred of its pixels, as (row, column) in the picture."""
        points = np.argwhere(self.ink > 0.4 * self.shade) + np.array([self.top, self.left])
        return points[:: 1 + len(points) // 300].astype(np.float32)

    def distance(self, other: Mark) -> float:
        rows, columns = (np.subtract.outer(self.points[:, axis], other.points[:, axis]) for axis in (0, 1))
        return float(np.sqrt((rows * rows + columns * columns).min())) - 1

    def joined(self, other: Mark) -> Mark:
        top, left = min(self.top, other.top), min(self.left, other.left)
        ink = np.zeros((max(self.bottom, other.bottom) - top, max(self.right, other.right) - left), np.uint8)
        for mark in (self, other):
            place = ink[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left]
            np.maximum(place, mark.ink, out=place)
        return Mark(ink, top, left)


def darkest(ink: Grey) -> int:
    """The darkness that about a short stroke's worth of pixels reach."""
    at_least = np.bincount(ink[ink > 0], minlength=256)[::-1].cumsum()[::-1]
    return int(np.count_nonzero(at_least[1:] >= max(4, max(ink.shape) // 25)))


def find_marks(ink: Grey) -> list[Mark]:
    """The patches that are about as dark as the writing, each with its paler stretches."""
    threshold = max(FAINTEST // 2, darkest(ink) // 4)
    marks = _patches(ink, threshold)
    strokes = [mark for mark in marks if mark.size >= SMALLEST_DIGIT / 2 and not mark.is_blot]
    inner = [mark for mark in strokes if not _at_the_edge(mark, ink) and mark.height >= SMALLEST_DIGIT]
    if not strokes:
        return []
    clearest = max(strokes, key=lambda mark: mark.size * mark.shade**2 * (1 if mark in inner else 0.15))
    if clearest.shade < FAINTEST:
        return []
    if clearest.shade < 2.5 * threshold:  # Something darker than the writing had set the threshold.
        marks = _patches(ink, max(FAINTEST // 2, int(clearest.shade) // 4))
    marks = [mark for mark in marks if mark.shade > 0.4 * clearest.shade]
    if _at_the_edge(clearest, ink):
        return marks
    return [mark for mark in marks if not _at_the_edge(mark, ink) or _belongs_with(mark, clearest)]


def _patches(ink: Grey, threshold: int) -> list[Mark]:
    labels, count = ndimage.label(ink > threshold, TOUCHING)
    cores = np.bincount(labels[ink > 1.5 * threshold], minlength=count + 1)
    kept = np.flatnonzero(cores > max(ink.shape) // 300)
    if len(kept) > MAX_MARKS:
        raise MlpError(f"The picture has more than {MAX_MARKS:,} separate marks. Crop it to the digits.")
    boxes = ndimage.find_objects(labels)
    marks = []
    for label in kept:
        rows, columns = (slice(max(0, span.start - 1), span.stop + 1) for span in boxes[label - 1])
        with_soft_edge = dilated(labels[rows, columns] == label, (3, 3))
        marks.append(Mark.cropped(ink[rows, columns] * with_soft_edge, rows.start, columns.start))
    return marks


def _at_the_edge(mark: Mark, ink: Grey) -> bool:
    return mark.top == 0 or mark.left == 0 or mark.bottom == ink.shape[0] or mark.right == ink.shape[1]


def _belongs_with(mark: Mark, writing: Mark) -> bool:
    """Things that poke into the picture are clutter, unless they look like the writing or are part of it."""
    same_pen = 0.55 < mark.pen / writing.pen < 1.8 and mark.shade > 0.6 * writing.shade
    same_size = 0.6 < mark.height / writing.height < 1.7
    return same_pen and (same_size or mark.distance(writing) < 0.2 * writing.size)
