"""The Train screen: set a run up, then watch it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.readers.named import NAMED
from mlp_tui.ui.pace import BY_KEY, STEADY, USUAL_STEADY, Pace, steady_for
from mlp_tui.ui.screens.dialogs import Choice, pick_file
from mlp_tui.ui.screens.learning import LearningScreen
from mlp_tui.ui.screens.status import trouble
from mlp_tui.ui.screens.train.draft import Draft
from mlp_tui.ui.screens.train.preview import Preview
from mlp_tui.ui.screens.train.watching import Watching
from mlp_tui.ui.session import Session
from mlp_tui.ui.widgets.board import Places, columns
from mlp_tui.ui.widgets.chrome import Hint
from mlp_tui.ui.widgets.dials import Dials
from mlp_tui.ui.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run
    from mlp_tui.ui.app import MlpApp


class TrainScreen(LearningScreen):
    HELP_TITLE = "Train"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", "Start. A run that this replaces is kept in models/", key_display="Enter"),
        Binding("o", "mode('setup')", "Options for the next run: ↑ ↓ choose, ← → change"),
        Binding("f", "choose_data", "Choose a dataset or a file (or drop one on the terminal)"),
        Binding(
            "c",
            "mode('columns')",
            "A table's columns: ↑ ↓ choose, ← → change the role, Space makes it the target",
        ),
        Binding("x", "stop", "Stop, and keep the network"),
        Binding("g", "close_up('curves')", "The curves, large"),
        Binding("w", "close_up('weights')", "The first layer's weights as pictures; ← → for more"),
    ]

    def __init__(self, shell: MlpApp) -> None:
        self.draft = Draft(shell, self._draft_changed)
        super().__init__(shell, self.draft.options, USUAL_STEADY)
        self.mode = "setup"
        self.watching, self.preview = Watching(), Preview(self.draft)
        self.option_dials = Dials("New run", self.draft.dials)
        self._pace_is_chosen = self._may_hand_over = False
        self._layout_key: object = None

    @property
    def dials(self) -> Dials | None:
        return self.option_dials if self.mode == "setup" else None

    @property
    def paces(self) -> Sequence[Pace]:
        return STEADY

    def panels(self) -> Iterable[Widget]:
        return [self.option_dials, self.preview, *self.watching.all, *self.stepper.all]

    def place(self, area: Region) -> Places:
        if self.walk:
            return self.stepper.place(area)
        if self.mode == "run":
            return self.watching.place(area)
        self.option_dials.active, self.preview.active = self.mode == "setup", self.mode == "columns"
        if self.mode == "columns" and area.width < 110:
            return {self.preview: area}
        dials, preview = columns(area, min(42, max(30, area.width * 2 // 5)), 1.0)
        return {self.option_dials: dials, self.preview: preview}

    def hints(self) -> Sequence[Hint]:
        if self.walk:
            return self.steering_hints()
        start, choose = Hint("enter", "start"), Hint("↑↓", "choose", "down")
        if self.mode == "columns":
            return [
                start,
                choose,
                Hint("space", "target"),
                Hint("←→", "role", "right"),
                Hint("esc", "back", "escape"),
            ]
        if self.mode == "setup":
            hints = [start, choose, Hint("←→", "change", "right"), Hint("f", "data")]
            hints += [Hint("c", "columns")] * bool(self.draft.columns)
            return [
                *hints,
                *[Hint("esc", "the run", "escape")] * bool(self.session),
                Hint("v", "type a value"),
            ]
        close_up = self.watching.close_up
        learning = bool(self.session and self.session.learning)
        pictures = bool(self.watching.snapshot and self.watching.snapshot.run.dataset.image_shape)
        return [
            *[Hint("←→", "more", "right")] * (close_up == "weights"),
            *self.steering_hints()[: 3 if learning else 1],
            *[Hint("x", "stop")] * learning,
            Hint("t", "test"),
            *[Hint("w", "back" if close_up == "weights" else "weights")] * pictures,
            Hint("o", "options"),
            Hint("s", "save"),
            Hint("g", "back" if close_up == "curves" else "curves"),
        ]

    def on_mount(self) -> None:
        self.draft.choose(self.draft.options)

    def adopt(self, options: Options, output: Path | None, view: str, paused: bool) -> None:
        self.output, self._pace_is_chosen, self._may_hand_over = output, False, True
        self.options = options
        self.watching.close_up = view if view in ("weights", "curves") else None
        self.draft.choose(options)
        if view == "columns":
            self.mode = "columns"
        else:
            self._start(options, paused)

    def restart(self, paused: bool = False) -> None:
        if self.session:
            self.draft.choose(self.options)
            self._start(self.options, paused)

    def show(self, slow_too: bool) -> None:
        session, snapshot = self.session, self.session and self.session.snapshot
        if (
            snapshot
            and self._may_hand_over
            and (encoding := snapshot.run.dataset.encoding)
            and encoding.plane
        ):
            self._hand_over()
            return
        self.watching.show(session, slow_too)
        layout_key = bool(snapshot), session and trouble(session)
        if layout_key != self._layout_key:
            self._layout_key = layout_key
            self.rearrange()

    def started(self, snapshot: Snapshot) -> None:
        frame, encoding = snapshot.frame, snapshot.run.dataset.encoding
        if self._may_hand_over and encoding and encoding.plane:
            self._hand_over()
        elif not self._pace_is_chosen:
            super().set_pace(steady_for(frame.epoch_size * frame.settings.epochs))

    def set_pace(self, pace: Pace) -> None:
        self._pace_is_chosen = True
        super().set_pace(pace)

    def failed(self, session: Session, error: MlpError) -> None:
        from mlp_tui.readers.tables.target import DoubtfulTarget

        self.session, self.mode = None, "setup"
        if isinstance(error, DoubtfulTarget):
            self.mode, self.on_refusal = "columns", None
        elif not self.on_refusal and not (self.draft.reading and self.draft.reading.fault):
            self.shell.complain(error)
        super().failed(session, error)

    def action_choose_data(self) -> None:
        items = [("a file…", "A table of your own: CSV, TSV, ..."), ("mnist", "70,000 handwritten digits")]
        for name, source in NAMED.items():
            items.append(
                (
                    name,
                    source.about
                    if source.is_present()
                    else f"[download {source.megabytes:g} MB] {source.about}",
                )
            )

        def chosen(index: int | None) -> None:
            if index == 0:
                pick_file(self.app, "A table to learn from", lambda path: self.open_files([path]))
            elif index:
                self.choose(
                    Options(items[index][0]), fetch=index > 1 and not NAMED[items[index][0]].is_present()
                )

        self.app.push_screen(Choice("Data", items), chosen)

    def action_start(self) -> None:
        if self.mode != "run" or not (
            self.session and (self.session.learning or self.session.snapshot is None)
        ):
            self._may_hand_over = False
            self._start(self.draft.options, paused=False)

    def action_mode(self, mode: str) -> None:
        if mode == "columns" and not self.draft.columns:
            self.shell.say("Only a table has columns. Press f to choose one.")
        elif mode == self.mode and not self.walk:
            self.action_back()
        else:
            self.walk, self.mode = None, mode
            self.refresh_all()

    def action_back(self) -> None:
        if not self.walk:
            self.watching.close_up = None if self.mode == "run" else self.watching.close_up
            self.mode = "run" if self.mode != "columns" and self.session else "setup"
        super().action_back()

    def action_stop(self) -> None:
        if self.session and self.session.learning:
            self.walk = None
            self.session.stop()
            session = self.session  # An order is obeyed only once the slice in progress has its frame.
            session.worker.send(lambda _: self.archive.keep(session, "Stopped, and kept in"))
            self.refresh_all()

    def action_close_up(self, view: str) -> None:
        if self.session:
            again = self.watching.close_up == view and self.mode == "run" and not self.walk
            self.watching.close_up = None if again else view
            self.walk, self.mode = None, "run"
            self.refresh_all()

    def action_pause(self) -> None:
        if self.mode == "columns" and not self.walk:
            self.preview.make_target()
        else:
            super().action_pause()

    def action_across(self, step: int) -> None:
        if self.walk or self.dials:
            super().action_across(step)
        elif self.mode == "columns":
            self.preview.turn(step)
        else:
            self.watching.weights.page += step

    def action_down(self, step: int) -> None:
        if self.mode == "columns" and not self.walk:
            self.preview.move(step)
        else:
            super().action_down(step)

    def choose(self, options: Options, fetch: bool = False) -> None:
        self.walk, self.mode, self.output, self._pace_is_chosen = None, "setup", None, False
        self.shell.lesson = None if self.lesson else self.shell.lesson
        self.draft.choose(options, fetch)

    def _draft_changed(self) -> None:
        reading = self.draft.reading
        if self.mode == "setup" and reading and reading.fault and reading.columns:
            self.mode = "columns"
        elif self.mode == "columns" and reading and not reading.columns:
            self.mode = "setup"
        if self.mode != "run":
            self.rearrange()

    def _start(self, options: Options, paused: bool) -> None:
        earlier, load = self.session, self.draft.load

        def build() -> Run:
            from mlp_tui.runs.run import Run

            return Run(options, load(options))

        if earlier and earlier.unsaved:
            self.archive.keep(earlier, "The earlier run is kept in")
        if not self._pace_is_chosen:
            self.pace = BY_KEY  # Until the size of the data is known.
        same_data = options.data == self.options.data
        self.options, self.mode, self.output = options, "run", self.output if same_data else None
        self.session = self.launch(build, earlier, paused, self.output)
        if not same_data:
            self.session.ghost = None
        self.refresh_all()

    def _hand_over(self) -> None:
        """A table with two numbers is better seen on a map."""
        for session in self.sessions:
            session.worker.close()
        self.session, self.mode, self._may_hand_over = None, "setup", False
        self.shell.call_later(self.shell.watch_run, self.options, self.output, self.shell.gates)
