"""The map of the loss, in bands like a contour map, with the paths over it."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from textual import events

from mlp_tui.ui.paint.axes import Axes, Scale
from mlp_tui.ui.paint.dots import SOLID, Dots
from mlp_tui.ui.paint.lines import Line, figure
from mlp_tui.ui.paint.look import LEVELS
from mlp_tui.ui.paint.pictures import Marks, picture
from mlp_tui.ui.state.survey import Survey
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_tui.insight.surface import Surface

RUN = "your run"
LOOKS = {RUN: ("bright", "◆"), "SGD": ("warn", "●"), "momentum": ("bad", "▲"), "Adam": ("good", "■")}
BANDS = 13
ON_THE_PLANE = 0.05  # A path is drawn bold while it is within this share of the map's width.


class Terrain(Canvas):
    def __init__(self, survey: Survey) -> None:
        super().__init__("Loss")
        self._survey = survey
        self._axes: Axes | None = None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (axes := self._axes) and (shares := axes.shares_at(*(event.offset - self.margin))):
            self._survey.race_from(np.array([axes.x.values(shares[0]), axes.y.values(shares[1])]))

    def draw(self, width: int, height: int) -> list[Line]:
        if (surface := self._survey.surface) is None or height < 4 or width < 16:
            return []
        names = ("main direction", "second direction") if surface.plane.is_slice else ("weight", "bias")
        x, y = (Scale(surface.low[axis], surface.high[axis], names[axis]) for axis in (0, 1))
        axes = self._axes = Axes(x, y, width, height)
        levels, lowest, highest = _bands(surface, axes.columns, 2 * axes.rows)
        self.title = "A slice of the loss" if surface.plane.is_slice else "The loss"
        self.legend = [
            (f"loss {figure(lowest, 2)} ", "text"),
            *picture(self.look, _level(np.arange(BANDS))[None], "terrain")[0],
            (f" {figure(highest, 2)}", "text"),
        ]
        return axes.around(picture(self.look, levels, "terrain", self._paths(surface, axes)))

    def _paths(self, surface: Surface, axes: Axes) -> Marks:
        survey, dots = self._survey, Dots(axes.columns, axes.rows)
        paths = {RUN: survey.trail}
        for descent in survey.descents[::-1]:  # The slowest lies on top, where it can be seen.
            paths[descent.name] = np.column_stack([descent.places, descent.distances])[: survey.step + 1]
        dots.mark(
            axes.x.shares(survey.start[:1]), axes.y.shares(survey.start[1:]), "+", "bold paper on bright"
        )
        bold = SOLID if axes.rows >= 30 else 2
        for name, path in paths.items():
            role, mark = LOOKS[name]
            across = axes.x.shares(path[:, 0])
            up = axes.y.shares(path[:, 1])
            near = path[:, 2] < ON_THE_PLANE * surface.span
            for stretch in np.split(np.arange(len(path)), np.flatnonzero(np.diff(near)) + 1):
                joined = np.append(np.maximum(0, stretch[:1] - 1), stretch)
                thickness = bold if near[stretch].all() else bold - 1
                dots.line(across[joined], up[joined], role, thickness)
            # One that has left the map waits at its edge.
            dots.mark(across[-1:].clip(0, 1), up[-1:].clip(0, 1), mark, f"bold {role}")
        return _as_marks(dots.lines())


def _as_marks(lines: list[Line]) -> Marks:
    marks: dict[tuple[int, int], tuple[str, str]] = {}
    for row, line in enumerate(lines):
        column = 0
        for text, role in line:
            if text.strip():
                marks |= {(column + place, row): (each, str(role)) for place, each in enumerate(text)}
            column += len(text)
    return marks


def _level(bands: NDArray[Any]) -> NDArray[np.intp]:
    return np.asarray(bands * LEVELS // (BANDS - 1), np.intp)


@lru_cache(maxsize=1)
def _bands(surface: Surface, columns: int, rows: int) -> tuple[NDArray[np.intp], float, float]:
    """A level for each pixel, and the losses at the two ends. The bands are narrowest at the bottom."""
    from PIL import Image

    finite = surface.losses[np.isfinite(surface.losses)]
    lowest, highest = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    above = np.nan_to_num((surface.losses[::-1] - lowest) / (highest - lowest or 1), nan=1).clip(0, 1)
    side = len(above)
    probed = (0.5, 0.5, side - 0.5, side - 0.5)  # The outermost probes lie on the edges of the map.
    pixels = Image.fromarray(above.astype(np.float32)).resize(
        (columns, rows), Image.Resampling.BICUBIC, probed
    )
    heights = np.asarray(pixels).clip(0, 1) ** 0.45
    return _level(np.minimum(heights * BANDS, BANDS - 1).astype(int)), lowest, highest
