"""Telling writing from dirt, shadows and frames."""

import numpy as np

from mlp_tui.pictures.filters import FAINTEST, Grey, darkest
from mlp_tui.pictures.marks.mark import SMALLEST_DIGIT, Boxes, Mark, boxes_of
from mlp_tui.pictures.marks.patches import patches


def find_marks(ink: Grey) -> list[Mark]:
    """The patches that are about as dark as the writing, each with its paler stretches."""
    threshold = max(FAINTEST // 2, darkest(ink) // 4)
    marks = patches(ink, threshold)
    clearest = _clearest(marks, ink)
    shade = int(clearest.shade) if clearest else threshold
    if 2 * FAINTEST < shade < 2.5 * threshold:  # Something darker than the writing had set it.
        marks = patches(ink, shade // 3)
        clearest = _clearest(marks, ink)
    if clearest is None:
        return []
    marks = [mark for mark in marks if mark.shade > 0.4 * clearest.shade or _in_another_pen(mark, clearest)]
    if not clearest.at_edge:
        marks = [mark for mark in marks if not mark.at_edge or belongs_with(mark, clearest, ink)]
    marks = [mark for mark in marks if mark is clearest or not _is_rim(mark, marks, ink)]
    boxes = boxes_of(marks)
    return [mark for mark in marks if not _surrounds(mark, marks, boxes)]


def _clearest(marks: list[Mark], ink: Grey) -> Mark | None:
    """The mark that is most surely writing. Without one the picture is blank."""
    marks = sorted(
        marks,
        key=lambda mark: -min(mark.length, 2 * mark.size) * mark.shade**2 * (0.15 if mark.at_edge else 1),
    )
    return next((mark for mark in marks if _could_be_writing(mark, ink)), None)


def _could_be_writing(mark: Mark, ink: Grey) -> bool:
    small = mark.size < min(ink.shape) / 8
    faintest = FAINTEST * (2.2 if small or mark.at_edge else 1.7)
    if mark.shade < faintest or mark.size < SMALLEST_DIGIT / 2 or mark.is_blot or mark.is_dash:
        return False
    if small and mark.size < max(4.5 * mark.pen + 3, 12):
        return False  # A crumb. Only a digit that fills much of its picture is ever so stubby.
    return not (_is_shadow(mark, ink) or _is_sliver(mark, ink))


def _in_another_pen(mark: Mark, writing: Mark) -> bool:
    """Pencil beside ink is pale but crisp. What shows through from the back of the sheet is blurred."""
    slender = mark.size > max(6 * mark.pen, 0.4 * writing.height) and mark.length > 1.3 * mark.size
    return slender and mark.shade > max(2 * FAINTEST, 0.2 * writing.shade) and mark.blur < 1.2 * writing.blur


def _is_shadow(mark: Mark, ink: Grey) -> bool:
    """Writing may be out of focus. What runs off the picture gets less benefit of the doubt."""
    if mark.size > 20 * mark.pen or (mark.shade > 160 and mark.blur < 20):
        return False
    if not mark.at_edge:
        return mark.blur > max(8, min(0.8 * mark.pen, mark.size / 10))
    wedge = mark.size < 6 * mark.pen and mark.height < len(ink)  # Left where a shadow's edge meets the side.
    return wedge or mark.blur > max(8, 0.25 * mark.pen)


def _is_sliver(mark: Mark, ink: Grey) -> bool:
    """Whether it lies along the picture's edge, as the rest of a neighbour or of the table does."""
    reach = min(mark.right, mark.bottom, ink.shape[1] - mark.left, ink.shape[0] - mark.top)
    return reach <= min(ink.shape) / 8 and mark.at_edge


def _is_rim(mark: Mark, marks: list[Mark], ink: Grey) -> bool:
    """A strip of the table down one side reads as a 1, but has no digit next to it."""
    if not (mark.at_edge and mark.is_stroke and _is_sliver(mark, ink)):
        return False
    side = mark.ink[:, 0] if mark.left == 0 else mark.ink[:, -1]
    alone = all(
        mark.distance(other) > 0.8 * min(mark.height, other.height) for other in marks if other is not mark
    )
    return alone and bool(np.count_nonzero(side) > mark.height / 2)


def _surrounds(mark: Mark, marks: list[Mark], boxes: Boxes) -> bool:
    """Whether it is a box or a ring drawn around writing."""
    left, top, right, bottom = boxes
    within = (mark.left < left) & (right < mark.right) & (mark.top < top) & (bottom < mark.bottom)
    inside = [marks[index] for index in np.flatnonzero(within) if marks[index].height > 6 * marks[index].pen]
    if sum(other.height for other in inside) < 0.3 * mark.height:
        return False
    x, y = np.subtract(inside[0].middle, (mark.left, mark.top)).astype(int)
    return all(ray.any() for ray in (mark.ink[y, :x], mark.ink[y, x:], mark.ink[:y, x], mark.ink[y:, x]))


def belongs_with(mark: Mark, writing: Mark, ink: Grey) -> bool:
    """Things that poke into the picture are clutter, unless they look like the writing or are part of it."""
    pens = max(mark.pen, writing.pen) / (min(mark.pen, writing.pen) + 1)  # A pixel is soon lost or gained.
    palest, leeway = (0.7, 1.25) if _is_sliver(mark, ink) else (0.45, 1.7)
    if mark.shade < palest * writing.shade or pens > 1.8:
        return False
    same_size = 1 / leeway < mark.height / writing.height < leeway
    return same_size or mark.distance(writing) < 0.2 * max(mark.size, writing.size)
