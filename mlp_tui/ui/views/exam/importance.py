"""Which of a table's columns mattered."""

import math
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.problem.inputs import Columns
from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import Line, bar, centred, fitted, message, window
from mlp_tui.ui.state.browser import Browser
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.exam.base import TestSetView
from mlp_tui.ui.widgets.board import Places, columns
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.column import ColumnChart, Labelled
from mlp_tui.ui.widgets.example import thickened


class ImportanceBars(Canvas):
    """If a click can `choose` a bar, the `chosen` one is marked."""

    def __init__(self, exam: Exam, choose: Callable[[int], object] | None = None) -> None:
        super().__init__("Columns that mattered")
        self.chosen = 0
        self._exam, self._choose = exam, choose

    def draw(self, width: int, height: int) -> list[Line]:
        browser, importance = self._exam.browser, self._exam.importance()
        self.note = self.legend = []
        if browser is None or importance is None:
            return message("Shuffling each column in turn…", width, height)
        if not importance:
            return message("There are too many columns to shuffle each in turn.", width, height)
        names, rises = list(importance), list(importance.values())
        shown = window(len(names), height, self.chosen)
        if len(shown) < len(names):
            self.note = [(f"{len(shown)} of {len(names):,}", "dim")]
        self.legend = [(f"rise in {'log loss' if browser.model.classes else 'RMSE'} if shuffled", "dim")]
        largest = max(rises[0], 1e-4)
        decimals = max(0, 2 - math.floor(math.log10(largest)))  # Three figures for the largest.
        figures = {place: f"{round(rises[place], decimals) + 0.0:,.{decimals}f}" for place in shown}
        name_side = min(width * 2 // 5, max(cell_len(names[place]) for place in shown))
        figure_side = max(map(len, figures.values()))
        lines: list[Line] = []
        for place in shown:
            is_chosen = self._choose and place == self.chosen
            name = f" {fitted(names[place], name_side, right=True)} "
            lines.append(
                [
                    (name, "bold accent" if is_chosen else "text"),
                    *bar(
                        rises[place] / largest,
                        width - name_side - figure_side - 4,
                        "accent" if is_chosen else "violet",
                    ),
                    (f" {figures[place]:>{figure_side}}".replace("-", "−"), "dim"),
                ]
            )
        actions = [partial(self._choose, place) for place in shown] if self._choose else None
        return centred(thickened(lines, height, actions), 0, height)


class Importance(TestSetView):
    NAME = "columns"
    KEY = "w"
    ABOUT = "Which of a table's columns mattered: their importance"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "turn", "column", "Choose a column, to see it beside the target"),
    ]

    def __init__(self, exam: Exam) -> None:
        self.bars = ImportanceBars(exam, self._choose)
        self.chart = ColumnChart()
        super().__init__(exam, self.bars, self.chart)

    @classmethod
    def objection(cls, state: Exam) -> str | None:
        is_table = state.browser and isinstance(state.browser.model.inputs, Columns)
        return None if is_table else "Only a network for a table has columns."

    def place_body(self, area: Region, browser: Browser) -> Places:
        bars, chart = columns(area, 1.0, area.width // 2 if area.width >= 80 and browser.importance else 0)
        return {self.bars: bars, self.chart: chart}

    def show(self, browser: Browser) -> None:
        if names := list(browser.importance or ()):
            self.bars.chosen %= len(names)
            self.chart.sheet, self.chart.column = browser.sheet, names[self.bars.chosen]
            self.chart.labelled = Labelled(browser.model.target, browser.part.labels)

    def action_turn(self, step: int) -> None:
        self._choose(self.bars.chosen + step)

    def _choose(self, place: int) -> None:
        self.bars.chosen = place
        self.state.changed()
