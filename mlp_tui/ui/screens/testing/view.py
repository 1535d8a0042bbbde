"""What the Test screen needs of each of its views."""

from collections.abc import Sequence
from typing import Protocol

from textual.geometry import Region

from mlp_tui.ui.widgets.board import Places
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.chrome import Hint

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
BACK = Hint("esc", "back", "escape")


class View(Protocol):
    @property
    def all(self) -> Sequence[Canvas]: ...

    def place(self, area: Region) -> Places: ...

    def hints(self) -> Sequence[Hint]: ...

    def press(self, key: str) -> bool:
        """Act on a key, and say whether it was this view's."""

    def sync(self) -> None:
        """Hand the present state to the panels."""
