"""Fitting a curve: the examples, the network's curve, and what each neuron adds to it."""

from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers.names import CURVES
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.state.answers import mean_outputs
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.base import OpenView
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.views.gates.parts import Parts, name_of_part, parts_of
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.map import Backdrop, Scene

OVERFITTING = {"points": 15, "noise": 0.5, "hidden": (32, 32), "rate": 0.01, "epochs": 2000}


class Fit(GatesView):
    NAME = "fit"
    KEY = "F"
    ABOUT = "Fitting a curve: what each neuron adds to it, and overfitting"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("x", "overfit", "overfit", "Few noisy points and a large network; again for the usual ones"),
        *pair("up", "down", "neuron", "neuron", "Choose a neuron, and see the curve without it"),
        *pair("left", "right", "curve", "curve", "Choose the curve"),
    ]

    def __init__(self, playground: Playground) -> None:
        self.network, self.parts, self.error = Learner(playground), Parts(self.choose), Curves()
        super().__init__(playground, self.network, self.parts, self.error)
        self.heading.sentence = "The orange curve is a sum, to which each hidden neuron adds its part."
        self.network.with_curve = False

    def opened(self) -> None:
        if self._is_other_problem():
            self.state.choose(self.state.problems[CURVES[0]])

    def place_body(self, area: Region) -> Places:
        if area.height < 17:  # The parts matter more than the error, whose last value is shown anyway.
            fit, parts = columns(area, 2.0, 1.0)
            return {self.network: fit, self.parts: parts}
        above, parts = rows(area, 1.0, 6 if area.height < 30 else area.height * 2 // 5 - 1)
        fit, error = columns(above, 2.0, 1.0)
        return {self.network: fit, self.parts: parts, self.error: error}

    def update(self, slow_too: bool) -> None:
        if self._is_other_problem():
            self.post_message(OpenView("run"))
            return
        snapshot = self.state.snapshot
        self.network.show(self.state.session, slow_too)
        scene = self.network.map.scene
        self.parts.scene = scene = scene if scene and scene.is_curve else None
        if self.parts.chosen not in self._neurons():
            self.parts.chosen = None
        if scene and snapshot:
            self.network.map.backdrops = self._backdrops(scene, snapshot.dataset)
        if slow_too:
            self.error.snapshot = self.network.curve.snapshot
        super().update(slow_too)

    def choose(self, neuron: int | None) -> None:
        self.parts.chosen = neuron
        self.update(slow_too=True)

    def action_neuron(self, step: int) -> None:
        turns = [None, *self._neurons()]
        self.choose(turns[(turns.index(self.parts.chosen) + step) % len(turns)])

    def action_curve(self, step: int) -> None:
        names = list(dict.fromkeys([*CURVES, self.state.problem]))
        self.state.choose(self.state.problems[names[(names.index(self.state.problem) + step) % len(names)]])

    def may_overfit(self) -> bool:
        return self.state.problem in CURVES

    def action_overfit(self) -> None:
        overfitting = Options(self.state.options.data, **OVERFITTING)
        self.state.choose(Options(overfitting.data) if self.state.options == overfitting else overfitting)

    def _is_other_problem(self) -> bool:
        """Whether the problem is no curve. A file is given the benefit of the doubt until it is read."""
        if snapshot := self.state.snapshot:
            return not Scene.of(snapshot).is_curve
        return self.state.problem not in CURVES and not Path(self.state.problem).suffix

    def _neurons(self) -> range:
        sizes = self.parts.scene.networks[0].sizes if self.parts.scene else ()
        return range(sizes[-2] if len(sizes) > 2 else 0)

    def _backdrops(self, scene: Scene, dataset: Dataset) -> tuple[Backdrop, ...]:
        from mlp_tui.readers.shapes import CURVE_FORMULAS

        count = 2 * max(20, self.outer_size.width)
        grid, backdrops = scene.plane.grid(count, 1), []
        if dataset.kind == "curve":
            backdrops.append(Backdrop("the truth", "good", CURVE_FORMULAS[dataset.name](grid[:, 0])))
        if (neuron := self.parts.chosen) is not None:
            answers = scene.target.guesses(mean_outputs(scene.networks, grid))
            without = answers - parts_of(scene, count)[neuron] / len(scene.networks)
            backdrops.append(Backdrop(f"without {name_of_part(scene, neuron)}", "bright", without))
        return tuple(backdrops)
