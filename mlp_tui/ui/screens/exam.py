"""The Test screen: a network's answers to examples that it has not learned."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from mlp_tui.runs.history import list_runs
from mlp_tui.ui.dialogs.files import pick_file
from mlp_tui.ui.dialogs.simple import Choice
from mlp_tui.ui.keys import key
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.reader import SHIPPED
from mlp_tui.ui.views.base import view_keys
from mlp_tui.ui.views.exam.browsing import Browsing, Confusion
from mlp_tui.ui.views.exam.importance import Importance
from mlp_tui.ui.views.exam.own_digits import OwnDigits
from mlp_tui.ui.views.exam.pad import DrawingPad
from mlp_tui.ui.views.exam.teach import Teach
from mlp_tui.ui.views.exam.why import Why


class ExamScreen(MainScreen[Exam]):
    NAME = "test"
    VIEWS = (Browsing, OwnDigits, DrawingPad, Teach, Confusion, Why, Importance)
    BINDINGS: ClassVar[list[BindingType]] = [
        key("l", "load", "load", "Load a network (or drop it on the terminal)"),
        key("f", "pick_file", "file", "Open a picture, a network, or a table to test on (or drop it)"),
        *view_keys(VIEWS),
    ]

    def on_mount(self) -> None:
        if self.state.is_empty:
            self.state.load(None)

    def open_files(self, paths: Sequence[Path]) -> None:
        self.state.open_files(paths, lambda pictures: self.switch_to(OwnDigits if pictures else Browsing))

    def action_pick_file(self) -> None:
        title = "A picture, a network, or a table to test on"
        pick_file(self.app, title, lambda path: self.open_files([path]))

    def action_load(self) -> None:
        runs = list_runs()[0]
        items = [(SHIPPED, "Handwritten digits"), ("a file…", "")]
        items += [
            (run.name, f"{run.date:%b %d %H:%M}  {run.record.data}  {run.shape}  {run.score}") for run in runs
        ]

        def chosen(index: int | None) -> None:
            if index == 1:
                pick_file(self.app, "A network", self.state.load)
            elif index is not None:
                self.state.load(runs[index - 2].path if index else None)

        self.app.push_screen(Choice("Load a network", items), chosen)
