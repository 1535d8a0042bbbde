"""Which of a table's columns mattered."""

from rich.cells import cell_len
from textual.geometry import Region

from mlp_tui.problem.inputs import Columns
from mlp_tui.ui.paint.lines import Line, airy, bar, centred, figure, fitted, message
from mlp_tui.ui.state.browser import Browser
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.exam.base import TestSetView
from mlp_tui.ui.widgets.board import Places
from mlp_tui.ui.widgets.canvas import Canvas


class ImportanceBars(Canvas):
    def __init__(self, exam: Exam) -> None:
        super().__init__("Columns that mattered")
        self._exam = exam

    def draw(self, width: int, height: int) -> list[Line]:
        browser, rises = self._exam.browser, self._exam.importance()
        if browser is None or rises is None:
            return message("Shuffling each column in turn…", width, height)
        if not rises:
            return message("There are too many columns to shuffle each in turn.", width, height)
        shown = list(rises.items())[:height]
        error = "log loss" if browser.model.classes else "RMSE"
        self.note = [(f"{len(shown)} of {len(rises)}", "dim")] if len(shown) < len(rises) else []
        self.legend = [(f"rise in {error} when it is shuffled", "dim")]
        side, largest = min(width // 3, max(cell_len(name) for name, _ in shown)), max(shown[0][1], 1e-12)
        lines: list[Line] = [
            [
                (f" {fitted(name, side, right=True)} ", "text"),
                *bar(rise / largest, width - side - 12, "violet"),
                (f" {figure(round(rise, 4), 3):>8}", "dim"),
            ]
            for name, rise in shown
        ]
        return centred(airy(lines, height), 0, height)


class Importance(TestSetView):
    NAME, KEY, ABOUT = "columns", "w", "Which of a table's columns mattered: their importance"

    def __init__(self, exam: Exam) -> None:
        self.bars = ImportanceBars(exam)
        super().__init__(exam, self.bars)

    @classmethod
    def objection(cls, state: Exam) -> str | None:
        is_table = state.browser and isinstance(state.browser.model.inputs, Columns)
        return None if is_table else "Only a network for a table has columns."

    def place_body(self, area: Region, browser: Browser) -> Places:
        return {self.bars: area}

    def show(self, browser: Browser) -> None:
        pass
