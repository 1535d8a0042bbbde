"""What Gates and Train share: the keys that steer a run."""

from __future__ import annotations

from pathlib import Path
from typing import ClassVar, TypeVar

from textual.binding import BindingType
from textual.message import Message

from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.worker import Snapshot

AnyBench = TypeVar("AnyBench", bound=Bench)
# Each screen lists these itself, since the first keys are the ones that a narrow footer shows.
PAUSING = (key("space", "pause", "pause", "Pause"), key("space", "resume", "go on", "Go on after a pause"))


class TestWanted(Message):
    def __init__(self, snapshot: Snapshot, view: str = "") -> None:
        super().__init__()
        self.snapshot, self.view = snapshot, view


class ReportWanted(Message):
    def __init__(self, snapshot: Snapshot, file: Path | None) -> None:
        super().__init__()
        self.snapshot, self.file = snapshot, file


class LearningScreen(MainScreen[AnyBench]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("full_stop", "step", "step", "Learn one example (or one batch)"),
        key("r", "restart", "again", "Restart with the same seed. The last curve stays, in grey"),
        key("t", "test", "test", "Test the current weights"),
        *pair(
            "minus,underscore", "plus,equals_sign", "pace", "pace", "The pace, from key by key to flat out"
        ),
        key("R", "next_seed", "next seed", "Restart with the next seed"),
        key("s", "save", "save", "Keep these very weights in a file of their own"),
        key("P", "report", "report", "Write a report on this run: a page, and figures for slides"),
    ]

    def may_pause(self) -> bool:
        return any(
            each.moving or (each.snapshot is None and not each.worker.paused) for each in self.state.sessions
        )

    def action_pause(self) -> None:
        self.state.pause()

    def may_resume(self) -> bool:
        return any(each.learning or each.snapshot is None for each in self.state.sessions)

    def action_resume(self) -> None:
        if self.state.pace.speed:
            self.state.pause(False)
        else:
            self.state.step()

    may_step = may_resume

    def action_step(self) -> None:
        self.state.step()

    def may_pace(self) -> bool:
        return bool(self.state.sessions)

    def action_pace(self, step: int) -> None:
        self.state.turn_pace(step)

    def may_restart(self) -> bool:
        return self.state.session is not None

    may_next_seed = may_report = may_save = may_test = may_restart

    def action_restart(self) -> None:
        self.state.restart()

    def action_next_seed(self) -> None:
        self.state.next_seed()

    def action_save(self) -> None:
        if self._sound_snapshot() and self.state.subject:
            self.state.subject.pin()

    def action_test(self) -> None:
        if snapshot := self._sound_snapshot():
            self.post_message(TestWanted(snapshot))

    def action_report(self) -> None:
        if (snapshot := self._sound_snapshot()) and (session := self.state.subject):
            self.post_message(ReportWanted(snapshot, session.keeper.path if session.keeper else None))

    def _sound_snapshot(self) -> Snapshot | None:
        snapshot = self.state.subject and self.state.subject.snapshot
        if snapshot is None:
            self.state.say("There is no network yet.", "warning")
        elif snapshot.frame.status == "diverged":
            self.state.say("This network has diverged, so there is nothing to keep or test.", "warning")
            return None
        return snapshot
