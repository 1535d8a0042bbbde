"""Putting together the marks that make one digit."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from mlp_tui.pictures.digits.judge import SEVERAL, Judge
from mlp_tui.pictures.marks.mark import Mark, boxes_of


def join_strokes(marks: list[Mark], judge: Judge) -> list[Mark]:
    """One mark for each digit, or for several that touch."""
    height = usual_height(marks)
    alike = sum(0.75 * height < mark.height < 1.3 * height and mark.height > 6 * mark.pen for mark in marks)
    # Among many digits of one height, none is much taller. That keeps close lines apart.
    tallest = 1.4 * height if alike > 3 else math.inf

    def mended(large: Mark, small: Mark) -> bool:
        return _broken_stroke(large, small) and not _kept_apart(large, small, judge)

    def completed(large: Mark, small: Mark) -> bool:
        return _one_digit(large, small, height, judge) and not _kept_apart(large, small, judge)

    marks = _merged(marks, 0.25, tallest, mended)
    height = usual_height(marks)
    return _merged(marks, 0.6, tallest, completed)


def usual_height(marks: Sequence[Mark]) -> float:
    """The median height, with tall marks counting for more, so that specks have no say."""
    heights = np.sort([mark.height for mark in marks if not mark.is_blot] or [1])
    weight = np.cumsum(heights**2)
    return float(heights[np.searchsorted(weight, weight[-1] / 2)])


def _merged(
    marks: list[Mark], reach: float, tallest: float, belong: Callable[[Mark, Mark], bool]
) -> list[Mark]:
    """Join each mark, smallest first, to the nearest one that it belongs with, within `reach` of its size."""
    waiting = sorted(marks, key=lambda mark: mark.size, reverse=True)
    done: list[Mark] = []
    boxes = boxes_of(waiting)
    while waiting:
        mark = waiting.pop()
        left, top, right, bottom = boxes[:, : len(waiting)]
        gaps = np.max([left - mark.right, mark.left - right, top - mark.bottom, mark.top - bottom], axis=0)
        sizes = np.maximum(right - left, bottom - top)
        near = [waiting[index] for index in np.flatnonzero(gaps < reach * sizes)]
        if mark.height > tallest / 2:
            near = [other for other in near if _extent(mark, other)[0] < tallest]
        partner = next((other for other in sorted(near, key=mark.distance)[:2] if belong(other, mark)), None)
        if partner is None:
            done.append(mark)
            continue
        whole = partner.joined(mark)
        # What was too far from either part may be near enough to the whole.
        again = [other for other in done if max(_gaps(whole, other)) < 0.1 * whole.size]
        done = [other for other in done if other not in again]
        waiting.remove(partner)
        waiting = sorted([*waiting, whole, *again], key=lambda mark: mark.size, reverse=True)
        boxes = boxes_of(waiting)
    return done


def _gaps(first: Mark, second: Mark) -> tuple[int, int]:
    """The space between two boxes, across and down. It is negative where they overlap."""
    across = max(first.left, second.left) - min(first.right, second.right)
    down = max(first.top, second.top) - min(first.bottom, second.bottom)
    return across, down


def _extent(first: Mark, second: Mark) -> tuple[int, int]:
    """The height and width of the two together."""
    across, down = _gaps(first, second)
    return first.height + second.height + down, first.width + second.width + across


def _broken_stroke(large: Mark, small: Mark) -> bool:
    """Pencil and dry pens leave gaps no wider than the stroke."""
    across, down = _gaps(large, small)
    side_by_side = -down > 0.6 * max(large.height, small.height) and across > -0.5 * small.width
    close = large.distance(small) <= min(large.pen + 1, 0.2 * large.size)
    return close and not side_by_side


def _kept_apart(large: Mark, small: Mark, judge: Judge) -> bool:
    return _is_punctuation(large, small) or _neighbours(large, small, judge)


def _neighbours(large: Mark, small: Mark, judge: Judge) -> bool:
    """Whether the two read as digits side by side."""
    if min(large.height, small.height) < 0.3 * max(large.height, small.height) or small.is_blot:
        return False
    return judge.chance_of(SEVERAL, large.joined(small)) > 0.5 and judge.sureness([large, small]).min() > 0.3


def _is_punctuation(large: Mark, small: Mark) -> bool:
    """Whether the small one may be a point after the large one, or a point or a minus sign beside it."""
    if small.is_blot and small.shade > 1.25 * large.shade:
        return True  # Dirt is often darker than pencil, and so is a point.
    across, _ = _gaps(large, small)
    x, y = small.middle
    depth = (y - large.top) / large.height
    beside = across > -0.5 * small.width and depth > 0.3
    at_the_foot = small.is_blot and depth > 0.8 and x > large.left + 0.7 * large.width
    clear = max(0.04 * large.height, 0.5 * large.pen)
    return small.height < 0.35 * large.height and (beside or at_the_foot) and large.distance(small) > clear


def _one_digit(large: Mark, small: Mark, usual: float, judge: Judge) -> bool:
    """Whether two marks are parts of one digit, such as a 5 and its cap. Digits here are `usual` high."""
    height, width = _extent(large, small)
    across, down = _gaps(large, small)
    distance = large.distance(small) / max(height, usual)
    shorter, taller = sorted((large, small), key=lambda mark: mark.height)
    beside = across > -0.5 * shorter.width and shorter.middle[1] > taller.top + 0.3 * taller.height
    pokes_in = small.at_edge and not large.at_edge
    if pokes_in and judge.sureness_of(large.joined(small)) < judge.sureness_of(large):
        return False  # The rest of a neighbour.
    if small.size < 0.2 * large.size or small.is_blot:
        if distance > 0.1 or small.pen < 0.4 * large.pen:
            return False
        with_it, without = judge.sureness([large.joined(small), large])
        return bool(with_it > 0.5 * without)
    if width > max(1.8 * height, 1.2 * large.width) or distance > 0.35:
        return False
    if shorter.is_dash and shorter.width > taller.width and shorter.top >= taller.bottom:
        return judge.sureness_of(taller) < 0.8  # An underline, unless the digit needs it.
    is_low = shorter.height < 0.45 * taller.height
    if not beside and is_low and (shorter.width > shorter.height or across < 0):
        return height < 1.6 * max(usual, taller.height) and shorter.width < 1.3 * height  # Such as a 5's cap.
    stacked = down > -0.5 * shorter.height
    if stacked and across < 0 and distance < 0.15 and shorter.width > 1.2 * shorter.height:
        return height < 2.4 * taller.height and taller.width > 0.9 * taller.height  # Two squat halves.
    # Shape has not settled it, so the two must read better together than apart.
    uneven = shorter.height < 0.75 * height
    if distance > (0.2 if uneven and not stacked else 0.12) or width > 1.15 * height:
        return False
    together, *parts = judge.sureness([large.joined(small), large, small])
    if not (large.is_stroke or small.is_stroke) and min(parts) > 0.6:
        return False  # A stroke of a digit may pass for a 1, but hardly for anything else.
    enclosed = -across > 0.7 * min(large.width, small.width) and not stacked
    lead = 0.5 if enclosed and uneven else 0.97 if uneven else 1.02
    return bool(together > max(lead * parts[0] * parts[1], 0.3 * max(parts) * (not enclosed)))
