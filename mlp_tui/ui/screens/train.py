"""The Train screen: set a run up, then watch it."""

from typing import Any, ClassVar

from textual.binding import BindingType

from mlp_tui.options import Options
from mlp_tui.ui.dialogs.files import pick_file
from mlp_tui.ui.dialogs.simple import Choice
from mlp_tui.ui.keys import key
from mlp_tui.ui.screens.base import FilesGiven
from mlp_tui.ui.screens.learning import PAUSING, LearningScreen
from mlp_tui.ui.state.workshop import Loaded, Workshop
from mlp_tui.ui.views.base import View, view_keys
from mlp_tui.ui.views.layers.health import Health
from mlp_tui.ui.views.layers.hidden import HiddenSpace
from mlp_tui.ui.views.race.view import Racing
from mlp_tui.ui.views.stepper.view import Stepper
from mlp_tui.ui.views.surface.view import LossSurface
from mlp_tui.ui.views.train.columns import TableColumns
from mlp_tui.ui.views.train.pictures import Pictures
from mlp_tui.ui.views.train.setup import Setup
from mlp_tui.ui.views.train.watching import LargeCurves, Watching
from mlp_tui.ui.views.train.weights import Weights


class TrainScreen(LearningScreen[Workshop]):
    NAME = "train"
    VIEWS = (
        Setup,
        Watching,
        TableColumns,
        Pictures,
        Weights,
        LargeCurves,
        Stepper,
        LossSurface,
        Racing,
        Health,
        HiddenSpace,
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "start", "start", "Start a run with the options in the form"),
        *PAUSING,
        key("x", "stop", "stop", "Stop, and keep the network"),
        key("f", "choose_data", "data", "Choose a dataset or a file (or drop one on the terminal)"),
        *view_keys(VIEWS),
    ]
    _noticed: Loaded | None = None

    @property
    def home(self) -> type[View[Any]]:
        return Setup if Watching.objection(self.state) else Watching

    def on_mount(self) -> None:
        self.state.read(self.state.options)

    def update(self, slow_too: bool) -> None:
        loaded = self.state.loaded
        if loaded is not self._noticed:
            self._noticed = loaded
            if loaded and loaded.fault and loaded.columns:  # That is where it can be mended.
                self.switch_to(TableColumns)
        super().update(slow_too)

    def may_start(self) -> bool:
        session = self.state.session
        under_way = self.state.about_to_start or bool(
            session and (session.learning or session.state == "starting")
        )
        return isinstance(self.view, Setup | TableColumns) or not under_way

    def action_start(self) -> None:
        if self.state.needs_target:
            self.switch_to(TableColumns)
            return
        if (loaded := self.state.loaded) and loaded.fault:
            self.state.say(loaded.fault, "warning")
            return
        self.state.start()
        if isinstance(self.view, Setup | TableColumns):
            self.switch_to(Watching)

    def may_stop(self) -> bool:
        return bool(self.state.session and self.state.session.learning)

    def action_stop(self) -> None:
        if self.state.session:
            self.state.session.stop()
            self.state.changed()

    def action_choose_data(self) -> None:
        from mlp_tui.readers.named import NAMED

        items = [
            ("a file…", "Your own table, or a folder of pictures"),
            ("mnist", "70,000 handwritten digits"),
        ]
        absent = {name for name, source in NAMED.items() if not source.is_present()}
        for name, source in NAMED.items():
            download = f"[download {source.megabytes:g} MB] " if name in absent else ""
            items.append((name, download + source.about))

        def chosen(index: int | None) -> None:
            if index == 0:
                pick_file(
                    self.app,
                    "A table, or a folder of pictures",
                    lambda path: self.post_message(FilesGiven([path])),
                )
            elif index:
                self.state.choose(Options(items[index][0]), fetch=items[index][0] in absent)
                self.switch_to(Setup)

        self.app.push_screen(Choice("Data", items), chosen)
