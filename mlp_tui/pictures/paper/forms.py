"""Rubbing out what a form has printed around the writing: boxes, tables, and lines to write on."""

import numpy as np

from mlp_tui.pictures.filters import FAINTEST, Grey, darkest
from mlp_tui.pictures.marks.mark import Mark
from mlp_tui.pictures.marks.patches import connected
from mlp_tui.pictures.paper.ruling import FAMILY, SLENDER
from mlp_tui.pictures.paper.straight_lines import Line, level_lines, rubbed_out

BARE = 0.3  # The share of a side that must be free of writing.


def without_form(ink: Grey) -> Grey:
    threshold = max(FAINTEST // 2, darkest(ink) // 6)
    marks = connected(ink, threshold, threshold, max(ink.shape) // 100)
    rest = ink.copy()
    if len(marks) == 1 and marks[0].width < marks[0].height < 40 * marks[0].pen:
        return ink  # A lone box in a broad pen is a 0 or an 8, drawn with a mouse.
    for mark in marks:
        if mark.size > 15 * mark.pen and _could_hold_a_form(mark):
            written = _written_in(mark, threshold)
            rest[mark.top : mark.bottom, mark.left : mark.right][mark.ink > written] = 0
    return rest


def _could_hold_a_form(mark: Mark) -> bool:
    """A box takes more line to go round than a 0 does."""
    return mark.length > 1.6 * (mark.width + mark.height) or mark.width > 2 * mark.height


def _written_in(mark: Mark, threshold: int) -> Grey:
    """The mark's ink without its printed lines."""
    across = [
        line
        for line in level_lines(mark.ink > threshold, 0.7 * mark.width, BARE)
        if line.length > 0.7 * mark.width
    ]
    if not across or (mark.at_edge and len(across) >= FAMILY):  # Squared paper is for `ruling`.
        return mark.ink
    rest = rubbed_out(mark.ink, across)
    turned = np.ascontiguousarray(rest.T)
    down = [line for line in level_lines(turned > threshold, 0.2 * mark.height, BARE) if _joins(line, across)]
    if len(down) > 1:
        return rubbed_out(turned, down).T
    # No digit has a stroke that is much longer than the digit is tall.
    underlines = [line for line in across if line.length > max(2 * mark.height, SLENDER * line.thickness)]
    return rubbed_out(mark.ink, underlines)


def _joins(upright: Line, across: list[Line]) -> bool:
    """Whether it runs squarely from one level line to another. It was found with rows and columns swapped."""
    reach = 2 * upright.thickness + 2 + upright.length / 25
    met = [
        next(
            (line for line in across if np.hypot(line.rows - row, line.columns - column).min() < reach), None
        )
        for column, row in upright.ends
    ]
    if met[0] is None or met[1] is None or met[0] is met[1]:
        return False
    return abs(upright.slope + met[0].slope) < 0.07 + 1 / upright.length
