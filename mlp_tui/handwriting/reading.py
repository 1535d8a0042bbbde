"""What was read in a picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlp_tui.pictures.centring import SIDE
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.find_digits import Box

SURE = 0.8  # An answer is doubtful unless its score leads the next one by this much.


@dataclass(frozen=True, eq=False)
class Symbol:
    """One mark, and what it was read as."""

    text: str  # A class's name; or `?` for a mark that is no digit, `.` or `-`.
    pixels: Grey  # What the network sees.
    classes: tuple[str, ...]  # For a network that reads digits, 0 to 9.
    scores: NDArray[np.float32]  # One for each of `classes`. They add up to 1.
    doubtful: bool
    box: Box = (0, 0, SIDE, SIDE)  # In the reading's preview.
    picture_box: Box = (0, 0, SIDE, SIDE)  # In the page's own pixels.
    page: int = 0
    line: int = 0  # Counted on through the pages.
    spaced: bool = False  # A space comes before it.

    @property
    def is_class(self) -> bool:
        return self.text in self.classes

    @property
    def digit(self) -> int:
        """The place of the best score, which for a digit is its value."""
        return int(self.scores.argmax())


@dataclass(frozen=True, eq=False)
class Reading:
    preview: Grey  # A small copy of the original, with its pages one below another.
    symbols: tuple[Symbol, ...]  # In reading order. A blank picture has none.

    @property
    def digits(self) -> tuple[Symbol, ...]:
        """The symbols that are one of the network's classes: no `?`, `.` or `-`."""
        return tuple(symbol for symbol in self.symbols if symbol.is_class)

    @property
    def text(self) -> str:
        lines: dict[int, str] = {}
        for symbol in self.symbols:
            space = " " if symbol.spaced else ""
            lines[symbol.line] = lines.get(symbol.line, "") + space + symbol.text
        return "\n".join(lines.values())


def is_doubtful(scores: NDArray[np.float32], place: int) -> bool:
    return bool(scores[place] - np.delete(scores, place).max() < SURE)
