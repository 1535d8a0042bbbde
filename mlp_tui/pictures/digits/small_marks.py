"""Telling the marks that make up lines of writing from those too small or too flat to."""

from mlp_tui.pictures.digits.joining import usual_height
from mlp_tui.pictures.digits.judge import Judge
from mlp_tui.pictures.marks.mark import SMALLEST_DIGIT, Mark

SURE = 0.7  # What a mark must score to count as a digit in spite of its size or place.


def large_and_small(marks: list[Mark], judge: Judge) -> tuple[list[Mark], list[Mark]]:
    """The digits, letters and signs; and the dots, dashes and scraps, which only a line can give meaning."""
    usual = usual_height(marks)
    formed = [mark for mark in marks if _has_a_form(mark, usual) and not _cut_off(mark, marks, judge)]
    small = [mark for mark in formed if mark.height < 0.5 * usual]
    # Any scratch reads as a 1, so a small 1 counts only beside other small digits.
    curved = [
        mark for mark in small if not mark.is_stroke and mark.length > max(5 * mark.pen, 1.2 * mark.height)
    ]
    digits = [mark for mark, sureness in zip(curved, judge.sureness(curved), strict=True) if sureness > SURE]
    digits += [mark for mark in small if mark not in digits and any(_beside(mark, other) for other in digits)]
    whole = [mark for mark in formed if mark not in small] + digits
    inner = [mark for mark in marks if mark not in whole and not mark.at_edge]
    return whole, inner


def _has_a_form(mark: Mark, usual: float) -> bool:
    if mark.width > 2.5 * mark.height:  # Digits that touch are as tall as the others.
        return mark.height > max(0.7 * usual, 4.5 * mark.pen) and not mark.is_dash
    return mark.height >= SMALLEST_DIGIT and not mark.is_blot and mark.height > 2.2 * mark.pen


def _cut_off(mark: Mark, marks: list[Mark], judge: Judge) -> bool:
    """Whether it is the rest of something larger, beyond the edge of the picture."""
    if not mark.at_edge or len(marks) > 5 or mark.length > 0.6 * max(other.length for other in marks):
        return False
    return judge.sureness_of(mark) < 0.1


def _beside(mark: Mark, other: Mark) -> bool:
    across, down = (abs(a - b) for a, b in zip(mark.middle, other.middle, strict=True))
    same_size = 0.6 < mark.height / other.height < 1.6
    return same_size and across < 2.5 * other.height and down < 0.5 * other.height
