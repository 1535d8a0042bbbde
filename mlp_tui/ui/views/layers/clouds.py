"""Drawing the examples in a layer's space."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.extras import expand
from mlp_tui.problem.plane import has_picture
from mlp_tui.problem.targets import Target
from mlp_tui.text import counted
from mlp_tui.ui.paint.axes import Chart, Scale
from mlp_tui.ui.paint.dots import Dots
from mlp_tui.ui.paint.lines import Line, cut, distinctive, message, width_of
from mlp_tui.ui.paint.look import CLASS_ROLES, class_mark
from mlp_tui.ui.state.answers import mean_outputs
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_engine.network import Network
    from mlp_tui.insight.hidden_space import Space

Array = NDArray[Any]
MESH_LINES, MESH_POINTS = 9, 41
FEW = 16  # So few examples are each written out.
_HUES = (*CLASS_ROLES, "accent", "pink", "lime", "text")
_LOW_TO_HIGH = ("blue", "accent", "good", "warn", "orange")
_METHODS = {
    "exact": "exact",
    "one neuron": "exact; spread upwards only to be seen",
    "widest": "a projection: its 2 widest directions",
    "fitted": "a projection: the best linear fit runs across",
    "ring": "a projection: the nearer a tag, the surer a linear fit",
}
_DIRECTIONS = {
    "widest": ("widest direction", "second widest"),
    "fitted": ("best linear fit", "widest direction of the rest"),
}


def layer_name(layer: int) -> str:
    return f"hidden {layer}" if layer else "inputs"


def _unspelled(value: float) -> str:
    return ""


def mesh_for(dataset: Dataset) -> Array | None:
    """Squared paper over a plane of inputs. How a layer bends it shows what the layer does."""
    plain = dataset.train.inputs[:, :2]
    if not has_picture(dataset.inputs) or plain.shape[1] < 2:
        return None
    along, across = np.meshgrid(np.linspace(0, 1, MESH_POINTS), np.linspace(0, 1, MESH_LINES))
    shares = np.column_stack([np.append(along, across), np.append(across, along)])
    return expand(
        (plain.min(axis=0) + shares * np.ptp(plain, axis=0)).astype(np.float32), dataset.inputs.extras
    )


@dataclass(frozen=True, eq=False)
class Clouds:
    dataset: Dataset
    network: Network
    labels: Array  # Of the examples shown.
    spaces: dict[int, Space]

    @property
    def target(self) -> Target:
        return self.dataset.target

    @cached_property
    def groups(self) -> Array:
        """Each example's class or, for a quantity, which fifth of the values it is in."""
        if self.target.names:
            return self.labels
        return np.searchsorted(np.quantile(self.labels, [0.2, 0.4, 0.6, 0.8]), self.labels)

    def role(self, group: int) -> str:
        return _HUES[group % len(_HUES)] if self.target.names else _LOW_TO_HIGH[group]

    def scales(self, space: Space) -> tuple[Scale, Scale]:
        from mlp_tui.insight.health import BOUNDS

        if space.method == "ring":
            return Scale(-1.08, 1.08), Scale(-1.08, 1.08)
        across, up = (Scale.around(space.points[:, axis], margin=0.08) for axis in (0, 1))
        if space.size > 2:  # A projection's numbers would mean nothing.
            first, second = _DIRECTIONS[space.method]
            return replace(across, name=first, spell=_unspelled), replace(up, name=second, spell=_unspelled)
        names = ("neuron 1", "neuron 2") if space.layer else self.dataset.inputs.names
        if space.layer and (bounds := BOUNDS.get(self.network.layers[space.layer - 1].activation)):
            across = up = Scale.around(bounds)
        if space.size == 1:
            return replace(across, name=names[0]), Scale(-0.1, 1.1, spell=_unspelled)
        return replace(across, name=names[0]), replace(up, name=names[1])

    def score(self, space: Space) -> str:
        if space.score is None:
            return ""
        return f"{space.score:.0%}" if self.target.names else f"R² {max(-9.99, space.score):.2f}"


class Cloud(Canvas):
    def __init__(self) -> None:
        super().__init__("Hidden space")
        self.clouds: Clouds | None = None
        self.chosen = 0

    def draw(self, width: int, height: int) -> list[Line]:
        self.note = self.legend = []
        if (clouds := self.clouds) is None:
            return []
        if (space := clouds.spaces.get(self.chosen)) is None:
            overflowed = not np.abs(clouds.network.parameters).max() < 1e3
            return message("The numbers have overflowed." if overflowed else "", width, height)
        size = counted(space.size, "neuron" if space.layer else "number")
        self.title = f"{layer_name(space.layer).capitalize()}: {size}"
        method = _METHODS[space.method]
        if len(self.title + method) + 6 > width:
            method = method.partition(":")[0].partition(";")[0]
        self.note = [(method, "good" if space.size <= 2 else "warn")]
        if len(space.points) > 1 and not np.ptp(space.points[:, : space.size], axis=0).any():
            return message(
                "Every example lands on the same spot, so no later layer can tell them apart.",
                width,
                height,
                "warn",
            )
        x, y = clouds.scales(space)
        has_axes = space.size <= 2 or (space.method != "ring" and height >= 14)
        chart = Chart(x, y, width - 1, height) if has_axes else None
        dots = chart.dots if chart else Dots(width, height)
        draw_mesh(dots, space, x, y, "dim" if len(clouds.labels) <= FEW else "line")
        divided = space.method == "exact" and bool(clouds.target.names)
        if divided:
            self._boundary(dots, clouds, x, y)
        self._examples(dots, clouds, x.shares(space.points[:, 0]), y.shares(space.points[:, 1]))
        if space.method == "ring":
            self._tags(dots, clouds, x, y)
        self.legend = self._key(clouds, space, divided, width - 3)
        return chart.lines() if chart else dots.lines()

    def _boundary(self, dots: Dots, clouds: Clouds, x: Scale, y: Scale) -> None:
        """Where the rest of the network changes its answer."""
        from mlp_tui.insight.hidden_space import layers_after

        across, up = np.meshgrid(np.linspace(0, 1, 2 * dots.width), np.linspace(0, 1, 4 * dots.height))
        places = np.column_stack([x.values(across.ravel()), y.values(up.ravel())]).astype(np.float32)
        outputs = mean_outputs([layers_after(clouds.network, self.chosen)], places)
        answers = clouds.target.guesses(outputs).reshape(across.shape)
        edge = np.zeros(across.shape, bool)
        edge[1:] |= answers[1:] != answers[:-1]
        edge[:, 1:] |= answers[:, 1:] != answers[:, :-1]
        dots.points(across[edge], up[edge], "bright", 1 if dots.height < 24 else 2)

    def _examples(self, dots: Dots, clouds: Clouds, across: Array, up: Array) -> None:
        """In their own order, so that no class lies on top of all the others."""
        names, groups = clouds.target.names, clouds.groups.tolist()
        most = max(FEW, dots.width * dots.height // 3)
        roomy = dots.height >= 24 and dots.width * dots.height >= 8 * len(groups)
        large = roomy and len(names) <= 2 and not self.look.hueless  # Otherwise the marks' shapes matter.
        for (column, row), group in zip(dots.cells(across[:most], up[:most]), groups, strict=False):
            role = clouds.role(group)
            if names and len(groups) <= FEW and len(clouds.dataset.train) <= 4 * FEW:
                _tag(dots, column, row, names[group], role)
            else:
                dots.write(column, row, "██" if large else self._mark(clouds, group), f"bold {role}")

    def _mark(self, clouds: Clouds, group: int) -> str:
        names = clouds.target.names
        if len(names) > 2 and len(names[group]) == 1 and names[group].isascii():
            return names[group]
        return class_mark(group) if self.look.hueless or len(names) > 2 else "●"

    def _tags(self, dots: Dots, clouds: Clouds, x: Scale, y: Scale) -> None:
        from mlp_tui.insight.hidden_space import ring

        names = distinctive(clouds.target.names)
        places = 1.05 * ring(len(names))
        for label, (column, row) in enumerate(dots.cells(x.shares(places[:, 0]), y.shares(places[:, 1]))):
            _tag(dots, column, row, names[label], clouds.role(label))

    def _key(self, clouds: Clouds, space: Space, divided: bool, room: int) -> Line:
        names, spell = distinctive(clouds.target.names), clouds.target.spell
        entries: list[Line] = []
        if not names:
            ramp = [(self._mark(clouds, group), role) for group, role in enumerate(_LOW_TO_HIGH)]
            low = spell(clouds.labels.min())
            high = spell(clouds.labels.max())
            entries.append([(f"{low} ", "blue"), *ramp, (f" {high}", "orange")])
        elif space.method != "ring" and len(clouds.labels) > FEW:
            marks = [(self._mark(clouds, label), label, name) for label, name in enumerate(names)]
            entries += [
                [(f"{mark} {cut(name, 10)}", clouds.role(label))]
                for mark, label, name in marks
                if mark != name
            ]
        if divided:
            entries.append([("━ the answer changes", "bright")])
        if len(space.mesh) and space.size > 1:
            entries.append([("┼ the inputs' grid", "dim")])
        if clouds.dataset.test is not clouds.dataset.train:
            entries.append([("held-out examples", "dim")])
        line: Line = []
        for entry in entries:
            if width_of(line + entry) + 2 <= room:
                line += [("  " if line else "", "dim"), *entry]
        return line


def draw_mesh(dots: Dots, space: Space, x: Scale, y: Scale, role: str) -> None:
    if space.size > 1:
        for line in space.mesh.reshape(-1, MESH_POINTS, 2):
            dots.line(x.shares(line[:, 0]), y.shares(line[:, 1]), role)


def _tag(dots: Dots, column: int, row: int, name: str, role: str) -> None:
    """A cell holds one narrow character, so any other is left out of the name."""
    text = f" {''.join(each for each in cut(name, 10) if width_of([(each, '')]) == 1)} "
    start = max(0, min(column - len(text) // 2, dots.width - len(text)))
    dots.write(start, row, text, f"bold paper on {role}")
