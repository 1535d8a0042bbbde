"""How pictures and drawings are read: by which network, whether prepared, and how far shifted."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.state.answers import Example

if TYPE_CHECKING:
    from mlp_tui.handwriting import Reading, Symbol
    from mlp_tui.runs.model import Model

MOST_SHIFT = 14
SHIPPED = "the shipped reader"


@cache
def shipped_reader() -> Model:
    from mlp_tui.runs.model import load

    return load(paths.READER)


def noun_for(model: Model) -> str | None:
    """What it finds in a picture, if it reads pictures. Call it off the UI thread: the import is slow."""
    if not isinstance(model.inputs, Pixels):
        return None
    from mlp_tui.handwriting import reads_digits, reads_pictures

    if reads_digits(model):
        return "digit"
    return "symbol" if reads_pictures(model) else None


class Way(NamedTuple):
    """All that a reading depends on, apart from its picture."""

    chosen: Model | None = None  # None stands for the shipped reader, which is slow to load.
    prepare: bool = True

    @property
    def model(self) -> Model:
        return self.chosen or shipped_reader()

    def read(self, source: Path | NDArray[Any]) -> Reading:
        from mlp_tui.handwriting import read_picture

        return read_picture(source, self.model, self.prepare)


class Reader:
    def __init__(self) -> None:
        self.way, self.label = Way(), SHIPPED
        self.shift = (0, 0)
        self.noun = "digit"  # For what it reads.

    def use(self, model: Model, label: str, noun: str | None) -> None:
        """`noun` is from `noun_for`. The shipped reader stands in for a network that reads no pictures."""
        self.way = self.way._replace(chosen=model if noun else None)
        self.label, self.noun = (label, noun) if noun else (SHIPPED, "digit")

    def move(self, right: int, down: int) -> None:
        def within_reach(shift: int) -> int:
            return max(-MOST_SHIFT, min(MOST_SHIFT, shift))

        self.shift = within_reach(self.shift[0] + right), within_reach(self.shift[1] + down)

    def seen(self, symbol: Symbol | None) -> Symbol | None:
        """As the network gets it, after the shift. One prepared for an earlier network may not fit."""
        if symbol and symbol.pixels.size != self.way.model.network.inputs:
            return None
        if symbol is None or not any(self.shift):
            return symbol
        from mlp_tui.handwriting import read_pixels, shifted

        return read_pixels(shifted(symbol.pixels, *self.shift), self.way.model)

    def example(self, symbol: Symbol | None, truth: int | None, name: str) -> Example | None:
        seen = self.seen(symbol)
        return Example(self.way.model, seen.pixels.ravel(), truth, name) if seen else None
