"""Finding thin, straight lines that are roughly level, and the pixels that are theirs alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.pictures.filters import TOUCHING, Grey, Mask, closed, dilated, opened

Places = NDArray[np.intp]

SLOPES = np.linspace(-0.26, 0.26, 53)


@dataclass(frozen=True)
class Line:
    """The pixels of a line where no stroke crosses it or lies along it."""

    rows: Places
    columns: Places
    thickness: float

    @property
    def length(self) -> int:
        return int(np.ptp(self.columns)) + 1

    @property
    def slope(self) -> float:
        return float(np.polyfit(self.columns, self.rows, 1)[0])

    @property
    def ends(self) -> list[tuple[int, int]]:
        """The row and column of its left end, and of its right."""
        left, right = self.columns.argmin(), self.columns.argmax()
        return [(int(self.rows[end]), int(self.columns[end])) for end in (left, right)]


def rubbed_out(ink: Grey, lines: list[Line]) -> Grey:
    """Without the lines. Anything darker than a line was written on it, and stays."""
    height, width = ink.shape
    rest = ink.copy()
    for line in lines:
        shades = np.zeros(width, np.uint8)
        np.maximum.at(shades, line.columns, ink[line.rows, line.columns])
        limit = 1.4 * np.median(shades[shades > 0])
        for rows in (line.rows, (line.rows - 1).clip(0), (line.rows + 1).clip(max=height - 1)):
            rest[rows, line.columns] *= ink[rows, line.columns] >= limit
    return rest


def level_lines(inked: Mask, long: float, least_bare: float = 0.5) -> Iterator[Line]:
    """Thin lines that are roughly level. Nothing is looked at closely unless one of them is `long`.

    At least the share `least_bare` of a line must be free of writing.
    """
    reach = min(max(7, inked.shape[1] // 40), 17) | 1
    level = opened(closed(dilated(inked, (3, 1)), (1, reach // 2 | 1)), (1, reach))
    labels, _ = ndimage.label(level, TOUCHING)
    boxes = ndimage.find_objects(labels)
    if all(columns.stop - columns.start < long for _, columns in boxes):
        return
    runs, _ = ndimage.label(inked, [[0, 1, 0]] * 3)
    run_lengths = np.bincount(runs[inked])
    for label, box in enumerate(boxes, 1):
        if box[1].stop - box[1].start < long / 6:
            continue
        rows, columns = np.nonzero((labels[box] == label) & inked[box])
        if not len(rows):
            continue
        rows, columns = rows + box[0].start, columns + box[1].start
        thickness = float(np.percentile(run_lengths[np.unique(runs[rows, columns])], 70 * least_bare))
        bare = run_lengths[runs[rows, columns]] <= 1.3 * thickness + 1
        rows, columns = rows[bare], columns[bare]
        # Strokes may have joined several lines into one patch.
        while len(rows) and np.ptp(columns) > 10 * thickness:
            on_line = _straightest(rows, columns, thickness)
            line = Line(rows[on_line], columns[on_line], thickness)
            if len(np.unique(line.columns)) < least_bare * max(line.length, 16 * thickness):
                break
            yield line
            rows, columns = rows[~on_line], columns[~on_line]


def _straightest(rows: Places, columns: Places, thickness: float) -> Mask:
    """The points near the straight line that has most of them, which may then bend a little as paper does."""
    length = int(np.ptp(columns))
    band = thickness + 1 + length / 100
    some = slice(None, None, 1 + len(rows) // 500)
    bands = np.floor((rows[some] - SLOPES[:, None] * columns[some]) / band).astype(int)
    lowest, count = bands.min(), np.ptp(bands) + 1
    votes = np.bincount((bands - lowest + count * np.arange(len(SLOPES))[:, None]).ravel())
    slope, best = divmod(votes.argmax(), count)
    near: Mask = np.abs(rows - SLOPES[slope] * columns - (best + lowest + 0.5) * band) <= band
    powers = np.vander((columns - columns.mean()) / length, 4)
    for tolerance in (band, thickness / 2 + 1.5):
        curve = powers @ np.linalg.lstsq(powers[near], rows[near])[0]
        near = np.abs(rows - curve) <= tolerance
    straight = near.any() and np.ptp((rows - SLOPES[slope] * columns)[near]) < 2 * band + length / 30
    return near if straight else np.arange(len(rows)) == 0
