"""Parting digits that touch."""

import numpy as np

from mlp_tui.data.pictures.grouping import Judge
from mlp_tui.data.pictures.marks import Mark

WIDEST = 1.7  # Times its height. A wider mark is seldom one digit, however sure the reader is.
LONGEST = 12  # Times its height. A wider mark is a line or a scribble.
SLANTS = (0.0, 0.25, -0.15)


def cut_apart(mark: Mark, judge: Judge, among_others: bool) -> list[Mark]:
    """The mark itself, or the digits in it if they read better one by one."""
    if mark.width > LONGEST * mark.height:
        return []
    parts, _ = _best_reading(mark, judge, 0.9 if among_others else 1.05, {})
    return [part for part in parts if part.width < 2.5 * part.height]


def _best_reading(
    mark: Mark, judge: Judge, narrowest: float, known: dict[int, tuple[list[Mark], float]]
) -> tuple[list[Mark], float]:
    """Try each digit that could be cut off the left end. `known` holds the rests tried so far."""
    shape = mark.width / mark.height
    best = [mark], float(judge([mark])[0]) * min(1.0, 0.02 ** (shape - WIDEST + 0.45))
    cuts = _cuts(mark) if shape > narrowest and best[1] < 0.98 else []
    if not cuts:
        return best
    sureness = judge([first for first, _ in cuts])
    for index in np.argsort(-sureness)[:3]:
        first, rest = cuts[index]
        place = round(8 * rest.width / mark.height)
        if shape < 2.5 or place not in known:
            known[place] = _best_reading(rest, judge, narrowest, known)
        elif known[place][0][0].left != rest.left:
            continue
        others, others_sureness = known[place]
        score = 0.8 * float(sureness[index]) * others_sureness  # Most digits touch nothing.
        if score > best[1]:
            best = [first, *others], score
    return best


def _cuts(mark: Mark) -> list[tuple[Mark, Mark]]:
    """Straight cuts through little ink that leave something tall on each side."""
    rows, columns = np.indices(mark.ink.shape)
    places = np.arange(
        round(0.2 * mark.height), round(min(1.2 * mark.height, mark.width - 0.2 * mark.height))
    )
    options = []
    for slant in SLANTS:
        upright = np.rint(columns + slant * (rows - mark.height / 2)).astype(int).clip(0)
        crossed = np.bincount(upright.ravel(), mark.ink.ravel(), mark.width) / mark.shade
        for stretch in np.array_split(places, 6):
            if len(stretch):
                place = stretch[crossed[stretch].argmin()]
                options.append((crossed[place], upright < place))
    cuts = []
    for ink_crossed, on_left in sorted(options, key=lambda option: option[0])[:10]:
        sides = mark.ink * on_left, mark.ink * ~on_left
        if ink_crossed < 3.5 * mark.pen and all(side.any(axis=1).mean() > 0.6 for side in sides):
            first, rest = (Mark.cropped(side, mark.top, mark.left) for side in sides)
            cuts.append((first, rest))
    return cuts
