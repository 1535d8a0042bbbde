"""The test examples of a shape or a curve, on the map of the network's answers."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from mlp_tui.problem.plane import Plane, has_curve, has_picture
from mlp_tui.problem.targets import Classes
from mlp_tui.ui.state.browser import Browser
from mlp_tui.ui.widgets.map import Map, MapClicked, Scene
from mlp_tui.ui.widgets.scatter import RowClicked

if TYPE_CHECKING:
    from mlp_tui.runs.model import Model


def has_map(model: Model) -> bool:
    return has_picture(model.inputs) or has_curve(model.inputs, model.target)


class ExampleMap(Map):
    def __init__(self) -> None:
        super().__init__("The test examples")

    def show(self, model: Model, browser: Browser, row: int | None) -> None:
        """The model may be a changed copy of the browser's."""
        part, target = browser.part, model.target
        if isinstance(target, Classes) and browser.evaluation.sampled:
            # In a file, any network with one output looks like a gate's.
            target = replace(target, bits=False)
        self.scene = Scene(model.networks, target, Plane.around(model.inputs, part), part)
        if row is None:
            self.cursor = None
        elif self.scene.is_curve:
            self.cursor = part.inputs[row, 0], part.labels[row]
        else:
            self.cursor = tuple(part.inputs[row, :2])

    def on_map_clicked(self, event: MapClicked) -> None:
        if scene := self.scene:
            width = min(2, scene.plane.inputs.width)
            distances = ((scene.marked.inputs[:, :width] - event.point[:width]) ** 2).sum(axis=1)
            self.post_message(RowClicked(int(distances.argmin())))
