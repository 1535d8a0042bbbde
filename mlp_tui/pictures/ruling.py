"""Rubbing out ruled lines, grids and the edges of the page, but not the strokes that cross them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.pictures.filters import TOUCHING, Grey, Mask, closed, darkest, dilated, opened
from mlp_tui.pictures.levelling import FAINTEST

Places = NDArray[np.intp]

FAMILY = 4  # So many long parallel lines are ruling, even if they stop short of the picture's edges.
SLOPES = np.linspace(-0.26, 0.26, 53)


@dataclass(frozen=True)
class _Line:
    """The pixels of a line where no stroke crosses it or lies along it."""

    rows: Places
    columns: Places
    thickness: float

    @property
    def length(self) -> int:
        return int(np.ptp(self.columns)) + 1


def without_ruling(ink: Grey, span: float) -> Grey:
    """A line that covers the share `span` of the picture's side is ruling even if it is the only one."""
    threshold = max(FAINTEST // 2, darkest(ink) // 9)
    across, lines_across = _ruling(ink, threshold, span)
    rest = ink * ~across
    down, lines_down = _ruling(np.ascontiguousarray(rest.T), threshold, span)
    if not lines_across + lines_down:
        return ink
    rest = rest * ~down.T
    return ink if _cropped_to_the_ink(ink, rest, lines_across, lines_down) else rest


def _ruling(ink: Grey, threshold: int, span: float) -> tuple[Mask, int]:
    """The pixels of the roughly level ruling, and how many lines it has."""
    height, width = ink.shape
    long = min(0.3 * max(ink.shape), span * width)
    lines = list(_lines(ink > threshold, long))
    family = [line.length for line in lines if line.length >= max(long, 40 * line.thickness)]
    if len(family) >= FAMILY:
        # A shorter line is a stroke, unless it is tilted ruling that cuts across a corner.
        shortest = 0.6 * np.median(family)
        lines = [
            line
            for line in lines
            if line.length >= shortest or line.rows.min() < 2 or line.rows.max() > height - 3
        ]
    else:
        lines = [line for line in lines if line.length >= span * width]
    ruling = np.zeros(ink.shape, bool)
    for line in lines:
        shades = np.zeros(width, np.uint8)
        np.maximum.at(shades, line.columns, ink[line.rows, line.columns])
        limit = 1.4 * np.median(shades[shades > 0])  # Anything darker was written on the line.
        for rows in (line.rows, (line.rows - 1).clip(0), (line.rows + 1).clip(max=height - 1)):
            ruling[rows, line.columns] = ink[rows, line.columns] < limit
    return ruling, len(lines)


def _lines(inked: Mask, long: float) -> Iterator[_Line]:
    """Thin lines that are roughly level. Nothing is looked at closely unless one of them is `long`."""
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
        thickness = float(np.percentile(run_lengths[np.unique(runs[rows, columns])], 35))
        bare = run_lengths[runs[rows, columns]] <= 1.3 * thickness + 1
        rows, columns = rows[bare], columns[bare]
        # Strokes may have joined several lines into one patch.
        while len(rows) and np.ptp(columns) > 10 * thickness:
            on_line = _straightest(rows, columns, thickness)
            line = _Line(rows[on_line], columns[on_line], thickness)
            if len(np.unique(line.columns)) < max(0.5 * line.length, 8 * thickness):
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


def _cropped_to_the_ink(ink: Grey, rest: Grey, lines_across: int, lines_down: int) -> bool:
    """In a tight crop a 7's bar or a 1 runs from edge to edge too. Then the digit fills the picture."""
    if lines_across > 2 or darkest(ink - rest) < 0.7 * darkest(ink):
        return False
    strong = rest > darkest(ink) // 2
    if strong.sum() <= 0.15 * np.count_nonzero(ink > darkest(ink) // 2):
        return lines_across <= lines_down == 1
    if not lines_across and strong.any(axis=1).mean() > 0.88:  # 1s in a line of digits.
        return True
    whole = ink > darkest(ink) // 2
    joined = ndimage.binary_propagation(whole & ~strong, TOUCHING, whole)
    fills = min(whole.any(axis=0).mean(), whole.any(axis=1).mean()) > 0.88
    return bool(fills and lines_down <= 2 and joined[strong].mean() > 0.5)
