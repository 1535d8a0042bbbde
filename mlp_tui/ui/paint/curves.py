"""Curves over the epochs of one run, or of several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlp_tui.ui.paint.axes import Chart, Scale, percent, round_up
from mlp_tui.ui.paint.lines import Line, width_of

ScaleKind = Literal["log", "linear", "percent", "count"]
Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Series:
    name: str  # One without a name stays out of the legend.
    role: str
    points: Points
    thin: bool = False
    mark: str = ""  # A character for each point, in place of a line.


def curves(series: Sequence[Series], kind: ScaleKind, x_end: float, width: int, height: int) -> list[Line]:
    """Later series lie over earlier ones, and where two that matter coincide, they take turns."""
    arrays = [_finite(each.points) for each in series]
    values = np.sort(np.concatenate([np.empty(0), *(points[:, 1] for points in arrays)]))
    if not len(values) or height < 3 or width < 12:
        return []
    epochs = Scale(0, max(x_end, 1), "epoch", spell="{:,.0f}".format, least_step=1)
    chart = Chart(epochs, _scale(values, kind), width, height)
    covering = False
    for each, points in zip(series, arrays, strict=True):
        if each.mark:
            chart.mark(points[:, 0], points[:, 1], each.mark, f"bold {each.role}")
        elif len(points):
            xs, ys = merged(points, epochs.high / (2 * chart.columns))
            chart.line(xs, ys, each.role, each.thin, woven=covering and not each.thin)
            if not each.thin:
                covering = True
            elif not covering:
                chart.dots.end_background()
    return chart.lines()


def legend(series: Sequence[Series], room: int) -> Line:
    """As many keys as fit, the main curves first."""
    line: Line = []
    for each in sorted(series, key=lambda each: each.thin or bool(each.mark)):
        sample = each.mark or ("─" if each.thin else "━")
        entry: Line = [(f"{' ' if line else ''}{sample} {each.name}", each.role)]
        if each.name and each.points and width_of(line + entry) <= room:
            line += entry
    return line


def _finite(points: Points) -> NDArray[Any]:
    array = np.array(points, float).reshape(-1, 2)
    return np.asarray(array[(np.abs(array) < 1e30).all(axis=1)])


def merged(points: NDArray[Any], slot: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """The mean of the points in each column of dots: more would only be fuzzier."""
    _, firsts, groups = np.unique(points[:, 0] // slot, return_index=True, return_inverse=True)
    return points[firsts, 0], np.bincount(groups, points[:, 1]) / np.bincount(groups)


def _scale(values: NDArray[Any], kind: ScaleKind) -> Scale:
    """`values` are sorted. The first wild guesses would squash the rest, so they may lie off the chart."""
    if kind == "log":
        return Scale.logarithmic(values)
    if kind == "count":
        return Scale(0, max(1, values[-1]), least_step=1)
    if kind == "linear":
        return Scale(0, 1.02 * max(1e-9, min(values[-1], 1.3 * values[len(values) * 11 // 12])))
    floor, top = np.clip([values[len(values) // 12], values[-1]], 0, 1)
    step = round_up(max(0.01, (top - floor) / 4))
    high = min(1.0, max(1, np.ceil(top / step - 1e-9)) * step)
    return Scale(max(0, min(high - 0.04, floor // step * step)), high, spell=percent)
