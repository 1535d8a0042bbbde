"""A run's error or accuracy, epoch by epoch."""

from collections.abc import Sequence

from textual.reactive import reactive

from mlp_engine.frames import Frame, Score
from mlp_tui.ui.lines import Line, message, spread, width_of
from mlp_tui.ui.plotting import Axis, Series, chart, round_up
from mlp_tui.ui.widgets.canvas import Canvas

FEW_EPOCHS = 100  # Up to here the axis spans the whole run from the start.


class Curves(Canvas):
    frame: reactive[Frame | None] = reactive(None)
    ghost: reactive[Frame | None] = reactive(None)  # The run before this one.

    def __init__(self, title: str | None = None, accuracy: bool = False) -> None:
        super().__init__(title)
        self._accuracy = accuracy
        self.with_test = True  # A gate has no examples but those it learns from.

    def draw(self, width: int, height: int) -> list[Line]:
        frame = self.frame
        series = self._series(frame) if frame else []
        keys: list[Line] = [
            [(f"{_KEYS[each.name]} {each.name} ", each.role)] for each in series[::-1] if each.points
        ]
        while width_of([span for key in keys for span in key]) > width - len(self.title or "") - 5 and keys:
            keys.pop()
        legend = [span for key in keys[::-1] for span in key]
        self.note = [*legend[:-1], (legend[-1][0].rstrip(), legend[-1][1])] if legend else []
        reached = max((each.points[-1][0] for each in series if each.points), default=0)
        if not frame or not reached:
            return message("The curve starts with the first examples.", width, height)
        planned = frame.settings.epochs
        x_end = (
            planned
            if planned <= FEW_EPOCHS and frame.settings.patience is None
            else round_up(max(10, reached))
        )
        # On a log scale, a training loss that plunges would hide the slow rise of a held-out one.
        losses: Axis = "linear" if frame.settings.loss == "cross-entropy" else "log"
        heading = [spread([(" error", "dim")], self.note, width - 1)] * (self.title is None and height > 8)
        height -= len(heading)
        return heading + chart(
            series, width, height, min(x_end, max(planned, reached)), "percent" if self._accuracy else losses
        )

    def _series(self, frame: Frame) -> list[Series]:
        series = (
            [Series("before", "dim", self._held_out(self.ghost) or self._train(self.ghost))]
            if self.ghost
            else []
        )
        series.append(Series("train", "blue", self._train(frame)))
        held = "validation" if frame.kept.validation else "test"
        series.append(Series(held, "orange", self._held_out(frame)))
        if frame.best and frame.best.validation:
            series.append(
                Series("best", "good", [(frame.best.number, self._value(frame.best.validation))], "◆")
            )
        return series

    def _value(self, score: Score) -> float:
        return score.accuracy if self._accuracy else score.loss

    def _train(self, frame: Frame) -> Sequence[tuple[float, float]]:
        return [(point.epoch, self._value(point.score)) for point in frame.curve]

    def _held_out(self, frame: Frame) -> Sequence[tuple[float, float]]:
        scores = [(epoch.number, epoch.validation or epoch.test) for epoch in frame.history if self.with_test]
        # Epoch 0 is a blind guess, which would flatten everything after it.
        return [(number, self._value(score)) for number, score in scores if score and number]


_KEYS = {"before": "┄", "train": "─", "validation": "━", "test": "━", "best": "◆"}
