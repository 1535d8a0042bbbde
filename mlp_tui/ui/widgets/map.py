"""What a network answers all over the plane or, with one input and a quantity, along its curve."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.message import Message
from textual.reactive import reactive

from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Numbers
from mlp_tui.problem.plane import Plane, has_curve
from mlp_tui.problem.targets import Classes, Quantity, Target
from mlp_tui.ui.paint.axes import Axes, Chart, Scale
from mlp_tui.ui.paint.dots import SOLID
from mlp_tui.ui.paint.lines import Line, cut, distinctive, width_of
from mlp_tui.ui.paint.look import CLASS_ROLES, LEVELS, Look, class_mark, class_role
from mlp_tui.ui.paint.pictures import Marks, picture, to_levels
from mlp_tui.ui.state.answers import mean_outputs
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_engine.network import Network

MOST_POINTS = 600
FEW_POINTS = 30
MOST_WORK = 500_000_000  # Weights × pixels, for one picture. More would hold up the keys.
FEWEST_PIXELS = 150
_LARGE_MAP = 18  # Rows, from which a gate's labels are drawn large.


def affordable_rows(networks: Sequence[Network]) -> int:
    """How many inputs they can answer in the course of drawing one frame."""
    return MOST_WORK // sum(network.parameter_count for network in networks)


@dataclass(frozen=True, eq=False)
class Scene:
    networks: Sequence[Network]
    target: Target
    plane: Plane
    marked: Part  # The examples on it.

    @classmethod
    def of(cls, snapshot: Snapshot, flips: int = 0) -> Scene:
        dataset = snapshot.dataset
        marked = dataset.test if flips % 2 else dataset.train
        return cls(snapshot.frame.networks, dataset.target, Plane.of(dataset, flips), marked)

    @property
    def is_curve(self) -> bool:
        return has_curve(self.plane.inputs, self.target)

    def samples(self, plane: Plane, columns: int, rows: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """Inputs from all over the plane, and for each pixel the number of the nearest.

        Every pixel has its own, unless the network is so large that they have to share.
        """
        share = min(1, math.sqrt(max(FEWEST_PIXELS, affordable_rows(self.networks)) / (columns * rows)))
        across = math.ceil(share * columns)
        down = math.ceil(share * rows)
        nearest_column = ((np.arange(columns) + 0.5) * across / columns).astype(np.intp)
        nearest_row = ((np.arange(rows) + 0.5) * down / rows).astype(np.intp)
        return plane.grid(across, down), nearest_row[:, None] * across + nearest_column

    def examples(self, plane: Plane, columns: int, rows: int) -> list[tuple[int, int, Any]]:
        """The column, row and label of each marked example, in a picture of so many pixels."""
        shown = plane.rows_of(self.marked)
        shown = shown[:: len(shown) // MOST_POINTS + 1 | 1]  # An odd step, as classes may take turns.
        shares = plane.shares(self.marked.inputs[shown])
        inside = ((shares >= 0) & (shares < 1)).all(axis=1)
        xs = (shares[inside, 0] * columns).astype(int)
        ys = ((1 - shares[inside, 1]) * rows).astype(int).clip(0, rows - 1)
        return list(zip(xs.tolist(), ys.tolist(), self.marked.labels[shown][inside].tolist(), strict=True))

    @property
    def is_gate(self) -> bool:
        return isinstance(self.target, Classes) and self.target.bits


class Backdrop(NamedTuple):
    """A thin curve behind the network's own. Its values are evenly spaced from edge to edge."""

    name: str
    role: str
    values: NDArray[Any]


class MapClicked(Message):
    def __init__(self, point: NDArray[Any], other_button: bool) -> None:
        super().__init__()
        self.point, self.other_button = point, other_button


class Map(Canvas):
    scene: reactive[Scene | None] = reactive(None)
    cursor: reactive[tuple[float, ...] | None] = reactive(None)  # A point of the plane.
    shows_empty_plane = reactive(False)  # Without a scene, for points to be put down on.

    def __init__(self, title: str | None = None) -> None:
        super().__init__(title)
        self.backdrops: Sequence[Backdrop] = ()
        self._shown: tuple[Axes, Plane] | None = None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._shown and (shares := self._shown[0].shares_at(*(event.offset - self.margin))):
            point = self._shown[1].point_at(np.array(shares))
            self.post_message(MapClicked(point, event.button != 1 or event.ctrl or event.shift))

    def draw(self, width: int, height: int) -> list[Line]:
        scene = self.scene
        if scene is None and self.cursor is None and not self.shows_empty_plane:
            self._shown = None
            return []
        self.legend = colour_key(scene, self.look, width - 3)
        if scene and scene.is_curve:
            return self._curve(scene, width, height)
        plane = scene.plane if scene else Plane.for_shapes(Numbers(2))
        axes = _axes(plane, width, height)
        plane = plane.stretched(axes.columns / (2 * axes.rows))
        axes = _axes(plane, width, height)
        self._shown = axes, plane
        columns, rows = axes.columns, axes.rows
        marks: Marks = {}
        if scene is None:
            levels, ramp = to_levels(np.full((2 * rows, columns), 0.5)), "map"
        else:
            inputs, nearest = scene.samples(plane, columns, 2 * rows)
            levels, ramp = _answers(scene, mean_outputs(scene.networks, inputs))
            levels = levels[nearest]
            marks = self._examples(scene, plane, levels, ramp)
        if self.cursor:
            across, up = plane.shares(np.array([(*self.cursor, 0)]))[0].clip(0.001, 0.999)
            marks = {**marks, (int(across * columns), int((1 - up) * rows)): ("+", "bold paper on bright")}
        return axes.around(picture(self.look, levels, ramp, marks))

    def _examples(self, scene: Scene, plane: Plane, levels: NDArray[np.intp], ramp: str) -> Marks:
        """A gate's are labelled. Others are bright pixels in `levels`, or marks if hues are few."""
        height, width = levels.shape
        examples = scene.examples(plane, width, height)
        if not isinstance(scene.target, Classes):
            middle = (scene.marked.labels.min() + scene.marked.labels.max()) / 2
            return {(x, y // 2): ("•", f"bold {class_role(value > middle)}") for x, y, value in examples}
        if scene.is_gate or (len(examples) <= 8 and not plane.square):
            large = min(height, width) >= 2 * _LARGE_MAP and len(examples) <= 8 and not self.look.hueless
            return labelled(examples, scene.target.names, large)
        if self.look.hueless:
            return {(x, y // 2): (class_mark(label), f"bold {class_role(label)}") for x, y, label in examples}
        side = 2 if len(examples) * 25 < levels.size else 1
        for x, y, label in examples:
            top = y - y % side  # A large point fills whole cells.
            levels[top : top + side, x : x + side] = self.look.ramp(ramp).point(label)
        return {}

    def _curve(self, scene: Scene, width: int, height: int) -> list[Line]:
        assert isinstance(scene.target, Quantity)
        part, plane = scene.marked, scene.plane
        y = Scale.around(part.labels, scene.target.name, margin=0.2)
        chart = Chart(Scale(*plane.span(0), plane.names[0]), y, width, height)
        self._shown = chart, plane
        if chart.rows >= 15 and chart.columns >= 60:  # Being smooth, it bears blocks sooner than others.
            chart.thickness = SOLID
        grid = plane.grid(2 * chart.columns, 1)
        right = chart.columns
        for name, role, values in self.backdrops:
            chart.dots.line((np.arange(len(values)) + 0.5) / len(values), y.shares(values), role)
            right -= len(name) + 4
            chart.dots.write(right, chart.rows - 1, f" ─ {name} ", role)
        shown = plane.rows_of(part)[:: len(part) // MOST_POINTS + 1]
        across = plane.shares(part.inputs[shown])[:, 0]
        up = y.shares(part.labels[shown])
        curve = plane.shares(grid)[:, 0], y.shares(scene.target.guesses(mean_outputs(scene.networks, grid)))
        if len(part) > max(FEW_POINTS, chart.columns * chart.rows // 9):  # Too many for characters.
            chart.dots.points(across, up, "blue", 2)
            chart.thickness = 1 if chart.rows < 12 else 2
        else:
            # A few lie over the curve. More would bury it, so where they meet, they take turns.
            covered = set(chart.dots.cells(*curve)) if len(part) > FEW_POINTS else set()
            for column, row in chart.dots.cells(across, up):
                if column % 3 == 0 or (column, row) not in covered:
                    chart.dots.write(column, row, "●", "blue")
        chart.dots.line(*curve, "orange", chart.thickness)
        if self.cursor:
            chart.dots.mark(
                plane.shares(np.array([self.cursor[:1]]))[:, 0],
                y.shares(self.cursor[1:]),
                "+",
                "bold paper on bright",
            )
        return chart.lines()


def labelled(examples: Sequence[tuple[int, int, Any]], names: Sequence[str], large: bool = False) -> Marks:
    """Each example as a tag with the name of its class."""
    marks = {}
    margin = "  " if large else " "
    for x, y, label in examples:
        role, row = class_role(label), y // 2
        for column, character in enumerate(margin + cut(names[label], 4) + margin, x - len(margin)):
            marks[column, row] = character, f"bold paper on {role}"
            if large:
                marks[column, row - 1] = ("▄", role)
                marks[column, row + 1] = ("▀", role)
    return marks


def colour_key(scene: Scene | None, look: Look, room: int) -> Line:
    if scene is None:
        return []
    if scene.is_curve:
        return [("● examples  ", "blue"), ("━ its answer", "orange")]
    target, labels = scene.target, scene.marked.labels
    if len(target.names) > 2:
        line: Line = []
        for label, name in enumerate(distinctive(target.names)):
            entry: Line = [(f"{' ' if line else ''}{class_mark(label)} {cut(name, 10)}", class_role(label))]
            line += entry if width_of(line + entry) <= room else []
        return line
    low, high = target.names or (target.spell(labels.min()), target.spell(labels.max()))
    side = (room - 14) // 2
    return [
        (f"says {cut(low, side)} ", "bold blue"),
        *picture(look, to_levels(np.linspace(0, 1, 7)[None]), "map")[0],
        (f" {cut(high, side)}", "bold orange"),
    ]


def _axes(plane: Plane, width: int, height: int) -> Axes:
    is_gate = (plane.high - plane.low == 1.5).all()
    across, up = (Scale(*plane.span(axis), plane.names[axis], least_step=int(is_gate)) for axis in (0, 1))
    return Axes(across, up, width, height)


def _answers(scene: Scene, outputs: NDArray[Any]) -> tuple[NDArray[np.intp], str]:
    """A level for each row of outputs, and the ramp that it is in."""
    target = scene.target
    if not isinstance(target, Classes):
        return to_levels(Scale.around(scene.marked.labels, margin=0).shares(target.guesses(outputs))), "map"
    chances = target.probabilities(outputs)
    if len(target.names) == 2:
        return to_levels(chances[:, 1]), "map"
    bands = chances.argmax(axis=1) % len(CLASS_ROLES) * (LEVELS + 1)
    return bands + to_levels(2 * chances.max(axis=1) - 1), "classes"
