"""The chart of a race. Each curve has its label at its tip."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.ui.paint.axes import Chart, Scale, percent, round_up
from mlp_tui.ui.paint.curves import merged
from mlp_tui.ui.paint.dots import SOLID
from mlp_tui.ui.paint.lines import Line, cut, message
from mlp_tui.ui.paint.look import RUN_ROLES
from mlp_tui.ui.state.race import Race, Runner
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_engine.frames import Frame

MARKS = "●▲■◆▼★○+"  # So that no runner is known by its hue alone.
LONGEST_LABEL = 12


def look_of_runner(runner: Runner) -> tuple[str, str]:
    """Its mark and its role."""
    return MARKS[runner.lane], RUN_ROLES[runner.lane]


class Track(Canvas):
    def __init__(self, race: Race) -> None:
        super().__init__("Race")
        self._race = race

    def draw(self, width: int, height: int) -> list[Line]:
        race, comparison = self._race, self._race.comparison
        self.note = []
        if race.fault:
            return message(race.fault, width, height, "bad")
        frames = {each: each.session.snapshot.frame for each in race.standings() if each.session.snapshot}
        if comparison is None or not frames or height < 4 or width < 24:
            return message("Lining up.", width, height)
        curves = {runner: comparison.curve(frame) for runner, frame in frames.items()}
        labels = {runner: cut(runner.value, LONGEST_LABEL) for runner in frames}
        y = _heights(list(curves.values()), comparison.measure)
        self.title = comparison.measure[0].upper() + comparison.measure[1:]
        self.note = [("log scale", "dim")] if y.log else []
        room = max(map(len, labels.values())) + 3
        chart = Chart(_epochs(list(frames.values()), room / (width - 6)), y, width, height)
        # The leader lies over those behind it, and the chosen one over all.
        chosen, behind_first = race.chosen, list(frames)[::-1]
        usual = SOLID if chart.rows >= 28 else 2 if chart.rows >= 18 else 1
        for runner in sorted(behind_first, key=lambda runner: runner is chosen):
            thickness = min(usual + 1, SOLID) if runner is chosen else usual
            xs, ys = merged(curves[runner], chart.x.high / (2 * chart.columns))
            chart.dots.line(chart.x.shares(xs), chart.y.shares(ys), look_of_runner(runner)[1], thickness)
        self._label(chart, curves, labels)
        return chart.lines()

    def _label(self, chart: Chart, curves: dict[Runner, NDArray[Any]], labels: dict[Runner, str]) -> None:
        """Name each curve at its tip. Where two meet, the one behind takes the nearest free row."""
        taken: list[tuple[int, int, int]] = []  # A row, and the first and last column.
        chosen = self._race.chosen
        for runner, curve in curves.items():
            if not len(finite := curve[np.isfinite(curve[:, 1])]):
                continue
            mark, role = look_of_runner(runner)
            text, (epoch, value) = f"{mark} {labels[runner]}", finite[-1]
            if runner.session.state == "diverged":
                text += " ✗"
            ((column, tip),) = chart.dots.cells([chart.x.shares(epoch)], [chart.y.shares(value).clip(0, 1)])
            column = min(column + 1, chart.columns - len(text))
            busy = {row for row, first, last in taken if first <= column + len(text) and column <= last}
            row = min(range(chart.rows), key=lambda row: (row in busy, abs(row - tip)))
            taken.append((row, column, column + len(text)))
            chart.dots.write(
                column, row, text, f"bold paper on {role}" if runner is chosen else f"bold {role}"
            )


def _epochs(frames: list[Frame], for_labels: float) -> Scale:
    """The x axis. It grows in round steps, and keeps the share `for_labels` of its width free."""
    end = max(frame.epoch for frame in frames)
    if any(frame.status == "learning" for frame in frames):
        end = min(int(round_up(max(10, end))), max(frame.settings.epochs for frame in frames))
    return Scale(0, max(1, end) / max(0.4, 1 - for_labels), "epoch", spell="{:,.0f}".format, least_step=1)


def _heights(curves: list[NDArray[Any]], measure: str) -> Scale:
    """The blind guesses of epoch 0, and a run that blows up, may lie off the chart."""
    firsts = np.concatenate([curve[:1, 1] for curve in curves])
    values = np.concatenate([curve[1:, 1] for curve in curves])
    if not len(values := values[np.isfinite(values)]):
        values = firsts
    if measure.endswith("accuracy"):
        return Scale(min(0.9, values.min(initial=1)) - 0.01, 1.005, spell=percent)
    tame = values[values <= 1.5 * firsts.max(initial=0)]
    values = tame if len(tame) else values
    if len(values) and values.max() > 10 * values.min():
        return Scale.logarithmic(values.clip(1e-6 * values.max()))
    return Scale.around(values)
