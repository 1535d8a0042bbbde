"""Beside the map: how far down each descent has really come, which a shadow cannot show."""

import math

import numpy as np

from mlp_tui.ui.paint.axes import Chart, Scale
from mlp_tui.ui.paint.lines import Line, figure, fitted
from mlp_tui.ui.state.survey import Survey
from mlp_tui.ui.views.surface.terrain import LOOKS, ON_THE_PLANE, RUN
from mlp_tui.ui.widgets.canvas import Canvas


class DescentTable(Canvas):
    def __init__(self, survey: Survey) -> None:
        super().__init__("Descents")
        self._survey = survey

    def draw(self, width: int, height: int) -> list[Line]:
        survey, step = self._survey, self._survey.step
        if (surface := survey.surface) is None:
            return []
        entries = [(RUN, survey.rate, survey.loss, float(survey.here[2]))]
        for descent in survey.descents:
            if step < len(descent.losses):
                entries.append((descent.name, descent.rate, descent.losses[step], descent.distances[step]))
            else:
                entries.append((descent.name, descent.rate, math.nan, 0))
        off_width = 5 if surface.plane.is_slice else 0
        wide = (width - 11 - off_width) // 2
        heads = (
            fitted("rate", wide - 1, True) + fitted("loss", wide + 1, True) + fitted("off", off_width, True)
        )
        lines: list[Line] = [[(" " * 11 + heads, "dim")]]
        for name, rate, loss, distance in entries:
            (role, mark), off = LOOKS[name], distance / surface.span
            line: Line = [
                (f" {mark} {name:8}", f"bold {role}"),
                (fitted(figure(rate, 2), wide - 1, True), "dim"),
            ]
            if math.isfinite(loss):
                line.append((fitted(figure(loss, 3 if wide > 7 else 2), wide + 1, True), "bright"))
                far = fitted(f"{off:.0%}" if off < 9 else "far", off_width, True)
                line.append((far, "warn" if off >= ON_THE_PLANE else "dim"))
            else:
                line.append((" diverged", "bold bad"))
            if height >= 9:
                lines.append([])
            lines.append(line)
        self.note = [(f"step {step}", "dim")]
        self.legend = [("off: % of the map's width", "dim")] if off_width else []
        return lines


class TrueLosses(Canvas):
    def __init__(self, survey: Survey) -> None:
        super().__init__("True loss")
        self._survey = survey

    def draw(self, width: int, height: int) -> list[Line]:
        survey = self._survey
        losses = np.concatenate([[], *(descent.losses for descent in survey.descents)])
        if not len(losses) or height < 3:
            return []
        tame = losses[losses <= 3 * losses[0]]  # One that blows up leaves through the top.
        y = Scale.around(tame)
        if tame.max() > 20 * tame.min():
            y = Scale.logarithmic(tame.clip(1e-6 * tame.max()))
        chart = Chart(Scale(0, max(1, survey.last_step), "step", least_step=1), y, width - 1, height)
        if chart.rows > 12:
            chart.thickness = max(2, chart.thickness)
        for descent in survey.descents[::-1]:
            (role, mark) = LOOKS[descent.name]
            shown = descent.losses[: survey.step + 1]
            chart.line(np.arange(len(shown)), shown, role, woven=True)
            chart.mark(np.arange(len(shown))[-1:], shown[-1:], mark, f"bold {role}")
        self.note = [("log scale", "dim")] if y.log else []
        return chart.lines()
