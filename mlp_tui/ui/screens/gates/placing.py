"""Points that the user puts down."""

from pathlib import Path

from mlp_tui.files import write_numbered
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.screens.gates.plane import SHAPE_REACH

NAME = "my points"


class Placing:
    def __init__(self) -> None:
        self.points: list[tuple[float, float, int]] = []
        self.kept: list[tuple[float, float, int]] = []  # As they were when last saved.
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

    def _spot(self) -> tuple[float, float]:
        across, up = (round((2 * share - 1) * SHAPE_REACH, 3) for share in self.cursor)
        return across, up


def write_points(network: Path, dataset: Dataset) -> None:
    """Beside their network, as a table that `watch` opens."""
    points = zip(dataset.train.inputs.tolist(), dataset.train.labels, strict=True)
    rows = [f"{x:.6g},{y:.6g},{dataset.classes[label]}\n" for (x, y, *_), label in points]
    write_numbered(network.parent, "my-points", ".csv", "".join(["x1,x2,label\n", *rows]).encode())
