"""The whole way from a grey picture to its digits."""

from mlp_tui.data.pictures.cutting import cut_apart
from mlp_tui.data.pictures.filters import Grey
from mlp_tui.data.pictures.grouping import Judge, group
from mlp_tui.data.pictures.layout import in_lines
from mlp_tui.data.pictures.levelling import level
from mlp_tui.data.pictures.marks import SMALLEST_DIGIT, Mark, find_marks
from mlp_tui.data.pictures.ruling import without_ruling


def find_digits(grey: Grey, judge: Judge) -> list[list[Mark]]:
    """The ink of each digit, line by line. A blank picture has no lines."""
    if grey.shape[0] < SMALLEST_DIGIT or grey.shape[1] < 2:
        return []
    marks = group(find_marks(without_ruling(level(grey))), judge)
    return in_lines([digit for mark in marks for digit in cut_apart(mark, judge, len(marks) > 1)])
