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
from mlp_tui.ui.views.exam.example_map import ExampleMap, has_map
from mlp_tui.ui.views.exam.neurons import NeuronPatches
from mlp_tui.ui.views.exam.why_pictures import NearestPictures, Story
from mlp_tui.ui.views.exam.why_rows import ColumnPushes, NearestRows, WhatIf
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.example import AnswerPanel, answer_rows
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
        self.neurons = NeuronPatches(exam.changed)
        self.answer = AnswerPanel("Outputs")
        self.story = Story()
        self.pushes = ColumnPushes()
        self.what_if = WhatIf()
        self.map = ExampleMap()
        self.nearest_pictures = NearestPictures()
        self.nearest_rows = NearestRows()
        self._explaining = self.pushes, self.what_if, self.nearest_pictures, self.nearest_rows
        super().__init__(exam, self.neurons, self.answer, self.map, *self.story.panels, *self._explaining)
        self.explainer, self._rescoring = Explainer(exam), exam.queue()
        self._rescored = ""  # The test score with neurons off, and without.
        self._neurons_wanted = False

    @classmethod
    def objection(cls, state: Exam) -> str | None:
        if state.source and not state.source.symbol:
            return f"There is no {state.reader.noun} to look into yet."
        return None

    def opened(self) -> None:
        """It explains whichever example was in view."""

    def closed(self) -> None:
        self.neurons.off = frozenset()
        self.explainer.current = None
        self._neurons_wanted = False

    def place(self, area: Region) -> Places:
        if (shown := self.explainer.current) is None:
            return {self.notice: area}
        header, body = rows(area, 2, 1.0)
        roomy = area.height >= ROOMY
        if shown.shape:
            places = self._place_for_a_picture(body, shown, roomy)
        elif has_map(shown.model):
            places = self._place_for_a_point(body, shown, roomy)
        else:
            places = self._place_for_a_row(body, shown, roomy)
        return {self.header: header, **places}

    def _nearest_and_neurons(self, area: Region, shown: Explanation, roomy: bool) -> list[Region]:
        """One above the other or, in a short terminal, the one that is wanted."""
        if shown.hidden and roomy:
            return rows(area, 1.0, area.height // 2 if shown.shape else area.height // 2 + 1)
        return rows(area, 0, 1.0) if shown.hidden and self._neurons_wanted else rows(area, 1.0, 0)

    def _place_for_a_picture(self, area: Region, shown: Explanation, roomy: bool) -> Places:
        top, below = rows(area, min((area.width // 4 - 1) // 2 + 2, area.height - 7), 1.0)
        places: Places = dict(zip(self.story.steps, columns(top, 1.0, 1.0, 1.0, 1.0), strict=True))
        has_bars = roomy or (shown.hidden and self._neurons_wanted)
        answer, rest = columns(below, (area.width + 2) // 4 if has_bars else 0, 1.0)
        nearest, inside = self._nearest_and_neurons(rest, shown, roomy)
        neurons, weights = columns(inside, 1.0, max(0, min(2 * inside.height - 2, inside.width // 3)))
        return places | {
            self.answer: answer,
            self.nearest_pictures: nearest,
            self.neurons: neurons,
            self.story.weights: weights,
        }

    def _place_for_a_point(self, area: Region, shown: Explanation, roomy: bool) -> Places:
        left, right = columns(area, 1.0, 1.0)
        plane, answer = rows(left, 1.0, answer_rows(len(shown.classes), area.height // 4))
        each = min(len(shown.columns) * (2 if roomy else 1) + 2, area.height // 3)
        if roomy and shown.hidden and right.width >= 76:
            top, neurons = rows(right, max(2 * each, area.height * 2 // 5), 1.0)
            bars, nearest = columns(top, 1.0, 34)
            pushes, what_if = rows(bars, 1.0, 1.0)
        else:
            pushes, what_if, below = rows(right, each, each, 1.0)
            nearest, neurons = self._nearest_and_neurons(below, shown, roomy)
        return {
            self.map: plane,
            self.answer: answer,
            self.pushes: pushes,
            self.what_if: what_if,
            self.nearest_rows: nearest,
            self.neurons: neurons,
        }

    def _place_for_a_row(self, area: Region, shown: Explanation, roomy: bool) -> Places:
        most = area.height * (9 if roomy else 11) // 20
        airy, tight = 2 * len(shown.columns) + 2, len(shown.columns) + 2
        top, below = rows(area, airy if airy <= area.height // 2 else min(tight, most), 1.0)
        pushes, what_if = columns(top, 1.0, 1.0)
        middle, neurons = self._nearest_and_neurons(below, shown, roomy)
        answer_width = max(26, area.width // 4)
        if middle.height:
            answer, nearest = columns(middle, answer_width, 1.0)
        else:
            answer, nearest, neurons = columns(neurons, answer_width, 0, 1.0)
        return {
            self.pushes: pushes,
            self.what_if: what_if,
            self.answer: answer,
            self.nearest_rows: nearest,
            self.neurons: neurons,
        }

    def update(self, slow_too: bool) -> None:
        example, earlier = self.state.example(), self.explainer.current
        if example and (earlier is None or earlier.example.model is not example.model):
            self.neurons.off, self.neurons.cursor = frozenset(), (0, 0)
        if shown := self.explainer.follow(example, self.neurons.off):
            self.neurons.outputs = shown.hidden
            self.neurons.note = one_member(len(shown.model.networks))
            self.neurons.activations = [layer.activation for layer in shown.model.network.layers]
            self.answer.answer = shown.answer
            if shown.browser and not shown.shape and has_map(shown.model):
                self.map.show(shown.model, shown.browser, shown.row)
            self.story.show(shown, self.neurons.cursor)
        for panel in self._explaining:
            panel.shown = shown
        self.redraw()

    def header_lines(self, width: int, height: int) -> list[Line]:
        lines = super().header_lines(width, height)
        shown = self.explainer.current
        reader = self.state.reader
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
        if (
            seen is None
            or not isinstance(shown.answer, Choice)
            or seen.text == shown.model.classes[shown.answer.guess]
        ):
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
