"""One run as the app holds it. It offers itself to the store, whichever view is open."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, final

from mlp_tui.options import Options
from mlp_tui.runs.store import Keeper
from mlp_tui.text import counted
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.worker import Snapshot, Worker

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run

JUST_BEGUN_SECONDS = 1.5


@final
class Session:
    def __init__(self, options: Options, worker: Worker, saver: Saver) -> None:
        self.options, self.worker, self._saver = options, worker, saver
        self.ghost: Snapshot | None = None  # The end of the run before, to compare with.
        self.keeper: Keeper | None = None  # Once the run is built.
        self.stopped = self.announced = False
        self.error = ""  # Why the run could not start.
        self._began = time.monotonic()

    @property
    def snapshot(self) -> Snapshot | None:
        return self.worker.newest

    @property
    def learning(self) -> bool:
        return not self.stopped and self.snapshot is not None and self.snapshot.frame.status == "learning"

    @property
    def moving(self) -> bool:
        return self.learning and not self.worker.paused and self.worker.pace.speed > 0

    @property
    def just_begun(self) -> bool:
        unfinished = self.learning or self.snapshot is None
        return unfinished and time.monotonic() - self._began < JUST_BEGUN_SECONDS

    @property
    def state(self) -> str:
        if self.snapshot is None:
            return "failed" if self.error else "starting"
        if self.snapshot.frame.status != "learning":
            return self.snapshot.frame.status
        return "stopped" if self.stopped else "learning" if self.moving else "paused"

    def as_ghost(self) -> Snapshot | None:
        """What the next run is compared with. A dial turned several notches leaves runs that do not count."""
        if self.snapshot and self.snapshot.frame.seen and not (self.just_begun and self.ghost):
            return self.snapshot
        return self.ghost

    def offer(self) -> None:
        """Have the newest frame saved, if the store's rules say that it is time."""
        keeper, snapshot = self.keeper, self.snapshot
        if keeper is None or snapshot is None:
            return
        self._report_learning(self.learning)
        if snapshot.run.changed_by_hand and not self.moving:  # No later frame may come.
            self._saver.save_newest(self, lambda: keeper.leave(snapshot.frame))
        elif keeper.output and snapshot.frame.status != "learning":
            self._saver.save(lambda: keeper.offer(snapshot.frame), "Saved to")
        elif keeper.due or snapshot.frame.status != "learning":
            self._saver.save_newest(self, lambda: keeper.offer(snapshot.frame))

    def pin(self) -> None:
        """Keep these very weights in a file of their own."""
        keeper, snapshot = self.keeper, self.snapshot
        if keeper and snapshot:
            self._saver.save(lambda: keeper.pin(snapshot.frame), "Saved to")

    def stop(self) -> None:
        def keep(run: Run) -> None:
            frame = run.trainer.frame()
            if keeper := self.keeper:
                self._saver.save(lambda: keeper.leave(frame) or keeper.path, "Stopped, and kept in")

        self.stopped = True
        self._report_learning(False)
        self.worker.steer(paused=True)
        self.worker.send(keep)

    def leave(self, for_another: bool) -> None:
        def keep() -> Path | None:
            last = self.worker.last()
            return self.keeper.leave(last.frame, for_another) if self.keeper and last else None

        self._report_learning(False)
        self.worker.close()
        self._saver.save(keep)

    def _report_learning(self, learning: bool) -> None:
        """Its file says "interrupted" until the run ends, and the list of runs should know better."""
        if self.keeper and learning:
            self._saver.learning.add(self.keeper)
        elif self.keeper:
            self._saver.learning.discard(self.keeper)

    def summary(self) -> list[str]:
        """For the way out, once it has been left and saved."""
        snapshot, keeper = self.snapshot, self.keeper
        if snapshot is None or keeper is None:
            return []
        run, frame = snapshot.run, snapshot.frame
        if not (keeper.path or (frame.seen and not keeper.demonstration)):
            return []
        state = "stopped" if frame.status == "learning" else frame.status
        line = f"{run.dataset.name}, {run.shape}: {state} after {counted(frame.epoch, 'epoch')}"
        if frame.position:
            line += f" and {counted(frame.position, 'example')}"
        if frame.kept.number != frame.epoch:
            line += f", keeping epoch {frame.kept.number:,}"
        if frame.status != "diverged":
            line += f"; {_score(snapshot)}"
        command = run.command(frame)
        details = [
            str(snapshot.diagnosis or ""),
            f"Repeat it: {command}" if command else "It was changed by hand, so no command repeats it.",
            f"Saved to {keeper.path}" if keeper.path else "",
            *(f"Note: {note}" for note in (*run.dataset.warnings, *keeper.warnings)),
        ]
        return [f"{line}.", *(f"  {detail}" for detail in details if detail)]


def _score(snapshot: Snapshot) -> str:
    dataset = snapshot.dataset
    scores = snapshot.run.evaluation(snapshot.frame).scores
    rows = "its examples" if dataset.test is dataset.train else "the test examples"
    if dataset.classes:
        right = scores["test_accuracy"]
        baseline = scores["baseline_accuracy"]
        return f"{right:.2%} of {rows} right (majority baseline {baseline:.2%})"
    spell: Callable[[object], str] = dataset.target.spell
    return f"RMSE {spell(scores['test_rmse'])} on {rows} (baseline {spell(scores['baseline_rmse'])})"
