"""What the three screens share: the bars, the lesson's banner, and a board of panels between them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget

from mlp_tui.lessons import Lesson
from mlp_tui.ui.dropping import dropped_paths
from mlp_tui.ui.lines import Line, message, wrapped
from mlp_tui.ui.widgets.board import Board, Places, rows
from mlp_tui.ui.widgets.canvas import Canvas, Label
from mlp_tui.ui.widgets.chrome import Hint, KeyBar, TopBar

if TYPE_CHECKING:
    from mlp_tui.ui.app import MlpApp

LEAST_WIDTH, LEAST_HEIGHT = 60, 20
LEAST_BOARD = 16  # Rows that a lesson's banner must leave to the panels.


class MainScreen(Screen[None]):
    """Subclasses give their `panels`, `place` them, and list `hints`. Bindings describe themselves."""

    AUTO_FOCUS = ""
    HELP_TITLE: ClassVar[str]

    def __init__(self, shell: MlpApp) -> None:
        super().__init__()
        self.shell = shell  # Unlike `app`, this holds on other threads and after the app has closed.
        self.top_bar, self.key_bar = TopBar(), KeyBar(self.hints)
        self._banner = Label(self._lesson_lines)
        self._too_small = Label(lambda width, height: message(_TOO_SMALL, width, height, "warn"))
        self._board: Board | None = None

    @property
    def lesson(self) -> Lesson | None:
        """The open lesson, while this screen shows what it is about."""
        raise NotImplementedError

    def panels(self) -> Iterable[Widget]:
        raise NotImplementedError

    def place(self, area: Region) -> Places:
        """Where each panel goes. Those left out are hidden, and cost nothing."""
        raise NotImplementedError

    def hints(self) -> Sequence[Hint]:
        """The keys for the bottom bar, the most useful first."""
        raise NotImplementedError

    def open_files(self, paths: list[Path]) -> None:
        """Files were dropped on the terminal."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self._board = Board(
            self._plan, [self.top_bar, self.key_bar, self._banner, self._too_small, *self.panels()]
        )
        yield self._board

    def rearrange(self) -> None:
        """Call when a mode changes: places the panels again and redraws them all."""
        if self._board:
            self._board.rearrange()
            for canvas in self._board.query(Canvas):
                canvas.refresh()

    def on_screen_resume(self) -> None:
        self.rearrange()

    def on_paste(self, event: events.Paste) -> None:
        if paths := dropped_paths(event.text):
            self.open_files(paths)
        elif event.text.strip():
            self.shell.say("That is not the path of a file here.", "warning")

    def _plan(self, area: Region) -> Places:
        if area.width < LEAST_WIDTH or area.height < LEAST_HEIGHT:
            return {self._too_small: area}
        lesson = len(self._lesson_lines(area.width, area.height - 2 - LEAST_BOARD))
        top, banner, middle, bottom = rows(area, 1, lesson, 1.0, 1)
        return {self.top_bar: top, self._banner: banner, **self.place(middle), self.key_bar: bottom}

    def _lesson_lines(self, width: int, room: int) -> list[Line]:
        if (lesson := self.lesson) is None:
            return []
        text = wrapped([(f"{lesson.title}. ", "bold warn"), (lesson.text, "text")], width - 2)
        question = (
            wrapped([("Try: ", "bold warn"), (lesson.question, "bright")], width - 2)
            if lesson.question
            else []
        )
        lines = text + question
        if len(lines) > room:
            lines = [[(f"{lesson.title}. ", "bold warn"), ("Press i to read the lesson.", "text")]]
        return [[("▎", "warn"), *line] for line in lines]


_TOO_SMALL = f"Please make the terminal at least {LEAST_WIDTH}×{LEAST_HEIGHT}, or press q to quit."
