"""The Test screen: holds the network under test, and passes keys to the view in use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.timer import Timer
from textual.widget import Widget

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.lessons import Lesson
from mlp_tui.ui.background import Latest
from mlp_tui.ui.lines import message
from mlp_tui.ui.routing import is_picture
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.screens.dialogs import Choice, pick_file
from mlp_tui.ui.screens.status import STARTING
from mlp_tui.ui.screens.testing.browser import Browser
from mlp_tui.ui.screens.testing.browsing import Browsing
from mlp_tui.ui.screens.testing.drawing import Drawing
from mlp_tui.ui.screens.testing.inside import Inside
from mlp_tui.ui.screens.testing.own_digits import OwnDigits
from mlp_tui.ui.screens.testing.shelf import Shelf
from mlp_tui.ui.screens.testing.sight import Sight
from mlp_tui.ui.screens.testing.sources import own_test_set, saved_networks, shipped_reader
from mlp_tui.ui.screens.testing.view import View
from mlp_tui.ui.widgets.board import Places
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.chrome import Hint

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Dataset
    from mlp_tui.runs.model import Model
    from mlp_tui.ui.app import MlpApp

LOOK_SECONDS = 0.4  # Between two looks into the folders of pictures.
_KEYS = [
    ("left right", "← →", "Any example; also , and ."),
    ("down m up M", "↓ m  ↑ M", "The next mistake; the previous one"),
    ("pageup pagedown home end", "PgUp PgDn", "A hundred back or on; Home and End go to the ends"),
    ("r", "r", "An example at random"),
    ("o", "o", "Mistakes in order of confidence, or of number"),
    ("c enter", "c", "The confusion matrix: arrows choose a cell, Enter or a click browses it"),
    (
        "n a tab",
        "n",
        "Inside: what fires and what pushed. Space switches a neuron off, a all on, Tab the strongest",
    ),
    ("l", "l", "Load a network (or drop it on the terminal)"),
    ("d", "d", "Own digits, or the test set. ← → picture, ↑ ↓ digit"),
    ("f", "f", "Open a picture, or a table to test on (or drop it)"),
    ("e space", "e", "The drawing pad: the mouse, or Space and the arrows (Home, End, PgUp, PgDn slant)"),
    ("x u backspace s", "x u c s", "On the pad: eraser (or the right button), undo, clear, save"),
    ("p", "p", "Switch the preparation of pictures off or on"),
    (
        "left_square_bracket right_square_bracket left_curly_bracket right_curly_bracket",
        "[ ] { }",
        "Shift the digit; also Shift and the arrows",
    ),
    ("0 shift+left shift+right shift+up shift+down", "0", "Put it back in the centre"),
    ("escape comma full_stop", "Esc", "Back"),
]


class TestScreen(MainScreen):
    HELP_TITLE = "Test"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"press('{key}')", "" if number else about, key_display=shown)
        for keys, shown, about in _KEYS
        for number, key in enumerate(keys.split())
    ]

    def __init__(self, shell: MlpApp) -> None:
        super().__init__(shell)
        self.sight, self.browsing = Sight(), Browsing(self._changed)
        self.shelf = Shelf(self.sight, self._queue(), self._changed)
        self.own_digits, self.drawing = (
            OwnDigits(self.shelf, self.sight),
            Drawing(self.sight, self._queue(), self._changed),
        )
        self.inside = Inside(self.browsing, self._queue(), self._changed)
        self.view: View = self.browsing
        self.from_lesson: Lesson | None = None  # The one whose network was sent here.
        self._under_test: tuple[Model, str] | None = None
        self._loading, self._sorting = self._queue(), self._queue()
        self._waiting_for = STARTING
        self._notice = Label(lambda width, height: message(self._waiting_for, width, height))
        self._looking: Timer | None = None

    @property
    def lesson(self) -> Lesson | None:
        return self.from_lesson if self.from_lesson is self.shell.lesson else None

    def panels(self) -> Iterable[Widget]:
        views = self.browsing, self.inside, self.own_digits, self.drawing, self.sight
        return [self._notice, *(panel for view in views for panel in view.all)]

    def place(self, area: Region) -> Places:
        if self.browsing.browser is None and self.view in (self.browsing, self.inside):
            return {self._notice: area}
        return self.view.place(area)

    def hints(self) -> Sequence[Hint]:
        return self.view.hints()

    def on_mount(self) -> None:
        self._looking = self.set_interval(LOOK_SECONDS, self.shelf.look, pause=True)
        if self._under_test is None:
            self._load(None)

    def on_screen_resume(self) -> None:
        self._show(self.view)

    def on_screen_suspend(self) -> None:
        if self._looking:
            self._looking.pause()

    def show_model(self, model: Model, dataset: Dataset, label: str) -> None:
        def work() -> tuple[Model, str, Browser | None]:
            from mlp_tui.runs.evaluation import Evaluation

            return model, label, Browser(Evaluation(model, dataset.test), dataset.name, label)

        self._under_test, self.browsing.browser, self._waiting_for = (model, label), None, "Scoring…"
        self._show(self.browsing)
        self._loading.ask(work, self._adopt)

    def open_files(self, paths: list[Path]) -> None:
        """A network is loaded, data is tested on if the network wants some, and the rest are pictures."""
        model, label = self._under_test or (None, "")

        def work() -> Callable[[], object]:
            from mlp_tui.network_file import is_network_file
            from mlp_tui.runs.evaluation import evaluate

            if is_network_file(paths[0]):
                return lambda: self._load(paths[0])
            wants_data = model and (not model.image_shape or self.browsing.browser is None)
            if (
                model
                and wants_data
                and self.view in (self.browsing, self.inside)
                and not is_picture(paths[0])
            ):
                name = paths[0].name if paths[0].is_dir() else f"every row of {paths[0].name}"
                browser = Browser(evaluate(model, str(paths[0].absolute())), name, label)
                return lambda: self._adopt((model, label, browser))
            return lambda: self._show_pictures(paths)

        self._sorting.ask(work, lambda act: act())

    def action_press(self, key: str) -> None:
        views: dict[str, View] = {"n": self.inside, "d": self.own_digits, "e": self.drawing}
        if self.view.press(key):
            self._changed()
        elif key in views or key == "escape":
            self._show(self.browsing if self.view is views.get(key, self.view) else views[key])
        elif key == "l":
            self._choose_network()
        elif key == "f":
            pick_file(
                self.app, "A picture, a network, or a table to test on", lambda path: self.open_files([path])
            )
        elif key == "s" and self.view is self.drawing:
            self._save_drawing()

    def _queue(self) -> Latest:
        return Latest(self.shell, self._failed)

    def _failed(self, error: MlpError) -> None:
        self._waiting_for = f"{error} Press l to load a network."
        self.shell.complain(error)
        self._changed()

    def _changed(self) -> None:
        self.view.sync()
        if self.is_attached and self.is_active:
            self.rearrange()

    def _show(self, view: View) -> None:
        self.view = view
        if self._looking:
            (self._looking.resume if view is self.own_digits else self._looking.pause)()
        if view is self.own_digits:
            with suppress(OSError):  # So that the folder named on screen is there to drop into.
                paths.digits().mkdir(parents=True, exist_ok=True)
            self.shelf.look()
        elif view is self.drawing:
            self.drawing.read()
        self._changed()

    def _show_pictures(self, files: list[Path]) -> None:
        self.shelf.add(files)
        self._show(self.own_digits)

    def _load(self, path: Path | None) -> None:
        """None is the shipped reader."""

        def work() -> tuple[Model, str, Browser | None]:
            from mlp_tui.runs.model import load

            model = load(path) if path else shipped_reader()
            label = path.name if path else "the shipped reader"
            found = own_test_set(model)
            return (
                model,
                label,
                found and Browser(*found, f"{label}, {'-'.join(map(str, model.network.sizes))}"),
            )

        self._loading.ask(work, self._adopt)

    def _adopt(self, loaded: tuple[Model, str, Browser | None]) -> None:
        model, label, browser = loaded
        self._under_test, self.browsing.browser, self.browsing.matrix.cursor = (model, label), browser, None
        self._waiting_for = f"The data of {label} has moved or changed. Press f to choose some."
        self.sight.use(model, label)
        for warning in browser.evaluation.warnings[:3] if browser else ():
            self.shell.say(warning, "warning")
        self._show(self.view)

    def _choose_network(self) -> None:
        files = saved_networks()
        items = [
            ("the shipped reader", "Handwritten digits"),
            ("a file…", ""),
            *((file.name, "") for file in files),
        ]

        def chosen(index: int | None) -> None:
            if index == 1:
                pick_file(self.app, "A network", self._load)
            elif index is not None:
                self._load(files[index - 2] if index else None)

        self.app.push_screen(Choice("Load a network", items), chosen)

    def _save_drawing(self) -> None:
        try:
            path = self.drawing.save()
        except MlpError as error:
            self.shell.complain(error)
        else:
            self.shell.say(f"Saved to {path}" if path else "Draw something first.")
