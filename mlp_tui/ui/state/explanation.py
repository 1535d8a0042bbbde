"""Why a model answers the example in view as it does. The slow parts arrive later, if still wanted."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.state.answers import Answer, Choice, Example, answer_of, class_names, mean_outputs
from mlp_tui.ui.state.browser import Browser
from mlp_tui.ui.state.exam import Exam

if TYPE_CHECKING:
    from mlp_tui.insight.flipping import PixelFlip, Sweep
    from mlp_tui.insight.neighbours import Neighbours
    from mlp_tui.runs.model import Model

Neuron = tuple[int, int]  # A hidden layer, and a neuron in it.
MOST_NEAREST = 40
MOST_SWEPT = 40  # Columns whose values are tried in turn.
SETTLING_SECONDS = 0.06  # While a key is held, examples pass too quickly to be worth a search.


@dataclass(eq=False)
class Explanation:
    example: Example
    off: frozenset[Neuron]
    model: Model  # The example's own, or a copy with those neurons off.
    browser: Browser | None  # None for a photo or a drawing.
    row: int  # Among the browser's examples.
    hidden: list[NDArray[Any]]
    answer: Answer
    pushes: NDArray[Any]
    searched: bool = False  # For a change that flips the answer.
    pixel_flip: PixelFlip | None = None
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    neighbours: Neighbours | None = None
    nearest: tuple[int, ...] = ()  # Rows of the neighbours' training examples.
    no_neighbours: str = ""  # The reason.

    @property
    def shape(self) -> tuple[int, int] | None:
        return self.model.inputs.shape if isinstance(self.model.inputs, Pixels) else None

    @property
    def said(self) -> str:
        """The class, if the answer is one."""
        return self.answer.classes[self.answer.guess] if isinstance(self.answer, Choice) else ""

    @property
    def classes(self) -> tuple[str, ...]:
        return class_names(self.model.target)

    @cached_property
    def columns(self) -> dict[str, float]:
        """Each one's push, the strongest first."""
        from mlp_tui.insight.evidence import by_column

        return by_column(self.model.inputs, self.pushes)

    def is_of(self, example: Example, off: frozenset[Neuron]) -> bool:
        own = self.example
        same = (own.model, own.name, own.truth, self.off) == (example.model, example.name, example.truth, off)
        return same and np.array_equal(own.inputs, example.inputs)


class Explainer:
    def __init__(self, exam: Exam) -> None:
        self.current: Explanation | None = None
        self._exam = exam
        self._flipping = exam.queue()
        self._searching = exam.queue()
        self._neighbours: tuple[Model, Neighbours | str] | None = None  # Only the searching queue's.

    def follow(self, example: Example | None, off: frozenset[Neuron]) -> Explanation | None:
        if example is None:
            self.current = None
        elif self.current is None or not self.current.is_of(example, off):
            self.current = new = self._at_once(example, off)
            self._searching.ask(partial(self._find_nearest, new), self._arrived)
            self._flipping.ask(partial(self._find_flips, new), self._arrived)
        return self.current

    def _at_once(self, example: Example, off: frozenset[Neuron]) -> Explanation:
        from mlp_engine.trace import layer_outputs
        from mlp_tui.insight.evidence import evidence

        model, inputs = without(example.model, off), example.inputs
        browser = None if self._exam.source else self._exam.browser
        labels, row = (browser.part.labels, browser.index) if browser else (None, 0)
        hidden = [np.nan_to_num(values[0]) for values in layer_outputs(model.network, inputs[None])[:-1]]
        outputs = mean_outputs(model.networks, inputs[None])
        answer = answer_of(model.target, outputs[0], example.truth, labels)
        pushes = evidence(model, inputs, model.target.guesses(outputs)[0])
        return Explanation(example, off, model, browser, row, hidden, answer, pushes)

    def _find_flips(self, asked: Explanation) -> Explanation:
        from mlp_tui.insight.evidence import places_of
        from mlp_tui.insight.flipping import column_sweeps, smallest_flip

        def wanted() -> bool:
            return asked is self.current

        time.sleep(SETTLING_SECONDS)
        if not wanted():
            return asked
        model, inputs = asked.model, asked.example.inputs
        if asked.shape and model.classes:
            asked.pixel_flip = smallest_flip(model, inputs, wanted)
        elif asked.browser and not asked.shape:
            given = places_of(model.inputs)
            strongest = [name for name in asked.columns if name in given][:MOST_SWEPT]
            asked.sweeps = column_sweeps(model, inputs, asked.browser.part.inputs, strongest, wanted)
        asked.searched = True
        return asked

    def _find_nearest(self, asked: Explanation) -> Explanation:
        from mlp_tui.insight.neighbours import Neighbours

        model = asked.example.model
        time.sleep(SETTLING_SECONDS)
        if asked is not self.current:
            return asked
        if self._neighbours is None or self._neighbours[0] is not model:
            try:
                self._neighbours = model, Neighbours(model.network, self._exam.learned_by(model)().train)
            except MlpError as error:
                self._neighbours = model, str(error)
        if isinstance(neighbours := self._neighbours[1], str):
            asked.no_neighbours = neighbours
        else:
            asked.nearest = tuple(neighbours.nearest(asked.example.inputs, MOST_NEAREST).tolist())
            asked.neighbours = neighbours
        return asked

    def _arrived(self, asked: Explanation) -> None:
        if asked is self.current:
            self._exam.changed()


def without(model: Model, neurons: frozenset[Neuron]) -> Model:
    """A copy in which nothing listens to these neurons, which are the first member's."""
    if not neurons:
        return model
    copy = model.network.copy()
    for layer, neuron in neurons:
        copy.matrix(layer + 1)[neuron] = 0
    return replace(model, networks=(copy, *model.networks[1:]))


def rescored(model: Model, part: Part, neurons: frozenset[Neuron]) -> str:
    """The end of a sentence: the test score with these neurons off, and with all on."""
    target, scores = model.target, []
    for networks in (without(model, neurons).networks, model.networks):
        guesses = target.guesses(mean_outputs(networks, part.inputs))
        if model.classes:
            scores.append(f"{(guesses == part.labels).mean():.2%}")
        else:
            scores.append(target.spell(np.sqrt(((guesses - part.labels) ** 2).mean())))
    return f": {scores[0]} {'right' if model.classes else 'RMSE'}; was {scores[1]}"
