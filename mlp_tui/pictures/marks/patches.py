"""Splitting ink into its connected patches."""

import numpy as np
from scipy import ndimage

from mlp_tui.errors import MlpError
from mlp_tui.pictures.filters import FAINTEST, TOUCHING, Grey, dilated
from mlp_tui.pictures.marks.mark import Mark

MAX_MARKS = 3000


def patches(ink: Grey, threshold: int) -> list[Mark]:
    """Patches part where they are paler than `threshold`, or less for a pale pen. They keep faint ends."""
    lowest = max(FAINTEST // 2, threshold // 2)
    speck = max(ink.shape) // 300
    marks = []
    for patch in connected(ink, lowest, max(lowest, 2 * threshold // 3), speck):
        for part in _parts(patch.ink, int(np.clip(patch.ink.max() // 4, lowest, threshold)), speck):
            top, left = patch.top + part.top, patch.left + part.left
            margins = top, left, ink.shape[0] - top - part.height, ink.shape[1] - left - part.width
            marks.append(Mark(part.ink, top, left, at_edge=min(margins) == 0))
    _check_count(len(marks))
    return marks


def _parts(ink: Grey, threshold: int, speck: int) -> list[Mark]:
    """A faint stretch is kept, unless it would tie two dark parts together."""
    parts = connected(ink, threshold, threshold, speck)
    if sum(part.size > max(ink.shape) / 3 for part in parts) > 1:
        return parts
    return connected(ink, 2 * threshold // 3, threshold, speck)


def connected(ink: Grey, edge: int, core: int, speck: int) -> list[Mark]:
    """What is darker than `edge`, if more than a `speck` of its pixels are clearly darker than `core`."""
    labels, count = ndimage.label(ink > edge, TOUCHING)
    kept = np.flatnonzero(np.bincount(labels[ink > 1.5 * core], minlength=count + 1) > speck)
    _check_count(len(kept))
    boxes = ndimage.find_objects(labels)
    marks = []
    for label in kept:
        rows, columns = (slice(max(0, span.start - 1), span.stop + 1) for span in boxes[label - 1])
        with_soft_edge = dilated(labels[rows, columns] == label, (3, 3))
        marks.append(Mark.cropped(ink[rows, columns] * with_soft_edge, rows.start, columns.start))
    return marks


def _check_count(count: int) -> None:
    if count > MAX_MARKS:
        raise MlpError(f"The picture has more than {MAX_MARKS:,} separate marks. Crop it to the digits.")
