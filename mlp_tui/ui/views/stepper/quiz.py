"""The stepper as an exercise: each step's results stay covered until they are asked for."""

from dataclasses import replace

from mlp_tui.ui.state.walk import Spot
from mlp_tui.ui.views.stepper.view import Stepper


class Quiz(Stepper):
    NAME = "quiz"
    KEY = "B"
    ABOUT = "Backpropagation as a quiz: work each result out, then uncover it"
    _uncovered_to = -1  # The furthest step whose results have been shown.

    @property
    def spot(self) -> Spot | None:
        spot = super().spot
        return replace(spot, covered=True) if spot and self._covered else spot

    @property
    def _covered(self) -> bool:
        return self.walk is not None and self.walk.position > self._uncovered_to

    def update(self, slow_too: bool) -> None:
        walk = self.walk
        super().update(slow_too)
        if self.walk is not walk:
            self._uncovered_to = -1

    def action_step(self, by: int) -> None:
        if by > 0 and self.walk and self._covered:
            self._uncovered_to = self.walk.position
            self.redraw()
        else:
            super().action_step(by)
