"""The whole way from a grey picture to its digits."""

from mlp_tui.pictures.cutting import cut_apart
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.grouping import Judge, group
from mlp_tui.pictures.layout import in_lines
from mlp_tui.pictures.levelling import level
from mlp_tui.pictures.marks import SMALLEST_DIGIT, Mark
from mlp_tui.pictures.ruling import without_ruling
from mlp_tui.pictures.sheet import crop_to_sheet
from mlp_tui.pictures.writing import find_marks


def find_digits(grey: Grey, judge: Judge) -> list[list[Mark]]:
    """The ink of each digit, line by line. A blank picture has no lines."""
    if grey.shape[0] < SMALLEST_DIGIT or grey.shape[1] < 2:
        return []
    sheet = crop_to_sheet(grey)
    # A tilted sheet does not fill its crop, and nor do the lines across it.
    ink = without_ruling(level(sheet.grey, sheet.paper), span=0.97 if sheet.paper is None else 0.8)
    marks = group(
        [Mark(mark.ink, mark.top + sheet.top, mark.left + sheet.left) for mark in find_marks(ink)], judge
    )
    return in_lines([digit for mark in marks for digit in cut_apart(mark, judge, len(marks) > 1)])
