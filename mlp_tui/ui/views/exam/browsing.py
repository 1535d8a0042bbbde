"""The test set: one example, its answer, and how the whole set went."""

from bisect import bisect_left
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.plane import Plane, has_curve, has_picture
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.rows import cells_of
from mlp_tui.ui.views.base import OpenView
from mlp_tui.ui.views.exam.base import TestSetView
from mlp_tui.ui.views.exam.gallery import Gallery
from mlp_tui.ui.views.exam.importance import ImportanceBars
from mlp_tui.ui.views.exam.matrix import Matrix
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.example import AnswerPanel, Image, ImagePanel
from mlp_tui.ui.widgets.map import Map, MapClicked, Scene
from mlp_tui.ui.widgets.row import RowPanel
from mlp_tui.ui.widgets.scatter import Predictions, RowClicked, Scatter


class Overview(TestSetView):
    """The panels of the plain view, which the confusion matrix has too."""

    def __init__(self, exam: Exam) -> None:
        self.image, self.row, self.map = ImagePanel("Image"), RowPanel("Row"), Map("Map")
        self.answer, self.gallery = AnswerPanel("Outputs"), Gallery(self.go_to)
        self.matrix, self.scatter, self.importance = Matrix(self.choose_cell), Scatter(), ImportanceBars(exam)
        super().__init__(
            exam,
            self.image,
            self.row,
            self.map,
            self.answer,
            self.gallery,
            self.matrix,
            self.scatter,
            self.importance,
        )
        self.image.placeholder = "None like this."

    def example_panel(self, browser: Browser) -> Widget:
        model = browser.model
        if isinstance(model.inputs, Pixels):
            return self.image
        return self.map if has_picture(model.inputs) or has_curve(model.inputs, model.target) else self.row

    def place_body(self, area: Region, browser: Browser) -> Places:
        example, whole = self.example_panel(browser), self.matrix if browser.model.classes else self.scatter
        count = max(2, len(browser.model.classes))
        importance = Region()
        if example is self.image and area.width >= 110:
            scale = 2 if area.height >= 40 and area.width >= 150 else 1
            top, gallery = rows(area, *((14 * scale + 2, 1.0) if area.height >= 26 else (1.0, 0)))
            first, answer, summary = columns(
                top, 28 * scale + 2, 1.0, max(66, (area.width - 28 * scale) * 3 // 5)
            )
        elif example is self.image:
            tall = area.height >= 30
            top, summary, gallery = rows(
                area, 16 if tall else 1.0, 4 if area.height >= 20 else 0, 1.0 if tall else 0
            )
            first, answer = columns(top, 30, 1.0)
        else:
            left, right = columns(
                area, *((1.0, 1.0) if example is self.map else (max(30, area.width // 3), 1.0))
            )
            first, answer = rows(left, 1.0, min(area.height // 3, count * (1 + area.height // 30) + 2))
            needed = count * (1 + area.height // 30) + 4 if browser.model.classes else area.height * 3 // 5
            summary, gallery = rows(right, *((needed, 1.0) if needed + 4 <= area.height else (1.0, 0)))
            if example is self.row and area.height >= 30:
                gallery, importance = (
                    columns(gallery, 1.0, 1.0) if right.width >= 100 else rows(gallery, 1.0, 1.0)
                )
        panels: Places = {example: first, self.answer: answer, whole: summary}
        return panels | {self.gallery: gallery, self.importance: importance}

    def shown_row(self, browser: Browser) -> int | None:
        return browser.index

    def show(self, browser: Browser) -> None:
        model, part, row = browser.model, browser.part, self.shown_row(browser)
        example = self.example_panel(browser)
        self.answer.answer = None if row is None else browser.answer(row)
        self.gallery.browser, self.gallery.cell = browser, self.cell
        if example is self.image:
            pixels = None if row is None else browser.pixels(row)
            self.image.image = None if pixels is None else Image(pixels)
        elif example is self.map:
            self._show_on_map(browser, row)
        else:
            self.row.cells = () if row is None else cells_of(model.inputs, part, row)
            self.row.title = "Inputs" if row is None or part.rows is None else f"Line {part.rows.index[row]}"
        if model.classes:
            self.matrix.browser, self.matrix.marked = browser, self.cell or browser.cell_of(browser.index)
        else:
            self.scatter.predictions = Predictions(part.labels, browser.evaluation.guesses, row)

    def choose_cell(self, cell: Cell) -> None:
        if self.state.browser and self.state.browser.choose_cell(cell):
            self.post_message(OpenView(Browsing.NAME))
            self.state.changed()

    def on_row_clicked(self, event: RowClicked) -> None:
        self.go_to(event.row)

    def on_map_clicked(self, event: MapClicked) -> None:
        if (scene := self.map.scene) and self.state.browser:
            width = min(2, scene.plane.inputs.width)
            distances = ((scene.marked.inputs[:, :width] - event.point[:width]) ** 2).sum(axis=1)
            self.go_to(int(distances.argmin()))

    def _show_on_map(self, browser: Browser, row: int | None) -> None:
        model, part = browser.model, browser.part
        scene = self.map.scene = Scene(model.networks, model.target, Plane.around(model.inputs, part), part)
        self.map.title = "The test examples"
        if row is None:
            self.map.cursor = None
        else:
            self.map.cursor = (
                (part.inputs[row, 0], part.labels[row]) if scene.is_curve else tuple(part.inputs[row, :2])
            )


class Browsing(Overview):
    NAME, ABOUT = "test set", "The test examples, one by one"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "all", "all", "Browse all the examples again, after one cell's"),
        *pair("left", "right", "browse", "browse", "The example before; the next one"),
        *pair("up", "down", "mistake", "mistakes", "The mistake before; the next one"),
        key("o", "swap_order", "surest first", "Mistakes in order of confidence, or of number"),
        key("r", "random", "random", "An example at random"),
        key("tab", "page", "more", "The next values of a long row"),
        *pair("pageup", "pagedown", "jump", "jump", "A hundred examples back; a hundred on", footer=False),
        *pair("home", "end", "end", "ends", "The first example; the last", footer=False),
    ]

    def may_all(self) -> bool:
        return self.cell is not None and self.zoomed is None

    def action_all(self) -> None:
        if browser := self.state.browser:
            browser.cell = None
            self.state.changed()

    def may_swap_order(self) -> bool:
        return bool(self.state.browser and self.state.browser.model.classes)

    def action_swap_order(self) -> None:
        if browser := self.state.browser:
            browser.swap_order()
            self.state.changed()

    def action_random(self) -> None:
        if browser := self.state.browser:
            browser.move_at_random()
            self.state.changed()

    def may_page(self) -> bool:
        return self.row in self.placed and len(self.row.cells) > self.placed[self.row].height - 2

    def action_page(self) -> None:
        self.row.page += 1

    def action_jump(self, step: int) -> None:
        if browser := self.state.browser:
            browser.move(100 * step, wrap=False)
            self.state.changed()

    def action_end(self, step: int) -> None:
        if browser := self.state.browser:
            browser.move(len(browser.part) * step, wrap=False)
            self.state.changed()


class Confusion(Overview):
    NAME, KEY, ABOUT = "matrix", "c", "The confusion matrix or, for a quantity, predicted against true"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "browse_cell", "browse these", "Browse just the examples of the chosen cell"),
        *pair("left", "right", "across", "answer", "Choose the answer given"),
        *pair("up", "down", "downward", "truth", "Choose the true class"),
    ]
    _cursor: Cell = (0, 0)
    _followed: tuple[Browser, int] | None = None

    @property
    def cell(self) -> Cell | None:
        return self._cursor if self.state.browser and self.state.browser.model.classes else None

    def opened(self) -> None:
        super().opened()
        self._followed, self.matrix.frame_role = None, "accent"

    def place_body(self, area: Region, browser: Browser) -> Places:
        if not browser.model.classes:
            row, scatter = columns(area, 30 if area.width >= 77 else 0, 1.0)
            return {self.example_panel(browser): row, self.scatter: scatter}
        if area.width >= 110:
            return super().place_body(area, browser)
        top, gallery = rows(area, 1.0, area.height - 16 if area.height >= 26 else 0)
        first, matrix = columns(top, min(30, area.width - 66) if area.width >= 80 else 0, 1.0)
        return {self.example_panel(browser): first, self.matrix: matrix, self.gallery: gallery}

    def show(self, browser: Browser) -> None:
        if self._followed != (browser, browser.index):
            self._followed, self._cursor = (browser, browser.index), browser.cell_of(browser.index)
        super().show(browser)

    def shown_row(self, browser: Browser) -> int | None:
        if self.cell in (None, browser.cell_of(browser.index)):
            return browser.index
        return next((int(row) for row in browser.rows_in(self._cursor)), None)

    def may_browse_cell(self) -> bool:
        return self.cell is not None

    def action_browse_cell(self) -> None:
        self.choose_cell(self._cursor)

    def action_across(self, step: int) -> None:
        if self.cell is None:
            self.action_browse(step)
        else:
            self._move(0, step)

    def action_downward(self, step: int) -> None:
        if self.cell is None:
            self.action_mistake(step)
        else:
            self._move(step, 0)

    def _move(self, down: int, across: int) -> None:
        if browser := self.state.browser:
            truths, (truth, said) = browser.truths, self._cursor
            row = (bisect_left(truths, truth) + down) % len(truths)
            self._cursor = truths[row], (said + across) % len(browser.classes)
            self.state.changed()
