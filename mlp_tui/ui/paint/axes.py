"""Scales with round ticks, and the labelled axes that go around a chart or a map."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len

from mlp_tui.ui.paint.dots import SOLID, Dots
from mlp_tui.ui.paint.lines import Line, cut, figure

_SMALLEST, _LARGEST = 1e-12, 1e30


def round_up(value: float) -> float:
    """To the next 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * 0.9999)


def percent(value: float) -> str:
    return f"{100 * value:.3g}%"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    name: str = ""
    log: bool = False
    spell: Callable[[float], str] = figure
    least_step: float = 0  # Between two ticks: 1 for what is counted.

    @classmethod
    def around(cls, values: ArrayLike, name: str = "", margin: float = 0.05) -> Self:
        """A scale that holds all the finite values."""
        finite = _tame(values)
        low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
        spare = max((high - low) * margin, 1e-6 * abs(high)) if high > low else abs(high) / 2 or 1
        return cls(float(low - spare), float(high + spare), name)

    @classmethod
    def logarithmic(cls, values: ArrayLike, name: str = "") -> Self:
        finite = _tame(values)
        positive = finite[finite > _SMALLEST]
        low, high = (positive.min(), positive.max()) if positive.size else (0.1, 1)
        high = round_up(high)
        return cls(min(1 / round_up(1 / low), high / 5), high, name, log=True)

    def shares(self, values: ArrayLike) -> NDArray[Any]:
        """From 0 at `low` to 1 at `high`. A log scale has no 0, so that lies on its bottom edge."""
        numbers = np.asarray(values, float).clip(-_LARGEST, _LARGEST)
        if self.log:
            return np.asarray(
                np.log(np.maximum(numbers, self.low) / self.low) / math.log(self.high / self.low)
            )
        return np.asarray((numbers - self.low) / (self.high - self.low))

    def values(self, shares: ArrayLike) -> NDArray[Any]:
        if self.log:
            return np.asarray(self.low * (self.high / self.low) ** np.asarray(shares))
        return np.asarray(self.low + np.asarray(shares) * (self.high - self.low))

    def ticks(self, most: int) -> list[float]:
        """Round values, at most about so many."""
        if not self.log:
            step = max(self.least_step, round_up((self.high - self.low) / max(1, most)))
            first = math.ceil(self.low / step - 1e-9)
            last = math.floor(self.high / step + 1e-9)
            return [number * step for number in range(first, last + 1)]
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        for steps, skip in (((1, 2, 5), 1), ((1,), 1), ((1,), 2), ((1,), 4), ((1,), 12)):
            marks = [step * 10.0**power for power in powers[::skip] for step in steps]
            marks = [mark for mark in marks if self.low * 0.999 <= mark <= self.high * 1.001]
            if len(marks) <= most + 1:
                break
        return marks if len(marks) > 1 else [self.low, self.high]


def _tame(values: ArrayLike) -> NDArray[Any]:
    numbers = np.asarray(values, float).ravel()
    return np.asarray(numbers[np.abs(numbers) < _LARGEST])


class Axes:
    """Takes `width` and `height` cells in all, and leaves `columns` and `rows` for what it goes `around`."""

    def __init__(self, x: Scale, y: Scale, width: int, height: int) -> None:
        self.x, self.y = x, y
        self.top = int(cell_len(y.name) > 2)  # A short name fits among the ticks; a long one gets a row.
        self.rows = max(1, height - 1 - self.top)
        ticks = y.ticks(max(2, self.rows * 2 // 5))
        if len(ticks) < 2:  # One tick is no scale.
            ticks = y.ticks(max(4, self.rows))
        places = ((1 - y.shares(ticks)) * self.rows).clip(0, self.rows - 1).astype(int).tolist()
        self._labels = {row: y.spell(tick) for row, tick in zip(places, ticks, strict=True)}
        if y.name and not self.top:
            self._labels[0] = y.name
        self.left = max(map(cell_len, self._labels.values()), default=0) + 1
        self.columns = max(1, width - self.left)

    def around(self, inside: Sequence[Line]) -> list[Line]:
        lines: list[Line] = (
            [[(cut(f"↑ {self.y.name}", self.left + self.columns), "text")]] if self.top else []
        )
        for row, line in enumerate(inside):
            label = self._labels.get(row, "")
            role = "text" if label == self.y.name else "dim"
            tick = "┤" if label and label != self.y.name else "│"
            lines.append([(label.rjust(self.left - 1), role), (tick, "line"), *line])
        return [*lines, self._foot()]

    def shares_at(self, column: int, row: int) -> tuple[float, float] | None:
        """Where the middle of a cell lies, counted from the axes' own corner. None if it is outside."""
        across = (column - self.left + 0.5) / self.columns
        up = 1 - (row - self.top + 0.5) / self.rows
        return (across, up) if 0 < across < 1 and 0 < up < 1 else None

    def _foot(self) -> Line:
        name = f" {cut(self.x.name, self.columns // 2)}" if self.x.name else ""
        room = self.left + self.columns - cell_len(name)
        labels = self._x_labels(max(2, self.columns // 8), room)
        if len(labels.split()) < 2:  # One tick is no scale.
            labels = self._x_labels(max(5, self.columns // 4), room)
        return [(labels.ljust(room), "dim"), (name, "text")]

    def _x_labels(self, most: int, room: int) -> str:
        ticks, text = self.x.ticks(most), ""
        for tick, share in zip(ticks, self.x.shares(ticks), strict=True):
            label = self.x.spell(tick)
            start = self.left + min(self.columns - len(label), int(share * self.columns) - len(label) // 2)
            start = room - len(label) if start == room - len(label) + 1 else start  # A cell aside will do.
            if len(text) < start <= room - len(label):
                text = text.ljust(start) + label
        return text


class Chart(Axes):
    """Curves and points in the data's own units. `thickness` grows with the room, for a projector."""

    def __init__(self, x: Scale, y: Scale, width: int, height: int) -> None:
        super().__init__(x, y, width, height)
        self.dots = Dots(self.columns, self.rows)
        if self.rows >= 20 and self.columns >= 30:
            self.thickness = SOLID
        else:
            self.thickness = 2 if self.rows >= 8 and self.columns >= 32 else 1

    def line(self, xs: ArrayLike, ys: ArrayLike, role: str, thin: bool = False, woven: bool = False) -> None:
        self.dots.line(self.x.shares(xs), self.y.shares(ys), role, 1 if thin else self.thickness, woven)

    def points(self, xs: ArrayLike, ys: ArrayLike, role: str) -> None:
        self.dots.points(self.x.shares(xs), self.y.shares(ys), role, min(2, self.thickness))

    def mark(self, xs: ArrayLike, ys: ArrayLike, character: str, role: str) -> None:
        self.dots.mark(self.x.shares(xs), self.y.shares(ys), character, role)

    def lines(self) -> list[Line]:
        return self.around(self.dots.lines())
