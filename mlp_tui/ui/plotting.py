"""Curves by plotext. It aborts the whole process on a NaN or a wild point, so only tame ones reach it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from mlp_tui.ui.lines import Line

Axis = Literal["log", "linear", "percent"]
Points = Sequence[tuple[float, float]]
_CODES = re.compile(r"\x1b\[(?:38;2;(\d+);0;0|[\d;]*)m")
_SMALLEST, _LARGEST = 1e-9, 1e12


@dataclass(frozen=True)
class Series:
    name: str
    role: str
    points: Points
    marker: str = "braille"  # Or one character.


def chart(series: Sequence[Series], width: int, height: int, x_end: float, axis: Axis) -> list[Line]:
    """Later series are drawn over earlier ones."""
    # A log scale has no 0, so a perfect score is drawn just below the lowest of the others.
    least = min((y for each in series for _, y in each.points if _SMALLEST < y < _LARGEST), default=1.0) / 2

    def scale(y: float) -> float:
        tame = min(1.0 if axis == "percent" else _LARGEST, max(least if axis == "log" else 0.0, y))
        return math.log10(tame) if axis == "log" else tame

    curves = [
        [(x, scale(y)) for x, y in each.points if math.isfinite(y) and 0 <= x <= x_end] for each in series
    ]
    values = sorted(y for curve in curves for _, y in curve)
    rows = height - 1
    if not values or rows < 2 or width < 12 or not 0 < x_end < math.inf:
        return []
    low, high, ticks = {"log": _log_axis, "linear": _linear_axis, "percent": _percent_axis}[axis](
        values, rows
    )
    labels = {min(rows - 1, int((high - value) / (high - low) * rows)): label for value, label in ticks}
    side = max(map(len, labels.values()), default=0)
    across = width - side - 1
    unit = [
        [(x / x_end, (y - low) / (high - low)) for x, y in _merged(curve, x_end, 2 * across)]
        for curve in curves
    ]
    lines: list[Line] = [
        [(labels.get(row, "").rjust(side), "dim"), ("┤" if row in labels else "│", "line"), *line]
        for row, line in enumerate(_plot(series, [_in_view(curve) for curve in unit], across, rows))
    ]
    return [*lines, [(" " * (side + 1) + _x_labels(x_end, across), "dim")]]


def round_up(value: float) -> float:
    """To the next 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * 0.9999)


def _plot(series: Sequence[Series], curves: Sequence[Points], width: int, height: int) -> Iterator[Line]:
    import plotext

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    for axis in "xy":
        ruler = figure.ruler(axis)
        ruler.lim(0, 1)
        ruler.frequency(0)
        ruler.alignment(lim="edge")
    for index, (each, curve) in enumerate(zip(series, curves, strict=True)):
        if curve:
            xs, ys = (
                [min(0.999, max(0.001, value)) for value in values] for values in zip(*curve, strict=True)
            )
            # The colour only tells the series apart; the theme's own is put on below.
            marker = plotext.marker(each.marker, plotext.pixel(foreground=(index, 0, 0)))
            figure.draw(figure.signal(xs, ys, marker=marker).lines())
    for text in figure.build().string().splitlines()[:height]:
        line: Line = []
        role, pieces = "text", _CODES.split(text)
        for owner, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            role = series[int(owner)].role if owner else role
            line.append((piece, role))
        yield [(pieces[0], "text"), *line]


def _merged(curve: Points, x_end: float, slots: int) -> Points:
    """The mean of the points in each column of dots: more would only be slower and fuzzier."""
    groups: dict[int, list[tuple[float, float]]] = {}
    for point in curve:
        groups.setdefault(int(point[0] / x_end * slots), []).append(point)
    return [(group[0][0], sum(y for _, y in group) / len(group)) for group in groups.values()]


def _in_view(curve: Points) -> Points:
    """Without the stretches beyond an edge, which would otherwise look like a plateau on it."""
    inside = [False, *(-1e-6 <= y <= 1 + 1e-6 for _, y in curve), False]
    return [point for index, point in enumerate(curve) if any(inside[index : index + 3])]


def _spaced(
    values: Sequence[float], gap: float, label: Callable[[float], str]
) -> list[tuple[float, str]] | None:
    fits = all(later - earlier >= gap for earlier, later in pairwise(values))
    return [(value, label(value)) for value in values] if fits else None


def _log_axis(values: Sequence[float], rows: int) -> tuple[float, float, list[tuple[float, str]]]:
    low, high = -math.log10(round_up(10 ** -values[0])), math.log10(round_up(10 ** values[-1]))
    low = min(low, high - 0.6)
    powers = range(math.floor(low), math.ceil(high) + 1)
    for steps, skip in (((1, 2, 5), 1), ((1, 3), 1), ((1,), 1), ((1,), 2), ((1,), 4), ((1,), 30)):
        marks = [power + math.log10(step) for power in powers[::skip] for step in steps]
        marks = [mark for mark in marks if low - 1e-9 <= mark <= high + 1e-9]
        marks = [mark for mark in marks if mark < high - (high - low) / rows] + [high]
        if ticks := _spaced(marks, (high - low) / rows * (1.5 if rows > 6 else 1), _loss_label):
            return low, high, ticks
    return low, high, [(high, _loss_label(high))]


def _loss_label(power: float) -> str:
    return f"{10**power:.3g}".replace("e-0", "e-").replace("e+0", "e")


def _linear_axis(values: Sequence[float], rows: int) -> tuple[float, float, list[tuple[float, str]]]:
    # The first wild guesses would squash all the rest, so they may lie above the top edge.
    ceiling = max(1e-3, min(values[-1], 1.3 * values[len(values) * 11 // 12]))
    step = round_up(ceiling / max(3, rows // 2))
    return 0, ceiling * 1.02, [(n * step, f"{n * step:.3g}") for n in range(int(ceiling * 1.02 / step) + 1)]


def _percent_axis(values: Sequence[float], rows: int) -> tuple[float, float, list[tuple[float, str]]]:
    # The first wild guesses would squash all the rest, so they may lie below the bottom edge.
    floor = values[len(values) // 12]
    step = round_up(max(0.01, max(0.04, values[-1] - floor) / max(1, rows // 2.5)))
    step = min(step, 0.5)
    top = max(1, math.ceil(values[-1] / step - 1e-9))
    bottom = max(0, min(top - math.ceil(0.04 / step), math.floor(floor / step)))
    return bottom * step, top * step, [(n * step, f"{n * step:.0%}") for n in range(bottom, top + 1)]


def _x_labels(x_end: float, width: int) -> str:
    step = max(1, int(round_up(x_end / max(1, width // 9))))
    text = ""
    for value in range(0, int(x_end) + 1, step):
        label = f"{value:,}"
        start = min(width - len(label), max(0, int(value / x_end * width) - len(label) // 2))
        if start > len(text) or not text:
            text = text.ljust(start) + label
    return text
