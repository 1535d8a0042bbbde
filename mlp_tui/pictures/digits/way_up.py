"""Telling which way up a page is, by which way its marks read best."""

from functools import reduce

import numpy as np

from mlp_tui.pictures.digits.judge import Judge
from mlp_tui.pictures.marks.mark import Mark

SAMPLE = 20  # Marks.
LEGIBLE, CLEAR = 0.5, 0.8  # Mean surenesses: one that is worth turning to, and one that needs no turning.


def quarter_turns(marks: list[Mark], judge: Judge) -> tuple[int, bool]:
    """How often to turn the page anticlockwise, and whether the opposite way up reads about as well.

    One mark is never turned, since most marks look like some digit from some side.
    """
    shapes = sorted((mark for mark in marks if not mark.is_blot), key=lambda mark: -mark.size)
    sizes = np.array([mark.size for mark in shapes[:SAMPLE]] or [1])
    usual = np.percentile(sizes, 50, weights=sizes, method="inverted_cdf")
    alike = [mark for mark in shapes if 0.6 * usual < mark.size < 1.6 * usual]
    sample = alike[:: 1 + len(alike) // (SAMPLE + 1)]
    if len(sample) < 2 or (upright := _legibility(sample, 0, judge)) > CLEAR:
        return 0, False
    if len(sample) < 4 and judge.sureness_of(reduce(Mark.joined, sample)) > LEGIBLE:
        return 0, False  # They are the strokes of one digit.
    ways = [upright, *(_legibility(sample, turns, judge) for turns in (1, 2, 3))]
    best, lead = int(np.argmax(ways)), 0.08 + 0.6 / len(sample)  # A few marks may read better by luck.
    if ways[best] < max(LEGIBLE, upright + lead) or not _in_rows(alike, usual, sideways=best != 2):
        return 0, False
    return best, ways[best] < ways[(best + 2) % 4] + lead / 2


def _legibility(marks: list[Mark], turns: int, judge: Judge) -> float:
    """A 0 is a 0 on its side too, but digits are seldom wider than they are tall."""
    if turns:
        marks = [Mark(np.rot90(mark.ink, turns), 0, 0) for mark in marks]
    return float(np.mean(judge.sureness(marks) * [min(1, mark.height / mark.width) ** 2 for mark in marks]))


def _in_rows(marks: list[Mark], size: float, sideways: bool) -> bool:
    """Whether most marks would have a neighbour beside them."""
    middles = np.array([mark.middle for mark in marks]).T / size
    across, down = (np.abs(np.subtract.outer(places, places)) for places in middles)
    if sideways:
        across, down = down, across
    return bool(((across > 0.5) & (across < 5) & (down < 0.5 * across) & (down < 1)).any(axis=1).mean() > 0.5)
