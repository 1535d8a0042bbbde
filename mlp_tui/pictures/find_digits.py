"""The whole way from a grey picture to its lines of writing."""

from dataclasses import dataclass

import numpy as np

from mlp_tui.pictures.digits.joining import join_strokes
from mlp_tui.pictures.digits.judge import Judge
from mlp_tui.pictures.digits.small_marks import large_and_small
from mlp_tui.pictures.digits.tight_crops import reread_tight_crop
from mlp_tui.pictures.digits.touching import cut_apart
from mlp_tui.pictures.digits.way_up import quarter_turns
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.lines.punctuation import Written, punctuated
from mlp_tui.pictures.lines.reading_order import in_lines
from mlp_tui.pictures.marks.clutter import find_marks
from mlp_tui.pictures.marks.mark import SMALLEST_DIGIT, Mark
from mlp_tui.pictures.paper.background import without_paper
from mlp_tui.pictures.paper.forms import without_form
from mlp_tui.pictures.paper.ruling import without_ruling
from mlp_tui.pictures.paper.sheet import crop_to_sheet

Box = tuple[int, int, int, int]  # Left, top, right, bottom. The last two lie just outside.


@dataclass(frozen=True, eq=False)
class Writing:
    lines: list[list[Written]]  # Their marks lie on the sheet, once that is turned upright.
    sheet: Box  # In the picture.
    turns: int = 0  # Quarter turns anticlockwise that made the sheet upright.
    either_way_up: bool = False

    def box(self, mark: Mark) -> Box:
        """Where the mark lies in the picture."""
        x, y, right, bottom = self.sheet
        sides = right - x, bottom - y
        left, top, right, bottom = mark.left, mark.top, mark.right, mark.bottom
        for turn in reversed(range(self.turns)):
            width = sides[turn % 2]  # Of the sheet before this turn.
            left, top, right, bottom = width - bottom, left, width - top, right
        return x + left, y + top, x + right, y + bottom


def find_digits(grey: Grey, judge: Judge) -> Writing:
    """A blank picture has no lines."""
    if grey.shape[0] < SMALLEST_DIGIT or grey.shape[1] < 2:
        return Writing([], (0, 0, 0, 0))
    sheet = crop_to_sheet(grey)
    ink = without_paper(sheet.grey, sheet.paper)
    ink = without_ruling(without_form(ink), sheet.span)

    marks = find_marks(ink)
    turns, either_way_up = quarter_turns(marks, judge)
    if turns:
        ink = np.ascontiguousarray(np.rot90(ink, turns))
        marks = find_marks(ink)

    large, small = large_and_small(join_strokes(marks, judge), judge)
    judge.look_at(large)  # All at once is quicker than one by one.
    digits = [part for mark in large for part in cut_apart(mark, judge, among_others=len(large) > 1)]
    digits = reread_tight_crop(digits, ink, judge)

    lines = punctuated(in_lines(digits), small)
    return Writing(lines, sheet.box, turns, either_way_up)
