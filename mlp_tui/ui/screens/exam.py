"""The Test screen: a network's answers to examples that it has not learned."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from mlp_tui.ui.dialogs.files import pick_file
from mlp_tui.ui.dialogs.networks import NetworkPicker
from mlp_tui.ui.keys import key
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.base import view_keys
from mlp_tui.ui.views.exam.browsing import Browsing
from mlp_tui.ui.views.exam.errors import Errors
from mlp_tui.ui.views.exam.importance import Importance
from mlp_tui.ui.views.exam.own_digits import OwnDigits
from mlp_tui.ui.views.exam.pad import DrawingPad
from mlp_tui.ui.views.exam.teach import Teach
from mlp_tui.ui.views.exam.why import Why


class ExamScreen(MainScreen[Exam]):
    NAME = "test"
    VIEWS = (Browsing, Errors, Why, Importance, OwnDigits, DrawingPad, Teach)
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
        self.app.push_screen(NetworkPicker(self.state.load))
