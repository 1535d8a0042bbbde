"""What each hidden neuron answers all over the plane."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from textual.geometry import Region
from textual.reactive import reactive

from mlp_tui.ui.paint.dots import Dots
from mlp_tui.ui.paint.lines import Line, centred, fitted, linked, message, tiled
from mlp_tui.ui.paint.pictures import picture, signed_shares, to_levels
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.widgets.board import Places
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.map import Scene
from mlp_tui.ui.widgets.status import one_member

Neuron = tuple[int, int]  # A hidden layer, and a neuron in it.


class NeuronMaps(Canvas):
    """A click on one shows it alone. The last layer's carry the weight that the output gives them."""

    scene: reactive[Scene | None] = reactive(None)
    alone: reactive[Neuron | None] = reactive(None)

    def __init__(self) -> None:
        super().__init__("Hidden neurons")

    def draw(self, width: int, height: int) -> list[Line]:
        if (scene := self.scene) is None:
            return []
        from mlp_engine.trace import layer_outputs

        network = scene.networks[0]
        layers = [[(layer, n) for n in range(size)] for layer, size in enumerate(network.sizes[1:-1])]
        if not layers:
            return message("This network has no hidden layer.", width, height)
        total = sum(map(len, layers))
        if self.alone and any(self.alone in layer for layer in layers):
            layers = [[self.alone]]
        side = next((side for side in range(height, 2, -1) if _height(layers, side, width) <= height), 2)
        across = max(1, (width + 1) // (2 * side + 1))
        outputs = layer_outputs(network, scene.plane.grid(2 * side, 1 if scene.is_curve else 2 * side))
        lines: list[Line] = []
        shown = 0
        for layer in layers:
            fitting = layer[: (height - len(lines)) // (side + 1) * across]
            tiles = [self._tile(scene, neuron, outputs[neuron[0]][:, neuron[1]], side) for neuron in fitting]
            lines += tiled(tiles, 2 * side + 1, across)
            shown += len(tiles)
        self.note = one_member(len(scene.networks)) or (
            [(f"{shown} of {total}", "dim")] if shown < total else []
        )
        self.legend = [("×: its weight in the output", "dim")] if network.sizes[-1] == 1 and side > 3 else []
        return centred(lines, width + 1, height)

    def _tile(self, scene: Scene, neuron: Neuron, values: NDArray[np.floating], side: int) -> list[Line]:
        network, (layer, number) = scene.networks[0], neuron
        values = np.nan_to_num(values)
        bounded = {"sigmoid": values, "step": values, "tanh": (values + 1) / 2}
        shares = bounded.get(network.layers[layer].activation, signed_shares(values))
        if scene.is_curve:
            dots = Dots(2 * side, side)
            dots.line(np.linspace(0, 1, len(shares)), shares, "orange")
            lines = dots.lines()
        else:
            lines = picture(self.look, to_levels(shares.reshape(2 * side, 2 * side)), "map")
        name = f"h{number + 1}" if len(network.layers) == 2 else f"{layer + 1}.{number + 1}"
        if layer == len(network.layers) - 2 and network.sizes[-1] == 1:
            weighted = f"{name} ×{network.matrix(layer + 1)[number, 0]:+.1f}"
            name = weighted if len(weighted) <= 2 * side else name
        lines.append([(fitted(name, 2 * side), "dim")])
        return [linked(line, partial(self._toggle, neuron)) for line in lines]

    def _toggle(self, neuron: Neuron) -> None:
        self.alone = None if self.alone == neuron else neuron


def _height(layers: list[list[Neuron]], side: int, width: int) -> float:
    across = (width + 1) // (2 * side + 1)
    return sum(-(-len(layer) // across) * (side + 1) for layer in layers) if across else np.inf


class Neurons(GatesView):
    NAME, KEY, ABOUT = "neurons", "h", "A map for each hidden neuron"

    def __init__(self, playground: Playground) -> None:
        self.neurons, self.network = NeuronMaps(), Learner("Network")
        super().__init__(playground, self.neurons, self.network)
        self.heading.sentence = "Each tile is one hidden neuron's answer. The output adds them up."

    def place_columns(self, left: Region, right: Region) -> Places:
        return {self.neurons: left, self.network: right}

    def update(self, slow_too: bool) -> None:
        self.network.show(self.state.session, self.state.flips, slow_too)
        if slow_too:
            self.neurons.scene = self.network.map.scene
        super().update(slow_too)
