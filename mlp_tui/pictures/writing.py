"""Telling writing from dirt, shadows and frames."""

import numpy as np
from scipy import ndimage

from mlp_tui.errors import MlpError
from mlp_tui.pictures.filters import TOUCHING, Grey, darkest, dilated
from mlp_tui.pictures.levelling import FAINTEST
from mlp_tui.pictures.marks import SMALLEST_DIGIT, Boxes, Mark, boxes_of

MAX_MARKS = 3000


def find_marks(ink: Grey) -> list[Mark]:
    """The patches that are about as dark as the writing, each with its paler stretches."""
    threshold = max(FAINTEST // 2, darkest(ink) // 4)
    marks = _patches(ink, threshold)
    clearest = _clearest(marks, ink)
    shade = int(clearest.shade) if clearest else threshold
    if 2 * FAINTEST < shade < 2.5 * threshold:  # Something darker than the writing had set it.
        marks = _patches(ink, shade // 3)
        clearest = _clearest(marks, ink)
    if clearest is None:
        return []
    marks = [mark for mark in marks if mark.shade > 0.4 * clearest.shade]
    # Dirt is often darker than pencil.
    marks = [mark for mark in marks if not (mark.is_blot and mark.shade > 1.4 * clearest.shade)]
    if not _at_the_edge(clearest, ink):
        marks = [mark for mark in marks if not _at_the_edge(mark, ink) or _belongs_with(mark, clearest, ink)]
    boxes = boxes_of(marks)
    return [mark for mark in marks if not _surrounds(mark, marks, boxes)]


def _clearest(marks: list[Mark], ink: Grey) -> Mark | None:
    """The mark that is most surely writing. Without one the picture is blank."""
    marks = sorted(
        marks, key=lambda mark: -mark.size * mark.shade**2 * (0.15 if _at_the_edge(mark, ink) else 1)
    )
    return next((mark for mark in marks if _could_be_writing(mark, ink)), None)


def _could_be_writing(mark: Mark, ink: Grey) -> bool:
    small = mark.size < min(ink.shape) / 8
    faintest = FAINTEST * (2.2 if small or _at_the_edge(mark, ink) else 1.7)
    if mark.shade < faintest or mark.size < SMALLEST_DIGIT / 2 or mark.is_blot or mark.is_dash:
        return False
    if small and mark.size < max(4.5 * mark.pen + 3, 12):
        return False  # A crumb. Only a digit that fills much of its picture is ever so stubby.
    return not (_is_shadow(mark, ink) or _is_sliver(mark, ink))


def _is_shadow(mark: Mark, ink: Grey) -> bool:
    """Writing may be out of focus. What runs off the picture gets less benefit of the doubt."""
    if mark.shade > 160 or mark.size > 20 * mark.pen:
        return False
    if not _at_the_edge(mark, ink):
        return mark.blur > max(8, 0.8 * mark.pen)
    wedge = mark.size < 6 * mark.pen and mark.height < len(ink)  # Left where a shadow's edge meets the side.
    return wedge or mark.blur > max(8, 0.25 * mark.pen)


def _is_sliver(mark: Mark, ink: Grey) -> bool:
    """Whether it lies along the picture's edge, as the rest of a neighbour or of the table does."""
    reach = min(mark.right, mark.bottom, ink.shape[1] - mark.left, ink.shape[0] - mark.top)
    return reach <= min(ink.shape) / 8 and _at_the_edge(mark, ink)


def _surrounds(mark: Mark, marks: list[Mark], boxes: Boxes) -> bool:
    """Whether it is a box or a ring drawn around writing."""
    left, top, right, bottom = boxes
    within = (mark.left < left) & (right < mark.right) & (mark.top < top) & (bottom < mark.bottom)
    inside = [marks[index] for index in np.flatnonzero(within) if marks[index].height > 6 * marks[index].pen]
    if sum(other.height for other in inside) < 0.3 * mark.height:
        return False
    x, y = np.subtract(inside[0].middle, (mark.left, mark.top)).astype(int)
    return all(ray.any() for ray in (mark.ink[y, :x], mark.ink[y, x:], mark.ink[:y, x], mark.ink[y:, x]))


def _is_border(mark: Mark, ink: Grey) -> bool:
    """Whether it is a rectangle around most of the picture."""
    if mark.height < 0.7 * ink.shape[0] or mark.width < 0.7 * ink.shape[1]:
        return False
    rim = 2 + mark.size // 40
    sides = mark.ink[:rim], mark.ink[-rim:], mark.ink.T[:rim], mark.ink.T[-rim:]
    return mark.size > 20 * mark.pen and all(side.any(axis=0).mean() > 0.95 for side in sides)


def _patches(ink: Grey, threshold: int) -> list[Mark]:
    labels, count = ndimage.label(ink > threshold, TOUCHING)
    cores = np.bincount(labels[ink > 1.5 * threshold], minlength=count + 1)
    kept = np.flatnonzero(cores > max(ink.shape) // 300)
    if len(kept) > MAX_MARKS:
        raise MlpError(f"The picture has more than {MAX_MARKS:,} separate marks. Crop it to the digits.")
    boxes = ndimage.find_objects(labels)
    marks = []
    for label in kept:
        rows, columns = (slice(max(0, span.start - 1), span.stop + 1) for span in boxes[label - 1])
        with_soft_edge = dilated(labels[rows, columns] == label, (3, 3))
        marks.append(Mark.cropped(ink[rows, columns] * with_soft_edge, rows.start, columns.start))
    return [mark for mark in marks if not _is_border(mark, ink)]


def _at_the_edge(mark: Mark, ink: Grey) -> bool:
    return mark.top == 0 or mark.left == 0 or mark.bottom == ink.shape[0] or mark.right == ink.shape[1]


def _belongs_with(mark: Mark, writing: Mark, ink: Grey) -> bool:
    """Things that poke into the picture are clutter, unless they look like the writing or are part of it."""
    same_pen = 0.55 < mark.pen / writing.pen < 1.8 and mark.shade > 0.6 * writing.shade
    leeway = 1.25 if _is_sliver(mark, ink) else 1.7
    same_size = 1 / leeway < mark.height / writing.height < leeway
    return same_pen and (same_size or mark.distance(writing) < 0.2 * max(mark.size, writing.size))
