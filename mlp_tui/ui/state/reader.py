"""How pictures and drawings are read: by which network, whether prepared, and how far shifted."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from mlp_tui import paths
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

    def use(self, model: Model, label: str) -> None:
        """The shipped reader stands in for a network that cannot read pictures."""
        from mlp_tui.handwriting import reads_digits, reads_pictures

        chosen = model if reads_pictures(model) else None
        self.way, self.label = self.way._replace(chosen=chosen), label if chosen else SHIPPED
        self.noun = "symbol" if chosen and not reads_digits(chosen) else "digit"

    def move(self, right: int, down: int) -> None:
        across, downward = (
            max(-MOST_SHIFT, min(MOST_SHIFT, a + b)) for a, b in zip(self.shift, (right, down), strict=True)
        )
        self.shift = across, downward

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
