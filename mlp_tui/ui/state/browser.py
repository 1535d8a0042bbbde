"""A place among the test examples. Browsing never changes a score."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.ui.state.answers import Answer, Example, answer_of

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
        self._trail_at: int | None = None  # The last mistake that was gone to.
        self._random = np.random.default_rng()
        self._ranked = evaluation.mistakes
        if isinstance(target := self.model.target, Classes):
            sureness = target.probabilities(evaluation.outputs[self._ranked]).max(axis=1, initial=0)
            self._ranked = self._ranked[np.argsort(-sureness, kind="stable")]

    @property
    def mistakes(self) -> NDArray[Any]:
        """In the order that they are gone through. A quantity's always come largest first."""
        return self._ranked if self.surest_first else self.evaluation.mistakes

    @property
    def classes(self) -> tuple[str, ...]:
        """Without the last ones if no example has them, as truth or as answer."""
        last = max(self.part.labels.max(), self.evaluation.guesses.max())
        return self.model.classes[: max(2, int(last) + 1)] if self.model.classes else ()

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

    def pixels(self, row: int) -> NDArray[Any] | None:
        inputs = self.model.inputs
        return self.part.inputs[row].reshape(inputs.shape) / 255 if isinstance(inputs, Pixels) else None

    def example(self) -> Example:
        return Example(
            self.model, self.part.inputs[self.index], self.part.labels[self.index], f"#{self.index}"
        )

    def go_to(self, row: int) -> None:
        self.index, self._trail_at = row, row if row in self.mistakes else None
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
        order = self.mistakes[::step]
        if self.model.classes and not self.surest_first:
            return np.roll(order, -np.count_nonzero(order * step <= self.index * step))
        return np.roll(order, -np.flatnonzero(order == self.index)[0] - 1) if self._on_the_trail else order

    def next_mistake(self, step: int) -> None:
        if len(order := self.following_mistakes(step)):
            self.index, self.cell = int(order[0]), None
            self._trail_at = self.index

    def swap_order(self) -> None:
        self.surest_first, self._trail_at = not self.surest_first, None
        if self.surest_first:
            self.next_mistake(1)

    def choose_cell(self, cell: Cell) -> bool:
        if len(rows := self.rows_in(cell)):
            self.cell, self.index = cell, int(rows[0])
        return bool(len(rows))

    @property
    def _on_the_trail(self) -> bool:
        """From anywhere else, ranked mistakes begin again with the worst."""
        return self._trail_at == self.index
