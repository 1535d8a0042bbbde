"""Pictures of one size, in rows."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from mlp_tui.ui.paint.lines import Line, centred, tiled


class Tiling(NamedTuple):
    """A tile is a square picture and one line beneath it, with a gap to its right."""

    side: int  # In pixels, of which a cell holds one across and two down.
    across: int
    down: int

    @classmethod
    def largest(cls, sides: Sequence[int], least: int, width: int, height: int) -> Self:
        """With the first of the `sides` that leaves room for `least` tiles, or else with the last."""
        tilings = [
            cls(side, max(1, (width + 1) // (side + 1)), max(1, height // (side // 2 + 1))) for side in sides
        ]
        return next((tiling for tiling in tilings if tiling.places >= least), tilings[-1])

    @property
    def places(self) -> int:
        return self.across * self.down

    def lines(self, tiles: Sequence[Sequence[Line]], width: int, height: int) -> list[Line]:
        return centred(tiled(tiles, self.side + 1, self.across), width + 1, height)
