"""Where the bars, the lesson's banner and the open view go."""

from collections.abc import Sequence
from typing import Any

from textual.binding import Binding
from textual.geometry import Region

from mlp_tui.ui.paint.lines import message
from mlp_tui.ui.views.base import View
from mlp_tui.ui.widgets.banner import LessonBanner
from mlp_tui.ui.widgets.bars import KeyBar, TopBar
from mlp_tui.ui.widgets.board import Board, Places, rows
from mlp_tui.ui.widgets.canvas import Label

LEAST_WIDTH, LEAST_HEIGHT = 60, 20
LEAST_VIEW = 15  # Rows that a lesson's banner must leave to the view.
TALL = 34  # From this height the views have a row of their own in the footer.
_TOO_SMALL = f"Please make the terminal at least {LEAST_WIDTH}×{LEAST_HEIGHT}, or press q to quit."


class Stage(Board):
    def __init__(self, screen: str, doors: Sequence[Binding]) -> None:
        self.top_bar = TopBar(screen, doors)
        self.banner = LessonBanner()
        self.key_bar = KeyBar()
        self.too_small = Label(lambda width, height: message(_TOO_SMALL, width, height, "warn"))
        super().__init__(self.top_bar, self.banner, self.key_bar, self.too_small)
        self.view: View[Any] | None = None

    def lesson_fits(self, area: Region) -> bool:
        return len(self.banner.unfolded(area.width)) <= area.height - 2 - LEAST_VIEW

    def place(self, area: Region) -> Places:
        if area.width < LEAST_WIDTH or area.height < LEAST_HEIGHT:
            return {self.too_small: area}
        lesson = len(self.banner.unfolded(area.width))
        if self.banner.folded or not self.lesson_fits(area) or (self.view and self.view.zoomed is not None):
            lesson = min(lesson, 1)
        top, banner, middle, bottom = rows(area, 1, lesson, 1.0, 2 if area.height >= TALL else 1)
        places: Places = {self.top_bar: top, self.banner: banner, self.key_bar: bottom}
        return places if self.view is None else places | {self.view: middle}
