"""For a quantity: each answer against the true value."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.message import Message
from textual.reactive import reactive

from mlp_tui.ui.paint.axes import Chart, Scale
from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.widgets.canvas import Canvas

MOST_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Predictions:
    truths: NDArray[Any]
    guesses: NDArray[Any]
    chosen: int | None = None


class RowClicked(Message):
    def __init__(self, row: int) -> None:
        super().__init__()
        self.row = row


class Scatter(Canvas):
    predictions: reactive[Predictions | None] = reactive(None)

    def __init__(self) -> None:
        super().__init__("Predicted against true")
        self._chart: Chart | None = None

    def on_click(self, event: events.Click) -> None:
        chart, shown = self._chart, self.predictions
        if chart and shown and (spot := chart.shares_at(*(event.offset - self.margin))):
            distances = np.hypot(
                chart.x.shares(shown.truths) - spot[0], chart.y.shares(shown.guesses) - spot[1]
            )
            self.post_message(RowClicked(int(distances.argmin())))

    def draw(self, width: int, height: int) -> list[Line]:
        if (shown := self.predictions) is None or height < 3:
            return []
        self.legend = [("─ a perfect answer", "dim")]
        x = Scale.around(shown.truths, "true", margin=0.08)
        chart = self._chart = Chart(
            x, Scale(x.low, x.high, "predicted" if height > 8 else ""), width - 1, height
        )
        chart.line([x.low, x.high], [x.low, x.high], "dim", thin=True)
        sample = slice(None, None, len(shown.truths) // MOST_POINTS + 1)
        chart.points(shown.truths[sample], shown.guesses[sample], "blue")
        if shown.chosen is not None:
            guess = np.clip(shown.guesses[shown.chosen], x.low, x.high)
            chart.mark([shown.truths[shown.chosen]], [guess], "◆", "bold warn")
        return chart.lines()
