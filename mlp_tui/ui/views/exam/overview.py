"""The panels that show the test set: one example, its answer, and how the whole set went."""

from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.base import OpenView
from mlp_tui.ui.views.exam.base import TestSetView
from mlp_tui.ui.views.exam.example_map import ExampleMap, has_map
from mlp_tui.ui.views.exam.gallery import Gallery
from mlp_tui.ui.views.exam.importance import ImportanceBars
from mlp_tui.ui.views.exam.matrix import Matrix, least_width
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.example import AnswerPanel, Image, ImagePanel, answer_rows
from mlp_tui.ui.widgets.row import RowPanel
from mlp_tui.ui.widgets.scatter import Predictions, Scatter

PLAIN_VIEW = "test set"
_IMPORTANCE_WIDTH = 44


def above_the_gallery(area: Region, needed: int) -> list[Region]:
    """The upper panel gets the rows that it needs. If it cannot be whole anyway, it shares them."""
    if needed + 5 <= area.height:
        return rows(area, needed, 1.0)
    return rows(area, 1.0, 0) if needed <= area.height or area.height < 30 else rows(area, 2.0, 1.0)


class Overview(TestSetView):
    def __init__(self, exam: Exam) -> None:
        self.image = ImagePanel("Image")
        self.row = RowPanel("Row")
        self.map = ExampleMap()
        self.answer, self.gallery = AnswerPanel("Outputs"), Gallery(self.go_to)
        self.matrix = Matrix(self.choose_cell)
        self.scatter = Scatter()
        self.importance = ImportanceBars(exam)
        of_one = self.image, self.row, self.map, self.answer
        super().__init__(exam, *of_one, self.gallery, self.matrix, self.scatter, self.importance)
        self.image.placeholder = "None like this."

    def example_panel(self, browser: Browser) -> Widget:
        if isinstance(browser.model.inputs, Pixels):
            return self.image
        return self.map if has_map(browser.model) else self.row

    def summary_panel(self, browser: Browser) -> Widget:
        return self.matrix if browser.model.classes else self.scatter

    def place_body(self, area: Region, browser: Browser) -> Places:
        if self.example_panel(browser) is self.image:
            return self._place_for_images(area, browser)
        return self._place_for_rows(area, browser)

    def _place_for_images(self, area: Region, browser: Browser) -> Places:
        if area.width >= 110:
            scale = 2 if area.height >= 40 and area.width >= 150 else 1
            top, gallery = rows(area, 14 * scale + 2, 1.0) if area.height >= 26 else rows(area, 1.0, 0)
            summary_width = max(66, (area.width - 28 * scale) * 2 // 3)
            image, answer, summary = columns(top, 28 * scale + 2, 1.0, summary_width)
        else:
            if area.height >= 30:
                top, summary, gallery = rows(area, 16, 4, 1.0)
            else:
                top, summary, gallery = rows(area, 1.0, 4 if area.height >= 20 else 0, 0)
            image, answer = columns(top, 30, 1.0)
        return {
            self.image: image,
            self.answer: answer,
            self.summary_panel(browser): summary,
            self.gallery: gallery,
        }

    def _place_for_rows(self, area: Region, browser: Browser) -> Places:
        example = self.example_panel(browser)
        classes = len(browser.classes)
        is_tall = area.height >= 30
        left, right = columns(area, 1.0 if example is self.map else max(32, area.width * 3 // 8), 1.0)
        first, answer = rows(
            left, 1.0, answer_rows(classes, area.height // 4 if example is self.map else area.height // 3)
        )
        if not classes:
            needed = area.height * 3 // 5
        elif is_tall:
            needed = max(classes + 3, min(4 * classes + 4, area.height * 3 // 5))
        else:
            needed = classes + 3
        summary, gallery = above_the_gallery(right, needed)
        spare = right.width - max(50, least_width(browser) if classes else 0)
        has_importance = example is self.row and is_tall and spare >= _IMPORTANCE_WIDTH
        summary, importance = columns(summary, 1.0, _IMPORTANCE_WIDTH if has_importance else 0)
        return {
            example: first,
            self.answer: answer,
            self.summary_panel(browser): summary,
            self.importance: importance,
            self.gallery: gallery,
        }

    def shown_row(self, browser: Browser) -> int | None:
        return browser.index

    def show(self, browser: Browser) -> None:
        part = browser.part
        row = self.shown_row(browser)
        example = self.example_panel(browser)
        self.answer.answer = None if row is None else browser.answer(row)
        self.gallery.browser, self.gallery.cell = browser, self.cell
        if example is self.image:
            self.image.image = None if row is None else Image(browser.pixels(row))
        elif example is self.map:
            self.map.show(browser.model, browser, row)
        else:
            self.row.sheet, self.row.row = browser.sheet, row
            line = None if row is None else browser.sheet.line_of(row)
            self.row.title = "Inputs" if line is None else f"Line {line}"
        if browser.model.classes:
            self.matrix.browser, self.matrix.marked = browser, self.cell or browser.cell_of(browser.index)
        else:
            self.scatter.predictions = Predictions(part.labels, browser.evaluation.guesses, row)

    def choose_cell(self, cell: Cell) -> None:
        if self.state.browser and self.state.browser.choose_cell(cell):
            self.post_message(OpenView(PLAIN_VIEW))
            self.state.changed()
