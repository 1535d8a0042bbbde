"""Reading symbols of any other kind: letters, or a user's own classes."""

from dataclasses import replace

from mlp_tui.handwriting.reading import Symbol, is_doubtful
from mlp_tui.pictures.digits.judge import Chances, Judge
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.find_symbols import as_one, as_several, find_strokes
from mlp_tui.pictures.lines.punctuation import Written, spaced
from mlp_tui.pictures.lines.reading_order import in_lines


def read_symbols(grey: Grey, judge: Judge, classes: tuple[str, ...], several: bool) -> list[Symbol]:
    """Their boxes are in the pixels of `grey`. Names longer than a character get spaces between them."""
    if not (strokes := find_strokes(grey)):
        return []
    are_words = any(len(name) > 1 for name in classes)
    symbols = []
    for number, line in enumerate(in_lines(as_several(strokes) if several else [as_one(strokes)])):
        items = spaced([Written(mark) for mark in line], max(mark.height for mark in line))
        for item, (pixels, scores) in zip(items, judge.look_at(line), strict=True):
            mark = item.mark
            space = item.spaced or (are_words and item is not items[0])
            box = mark.left, mark.top, mark.right, mark.bottom
            symbols.append(replace(as_symbol(pixels, scores, classes), box=box, line=number, spaced=space))
    return symbols


def as_symbol(pixels: Grey, scores: Chances, classes: tuple[str, ...]) -> Symbol:
    best = int(scores.argmax())
    return Symbol(classes[best], pixels, classes, scores, is_doubtful(scores, best))
