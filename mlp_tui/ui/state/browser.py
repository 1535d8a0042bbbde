"""A place among the test examples. Browsing never changes a score."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.ui.state.answers import Answer, Example, answer_of, class_names
from mlp_tui.ui.state.rows import Sheet

if TYPE_CHECKING:
    from mlp_tui.runs.evaluation import Evaluation
    from mlp_tui.runs.model import Model

Cell = tuple[int, int]  # Of the confusion matrix: a true class, and an answer.


@final
class Browser:
    """Make it off the UI thread, since it scores the whole set."""

    def __init__(self, evaluation: Evaluation[Model]) -> None:
        self.evaluation, self.model, self.part = evaluation, evaluation.model, evaluation.part
        self.scores = evaluation.scores
        self.importance: dict[str, float] | None = None
        self.index = 0
        self.cell: Cell | None = None  # Only its examples are browsed.
        self.surest_first = False
        self._last_mistake: int | None = None  # That was gone to.
        self._random = np.random.default_rng()
        self.classes: tuple[str, ...] = ()  # Without the last ones, if no example is one or is taken for one.
        self.confusion = np.zeros((1, 1), int)  # A row for each true class, and a column for each answer.
        self.close_calls = np.empty(0, int)  # The right answers, the least sure first.
        self._ranked = evaluation.mistakes  # The surest first.
        if isinstance(target := self.model.target, Classes):
            last = max(1, self.part.labels.max(), evaluation.guesses.max())
            self.classes = class_names(target)[: last + 1]
            self.confusion = np.array(self.scores["confusion"])
            sureness = target.probabilities(evaluation.outputs).max(axis=1)
            self._ranked = self._ranked[np.argsort(-sureness[self._ranked], kind="stable")]
            right = np.flatnonzero(evaluation.guesses == self.part.labels)
            self.close_calls = right[np.argsort(sureness[right], kind="stable")]
        self.commonest_mistake = int((self.confusion - np.diag(self.confusion.diagonal())).max())

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet.of(self.model.inputs, self.part)

    @property
    def mistakes(self) -> NDArray[Any]:
        """In the order that they are gone through. A quantity's always come largest first."""
        return self._ranked if self.surest_first else self.evaluation.mistakes

    @property
    def truths(self) -> list[int]:
        """The classes that some example belongs to: the rows of the confusion matrix."""
        return [truth for truth, recall in enumerate(self.scores["test_recall"]) if recall is not None]

    @property
    def rows(self) -> NDArray[Any]:
        """Those that left and right move through."""
        return self.rows_in(self.cell) if self.cell else np.arange(len(self.part))

    def rows_in(self, cell: Cell) -> NDArray[Any]:
        return np.flatnonzero((self.part.labels == cell[0]) & (self.evaluation.guesses == cell[1]))

    def cell_of(self, row: int) -> Cell:
        return int(self.part.labels[row]), int(self.evaluation.guesses[row])

    def answer(self, row: int) -> Answer:
        return answer_of(
            self.model.target, self.evaluation.outputs[row], self.part.labels[row], self.part.labels
        )

    def pixels(self, row: int) -> NDArray[Any]:
        """From 0 to 1."""
        assert isinstance(self.model.inputs, Pixels)
        return np.asarray(self.part.inputs[row].reshape(self.model.inputs.shape) / 255)

    def example(self) -> Example:
        return Example(
            self.model, self.part.inputs[self.index], self.part.labels[self.index], f"#{self.index}"
        )

    def go_to(self, row: int) -> None:
        self.index, self._last_mistake = row, row if row in self.mistakes else None
        if self.cell and self.cell != self.cell_of(row):
            self.cell = None

    def move(self, step: int, wrap: bool = True) -> None:
        rows = self.rows
        place = int(np.searchsorted(rows, self.index)) + step
        self.index = int(rows[place % len(rows) if wrap else min(max(place, 0), len(rows) - 1)])

    def move_at_random(self) -> None:
        self.move(int(self._random.integers(1, max(2, len(self.rows)))))

    def following_mistakes(self, step: int = 1) -> NDArray[Any]:
        """All the mistakes, beginning with the next one that way."""
        order, passed = self.mistakes[::step], 0
        if self.model.classes and not self.surest_first:
            passed = int(np.count_nonzero(order <= self.index if step > 0 else order >= self.index))
        elif self._last_mistake == self.index:  # From anywhere else, they begin again with the worst.
            passed = np.flatnonzero(order == self.index)[0] + 1
        return np.roll(order, -passed)

    def next_mistake(self, step: int) -> None:
        if len(order := self.following_mistakes(step)):
            self.index, self.cell = int(order[0]), None
            self._last_mistake = self.index

    def swap_order(self) -> None:
        self.surest_first, self._last_mistake = not self.surest_first, None
        if self.surest_first:
            self.next_mistake(1)

    def choose_cell(self, cell: Cell) -> bool:
        if len(rows := self.rows_in(cell)):
            self.cell, self.index = cell, int(rows[0])
        return bool(len(rows))
