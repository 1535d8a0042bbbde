"""Rubbing out ruled lines, grids, frames and the edges of the page, but not the strokes that cross them."""

import numpy as np
from scipy import ndimage

from mlp_tui.data.pictures.filters import TOUCHING, Grey, Mask, closed, dilated, opened
from mlp_tui.data.pictures.levelling import FAINTEST
from mlp_tui.data.pictures.marks import darkest

FAMILY = 4  # So many long parallel lines are ruling, even if they stop short of the picture's edges.


def without_ruling(ink: Grey) -> Grey:
    threshold = max(FAINTEST // 2, darkest(ink) // 5)
    across, lines_across = _ruling(ink, threshold)
    rest = ink * ~across
    down, lines_down = _ruling(np.ascontiguousarray(rest.T), threshold)
    if not lines_across + lines_down:
        return ink
    rest = rest * ~down.T
    return ink if _cropped_to_the_ink(ink, rest, lines_across, lines_down) else rest


def _ruling(ink: Grey, threshold: int) -> tuple[Mask, int]:
    """The pixels of long, thin, roughly level lines, and how many lines there are. They may tilt and bend."""
    width = ink.shape[1]
    inked = ink > threshold
    ruling = np.zeros_like(inked)
    reach = min(max(7, width // 40), 17) | 1
    level = opened(closed(dilated(inked, (3, 1)), (1, reach // 2 | 1)), (1, reach))
    labels, _ = ndimage.label(level, TOUCHING)
    boxes = dict(enumerate(ndimage.find_objects(labels), 1))
    lengths = {label: columns.stop - columns.start for label, (_, columns) in boxes.items()}
    long = [label for label, length in lengths.items() if length >= min(0.3 * max(ink.shape), 0.97 * width)]
    if not long:
        return ruling, 0
    runs, _ = ndimage.label(inked, [[0, 1, 0]] * 3)
    run_lengths = np.bincount(runs[inked], minlength=1)
    lines = []
    for label in long:
        box = boxes[label]
        line = (labels[box] == label) & inked[box]
        if not line.any():
            continue
        thickness = run_lengths[runs[box]]
        usual = np.median(run_lengths[np.unique(runs[box][line])])
        bare = line & (thickness <= 1.3 * usual + 1)  # Elsewhere a stroke crosses it or lies along it.
        spans = lengths[label] >= 0.97 * width
        if lengths[label] > (10 if spans else 40) * usual and bare.any(axis=0).mean() > 0.6:
            lines.append((box, line, bare, spans))
    if len(lines) < FAMILY:
        lines = [(box, line, bare, spans) for box, line, bare, spans in lines if spans]
    for box, _line, bare, _ in lines:
        shade = np.percentile((ink[box] * bare).max(axis=0), 75)
        ruling[box] |= dilated(bare, (3, 1)) & (ink[box] < 1.5 * shade)
    return ruling, len(lines)


def _cropped_to_the_ink(ink: Grey, rest: Grey, lines_across: int, lines_down: int) -> bool:
    """In a tight crop a 7's bar or a 1 runs from edge to edge too. Then the other ink reaches an edge as well."""
    if max(lines_across, lines_down) > 2 or darkest(ink - rest) < 0.7 * darkest(ink):
        return False
    strong = rest > darkest(ink) // 2
    if strong.sum() < 0.15 * np.count_nonzero(ink > darkest(ink) // 2):
        return (lines_across, lines_down) == (0, 1)
    labels, _ = ndimage.label(strong, TOUCHING)
    rows, columns = np.nonzero(labels == np.bincount(labels[strong]).argmax())
    return bool(np.ptp(rows) > 0.75 * ink.shape[0] or np.ptp(columns) > 0.75 * ink.shape[1])
