"""Why this answer: the evidence, the smallest change that flips it, the nearest examples, the neurons."""

from functools import partial
from typing import ClassVar

import numpy as np
from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.text import counted
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, cut, spread
from mlp_tui.ui.state.answers import Choice
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.explanation import Explainer, Explanation, rescored
from mlp_tui.ui.views.exam.base import TestSetView
from mlp_tui.ui.views.exam.neurons import NeuronPatches
from mlp_tui.ui.views.exam.why_pictures import NearestPictures, Story
from mlp_tui.ui.views.exam.why_rows import ColumnPushes, NearestRows, WhatIf
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.example import AnswerPanel
from mlp_tui.ui.widgets.status import one_member

ROOMY = 32  # Rows. With fewer, the nearest examples and the neurons take turns.


class Why(TestSetView):
    NAME, KEY = "why", "n"
    ABOUT = "Why this answer: the evidence, what would flip it, the nearest examples, and the neurons inside"
    RETURNS = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("v", "swap_lower", "neurons/nearest", "The neurons in place of the nearest examples, or back"),
        *pair("comma", "full_stop", "browse", "browse", "The example before; the next one"),
        *pair("M", "m", "mistake", "mistake", "The mistake before; the next one"),
        *pair("left", "right", "across", "neuron", "Choose a neuron"),
        *pair("up", "down", "downward", "neuron", "Choose a neuron above or below", footer=False),
        key("space", "switch", "off/on", "Switch the chosen neuron off, in a copy, or on again"),
        key("tab", "strongest", "strongest", "Choose the strongest neuron that is still on"),
        key("a", "all_on", "all on", "Switch all neurons on. So does leaving this view"),
    ]

    def __init__(self, exam: Exam) -> None:
        self.neurons, self.answer, self.story = NeuronPatches(exam.changed), AnswerPanel("Outputs"), Story()
        self.pushes, self.what_if = ColumnPushes(), WhatIf()
        self.nearest_pictures, self.nearest_rows = NearestPictures(), NearestRows()
        self._explaining = self.pushes, self.what_if, self.nearest_pictures, self.nearest_rows
        super().__init__(exam, self.neurons, self.answer, *self.story.panels, *self._explaining)
        self.explainer, self._rescoring = Explainer(exam), exam.queue()
        self._rescored = ""  # The test score with neurons off, and without.
        self._neurons_wanted = False

    @classmethod
    def objection(cls, state: Exam) -> str | None:
        return (
            f"There is no {state.reader.noun} to look into yet."
            if state.source and not state.source.symbol
            else None
        )

    def opened(self) -> None:
        """It explains whichever example was in view."""

    def closed(self) -> None:
        self.neurons.off, self.explainer.current, self._neurons_wanted = frozenset(), None, False

    def place(self, area: Region) -> Places:
        if (shown := self.explainer.current) is None:
            return {self.notice: area}
        header, body = rows(area, 2, 1.0)
        if shown.shape:
            top, below = rows(body, min((area.width // 4 - 1) // 2 + 2, body.height - 7), 1.0)
            places: Places = dict(zip(self.story.steps, columns(top, 1.0, 1.0, 1.0, 1.0), strict=True))
        else:
            needed = len(shown.columns) * 2 + 3
            top, below = rows(body, min(max(needed, body.height // 3), body.height * 11 // 20), 1.0)
            pushes, what_if = columns(top, 1.0, 1.0)
            places = {self.pushes: pushes, self.what_if: what_if}
        return {self.header: header, **places, **self._place_below(below, shown, area.height >= ROOMY)}

    def _place_below(self, area: Region, shown: Explanation, roomy: bool) -> Places:
        nearest = self.nearest_pictures if shown.shape else self.nearest_rows
        answer, rest = columns(area, max((area.width + 2) // 4, 0 if shown.shape else 26), 1.0)
        if not (shown.hidden and (roomy or self._neurons_wanted)):
            return {self.answer: answer, nearest: rest} if roomy or not shown.shape else {nearest: area}
        above, below = rows(rest, (rest.height + 1) // 2 if roomy else 0, 1.0)
        neurons, weights = columns(
            below, 1.0, min(2 * below.height - 2, below.width // 3) if shown.shape else 0
        )
        return {self.answer: answer, nearest: above, self.neurons: neurons, self.story.weights: weights}

    def update(self, slow_too: bool) -> None:
        example, earlier = self.state.example(), self.explainer.current
        if example and (earlier is None or earlier.example.model is not example.model):
            self.neurons.off, self.neurons.cursor = frozenset(), (0, 0)
        if shown := self.explainer.follow(example, self.neurons.off):
            self.neurons.outputs, self.neurons.note = shown.hidden, one_member(len(shown.model.networks))
            self.answer.answer = shown.answer
            self.story.show(shown, self.neurons.cursor)
        for panel in self._explaining:
            panel.shown = shown
        self.redraw()

    def header_lines(self, width: int, height: int) -> list[Line]:
        lines, shown, reader = super().header_lines(width, height), self.explainer.current, self.state.reader
        if self.state.source and shown:
            name: Line = [(f" {cut(shown.example.name, width // 2)}", "bold bright")]
            if any(reader.shift):
                name.append(("  shifted {:+},{:+}".format(*reader.shift), "warn"))
            lines = [spread(name, [(f"read by {reader.label} ", "dim")], width), self._other_reading(shown)]
        if self.neurons.off and lines:
            lines[1] = [
                (f" {counted(len(self.neurons.off), 'neuron')} off in a copy{self._rescored}", "warn")
            ]
        return lines

    def _other_reading(self, shown: Explanation) -> Line:
        """On a page, a mark's shape and its neighbours have a say too."""
        seen = self.state.reader.seen(self.state.source.symbol) if self.state.source else None
        if seen is None or not isinstance(shown.answer, Choice) or seen.text == shown.said:
            return []
        return [(f" In its picture it is read as {seen.text}. This is the network's answer alone.", "warn")]

    def may_mistake(self) -> bool:
        return self.state.source is None

    may_browse = may_mistake

    def may_switch(self) -> bool:
        return bool(self.explainer.current and self.explainer.current.hidden)

    may_across = may_downward = may_strongest = may_switch

    def may_swap_lower(self) -> bool:
        return self.may_switch() and self.outer_size.height < ROOMY

    def resized(self) -> None:
        self.state.changed()

    def action_swap_lower(self) -> None:
        self._neurons_wanted = not self._neurons_wanted
        self.state.changed()

    def action_across(self, step: int) -> None:
        self.neurons.move(step, 0)
        self._show_neurons()

    def action_downward(self, step: int) -> None:
        self.neurons.move(0, step)
        self._show_neurons()

    def action_strongest(self) -> None:
        neurons, layer = self.neurons, self.neurons.cursor[0]
        strongest = ((layer, int(neuron)) for neuron in np.argsort(-np.abs(neurons.outputs[layer])))
        neurons.cursor = next((neuron for neuron in strongest if neuron not in neurons.off), neurons.cursor)
        self._show_neurons()

    def action_switch(self) -> None:
        off = self.neurons.off = self.neurons.off ^ {self.neurons.cursor}
        self._rescored, browser = "", self.state.browser
        if browser and self.state.source is None:
            self._rescoring.ask(partial(rescored, browser.model, browser.part, off), self._show_score)
        self._show_neurons()

    def may_all_on(self) -> bool:
        return bool(self.neurons.off)

    def action_all_on(self) -> None:
        self.neurons.off = frozenset()
        self.state.changed()

    def _show_neurons(self) -> None:
        self._neurons_wanted = True
        self.state.changed()

    def _show_score(self, words: str) -> None:
        self._rescored = words
        self.header.refresh()
