"""Rubbing out ruled lines, grids and the edges of the page, but not the strokes that cross them."""

import numpy as np
from scipy import ndimage

from mlp_tui.pictures.filters import FAINTEST, TOUCHING, Grey, darkest
from mlp_tui.pictures.paper.straight_lines import Line, level_lines, rubbed_out

FAMILY = 4  # So many long parallel lines are ruling, even if they stop short of the picture's edges.
SLENDER = 40  # Times its thickness. A line that is stubbier, and as dark as the writing, is a stroke.


def without_ruling(ink: Grey, span: float) -> Grey:
    """A line that covers the share `span` of the picture's side is ruling even if it is the only one."""
    shade = darkest(ink)
    across = _ruling(ink, shade, span)
    turned = np.ascontiguousarray(rubbed_out(ink, across).T)
    down = _ruling(turned, shade, span)
    if not across + down:
        return ink
    rest = np.ascontiguousarray(rubbed_out(turned, down).T)
    return ink if _cropped_to_the_ink(ink, rest, len(across), len(down)) else rest


def _ruling(ink: Grey, shade: int, span: float) -> list[Line]:
    height, width = ink.shape
    long = min(0.3 * max(ink.shape), span * width)
    lines = list(level_lines(ink > max(FAINTEST // 2, shade // 9), long))
    family = [line.length for line in lines if line.length >= max(long, SLENDER * line.thickness)]
    if len(family) >= FAMILY:
        # A shorter line is a stroke, unless it is tilted ruling that cuts across a corner.
        shortest = 0.6 * np.median(family)
        return [
            line
            for line in lines
            if line.length >= shortest or line.rows.min() < 2 or line.rows.max() > height - 3
        ]
    return [
        line for line in lines if line.length >= span * width and not _could_be_a_stroke(line, ink, shade)
    ]


def _could_be_a_stroke(line: Line, ink: Grey, shade: int) -> bool:
    along_the_edge = np.mean((line.rows == 0) | (line.rows == len(ink) - 1)) * line.thickness > 0.9
    dark = ink[line.rows, line.columns].max() > 0.8 * shade
    return bool(dark and line.length < SLENDER * line.thickness and not along_the_edge)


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
