"""The plain view of Test, and its keys for going through the examples."""

from typing import ClassVar

from textual.binding import BindingType

from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.views.exam.overview import PLAIN_VIEW, Overview


class Browsing(Overview):
    NAME, ABOUT = PLAIN_VIEW, "The test examples, one by one"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "all", "all", "Browse all the examples again, not just one cell of the matrix"),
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
        return self.row in self.placed and self.row.pages(self.placed[self.row].height - 2) > 1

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
