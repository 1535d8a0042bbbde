"""A small picture of each layer's space, from the inputs down."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mlp_tui.ui.paint.dots import Dots
from mlp_tui.ui.paint.lines import Line, linked, spread, window
from mlp_tui.ui.views.layers.clouds import FEW, Clouds, draw_mesh, layer_name
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_tui.insight.hidden_space import Space

MOST_GROUPS = 40  # Each costs a stroke, and so many could not be told apart.


class LayerStrip(Canvas):
    """A click on a layer chooses it."""

    def __init__(self, choose: Callable[[int], object]) -> None:
        super().__init__("Layer by layer")
        self.clouds: Clouds | None = None
        self.chosen = 0
        self._choose = choose

    def draw(self, width: int, height: int) -> list[Line]:
        if (clouds := self.clouds) is None:
            return []
        count = len(clouds.network.layers)
        shown = window(count, max(1, height // 5), self.chosen)
        self.legend = []
        if clouds.spaces[0].score is not None:
            self.legend = [
                ("right by a linear fit" if width > 24 and clouds.target.names else "by a linear fit", "dim")
            ]
        lines: list[Line] = []
        for place, layer in enumerate(shown):
            rows = height * (place + 1) // len(shown) - len(lines) - 1
            space = clouds.spaces.get(layer)
            back = "paper on accent" if layer == self.chosen else "text on bar"
            score: Line = [(f"{clouds.score(space)} ", f"bold {back}")] if space else []
            heading = spread([(f" {layer_name(layer)}", f"bold {back}")], score, width, back)
            small = _small(clouds, space, width, rows) if space and rows > 0 else [[] for _ in range(rows)]
            lines += [linked(line, partial(self._choose, layer)) for line in (heading, *small)]
        return lines


def _small(clouds: Clouds, space: Space, width: int, height: int) -> list[Line]:
    dots = Dots(width, height)
    (x, y) = clouds.scales(space)
    groups = clouds.groups
    across = x.shares(space.points[:, 0])
    up = y.shares(space.points[:, 1])
    if len(groups) <= FEW:
        draw_mesh(dots, space, x, y, "line")
    if len(groups) <= 4 * FEW:
        for (column, row), group in zip(dots.cells(across, up), groups.tolist(), strict=True):
            dots.write(column, row, "██" if len(groups) <= FEW else "●", clouds.role(group))
        return dots.lines()
    # A cell takes the colour that was drawn last, so the classes take turns at being last.
    present = np.unique(groups).tolist()
    turns = np.arange(len(groups)) * 2 // len(groups)
    for turn, order in enumerate((present, present[::-1])):
        for group in order[:MOST_GROUPS]:
            rows = (groups == group) & (turns == turn)
            dots.points(
                across[rows], up[rows], clouds.role(group), 2 if height >= 8 and len(groups) < 400 else 1
            )
    return dots.lines()
