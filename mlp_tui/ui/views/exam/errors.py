"""All the errors at once: the confusion matrix or, for a quantity, the answers against the truth."""

from bisect import bisect_left
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.views.exam.matrix import least_width
from mlp_tui.ui.views.exam.overview import Overview, above_the_gallery
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.example import answer_rows


class Errors(Overview):
    NAME, KEY = "errors", "c"
    ABOUT = "All the errors at once: the confusion matrix or, for a quantity, predicted against true"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "browse_cell", "browse these", "Browse just the examples of the matrix's chosen cell"),
        *pair("left", "right", "across", "answer", "In the matrix, choose the answer given"),
        *pair("up", "down", "downward", "truth", "In the matrix, choose the true class"),
        *pair("left", "right", "browse", "browse", "For a quantity: the example before; the next one"),
        *pair("up", "down", "mistake", "largest errors", "For a quantity: a larger error; the next largest"),
    ]
    _cursor: Cell = (0, 0)
    _followed: tuple[Browser, int] | None = None  # The example that the cursor last went to.

    @property
    def cell(self) -> Cell | None:
        return self._cursor if self.state.browser and self.state.browser.model.classes else None

    def opened(self) -> None:
        super().opened()
        self._followed, self.matrix.frame_role = None, "accent"

    def place_body(self, area: Region, browser: Browser) -> Places:
        example = self.example_panel(browser)
        if not browser.model.classes:
            left, scatter = columns(area, max(30, area.width * 3 // 10) if area.width >= 77 else 0, 1.0)
            first, answer = rows(left, 1.0, answer_rows(0, area.height // 3))
            return {example: first, self.answer: answer, self.scatter: scatter}
        classes = len(browser.classes)
        if example is self.map:
            return super().place_body(area, browser)
        if example is self.image:
            if area.width >= 110 and classes <= 12:
                return super().place_body(area, browser)
            below = 10 if area.height - 10 >= max(16, classes + 3) else 0
            top, gallery = rows(area, 1.0, below)
            spare = area.width - max(50, least_width(browser))
            image, matrix = columns(top, 30 if spare >= 30 else 16 if spare >= 16 else 0, 1.0)
            return {self.image: image, self.matrix: matrix, self.gallery: gallery}
        needed = max(classes + 3, min(6 * classes + 4, area.height * 3 // 5))
        top, gallery = above_the_gallery(area, needed)
        spare = min(area.width - max(44, least_width(browser)), max(32, area.width * 3 // 8))
        first, matrix = columns(top, spare if spare >= 30 else 0, 1.0)
        return {example: first, self.matrix: matrix, self.gallery: gallery}

    def show(self, browser: Browser) -> None:
        if self._followed != (browser, browser.index):
            self._followed = (browser, browser.index)
            self._cursor = browser.cell_of(browser.index)
        super().show(browser)

    def shown_row(self, browser: Browser) -> int | None:
        if self.cell in (None, browser.cell_of(browser.index)):
            return browser.index
        return next((int(row) for row in browser.rows_in(self._cursor)), None)

    def may_browse_cell(self) -> bool:
        return self.cell is not None

    may_across = may_downward = may_browse_cell

    def action_browse_cell(self) -> None:
        self.choose_cell(self._cursor)

    def action_across(self, step: int) -> None:
        self._move(0, step)

    def action_downward(self, step: int) -> None:
        self._move(step, 0)

    def _move(self, down: int, across: int) -> None:
        if browser := self.state.browser:
            truths, (truth, said) = browser.truths, self._cursor
            row = (bisect_left(truths, truth) + down) % len(truths)
            self._cursor = truths[row], (said + across) % len(browser.classes)
            self.state.changed()
