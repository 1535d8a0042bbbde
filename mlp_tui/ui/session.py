"""One run as the app holds it: its worker, whether it is saved, and what to say of it on leaving."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import final

from mlp_engine.frames import Frame
from mlp_tui.problem.dataset import Dataset
from mlp_tui.text import counted
from mlp_tui.ui.worker import Snapshot, Worker

JUST_BEGUN_SECONDS = 1.5


@final
class Session:
    def __init__(self, worker: Worker, ghost: Frame | None = None, output: Path | None = None) -> None:
        self.worker, self.ghost, self.output = worker, ghost, output
        self.stopped = self.announced = False
        self.error = ""  # Why the run could not start.
        self.save_data: Callable[[Path, Dataset], None] | None = None  # For data that is in no file.
        self.saved_to: Path | None = None
        self.warnings: list[str] = []  # From saving.
        self._saved: Frame | None = None
        self._saving, self._began = Lock(), time.monotonic()

    @property
    def snapshot(self) -> Snapshot | None:
        return self.worker.newest

    @property
    def learning(self) -> bool:
        return not self.stopped and self.snapshot is not None and self.snapshot.frame.status == "learning"

    @property
    def just_begun(self) -> bool:
        return (
            self.learning or self.snapshot is None
        ) and time.monotonic() - self._began < JUST_BEGUN_SECONDS

    @property
    def moving(self) -> bool:
        return self.learning and not self.worker.paused and self.worker.pace.speed > 0

    @property
    def state(self) -> str:
        if self.snapshot is None:
            return "failed" if self.error else "starting"
        if self.snapshot.frame.status != "learning":
            return self.snapshot.frame.status
        return "stopped" if self.stopped else "learning" if self.moving else "paused"

    @property
    def unsaved(self) -> bool:
        if self.snapshot is None:
            return False
        frame, saved = self.snapshot.frame, self._saved
        if frame.status == "diverged" or not (frame.seen or self.snapshot.run.changed_by_hand):
            return False
        return saved is None or saved.network.parameters.tobytes() != frame.network.parameters.tobytes()

    def stop(self) -> None:
        self.stopped = True
        self.worker.steer(paused=True)

    def save(self) -> Path:
        """From any thread. Only a finished run goes to `output`, so an interrupted one replaces nothing."""
        from mlp_tui.runs.store import Keeper

        with self._saving:
            if self.saved_to and not self.unsaved and self.output in (None, self.saved_to):
                return self.saved_to
            assert self.snapshot
            run, frame = self.snapshot.run, self.snapshot.frame
            finished = frame.status not in ("learning", "diverged")
            # What was saved by hand earlier stays as it was, under its own name.
            keeper = Keeper(run.dataset.name, self.output if finished else None)
            self.saved_to = (keeper.finish if finished else keeper.keep)(run.model(frame))
            if self.save_data:
                self.save_data(self.saved_to, run.dataset)
            self._saved, self.warnings = frame, keeper.warnings
            return self.saved_to

    def summary(self) -> list[str]:
        if self.snapshot is None or not (self.snapshot.frame.seen or self.snapshot.run.changed_by_hand):
            return []
        from mlp_tui.runs.evaluation import Evaluation

        run, frame = self.snapshot.run, self.snapshot.frame
        state = "stopped" if frame.status == "learning" else frame.status
        line = f"{run.dataset.name}, {run.shape}: {state} after {counted(frame.epoch, 'epoch')}"
        if frame.position:
            line += f" and {counted(frame.position, 'example')}"
        if frame.kept.number != frame.epoch:
            line += f", keeping epoch {frame.kept.number:,}"
        if frame.status != "diverged":
            score = Evaluation(run.model(frame), run.dataset.test)
            rows = "its examples" if run.dataset.test is run.dataset.train else "the test examples"
            line += f"; {score.accuracy:.2%} of {rows} right (majority baseline {score.baseline:.2%})"
        lines = [line + ".", *([f"  {self.snapshot.diagnosis}"] if self.snapshot.diagnosis else [])]
        command = run.command(frame)
        return [
            *lines,
            f"  Repeat it: {command}" if command else "  It was changed by hand, so no command repeats it.",
        ]
