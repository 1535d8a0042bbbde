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
        self.note = _legend(series, width - len(self.title or "error") - 5)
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
        series.append(
            Series(
                held,
                "orange",
                self._held_out(frame),
                "*" if self.look.grey or self.look.coarse else "braille",
            )
        )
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


def _legend(series: Sequence[Series], room: int) -> Line:
    """As many keys as fit, the two main curves first."""
    legend: Line = []
    for each in sorted(
        (each for each in series if each.points), key=lambda each: each.name in ("before", "best")
    ):
        key = f"{' ' * bool(legend)}{'─' if each.marker == 'braille' else each.marker} {each.name}"
        key = key.replace("validation", "valid.") if room < 30 else key
        if width_of(legend) + len(key) > room:
            break
        legend.append((key, each.role))
    return legend
