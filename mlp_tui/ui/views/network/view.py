"""The diagram, the chosen neuron from close up, and what the whole network answers."""

from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.ui.keys import pair
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.views.gates.tiles import Neuron
from mlp_tui.ui.views.network.close_up import NeuronChart
from mlp_tui.ui.views.network.wiring import Wiring
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.status import badge


class LiveNetwork(GatesView):
    NAME = "network"
    KEY = "n"
    ABOUT = "The network, live: a map for each neuron, wired by the weights"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "neuron", "neuron", "Choose a neuron. A click on its map does too"),
        *pair("left", "right", "layer", "layer", "Choose its layer"),
    ]

    def __init__(self, playground: Playground) -> None:
        self.wiring = Wiring(self.choose)
        self.close_up = NeuronChart()
        self.network = Learner(playground)
        super().__init__(playground, self.wiring, self.close_up, self.network)
        self.heading.sentence = "Each tile is one neuron's answer, made from the tiles wired into it."
        self.network.with_curve = False

    def place_body(self, area: Region) -> Places:
        if self.state.snapshot is None and self.wiring.scene is None:
            return {self.network: area}  # It says why there is nothing to show.
        wiring, side = columns(area, 1.0, max(26, area.width * 35 // 100))
        network, close_up = rows(side, side.height // 2 if side.height >= 28 else 0, 1.0)
        self.wiring.shows_status = not network.area or self.zoomed is self.wiring
        return {self.wiring: wiring, self.network: network, self.close_up: close_up}

    def update(self, slow_too: bool) -> None:
        session, snapshot = self.state.session, self.state.snapshot
        self.network.show(session, slow_too)
        self.wiring.scene = self.network.map.scene
        self.wiring.status = []
        if session and snapshot:
            self.wiring.status = [(f"epoch {snapshot.frame.epoch:,} ", "dim"), *badge(session)]
        self.choose(self.wiring.chosen)
        if slow_too:
            self.close_up.scene = self.wiring.scene
        super().update(slow_too)

    def choose(self, neuron: Neuron) -> None:
        """Choose that neuron or, if this network lacks it, the nearest that it has."""
        if scene := self.wiring.scene:
            sizes = scene.networks[0].sizes
            column = max(1, min(neuron.column, len(sizes) - 1))
            self.wiring.chosen = Neuron(column, min(neuron.number, sizes[column] - 1))
            if self.close_up.chosen != self.wiring.chosen:
                self.close_up.scene, self.close_up.chosen = scene, self.wiring.chosen

    def action_neuron(self, step: int) -> None:
        if scene := self.wiring.scene:
            column, number = self.wiring.chosen
            self.choose(Neuron(column, (number + step) % scene.networks[0].sizes[column]))

    def action_layer(self, step: int) -> None:
        column, number = self.wiring.chosen
        self.choose(Neuron(column + step, number))
