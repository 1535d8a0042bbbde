"""Inside the network, for the example in view: which neurons fire, and which inputs pushed the answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.geometry import Region

from mlp_tui.readers.names import input_names
from mlp_tui.ui.background import Latest
from mlp_tui.ui.lines import Line, bar, fitted, message, window
from mlp_tui.ui.pictures import picture, signed_shares, to_levels
from mlp_tui.ui.screens.testing.browser import Browser, Neuron
from mlp_tui.ui.screens.testing.browsing import Browsing
from mlp_tui.ui.screens.testing.view import ARROWS, BACK
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Canvas, Label
from mlp_tui.ui.widgets.chrome import Hint
from mlp_tui.ui.widgets.example import Image, ImageView

if TYPE_CHECKING:
    from mlp_tui.runs.evaluation import Evaluation


class Neurons(Canvas):
    """A patch for each hidden neuron, as bright as its output."""

    def __init__(self, clicked: Callable[[], object]) -> None:
        super().__init__("Hidden neurons")
        self.outputs: list[NDArray[Any]] = []
        self.off: frozenset[Neuron] = frozenset()
        self.cursor: Neuron = (0, 0)
        self._clicked = clicked
        self._rows: list[
            tuple[int, int] | None
        ] = []  # Each line's layer and first neuron; None for a heading.
        self._across, self._each, self._top = 1, 1, 0

    def move(self, right: int, down: int) -> None:
        layer, neuron = self.cursor
        starts = [row for row in self._rows if row]
        here = layer, neuron - neuron % self._across
        if down and here in starts:
            layer, first = starts[(starts.index(here) + down) % len(starts)]
            neuron = min(first + neuron % self._across, len(self.outputs[layer]) - 1)
        self.cursor = layer, (neuron + right) % len(self.outputs[layer])

    def on_click(self, event: events.Click) -> None:
        line, column = event.y - 1 + self._top, (event.x - 2) // self._each
        row = self._rows[line] if 0 <= line < len(self._rows) and 0 <= column < self._across else None
        if row and row[0] < len(self.outputs) and row[1] + column < len(self.outputs[row[0]]):
            self.cursor = row[0], row[1] + column
            self._clicked()

    def draw(self, width: int, height: int) -> list[Line]:
        self._rows, self.note = [], []
        if not self.outputs:
            return message("This network has no hidden layer.", width, height)
        layer, neuron = self.cursor
        self.note = [(f"neuron {layer + 1}.{neuron + 1} gives {self.outputs[layer][neuron]:.2f}", "accent")]

        def lines_at(each: int) -> int:
            return sum(1 + -(-len(outputs) // max(1, (width - 2) // each)) for outputs in self.outputs)

        self._each = next((each for each in (4, 3, 2) if lines_at(each) <= height), 1)
        self._across = max(1, (width - 2) // self._each)
        for index, outputs in enumerate(self.outputs):
            self._rows += [None, *((index, first) for first in range(0, len(outputs), self._across))]
        shown = window(len(self._rows), height, self._rows.index((layer, neuron - neuron % self._across)))
        self._top = shown.start
        return [self._line(number) for number in shown]

    def _line(self, number: int) -> Line:
        layer, first = self._rows[number] or self._rows[number + 1] or (0, 0)
        strengths = np.abs(self.outputs[layer]) / max(1, np.abs(self.outputs[layer]).max())
        if self._rows[number] is None:
            firing = np.count_nonzero(np.abs(self.outputs[layer]) > (0.5 if strengths.min() > 0 else 0))
            return [
                (f" layer {layer + 1}: ", "dim"),
                (f"{firing} of {len(strengths)}", "text"),
                (" fire", "dim"),
            ]
        levels = to_levels(0.12 + 0.88 * strengths[first : first + self._across]).repeat(self._each)
        marks: dict[tuple[int, int], tuple[str, str]] = {}
        for neuron in range(first, min(len(strengths), first + self._across)):
            off, chosen = (layer, neuron) in self.off, (layer, neuron) == self.cursor
            if off or chosen:
                role = "bold paper on warn" if chosen else "bold bad on bar"
                text = ("×" if off else "◆").center(self._each)
                marks |= {((neuron - first) * self._each + x, 0): (text[x], role) for x in range(self._each)}
        return [(" ", "text"), *picture(self.look, levels[None], "ink", marks)[0]]


class Inside:
    def __init__(self, browsing: Browsing, rescoring: Latest, changed: Callable[[], object]) -> None:
        self._browsing, self._rescoring, self._changed = browsing, rescoring, changed
        self.neurons = Neurons(lambda: (self.press("space"), changed()))
        self.push_picture, self.push_list = ImageView(""), Label(self._push_list, "")
        self.weights = ImageView("")
        self.all = [self.neurons, self.push_picture, self.push_list, self.weights]
        self._pushes: NDArray[Any] = np.empty(0)

    def place(self, area: Region) -> Places:
        browsing, (header, body) = self._browsing, rows(area, 2, 1.0)
        pictures = self.push_picture.image is not None
        pushes, example = (self.push_picture, browsing.image) if pictures else (self.push_list, browsing.row)
        if body.height >= 28 and body.width >= 110:
            top, neurons = rows(body, 30 if body.height >= 50 and body.width >= 200 else 16, 1.0)
            side = 2 * top.height - 2
            first, second, third, bars = columns(top, *((side,) * 3 if pictures else (1.0, 1.4, 0)), 1.0)
            places: Places = {example: first, pushes: second, self.weights: third, browsing.bars: bars}
        else:
            left, neurons = columns(body, 30 if pictures else 1.0, 1.0)
            first, bars = rows(
                left,
                16 if pictures and left.height > 19 else 1.0,
                1.0 if pictures and left.height > 19 else 0,
            )
            places = {pushes: first, browsing.bars: bars}
        return {browsing.header: header, **places, self.neurons: neurons}

    def hints(self) -> Sequence[Hint]:
        return [
            Hint("←→↑↓", "neuron", "right"),
            Hint("space", "off/on"),
            Hint("m", "mistake"),
            BACK,
            Hint("tab", "strongest"),
            Hint("a", "all on"),
            Hint(",.", "browse", "full_stop"),
        ]

    def press(self, key: str) -> bool:
        if (browser := self._browsing.browser) is None:
            return False
        neurons = self.neurons
        if not neurons.outputs or key not in (*ARROWS, "space", "a", "tab"):
            return browser.press(key)
        if key in ARROWS:
            neurons.move(*ARROWS[key])
        elif key == "tab":
            layer = neurons.cursor[0]
            strongest = ((layer, int(neuron)) for neuron in np.argsort(-np.abs(neurons.outputs[layer])))
            neurons.cursor = next(
                (neuron for neuron in strongest if neuron not in browser.off), neurons.cursor
            )
        else:
            off = browser.off = browser.off ^ {neurons.cursor} if key == "space" else frozenset()

            def done(evaluation: Evaluation) -> None:
                browser.adopt(evaluation)
                self._changed()

            self._rescoring.ask(lambda: browser.without(off), done)
        return True

    def sync(self) -> None:
        from mlp_engine.trace import input_pushes, layer_outputs

        self._browsing.matrix.cursor = None
        self._browsing.sync()
        if (browser := self._browsing.browser) is None:
            return
        model, inputs = browser.evaluation.model, browser.evaluation.part.inputs[browser.index]
        network, guess = model.network, browser.answer(browser.index).guess
        outputs = self.neurons.outputs = [values[0] for values in layer_outputs(network, inputs[None])[:-1]]
        layer, neuron = self.neurons.cursor
        if layer >= len(outputs) or neuron >= len(outputs[layer]):
            layer, neuron = self.neurons.cursor = (0, 0)
        self.neurons.off = browser.off
        one_each = network.sizes[-1] == len(model.classes)
        # With outputs that are bits, the last one stands for the answer, and a 0 is pushed the other way.
        self._pushes = input_pushes(network, inputs, guess if one_each else network.sizes[-1] - 1)
        self._pushes *= 1 if one_each or guess % 2 else -1
        shape = model.image_shape
        self.push_picture.image = shape and Image(signed_shares(self._pushes.reshape(shape)), "signed")
        for panel in (self.push_picture, self.push_list):
            panel.title = f"Why {fitted(model.classes[guess], 10).rstrip()}?"
            panel.note = [("+ for ", "bold orange"), ("− against", "bold blue")]
        first_layer = shape and outputs and layer == 0
        self.weights.title, self.weights.placeholder = (
            f"Weights of {layer + 1}.{neuron + 1}",
            "Only the first layer sees pixels.",
        )
        self.weights.image = (
            Image(signed_shares(network.matrix(0)[:-1, neuron].reshape(shape or ())), "signed")
            if first_layer
            else None
        )

    def _push_list(self, width: int, height: int) -> list[Line]:
        browser: Browser | None = self._browsing.browser
        if browser is None:
            return []
        model, pushes = browser.evaluation.model, self._pushes
        names = input_names(len(pushes), model.extra_inputs)
        if model.encoding:
            names[: model.encoding.width] = model.encoding.feature_names
        side, largest = width // 2 - 2, float(np.abs(pushes).max()) or 1.0
        lines: list[Line] = []
        for index in np.argsort(-np.abs(pushes))[: min(height, np.count_nonzero(pushes))]:
            role, push = "orange" if pushes[index] > 0 else "blue", float(pushes[index])
            lines.append(
                [
                    (f" {fitted(names[index], side)} ", "dim"),
                    (f"{push:+6.2f} ", role),
                    *bar(abs(push) / largest, width - side - 10, role),
                ]
            )
        return lines
