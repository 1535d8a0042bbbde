"""Finding symbols of any shape, where nothing is known of what they should look like."""

from functools import reduce

import numpy as np

from mlp_tui.pictures.chains import first_of_each_chain
from mlp_tui.pictures.filters import FAINTEST, Grey, darkest
from mlp_tui.pictures.marks.clutter import belongs_with
from mlp_tui.pictures.marks.mark import Mark, boxes_of
from mlp_tui.pictures.marks.patches import patches
from mlp_tui.pictures.paper.background import without_paper
from mlp_tui.pictures.paper.ruling import without_ruling
from mlp_tui.pictures.paper.sheet import crop_to_sheet


def find_strokes(grey: Grey) -> list[Mark]:
    """Every patch of the writing, dots and dashes too. Stray specks and clutter at the edge are left out."""
    if min(grey.shape) < 2:
        return []
    sheet = crop_to_sheet(grey)
    ink = without_paper(sheet.grey, sheet.paper)
    marks = _dark_patches(without_ruling(ink, sheet.span))
    if not marks:
        return []
    clearest = max(marks, key=lambda mark: mark.size * mark.shade**2 * (0.15 if mark.at_edge else 1))
    marks = [mark for mark in marks if mark.shade > 0.4 * clearest.shade]
    if not clearest.at_edge:
        marks = [mark for mark in marks if not mark.at_edge or belongs_with(mark, clearest, ink)]
    size = max(mark.size for mark in marks)
    large = [mark for mark in marks if mark.size > 0.3 * size]
    dots = [mark for mark in marks if mark not in large and mark.length * mark.pen > 0.4 * clearest.pen**2]
    near = _gaps(dots, large).max(axis=0).min(axis=1) < 0.6 * size
    kept = large + [dot for dot, is_near in zip(dots, near, strict=True) if is_near]
    return [Mark(mark.ink, mark.top + sheet.top, mark.left + sheet.left) for mark in kept]


def as_one(strokes: list[Mark]) -> Mark:
    return reduce(Mark.joined, strokes)


def as_several(strokes: list[Mark]) -> list[Mark]:
    """Strokes that overlap or nearly touch are one symbol, and a dot or a dash goes with what is nearest."""
    largest = max(mark.size for mark in strokes)
    shapes = [mark for mark in strokes if mark.size > 0.3 * largest and not (mark.is_blot or mark.is_dash)]
    if sum(not mark.is_stroke for mark in shapes) < 2:
        return [as_one(strokes)]
    reach = 0.1 * np.median([mark.size for mark in shapes])
    groups = first_of_each_chain(np.argwhere(_gaps(shapes, shapes).max(axis=0) < reach).T, len(shapes))
    symbols: dict[int, list[Mark]] = {}
    for mark, group in zip(shapes, groups, strict=True):
        symbols.setdefault(group, []).append(mark)
    for mark in strokes:
        if mark not in shapes:
            (distances,) = _gaps([mark], shapes).max(axis=0)
            symbols[groups[distances.argmin()]].append(mark)
    return [as_one(symbol) for symbol in symbols.values()]


def _dark_patches(ink: Grey) -> list[Mark]:
    marks = patches(ink, max(FAINTEST // 2, darkest(ink) // 4))
    return [mark for mark in marks if mark.shade > 1.7 * FAINTEST]


def _gaps(first: list[Mark], second: list[Mark]) -> np.ndarray:
    """Across and down, from each box of the first to each of the second. Negative where they overlap."""
    ours = boxes_of(first)[:, :, None]
    theirs = boxes_of(second)[:, None, :]
    return np.asarray(np.maximum(ours[:2], theirs[:2]) - np.minimum(ours[2:], theirs[2:]))
