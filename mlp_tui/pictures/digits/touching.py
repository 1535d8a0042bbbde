"""Parting digits that touch."""

from dataclasses import dataclass

import numpy as np

from mlp_tui.pictures.digits.judge import OTHER, Judge
from mlp_tui.pictures.marks.mark import Mark

LONGEST = 12  # Times its height. A wider mark is a line or a scribble.
LONGEST_STROKE = 3.0  # Times its height.
SLANTS = (0.0, 0.25, -0.15)
WIDEST_LETTER = 1.6  # Times its height.
HOPELESS = 0.003  # Odds below which no way of cutting is believed.
BEAM = 3  # Attempts that are followed up.


@dataclass(frozen=True)
class _Attempt:
    """Some digits cut off the left of a mark, and what is left of it."""

    odds: float
    digits: tuple[Mark, ...]
    rest: Mark


def cut_apart(mark: Mark, judge: Judge, among_others: bool) -> list[Mark]:
    """The mark itself, or the digits in it if they read better one by one.

    Digits are cut off from the left, and the few likeliest attempts are followed up: a beam search.
    """
    if mark.width > LONGEST * mark.height:
        return [mark]
    # A wide mark that stands alone is far likelier to be one sprawling digit than a mark in a line is.
    widest, cut_odds = (1.05, 0.75) if among_others else (1.2, 0.55)
    # Many letters can be cut into digits, as B into 13, so cuts must do better than the mark as a letter.
    as_a_letter = judge.chance_of(OTHER, mark) * 0.3 ** max(mark.width / mark.height - WIDEST_LETTER, 0)
    best, best_odds = [mark], max(0.8 * as_a_letter**2, HOPELESS)
    attempts = [_Attempt(1.0, (), mark)]
    while attempts:
        further = []
        for attempt in attempts:
            rest = attempt.rest
            odds = attempt.odds * judge.sureness_of(rest) * _single_odds(rest, mark, widest)
            if odds > best_odds:
                best, best_odds = [*attempt.digits, rest], odds
            odds_if_cut = attempt.odds * cut_odds
            is_wide = rest.width / mark.height > widest - 0.2
            if judge.may_be_several(rest, is_wide) and odds_if_cut > best_odds:
                cuts = _cuts(rest, mark)
                sureness = judge.sureness([first for first, _, _ in cuts])
                for (first, after, neatness), sure in zip(cuts, sureness, strict=True):
                    odds = odds_if_cut * neatness * float(sure) * _single_odds(first, mark, widest)
                    further.append(_Attempt(odds, (*attempt.digits, first), after))
        attempts = sorted(further, key=lambda attempt: -attempt.odds)[:BEAM]
    return best


def _single_odds(part: Mark, whole: Mark, widest: float) -> float:
    """One digit is seldom very wide, and seldom takes much pen."""
    too_wide = part.width / whole.height - widest
    too_long = part.length / whole.height - LONGEST_STROKE
    return float(0.2 ** max(too_wide, 0) * 0.5 ** max(too_long, 0))


def _cuts(mark: Mark, whole: Mark) -> list[tuple[Mark, Mark, float]]:
    """Ways to cut a digit off the left end. A cut through one stroke at most has a neatness of 1."""
    rows, columns = np.indices(mark.ink.shape)
    places = np.arange(
        round(0.15 * mark.height), round(min(1.2 * mark.height, mark.width - 0.15 * mark.height))
    )
    options = []
    for slant in SLANTS:
        upright = np.rint(columns + slant * (rows - mark.height / 2)).astype(int).clip(0)
        strokes = np.bincount(upright.ravel(), mark.ink.ravel(), mark.width) / (whole.shade * whole.pen)
        for stretch in np.array_split(places, 8):
            if len(stretch):
                place = stretch[strokes[stretch].argmin()]
                inked = (mark.ink * (upright == place)).max(axis=1) > 0.4 * whole.shade
                severed = np.count_nonzero(np.diff(inked, prepend=False) & inked)
                options.append((float(0.4 * strokes[place] + 0.6 * severed), upright < place))
    cuts = []
    for crossed, on_left in sorted(options, key=lambda option: option[0])[:10]:
        sides = mark.ink * on_left, mark.ink * ~on_left
        rows_inked = min(np.count_nonzero(side.max(axis=1) > 0.4 * whole.shade) for side in sides)
        if crossed < 6 and rows_inked > 0.55 * whole.height:
            first, rest = (Mark.cropped(side, mark.top, mark.left) for side in sides)
            cuts.append((first, rest, min(1.0, 0.7 ** (crossed - 1))))
    return cuts
