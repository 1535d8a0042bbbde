"""What Gates and Train share: sessions, the keys that steer them, and the stepper."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from mlp_engine.frames import Frame
from mlp_tui.errors import MlpError
from mlp_tui.lessons import Lesson
from mlp_tui.options import Options
from mlp_tui.text import shortened
from mlp_tui.ui.archive import Archive
from mlp_tui.ui.background import tell
from mlp_tui.ui.pace import FLAT_OUT, Pace
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.screens.dialogs import Prompt
from mlp_tui.ui.screens.stepper.panels import StepperPanels
from mlp_tui.ui.screens.stepper.walk import Walk, objection
from mlp_tui.ui.session import Session
from mlp_tui.ui.widgets.chrome import Hint
from mlp_tui.ui.widgets.dials import Dials
from mlp_tui.ui.worker import Snapshot, Worker

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run
    from mlp_tui.ui.app import MlpApp

SLOW_PANEL_SECONDS = 0.25  # Curves and weight pictures cost far more to draw than they change.


class LearningScreen(MainScreen):
    HELP_TITLE = "While learning"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pause", "Pause, or go on", key_display="Space"),
        Binding("full_stop", "step", "Learn one example (or one batch)", key_display="."),
        Binding(
            "plus,equals_sign", "pace(1)", "Faster, slower: from key by key to flat out", key_display="+ -"
        ),
        Binding("minus,underscore", "pace(-1)"),
        Binding("r", "restart(0)", "Restart with the same seed, or the next", key_display="r R"),
        Binding("R", "restart(1)"),
        Binding("s", "save", "Save the network"),
        Binding("t", "test", "Test the current weights"),
        Binding("b", "stepper", "Backpropagation step by step: ← → (or , .) steps, ↑ ↓ neuron, Tab weight"),
        Binding("comma", "across(-1)"),
        Binding("left", "across(-1)"),
        Binding("right", "across(1)"),
        Binding("up", "down(-1)"),
        Binding("down", "down(1)"),
        Binding("tab", "tab(1)"),
        Binding("shift+tab", "tab(-1)"),
        Binding("v", "type_value", "Type an exact value for the chosen option"),
        Binding("escape", "back", "Back to the plain view", key_display="Esc"),
    ]

    def __init__(self, shell: MlpApp, options: Options, pace: Pace) -> None:
        super().__init__(shell)
        self.options, self.pace = options, pace  # Of the next run.
        self.session: Session | None = None
        self.output: Path | None = None
        self.walk: Walk | None = None
        self.stepper = StepperPanels()
        self.on_refusal: Callable[[MlpError], object] | None = None  # If the first run cannot start.
        self._wants_stepper = False
        self._slow_due = 0.0
        self._warned: tuple[str, ...] = ()
        self.archive = Archive(shell)

    @property
    def sessions(self) -> Sequence[Session]:
        return [self.session] if self.session else []

    @property
    def subject(self) -> Session | None:
        """The session that is saved, tested and summed up."""
        return self.session

    @property
    def lesson(self) -> Lesson | None:
        lesson = self.shell.lesson
        return lesson if lesson and lesson.options.data == self.options.data else None

    @property
    def dials(self) -> Dials | None:
        """The ones that the arrow keys turn just now."""
        raise NotImplementedError

    @property
    def paces(self) -> Sequence[Pace]:
        raise NotImplementedError

    def adopt(self, options: Options, output: Path | None, view: str, paused: bool) -> None:
        """Start the run that a command or a lesson asks for."""
        raise NotImplementedError

    def choose(self, options: Options) -> None:
        """Turn to other data."""
        raise NotImplementedError

    def restart(self, paused: bool = False) -> None:
        raise NotImplementedError

    def show(self, slow_too: bool) -> None:
        """Hand the newest snapshots to the panels."""
        raise NotImplementedError

    def started(self, snapshot: Snapshot) -> None:
        """A run has made its first frame."""

    def begin(self, options: Options, output: Path | None = None, lesson: Lesson | None = None) -> None:
        view, pace = (lesson.view, lesson.pace) if lesson else ("run", "normal")
        self.adopt(options, output, view, paused=pace == "paused" or view == "stepper")
        self._wants_stepper = view == "stepper"
        if pace == "fast":
            self.set_pace(FLAT_OUT)

    def launch(
        self, build: Callable[[], Run], replacing: Session | None, paused: bool, output: Path | None = None
    ) -> Session:
        ghost: Frame | None = None
        if replacing:
            replacing.worker.close()
            passing = replacing.just_begun and replacing.ghost  # As when a dial is turned several notches.
            learned = replacing.snapshot and replacing.snapshot.frame.seen and not passing
            ghost = replacing.snapshot.frame if replacing.snapshot and learned else replacing.ghost
        session = Session(Worker(self.pace, self.shell.period, paused), ghost, output)
        self._wants_stepper, self.walk = self._wants_stepper or self.walk is not None, None
        session.worker.start(
            self.shell, build, lambda: self._changed(session), lambda e: self.failed(session, e)
        )
        return session

    def open_files(self, paths: list[Path]) -> None:
        self.shell.open_file(paths[0])

    def failed(self, session: Session, error: MlpError) -> None:
        session.error, self._wants_stepper = str(error), False
        if self.on_refusal:
            self.on_refusal(error)
        self.refresh_all()

    def refresh_all(self) -> None:
        self.show(slow_too=True)
        self.rearrange()

    def on_screen_resume(self) -> None:
        self.show(slow_too=True)

    def news(self) -> str:
        if not (self.session and self.session.snapshot and self.session.moving):
            return ""
        snapshot = self.session.snapshot
        return f"▸ learning {shortened(snapshot.run.dataset.name, 12)}, epoch {snapshot.frame.epoch + 1:,}"

    def farewell(self) -> list[str]:
        for session in self.sessions:
            session.worker.close()
        return self.archive.close(self.subject, self._warned)

    def set_pace(self, pace: Pace) -> None:
        self.pace = pace
        for session in self.sessions:
            session.worker.steer(pace)

    def steering_hints(self) -> list[Hint]:
        if self.walk:
            return [
                Hint("←→", "step", "right"),
                Hint("↑↓", "neuron", "down"),
                Hint("tab", "weight"),
                Hint("b", "leave"),
            ]
        if not any(session.learning for session in self.sessions):
            return [Hint("r", "again"), Hint("R", "next seed")]
        if any(session.moving for session in self.sessions):
            return [Hint("space", "pause"), Hint("+-", "pace", "plus")]
        return [Hint("space", "go on"), Hint(".", "step", "full_stop"), Hint("+-", "pace", "plus")]

    def action_pause(self) -> None:
        if self.walk:
            self.action_across(1)
        elif not self.pace.speed:
            self.action_step()
        else:
            pausing = not all(session.worker.paused for session in self.sessions if not session.stopped)
            for session in self.sessions:
                session.worker.steer(paused=pausing or session.stopped)

    def action_step(self) -> None:
        if self.walk:
            self.action_across(1)
            return
        for session in self.sessions:
            if not session.stopped:
                session.worker.steer(paused=bool(self.pace.speed))
                session.worker.send(lambda run: run.trainer.advance(1))

    def action_pace(self, step: int) -> None:
        paces = self.paces
        at = paces.index(self.pace) if self.pace in paces else len(paces) // 2
        self.set_pace(paces[max(0, min(len(paces) - 1, at + step))])
        self.show(slow_too=False)

    def action_restart(self, seeds_on: int) -> None:
        if seeds_on:
            snapshot = self.session and self.session.snapshot
            seed = snapshot.frame.settings.seed if snapshot else 1
            self.options = replace(
                self.options, seed=(seed if self.options.seed is None else self.options.seed) + 1
            )
        self.restart(paused=self.walk is not None)

    def action_save(self) -> None:
        if self.subject is None or self.subject.snapshot is None:
            self.shell.say("There is no network to save yet.", "warning")
        elif self.subject.state == "diverged":
            self.shell.say("This network has diverged, so there is nothing worth saving.", "warning")
        else:
            self.archive.keep(self.subject)

    async def action_test(self) -> None:
        snapshot = self.subject and self.subject.snapshot
        if not snapshot or snapshot.frame.status == "diverged":
            self.shell.say("There is no network to test yet. Press 3 for the shipped one.", "warning")
            return
        run, frame = snapshot.run, snapshot.frame
        await self.shell.test_model(
            run.model(frame), run.dataset, f"{run.shape}, epoch {frame.kept.number:,}"
        )

    def action_stepper(self) -> None:
        if self.walk or self.session is None:
            self.walk = None
        elif self.session.snapshot is None:
            self._wants_stepper = True
        elif reason := objection(self.session.snapshot.frame.settings):
            self.shell.say(reason, "warning")
        elif not self.session.learning:
            self.shell.say("That run is over, so the stepper starts it again.")
            self._wants_stepper = True
            self.restart(paused=True)
        else:
            for session in self.sessions:
                session.worker.steer(paused=True)
            self.walk = self.stepper.walk = Walk(self.session, lambda: tell(self.shell, self.stepper.refresh))
        self.refresh_all()

    def action_across(self, step: int) -> None:
        if self.walk:
            self.walk.step(step)
            self.stepper.refresh()
        elif self.dials:
            self.dials.turn(step)

    def action_down(self, step: int) -> None:
        if self.walk:
            self.walk.choose_neuron(step)
            self.stepper.refresh()
        elif self.dials:
            self.dials.move(step)

    def action_tab(self, step: int) -> None:
        if self.walk:
            self.walk.choose_weight(step)
            self.stepper.refresh()

    def action_type_value(self) -> None:
        dial = self.dials.dial if self.dials and not self.walk else None
        if dial is None or (parse := dial.parse) is None:
            return

        def typed(text: str | None) -> None:
            if text is None:
                return
            try:
                dial.set(parse(text))
            except MlpError as error:
                self.shell.complain(error)

        self.app.push_screen(Prompt(dial.label, dial.show(dial.value)), typed)

    def action_back(self) -> None:
        self.walk = None
        self.refresh_all()

    def _warn(self, warnings: tuple[str, ...]) -> None:
        """Of lines left out and the like: once, not at each restart."""
        if warnings and warnings != self._warned and not self.lesson:
            more = f" ({len(warnings) - 1} more when you quit.)" if len(warnings) > 1 else ""
            self.shell.say(warnings[0] + more, "warning")
        self._warned = warnings

    def _announce(self, session: Session, first: Snapshot) -> None:
        if session is self.session:
            self.on_refusal = None
            self._warn(first.run.dataset.warnings)
            self.started(first)
            if self._wants_stepper:
                self._wants_stepper = False
                self.action_stepper()
        self.refresh_all()

    def _changed(self, session: Session) -> None:
        if session.snapshot and not session.announced:
            session.announced = True
            self._announce(session, session.snapshot)
        if session.output and session.unsaved and not session.learning and not session.stopped:
            self.output = None  # A later run must not replace this one.
            self.archive.keep(session)
        now = time.monotonic()
        slow_too = now >= self._slow_due or not session.moving
        if slow_too:
            self._slow_due = now + max(SLOW_PANEL_SECONDS, 2 * self.shell.period)
        if self.is_attached and self.is_active:
            self.show(slow_too)
            if slow_too:
                self.key_bar.refresh()
        elif slow_too:
            self.shell.refresh_news()
