"""A fitted curve as a sum: a small chart for each neuron's part, all on one scale."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from textual.reactive import reactive

from mlp_tui.problem.targets import Quantity
from mlp_tui.ui.paint.dots import card
from mlp_tui.ui.paint.lines import Line, centred, figure, linked, message, tiled
from mlp_tui.ui.views.gates.tiles import Neuron, name_of
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.map import Scene
from mlp_tui.ui.widgets.status import one_member

LEAST_WIDTH, LEAST_HEIGHT = 12, 4  # Of a chart, with its name and the plus after it.
MOST_PARTS = 12
_PLUS = 3  # Cells.


def name_of_part(scene: Scene, neuron: int) -> str:
    return name_of(scene, Neuron(len(scene.networks[0].layers) - 1, neuron))


def parts_of(scene: Scene, count: int) -> NDArray[Any]:
    """What each last hidden neuron adds at `count` places along the curve, in the quantity's own units."""
    from mlp_tui.insight.contributions import contributions

    assert isinstance(scene.target, Quantity)
    return scene.target.scale * contributions(scene.networks[0], scene.plane.grid(count, 1))


class Parts(Canvas):
    scene: reactive[Scene | None] = reactive(None)
    chosen: reactive[int | None] = reactive(None)

    def __init__(self, choose: Callable[[int | None], object]) -> None:
        super().__init__("What each neuron adds")
        self._choose = choose

    def draw(self, width: int, height: int) -> list[Line]:
        self.note, self.legend = [], []
        if (scene := self.scene) is None or height < LEAST_HEIGHT or width < LEAST_WIDTH:
            return []
        parts = parts_of(scene, 48)
        if not len(parts):
            return message("With no hidden layer, there is nothing to add up.", width, height)
        across, down = _grid(min(len(parts), MOST_PARTS), width, height)
        sizes = np.ptp(parts, axis=1)
        reach = float(sizes.max()) or 1.0
        if self.chosen is not None:
            sizes[self.chosen] = np.inf
        shown = np.sort(np.argsort(sizes)[-min(MOST_PARTS, across * down) :]).tolist()
        wide, high = (width + 1) // across, height // down
        middles = (parts.min(axis=1) + parts.max(axis=1)) / 2
        heights = 0.5 + 0.85 * (parts - middles[:, None]) / reach
        tiles = [
            self._tile(scene, neuron, heights[neuron], wide, high, neuron != shown[-1]) for neuron in shown
        ]
        self.note = one_member(len(scene.networks))
        if len(shown) < len(parts):
            self.legend = [(f"the largest {len(shown)} of {len(parts)}", "warn")]
        if width > 44:
            self.legend.append((f"{' · ' if self.legend else ''}one scale, {figure(reach, 2)} high", "dim"))
        return centred(tiled(tiles, wide, across), width + _PLUS, height)

    def _tile(
        self, scene: Scene, neuron: int, shares: NDArray[Any], width: int, height: int, plus: bool
    ) -> list[Line]:
        chosen = neuron == self.chosen
        lines = card(shares, width - _PLUS, height - 1, "bright" if chosen else "accent")
        lines[(height - 2) // 2].append((" + " if plus else "", "bold warn"))
        lines.append(
            [(name_of_part(scene, neuron).center(width - _PLUS), "bold paper on bright" if chosen else "dim")]
        )
        return [linked(line, partial(self._choose, None if chosen else neuron)) for line in lines]


def _grid(count: int, width: int, height: int) -> tuple[int, int]:
    """Charts across and down: as many as fit, and then as large as can be."""
    grids = [
        (min(-(-count // down), width // LEAST_WIDTH), down) for down in range(1, height // LEAST_HEIGHT + 1)
    ]
    return max(
        grids, key=lambda grid: (min(count, grid[0] * grid[1]), min(width / grid[0], 5 * height / grid[1]))
    )
