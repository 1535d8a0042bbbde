"""Reading lines of digits. Knowing what digits look like helps to find them."""

from dataclasses import replace

import numpy as np

from mlp_tui.handwriting.reading import Symbol, is_doubtful
from mlp_tui.pictures.digits.close_calls import by_likeness
from mlp_tui.pictures.digits.judge import DIGITS, OTHER, Chances, Judge, on_a_page
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.find_digits import find_digits
from mlp_tui.pictures.lines.punctuation import NO_DIGIT

WIDEST = 1.7  # Times its height. A wider digit is doubtful: it may be several.


def read_digits(grey: Grey, judge: Judge) -> list[Symbol]:
    """Their boxes are in the pixels of `grey`."""
    writing = find_digits(grey, judge)
    items = [(number, item) for number, line in enumerate(writing.lines) for item in line]
    if not items:
        return []
    looks = judge.look_at([item.mark for _, item in items])
    inputs = []
    rows = []
    for (_, item), (seen, outputs) in zip(items, looks, strict=True):
        inputs.append(seen)
        rows.append(on_a_page(outputs, item.oddness_as(int(outputs[:OTHER].argmax()))))
    pixels, chances = np.array(inputs), np.array(rows)
    favours = by_likeness(pixels, chances)
    symbols = []
    for (line, item), seen, row, favour in zip(items, pixels, chances, favours, strict=True):
        read = as_digit(seen, row, favour)
        doubtful = not item.sign and (read.doubtful or item.doubtful or writing.either_way_up)
        text, box = item.sign or read.text, writing.box(item.mark)
        symbols.append(replace(read, text=text, doubtful=doubtful, box=box, line=line, spaced=item.spaced))
    return symbols


def as_digit(pixels: Grey, chances: Chances, favour: Chances | float = 1.0) -> Symbol:
    """The page may favour another digit than the network does, but cannot take away its doubt."""
    scores = chances[:OTHER] * favour + np.float32(1e-30)  # Chances that are all 0 share equally.
    digit = int(scores.argmax())
    text = NO_DIGIT if chances[OTHER:].sum() > 0.5 else DIGITS[digit]
    height, width = (np.count_nonzero((pixels != pixels[0, 0]).any(axis=axis)) for axis in (1, 0))
    doubtful = is_doubtful(chances, digit) or width > WIDEST * height
    return Symbol(text, pixels, DIGITS, scores / scores.sum(), bool(doubtful))
