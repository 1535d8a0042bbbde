"""Points that the user puts down."""

from pathlib import Path

from mlp_tui.files import write_atomically
from mlp_tui.ui.screens.gates.plane import SHAPE_REACH

NAME = "my points"
_CLASSES = ("blue", "orange")


class Placing:
    def __init__(self) -> None:
        self.points: list[tuple[float, float, int]] = []
        self.cursor = (0.5, 0.5)  # Shares of the map's width and height, from the bottom left.

    def move(self, across: float, up: float) -> None:
        self.cursor = min(1, max(0, self.cursor[0] + across)), min(1, max(0, self.cursor[1] + up))

    def put(self, label: int) -> None:
        spot = self._spot()
        self.points = [*(point for point in self.points if point[:2] != spot), (*spot, label)]

    def remove_nearest(self) -> None:
        x, y = self._spot()
        if self.points:
            self.points.remove(min(self.points, key=lambda point: (point[0] - x) ** 2 + (point[1] - y) ** 2))

    def write(self, path: Path) -> None:
        """As a table that `watch` opens."""
        rows = [f"{x},{y},{_CLASSES[label]}\n" for x, y, label in self.points]
        write_atomically(path, "".join(["x1,x2,label\n", *rows]).encode())

    def _spot(self) -> tuple[float, float]:
        across, up = (round((2 * share - 1) * SHAPE_REACH, 3) for share in self.cursor)
        return across, up
