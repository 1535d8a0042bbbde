"""A second opinion on a picture that has been cropped to one digit."""

from functools import reduce

from mlp_tui.pictures.digits.judge import Judge
from mlp_tui.pictures.filters import FAINTEST, Grey, darkest
from mlp_tui.pictures.marks.mark import Mark
from mlp_tui.pictures.marks.patches import patches


def reread_tight_crop(marks: list[Mark], ink: Grey, judge: Judge) -> list[Mark]:
    """Every crumb in a crop may be the digit's, or all that reaches in from the edge a neighbour's."""
    height, width = ink.shape
    if not 0 < len(marks) < 4 or width > 1.3 * height or max(mark.height for mark in marks) < height / 2:
        return marks
    pieces = patches(ink, max(FAINTEST // 2, darkest(ink) // 3))
    if len(pieces) < 2:
        return marks
    everything = reduce(Mark.joined, pieces)
    found = judge.sureness(marks).prod()
    # A digit that has lost some of its strokes often reads well as another, so the whole is favoured.
    if judge.sureness_of(everything) > max(0.3, found * (0.6 if len(marks) == 1 else 1)):
        return [everything]
    largest = max(pieces, key=lambda piece: piece.length * piece.shade)
    middle = reduce(Mark.joined, [piece for piece in pieces if piece is largest or not piece.at_edge])
    if found < 0.3 and middle.height > 0.4 * height and judge.sureness_of(middle) > 0.5:
        return [middle]
    return marks
