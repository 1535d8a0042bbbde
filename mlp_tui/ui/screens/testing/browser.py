"""A place among the test examples. Browsing never changes a score."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import NDArray

from mlp_tui.ui.widgets.example import Answer

if TYPE_CHECKING:
    from mlp_tui.runs.evaluation import Evaluation

Neuron = tuple[int, int]  # A hidden layer, and a neuron in it.


@final
class Browser:
    def __init__(self, evaluation: Evaluation, data: str, label: str) -> None:
        self.whole = evaluation  # With every neuron on.
        self.data, self.label = data, label
        self.index = 0
        self.cell: tuple[int, int] | None = None  # Only the examples of this true class and this answer.
        self.surest_first = False
        self.off: frozenset[Neuron] = frozenset()
        self._random = np.random.default_rng()
        self.adopt(evaluation)

    def adopt(self, evaluation: Evaluation) -> None:
        self.evaluation, self.cell = evaluation, None
        self.chances = evaluation.model.probabilities(evaluation.outputs)
        wrong = evaluation.mistakes
        self._surest = wrong[np.argsort(-self.chances[wrong].max(axis=1), kind="stable")]
        self.ams: float | None = evaluation.report().get("ams")

    def without(self, neurons: frozenset[Neuron]) -> Evaluation:
        """The answers of a copy of the network in which nothing listens to these neurons."""
        from mlp_tui.runs.evaluation import Evaluation

        network = self.whole.model.network.copy()
        for layer, neuron in neurons:
            network.matrix(layer + 1)[neuron] = 0
        return Evaluation(replace(self.whole.model, network=network), self.whole.part)

    @property
    def mistakes(self) -> NDArray[Any]:
        return self._surest if self.surest_first else self.evaluation.mistakes

    @property
    def rows(self) -> NDArray[Any]:
        """Those that left and right move through."""
        return self.rows_in(self.cell) if self.cell else np.arange(len(self.evaluation.part))

    def rows_in(self, cell: tuple[int, int]) -> NDArray[Any]:
        return np.flatnonzero((self.evaluation.part.labels == cell[0]) & (self.evaluation.guesses == cell[1]))

    def answer(self, row: int) -> Answer:
        evaluation = self.evaluation
        classes, outputs = evaluation.model.classes, evaluation.outputs[row]
        scores = outputs if len(outputs) == len(classes) else self.chances[row]
        return Answer(
            classes, scores.tolist(), int(evaluation.guesses[row]), int(evaluation.part.labels[row])
        )

    def pixels(self, row: int) -> NDArray[Any] | None:
        shape = self.evaluation.model.image_shape
        return self.evaluation.part.inputs[row].reshape(shape) / 255 if shape else None

    def move(self, step: int, wrap: bool = True) -> None:
        rows = self.rows
        place = int(np.searchsorted(rows, self.index)) + step
        self.index = int(rows[place % len(rows) if wrap else min(max(place, 0), len(rows) - 1)])

    def move_at_random(self) -> None:
        self.move(int(self._random.integers(1, max(2, len(self.rows)))))

    def following_mistakes(self, step: int = 1) -> NDArray[Any]:
        """All the mistakes, beginning with the next one that way."""
        order = self.mistakes[::step]
        if self.surest_first:
            here = np.flatnonzero(order == self.index)
            start = here[0] + 1 if len(here) else 0
        else:
            start = np.count_nonzero(order * step <= self.index * step)
        return np.roll(order, -start)

    def next_mistake(self, step: int) -> None:
        if len(order := self.following_mistakes(step)):
            self.index, self.cell = int(order[0]), None

    def choose_cell(self, cell: tuple[int, int]) -> bool:
        if len(rows := self.rows_in(cell)):
            self.cell, self.index = cell, int(rows[0])
        return bool(len(rows))

    def press(self, key: str) -> bool:
        far = len(self.evaluation.part)
        if key in ("left", "right", "comma", "full_stop"):
            self.move(1 if key in ("right", "full_stop") else -1)
        elif key in ("down", "m", "up", "M"):
            self.next_mistake(1 if key in ("down", "m") else -1)
        elif jump := {"pageup": -100, "pagedown": 100, "home": -far, "end": far}.get(key):
            self.move(jump, wrap=False)
        elif key == "r":
            self.move_at_random()
        elif key == "o":
            self.surest_first = not self.surest_first
            if self.surest_first and len(self._surest):
                self.index, self.cell = int(self._surest[0]), None
        else:
            return False
        return True
