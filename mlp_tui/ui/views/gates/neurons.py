"""What each hidden neuron answers all over the plane."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from textual.geometry import Region
from textual.reactive import reactive

from mlp_tui.problem.plane import Plane
from mlp_tui.ui.paint.dots import card
from mlp_tui.ui.paint.lines import Line, centred, fitted, linked, message, tiled, width_of
from mlp_tui.ui.paint.pictures import picture, to_levels
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.views.gates.tiles import Neuron, name_of, signed_outputs
from mlp_tui.ui.widgets.board import Places, columns
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.map import Scene, labelled
from mlp_tui.ui.widgets.status import one_member

LEAST_WIDTH, LEAST_HEIGHT = 4, 2  # Of a tile, without its name.
MOST_STRETCH = 1.7  # Of one side of a tile against the other.


class NeuronMaps(Canvas):
    """A click on one shows it alone. The last layer's carry the weight that the output gives them."""

    scene: reactive[Scene | None] = reactive(None)
    alone: reactive[Neuron | None] = reactive(None)

    def __init__(self) -> None:
        super().__init__("Hidden neurons")

    def draw(self, width: int, height: int) -> list[Line]:
        self.note = self.legend = []
        if (scene := self.scene) is None:
            return []
        from mlp_engine.trace import layer_outputs

        network = scene.networks[0]
        sizes = network.sizes[1:-1]
        if not sizes:
            return message("This network has no hidden layer. Press o to add one.", width, height)
        layers = [(column, range(size)) for column, size in enumerate(sizes, 1)]
        if (alone := self.alone) and alone.column <= len(sizes) and alone.number < sizes[alone.column - 1]:
            layers = [(alone.column, range(alone.number, alone.number + 1))]
        across, wide, high = _tiling([len(numbers) for _, numbers in layers], width, height)
        plane = scene.plane.stretched(wide / (2 * high))
        inputs, nearest = scene.samples(plane, *((2 * wide, 1) if scene.is_curve else (wide, 2 * high)))
        outputs = layer_outputs(network, inputs)
        lines: list[Line] = []
        shown = 0
        for column, numbers in layers:
            tiles = []
            for number in numbers[: (height - len(lines)) // (high + 1) * across]:
                values = signed_outputs(outputs[column - 1][:, number], network.layers[column - 1].activation)
                tile = self._picture(scene, plane, (values[nearest] + 1) / 2, wide, high)
                tile.append(self._caption(scene, Neuron(column, number), wide))
                tiles.append([linked(line, partial(self._toggle, Neuron(column, number))) for line in tile])
            lines += tiled(tiles, wide + 1, across)
            shown += len(tiles)
        if shown < sum(sizes):
            self.note = [(f"{shown} of {sum(sizes):,}", "dim")]
        self.note = one_member(len(scene.networks)) or self.note
        return centred(lines, width + 1, height)

    def _picture(
        self, scene: Scene, plane: Plane, shares: NDArray[np.floating], width: int, height: int
    ) -> list[Line]:
        if scene.is_curve:
            return card(0.08 + 0.84 * shares[0], width, height, "accent")
        roomy = scene.is_gate and width >= 14 and height >= 5
        marks = labelled(scene.examples(plane, width, 2 * height), scene.target.names) if roomy else {}
        return picture(self.look, to_levels(shares), "map", marks)

    def _caption(self, scene: Scene, neuron: Neuron, width: int) -> Line:
        network, name = scene.networks[0], name_of(scene, neuron)
        if neuron.column == len(network.layers) - 1 and network.sizes[-1] == 1:
            weight = network.matrix(neuron.column)[neuron.number, 0]
            spelled = f"{weight:.1f}".replace("-", "−")
            line: Line = [(f"{name} × ", "text"), (spelled, "bold orange" if weight > 0 else "bold blue")]
            if width_of(line) <= width:
                self.legend = [("× its weight in the output", "dim")]
                return line
        return [(fitted(name if len(name) <= width else name.removeprefix("h"), width), "text")]

    def _toggle(self, neuron: Neuron) -> None:
        self.alone = None if self.alone == neuron else neuron


def _tiling(sizes: list[int], width: int, height: int) -> tuple[int, int, int]:
    """Tiles in a row, and their width and height: the largest that all fit, or else the smallest."""
    most_across = max(1, (width + 1) // (LEAST_WIDTH + 1))
    tilings = []
    for across in range(1, most_across + 1):
        down = sum(math.ceil(size / across) for size in sizes)
        wide, high = (width + 1) // across - 1, height // down - 1
        if high >= LEAST_HEIGHT and wide >= LEAST_WIDTH:  # A cell is twice as high as it is wide.
            tilings.append(
                (across, min(wide, int(2 * high * MOST_STRETCH)), min(high, int(wide / 2 * MOST_STRETCH)))
            )
    return max(tilings, key=lambda each: each[1] * each[2], default=(most_across, LEAST_WIDTH, LEAST_HEIGHT))


class Neurons(GatesView):
    NAME, KEY, ABOUT = "neurons", "h", "A map for each hidden neuron"

    def __init__(self, playground: Playground) -> None:
        self.neurons, self.network = NeuronMaps(), Learner(playground)
        super().__init__(playground, self.neurons, self.network)
        self.heading.sentence = "Each tile is one hidden neuron's answer. The output adds them up."

    def place_body(self, area: Region) -> Places:
        left, right = columns(area, 1.0, 1.0)
        return {self.neurons: left, self.network: right}

    def update(self, slow_too: bool) -> None:
        self.network.show(self.state.session, slow_too)
        if slow_too:
            self.neurons.scene = self.network.map.scene
        super().update(slow_too)
