"""Layer health: how large each layer's gradient is, what its neurons give, and how many are stuck."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.axes import Chart, Scale
from mlp_tui.ui.paint.dots import SOLID
from mlp_tui.ui.paint.lines import Line, figure, fitted, message, width_of
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.views.layers.base import LayersView
from mlp_tui.ui.views.layers.histograms import Histograms, layer_role, name_of_layer
from mlp_tui.ui.widgets.board import Places, columns
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_tui.insight.health import Checkup, GradientHistory

_UNSEEN = "Gradients are measured only while this view is open. Press r to see the run from its start."
_ALIKE = 3  # Gradients within this factor of each other.


class Gradients(Canvas):
    def __init__(self) -> None:
        super().__init__("Gradient size")
        self.history: GradientHistory | None = None

    def draw(self, width: int, height: int) -> list[Line]:
        from mlp_tui.insight.health import SMOOTHING, smoothed

        stretches = [np.array(each) for each in self.history.stretches] if self.history else []
        self.legend = self.note = []
        if not stretches:
            return message(_UNSEEN, width, height)
        moments = np.vstack(stretches)
        first = moments[0, 0]
        last = moments[-1, 0]
        count = moments.shape[1] - 1
        self.legend = _coverage(first, len(stretches), width)
        if len(moments) == 1:
            return self._one_moment(moments[0, 1:], width, height)
        curves = list(map(smoothed, stretches))
        is_smoothed = max(map(len, stretches)) >= SMOOTHING
        self.note = [("log scale, smoothed" if is_smoothed else "log scale", "dim")]
        names = [name_of_layer(layer, count, short=width < 56) for layer in range(count)]
        room = width - 1 - max(map(len, names))
        chart = Chart(Scale(first, last, "epoch"), _scale(np.vstack(curves)[:, 1:]), room, height)
        chart.thickness = min(chart.thickness, SOLID if count < 8 else 2 if count < 12 else 1)
        for layer in reversed(range(count)):
            for curve in curves:
                chart.line(curve[:, 0], curve[:, 1 + layer], layer_role(layer, count))
        return _named(chart, curves[-1][-1, 1:], names)

    def _one_moment(self, gradients: np.ndarray, width: int, height: int) -> list[Line]:
        """With no history to draw, the layers stand side by side."""
        count = len(gradients)
        y = _scale(gradients, floor=3)
        chart = Chart(Scale(0, 1, spell=lambda _: ""), y, width - 1, height)
        each = max(1, chart.columns // count)
        thick = max(1, min(16, each * 2 // 3))
        for layer, share in enumerate(y.shares(gradients)):
            for row in range(max(1, round(share * chart.rows))):
                column = layer * each + (each - thick) // 2
                chart.dots.write(column, chart.rows - 1 - row, "█" * thick, layer_role(layer, count))
        names: Line = [
            (
                fitted(name_of_layer(layer, count, each < 9).center(each), each),
                f"bold {layer_role(layer, count)}",
            )
            for layer in range(count)
        ]
        self.note = [("log scale, now", "dim")]
        return [*chart.lines()[:-1], [(" " * chart.left, "text"), *names]]


def _scale(gradients: np.ndarray, floor: float = 1) -> Scale:
    """It spans at least a factor of thirty, so that layers which are alike look alike."""
    scale = Scale.logarithmic(np.append(gradients, gradients / floor))
    spare = max(1, 30 * scale.low / scale.high) ** 0.5
    return Scale(scale.low / spare, scale.high * spare, log=True)


def _coverage(first: float, stretches: int, width: int) -> Line:
    """A warning, if gradients were not measured all through the run."""
    if not first and stretches == 1:
        return []
    since = f"from epoch {figure(first, 3)}" if first else "while open"
    offer: Line = [("r", "bold accent"), (" shows it whole", "dim")]
    for words in (f"measured only {since} · ", f"{since} · "):
        if width_of(line := [(words, "warn"), *offer]) < width - 2:
            break
    return line


def _named(chart: Chart, gradients: np.ndarray, names: list[str]) -> list[Line]:
    """Each curve's name stands at its height or, in a crowd, at least in its order."""
    lines, count = chart.lines(), len(gradients)
    ranked = np.argsort(-gradients, kind="stable")[: chart.rows].tolist()
    row = -1
    for place, layer in enumerate(ranked):
        wanted = int((1 - float(chart.y.shares(gradients[layer]))) * chart.rows)
        row = min(max(wanted, row + 1), chart.rows - len(ranked) + place)
        lines[row].append((f" {names[layer]}", f"bold {layer_role(layer, count)}"))
    return lines


class Health(LayersView):
    NAME = "health"
    KEY = "l"
    ABOUT = "Layer health: gradients, activations, and dead or saturated neurons"
    BINDINGS: ClassVar[list[BindingType]] = [*pair("up", "down", "scroll", "layers", "More of the layers")]

    def __init__(self, bench: Bench) -> None:
        self.gradients, self.histograms = Gradients(), Histograms()
        super().__init__(bench, self.gradients, self.histograms)
        self._was_watching = False
        self._start: Snapshot | None = None  # Of a run that began in plain view, until it is measured.

    def on_mount(self) -> None:
        self.app.screen_change_signal.subscribe(self, lambda _: self.closed(), immediate=True)

    def update(self, slow_too: bool) -> None:
        super().update(slow_too)
        self._was_watching = True

    def closed(self) -> None:
        self._was_watching = False
        if self.gradients.history and self._measured:
            frame = self._measured.frame
            self.gradients.history.interrupt(frame.seen / frame.epoch_size)

    def begin(self, first: Snapshot) -> None:
        from mlp_tui.insight.health import GradientHistory

        self.gradients.history = GradientHistory()
        session = self.state.session
        self._start = session.worker.first if session and self._was_watching else None

    def measure(self, snapshot: Snapshot, slow_too: bool) -> None:
        from mlp_tui.insight.health import check_up

        frames = [each.frame for each in (self._start, snapshot) if each]
        self.measuring.ask(
            lambda: [check_up(frame, snapshot.dataset) for frame in frames],
            partial(self._show, self.gradients.history),
        )

    def sentence(self) -> Line:
        if (checkup := self.histograms.checkup) is None or len(checkup.layers) == 1:
            return [("A layer learns as fast as its gradient is large.", "text")]
        first, last = checkup.layers[0].gradient, checkup.layers[-1].gradient
        if not (first and last):
            return [
                (f"The {'output' if first else 'first'} layer's gradient is 0: it cannot learn now.", "text")
            ]
        ratio = max(first / last, last / first)
        if ratio < _ALIKE:
            return [
                ("The first layer's gradient is ", "text"),
                ("about as large", "bold good"),
                (" as the last's.", "text"),
            ]
        words = f"{figure(float(f'{ratio:.2g}'))} times {'smaller' if first < last else 'larger'}"
        role = "bold warn" if ratio >= 100 else "bold bright"
        return [("The first layer's gradient is ", "text"), (words, role), (" than the last's.", "text")]

    def place_body(self, area: Region) -> Places:
        gradients, histograms = columns(area, 1.0, max(32, min(area.width // 2, 64)))
        return {self.gradients: gradients, self.histograms: histograms}

    def may_scroll(self) -> bool:
        checkup = self.histograms.checkup
        room = self.plan(self.outer_size.region).get(self.histograms)
        return bool(checkup and room and not self.histograms.fits(room.height - 2))

    def action_scroll(self, step: int) -> None:
        self.histograms.first += step
        self.histograms.refresh()

    def _show(self, history: GradientHistory | None, checkups: list[Checkup | None]) -> None:
        if history is None or history is not self.gradients.history:
            return
        for each in filter(None, checkups):
            history.add(each)
        self._start, checkup = None, checkups[-1]
        if checkup or not history.stretches:
            self.histograms.checkup = checkup
        self.histograms.overflowed = checkup is None
        self.histograms.refresh()
        session = self.state.session
        if not (session and session.moving):  # Otherwise the rest follows at the slow rate.
            self.state.changed()
