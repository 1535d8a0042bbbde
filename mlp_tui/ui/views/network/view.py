"""The diagram, the chosen neuron from close up, and what the whole network answers."""

from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.ui.keys import pair
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.views.network.close_up import NeuronChart
from mlp_tui.ui.views.network.wiring import Neuron, Wiring
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.status import badge


class LiveNetwork(GatesView):
    NAME, KEY, ABOUT = "network", "n", "The network, live: a map for each neuron, wired by the weights"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "neuron", "neuron", "Choose a neuron. A click on its map does too"),
        *pair("left", "right", "layer", "layer", "Choose its layer"),
    ]

    def __init__(self, playground: Playground) -> None:
        self.wiring, self.close_up, self.network = Wiring(self.choose), NeuronChart(), Learner("Network")
        super().__init__(playground, self.wiring, self.close_up, self.network)
        self.heading.sentence = "Each tile is one neuron's answer, made from the tiles wired into it."
        self.network.with_curve = False

    def place_columns(self, left: Region, right: Region) -> Places:
        body = left.union(right)
        wiring, side = columns(body, 1.0, max(26, body.width * 35 // 100))
        if self.state.snapshot is None and self.wiring.scene is None:
            return {self.network: body}  # It says why there is nothing to show.
        network, close_up = rows(side, side.height // 2 if side.height >= 28 else 0, 1.0)
        return {self.wiring: wiring, self.network: network, self.close_up: close_up}

    def update(self, slow_too: bool) -> None:
        session, snapshot = self.state.session, self.state.snapshot
        self.network.show(session, self.state.flips, slow_too)
        self.wiring.scene = self.network.map.scene
        self.wiring.status = (
            [(f"epoch {snapshot.frame.epoch:,} ", "dim"), *badge(session)]
            if session and snapshot and self.network not in self.placed
            else []
        )
        self.choose(self.wiring.chosen)
        if slow_too:
            self.close_up.scene = self.wiring.scene
        super().update(slow_too)

    def choose(self, neuron: Neuron) -> None:
        """Or the nearest that this network has."""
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
