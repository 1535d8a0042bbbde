"""Inside the network, for the example in view: which neurons fire, and which inputs pushed the answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Pixels
from mlp_tui.text import counted
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, airy, bar, centred, cut, fitted, spread
from mlp_tui.ui.paint.pictures import signed_shares
from mlp_tui.ui.state.answers import Choice, Example, answer_of, mean_outputs
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.exam.base import TestSetView
from mlp_tui.ui.views.exam.neurons import Neuron, NeuronPatches
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.example import AnswerPanel, Image, ImagePanel
from mlp_tui.ui.widgets.status import one_member

if TYPE_CHECKING:
    from mlp_engine.network import Network
    from mlp_tui.runs.model import Model


class Inside(TestSetView):
    NAME, KEY, ABOUT = "inside", "n", "Inside: which neurons fire, and which inputs pushed towards the answer"
    RETURNS = True
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left", "right", "across", "neuron", "Choose a neuron"),
        *pair("up", "down", "downward", "neuron", "Choose a neuron above or below", footer=False),
        key("space", "switch", "off/on", "Switch the chosen neuron off, in a copy, or on again"),
        key("tab", "strongest", "strongest", "Choose the strongest neuron that is still on"),
        key("a", "all_on", "all on", "Switch all neurons on. So does leaving this view"),
    ]

    def __init__(self, exam: Exam) -> None:
        self.neurons, self.answer = NeuronPatches(exam.changed), AnswerPanel("Outputs")
        self.image, self.weights = ImagePanel("Image"), ImagePanel("Weights")
        self.push_picture, self.push_list = ImagePanel("Why?"), Label(self._push_list, "Why?")
        super().__init__(
            exam, self.neurons, self.answer, self.image, self.weights, self.push_picture, self.push_list
        )
        self.weights.placeholder = "Only the first layer sees pixels."
        self._example: Example | None = None
        self._pushes: NDArray[Any] = np.empty(0)
        self._rescoring = exam.queue()
        self._rescored = ""  # The test score with neurons off, and without.

    @classmethod
    def objection(cls, state: Exam) -> str | None:
        return "There is no digit to look into yet." if state.source and not state.source.symbol else None

    def opened(self) -> None:
        """It explains whichever example was in view."""

    def closed(self) -> None:
        self.neurons.off = frozenset()

    def place(self, area: Region) -> Places:
        if self._example is None:
            return super().place(area)
        header, body = rows(area, 2, 1.0)
        pictures = isinstance(self._example.model.inputs, Pixels)
        pushes = self.push_picture if pictures else self.push_list
        if pictures and body.height >= 28 and body.width >= 110:
            top, neurons = rows(body, 30 if body.height >= 50 and body.width >= 200 else 16, 1.0)
            side = 2 * top.height - 2
            first, second, third, answer = columns(top, side, side, side, 1.0)
            places: Places = {self.image: first, pushes: second, self.weights: third}
        else:
            left, neurons = columns(body, 30 if pictures else 1.0, 1.0)
            first, answer = rows(
                left, *((16, 1.0) if pictures and left.height > 18 else (1.0, 0) if pictures else (3.0, 1.0))
            )
            places = {pushes: first}
        return {self.header: header, **places, self.answer: answer, self.neurons: neurons}

    def update(self, slow_too: bool) -> None:
        earlier, self._example = self._example, self.state.example()
        if example := self._example:
            if earlier is None or earlier.model is not example.model:
                self.neurons.off, self.neurons.cursor = frozenset(), (0, 0)
            self._explain(example, _without(example.model.network, self.neurons.off))
        self.redraw()

    def header_lines(self, width: int, height: int) -> list[Line]:
        lines = super().header_lines(width, height)
        if self.state.source and self._example:
            name: Line = [(f" {cut(self._example.name, width // 2)}", "bold bright")]
            lines = [spread(name, [(f"read by {self.state.reader.label} ", "dim")], width), []]
        if self.neurons.off and lines:
            lines[1] = [
                (f" {counted(len(self.neurons.off), 'neuron')} off in a copy{self._rescored}", "warn")
            ]
        return lines

    def may_mistake(self) -> bool:
        return self.state.source is None

    may_browse = may_mistake

    def may_switch(self) -> bool:
        return self._example is not None and bool(self.neurons.outputs)

    may_across = may_downward = may_strongest = may_switch

    def action_across(self, step: int) -> None:
        self.neurons.move(step, 0)
        self.state.changed()

    def action_downward(self, step: int) -> None:
        self.neurons.move(0, step)
        self.state.changed()

    def action_strongest(self) -> None:
        neurons, layer = self.neurons, self.neurons.cursor[0]
        strongest = ((layer, int(neuron)) for neuron in np.argsort(-np.abs(neurons.outputs[layer])))
        neurons.cursor = next((neuron for neuron in strongest if neuron not in neurons.off), neurons.cursor)
        self.state.changed()

    def action_switch(self) -> None:
        off = self.neurons.off = self.neurons.off ^ {self.neurons.cursor}
        self._rescored, browser = "", self.state.browser
        if browser and self.state.source is None:
            self._rescoring.ask(lambda: _rescore(browser.model, browser.part, off), self._show_score)
        self.state.changed()

    def may_all_on(self) -> bool:
        return bool(self.neurons.off)

    def action_all_on(self) -> None:
        self.neurons.off = frozenset()
        self.state.changed()

    def _show_score(self, words: str) -> None:
        self._rescored = words
        self.header.refresh()

    def _explain(self, example: Example, network: Network) -> None:
        from mlp_engine.trace import input_pushes, layer_outputs

        model, browser = example.model, self.state.browser
        *hidden, outputs = (values[0] for values in layer_outputs(network, example.inputs[None]))
        answer = answer_of(model.target, outputs, example.truth, browser.part.labels if browser else None)
        self.neurons.outputs, self.neurons.note, self.answer.answer = (
            hidden,
            one_member(len(model.networks)),
            answer,
        )
        guess = answer.guess if isinstance(answer, Choice) else 1
        one_each = len(outputs) == len(model.classes)
        # With outputs that are bits, the last one stands for the answer, and a 0 is pushed the other way.
        self._pushes = input_pushes(network, example.inputs, guess if one_each else len(outputs) - 1)
        if not one_each and guess % 2 == 0:
            self._pushes = -self._pushes
        said, up, down = (
            (model.classes[guess], "for", "against") if model.classes else ("this value", "up", "down")
        )
        for panel in (self.push_picture, self.push_list):
            panel.title = f"Why {cut(said, 12)}?"
            panel.legend = [(f"+ {up} ", "bold orange"), (f"− {down}", "bold blue")]
        if isinstance(model.inputs, Pixels):
            shape, (layer, neuron) = model.inputs.shape, self.neurons.cursor
            self.image.image = Image(example.inputs.reshape(shape) / 255)
            self.push_picture.image = Image(signed_shares(self._pushes.reshape(shape)), "signed")
            self.weights.title, self.weights.image = f"Weights of {layer + 1}.{neuron + 1}", None
            if hidden and layer == 0:
                self.weights.image = Image(
                    signed_shares(network.matrix(0)[:-1, neuron].reshape(shape)), "signed"
                )

    def _push_list(self, width: int, height: int) -> list[Line]:
        if self._example is None:
            return []
        names, pushes = self._example.model.inputs.names, self._pushes
        side, largest = min(width // 2 - 2, max(map(len, names))), float(np.abs(pushes).max()) or 1.0
        lines: list[Line] = []
        for index in np.argsort(-np.abs(pushes))[: min(height, np.count_nonzero(pushes))]:
            role, push = "orange" if pushes[index] > 0 else "blue", float(pushes[index])
            name: Line = [(f" {fitted(names[index], side)} ", "dim"), (f"{push:+6.2f} ", role)]
            lines.append(name + bar(abs(push) / largest, width - side - 10, role))
        return centred(airy(lines, height), 0, height)


def _without(network: Network, neurons: frozenset[Neuron]) -> Network:
    """A copy in which nothing listens to these neurons."""
    copy = network.copy() if neurons else network
    for layer, neuron in neurons:
        copy.matrix(layer + 1)[neuron] = 0
    return copy


def _rescore(model: Model, part: Part, neurons: frozenset[Neuron]) -> str:
    target, scores = model.target, []
    for network in (_without(model.network, neurons), model.network):
        guesses = target.guesses(mean_outputs([network], part.inputs))
        if model.classes:
            scores.append(f"{(guesses == part.labels).mean():.2%}")
        else:
            scores.append(target.spell(np.sqrt(((guesses - part.labels) ** 2).mean())))
    return f": {scores[0]} {'right' if model.classes else 'RMSE'}; was {scores[1]}"
