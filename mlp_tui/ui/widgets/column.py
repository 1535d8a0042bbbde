"""One column of a table as a chart, beside the target where there is one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from textual.reactive import reactive

from mlp_tui.problem.targets import Quantity, Target
from mlp_tui.ui.paint.axes import Axes, Chart, Scale
from mlp_tui.ui.paint.lines import Line, cut, distinctive, figure, fitted, message, width_of
from mlp_tui.ui.paint.look import CLASS_ROLES, class_role
from mlp_tui.ui.paint.pictures import picture
from mlp_tui.ui.state.rows import Bins, Sheet
from mlp_tui.ui.widgets.canvas import Canvas

LEAST_BAR = 3  # Cells across, with the gap beside it.


@dataclass(frozen=True, eq=False)
class Labelled:
    """A target, and its label for each row of a sheet."""

    target: Target
    labels: NDArray[Any]


class ColumnChart(Canvas):
    """A histogram, coloured by class. If the target is a quantity, that against the column."""

    sheet: reactive[Sheet | None] = reactive(None)
    labelled: reactive[Labelled | None] = reactive(None)
    column = reactive("")

    def __init__(self) -> None:
        super().__init__("")

    def draw(self, width: int, height: int) -> list[Line]:
        sheet, labelled, name = self.sheet, self.labelled, self.column
        self.title = name
        self.note = []
        self.legend = []
        if sheet is None or name not in sheet.names:
            return message("Nothing to draw.", width, height)
        values = sheet.values(name, sheet.sample)
        if len(values) < len(sheet):
            self.note = [(f"{len(values):,} of {len(sheet):,} rows", "dim")]
        bins = sheet.bins(name, max(1, (width - 7) // LEAST_BAR))
        labels = np.zeros(len(values), int)
        if labelled and isinstance(labelled.target, Quantity):
            if name != labelled.target.name:
                self.title = f"{labelled.target.name} against {name}"
                return _scatter(values, bins, labelled.labels[sheet.sample], width, height)
        elif labelled and len(labelled.target.names) <= len(CLASS_ROLES) and not self.look.hueless:
            labels = labelled.labels[sheet.sample]
            self.legend = _class_key(labelled.target, width - 3)
        counts = np.array([bins.tally(values[labels == label]) for label in range(labels.max() + 1)])
        return self._histogram(counts, bins, width, height)

    def _histogram(self, counts: NDArray[np.intp], bins: Bins, width: int, height: int) -> list[Line]:
        """`counts` has a row for each class, and the classes are stacked."""
        tallest = max(1, counts.sum(axis=0).max())
        axes = Axes(_scale_of(bins), Scale(0, tallest, "rows", least_step=1), width - 1, height)
        bin_at = np.arange(axes.columns) * counts.shape[1] // axes.columns
        tops = np.ceil(counts.cumsum(axis=0)[:, bin_at] * 2 * axes.rows / tallest)
        heights = np.arange(2 * axes.rows)[::-1, None]
        levels = np.zeros((2 * axes.rows, axes.columns), np.intp)
        for label in reversed(range(len(counts))):
            levels[heights < tops[label]] = self.look.ramp("ink").point(label)
        levels[:, np.diff(bin_at, prepend=-1) > 0] = 0  # A gap before each bar.
        return _with_names(axes.around(picture(self.look, levels)), axes, bins)


def _scale_of(bins: Bins) -> Scale:
    return Scale(bins.low, bins.high) if bins.high > bins.low else Scale(0, len(bins.counts))


def _scatter(values: NDArray[Any], bins: Bins, truths: NDArray[Any], width: int, height: int) -> list[Line]:
    if bins.levels:  # Spread over their bin, so that the points do not hide each other.
        places = bins.of(values)
        values = np.where(
            places < 0, np.nan, places + np.random.default_rng(0).uniform(0.2, 0.8, len(places))
        )
    chart = Chart(_scale_of(bins), Scale.around(truths), width - 1, height)
    chart.points(values, truths, "blue")
    return _with_names(chart.lines(), chart, bins)


def _with_names(lines: list[Line], axes: Axes, bins: Bins) -> list[Line]:
    """Where each bin stands for one value, the values replace the ticks."""
    if not bins.levels:
        return lines
    names = distinctive([level if isinstance(level, str) else figure(level, 7) for level in bins.levels])
    widths = np.diff(np.arange(len(names) + 1) * axes.columns // len(names)).tolist()
    foot = "".join(
        fitted(f" {name.center(each - 1)}", each) for name, each in zip(names, widths, strict=True)
    )
    return [*lines[:-1], [(" " * axes.left + foot, "dim")]]


def _class_key(target: Target, room: int) -> Line:
    key: Line = []
    for label, name in enumerate(distinctive(target.names)):
        entry: Line = [(f"{' ' if key else ''}■ {cut(name, 12)}", class_role(label))]
        if width_of(key + entry) <= room:
            key += entry
    return key
