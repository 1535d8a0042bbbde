"""A patch for each hidden neuron, as bright as its output."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.ui.paint.lines import Line, Link, centred, message, window
from mlp_tui.ui.paint.pictures import picture, to_levels
from mlp_tui.ui.state.explanation import Neuron
from mlp_tui.ui.widgets.canvas import Canvas

_PATCHES = ((16, 8), (12, 6), (8, 4), (6, 3), (4, 2), (3, 1), (2, 1), (1, 1))  # Cells across and down.
_SIGNED = ("tanh", "linear")  # Activations whose outputs are as often negative.


class NeuronPatches(Canvas):
    def __init__(self, clicked: Callable[[], object]) -> None:
        super().__init__("Hidden neurons")
        self.outputs: list[NDArray[Any]] = []
        self.activations: list[str] = []
        self.off: frozenset[Neuron] = frozenset()
        self.cursor: Neuron = (0, 0)
        self._clicked = clicked
        self._across = 1

    def move(self, right: int, down: int) -> None:
        layer, neuron = self.cursor
        if down:
            starts, column = self._starts(), neuron % self._across
            layer, first = starts[(starts.index((layer, neuron - column)) + down) % len(starts)]
            neuron = min(first + column, len(self.outputs[layer]) - 1)
        self.cursor = layer, (neuron + right) % len(self.outputs[layer])

    def draw(self, width: int, height: int) -> list[Line]:
        self.legend = []
        if not self.outputs:
            return message("This network has no hidden layer.", width, height)
        layer, neuron = self.cursor
        output = f"{self.outputs[layer][neuron]:z.2f}".replace("-", "−")
        self.legend = [(f"neuron {layer + 1}.{neuron + 1} gives {output}", "accent")]
        for each, tall in _PATCHES:
            self._across = max(1, (width - 2) // each)
            if len(self._starts()) * tall + len(self.outputs) <= height:
                break
        lines: list[Line] = []
        cursor_line = 0
        for start in self._starts():
            if start[1] == 0:
                lines.append(self._heading(start[0]))
            if start == (layer, neuron - neuron % self._across):
                cursor_line = len(lines)
            lines += self._patches(*start, each, tall)
        if len(lines) > height:
            self.legend.insert(0, ("↑↓ for more · ", "dim"))
        return centred([lines[number] for number in window(len(lines), height, cursor_line)], width, height)

    def _starts(self) -> list[Neuron]:
        """The first neuron of each row."""
        return [
            (layer, first)
            for layer, each in enumerate(self.outputs)
            for first in range(0, len(each), self._across)
        ]

    def _heading(self, layer: int) -> Line:
        outputs = self.outputs[layer]
        is_ramp = self.activations[layer] in ("relu", "silu")
        firing = np.count_nonzero(outputs > 0 if is_ramp else np.abs(outputs) > 0.5)
        line: Line = [
            (f"layer {layer + 1}: ", "dim"),
            (f"{firing} of {len(outputs)}", "text"),
            (" fire", "dim"),
        ]
        if self.activations[layer] in _SIGNED:
            line += [("  +", "bold orange"), (" −", "bold blue")]
        return line

    def _patches(self, layer: int, first: int, each: int, tall: int) -> list[Line]:
        outputs = self.outputs[layer][first : first + self._across]
        strengths = 0.12 + 0.88 * np.abs(outputs) / max(1, np.abs(self.outputs[layer]).max())
        shares = np.tile(strengths.repeat(each), (2 * tall, 1))
        if tall > 1:  # A gap between the patches.
            shares[:, each - 1 :: each] = shares[-1] = 0
        ramp = "signed" if self.activations[layer] in _SIGNED else "ink"
        if ramp == "signed":
            shares = 0.5 + 0.5 * np.copysign(shares, outputs.repeat(each))
        marks: dict[tuple[int, int], tuple[str, str]] = {}
        links: Line = []
        for column in range(len(strengths)):
            neuron = layer, first + column
            links.append(("", Link(each, partial(self._choose, neuron), column * each)))
            if neuron in self.off or neuron == self.cursor:
                role = "bold paper on warn" if neuron == self.cursor else "bold bad on bar"
                text = ("×" if neuron in self.off else "◆").center(each - 1 if tall > 1 else each)
                marks |= {(column * each + x, (tall - 1) // 2): (mark, role) for x, mark in enumerate(text)}
        return [links + line for line in picture(self.look, to_levels(shares), ramp, marks)]

    def _choose(self, neuron: Neuron) -> None:
        self.cursor = neuron
        self._clicked()
