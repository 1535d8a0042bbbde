"""The bridge to the engine: a thread that trains at a pace and leaves the newest frame in a slot."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, final

from textual.message_pump import MessagePump

from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.state.background import in_background, tell
from mlp_tui.ui.state.pace import Pace

if TYPE_CHECKING:
    from mlp_engine.frames import Frame
    from mlp_tui.runs.diagnosis import Diagnosis
    from mlp_tui.runs.run import Run

DIAGNOSIS_SECONDS = 1.0
SPEED_SECONDS = 0.5
LAST_FRAME_SECONDS = 1.0  # How long a save waits for a worker that is busy, as with a compile.


@final
@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Run  # Its trainer belongs to the worker. The rest may be read from any thread.
    frame: Frame
    diagnosis: Diagnosis | None
    speed: float  # Examples a second by the clock, waits included.

    @property
    def dataset(self) -> Dataset:
        return self.run.dataset


class Worker:
    """Only the worker's thread touches the trainer. Others `send` it things to do between two slices."""

    def __init__(self, pace: Pace, period: float, paused: bool = False) -> None:
        self.pace, self.paused, self._period = pace, paused, period
        self.share = 1.0  # Of the time, the most that it may spend learning.
        self.newest: Snapshot | None = None
        self.first: Snapshot | None = None  # A busy UI may miss it as the newest.
        self._orders: SimpleQueue[Callable[[Run], object]] = SimpleQueue()
        self._closed = self._announced = False
        self._ended = Event()
        self._owed = 0.0  # Examples that the pace has allowed and that are not yet learned.
        self._speed = 0.0
        self._timed_from = (0.0, 0)  # A time, and the examples seen by then.
        self._diagnosed = (-math.inf, -1)  # The time and the epoch of the last diagnosis.

    def start(
        self,
        owner: MessagePump,
        build: Callable[[], Run],
        changed: Callable[[], object],
        failed: Callable[[MlpError], object],
    ) -> None:
        """`changed` is called on the UI thread, once for all the frames made since its last call."""

        def deliver() -> None:
            shown, began = self.newest, time.monotonic()
            if not self._closed:
                changed()
            # A rest as long as the work. Else slow frames would follow each other, and keys never get a turn.
            asyncio.get_running_loop().call_later(time.monotonic() - began, rested, shown)

        def rested(shown: Snapshot | None) -> None:
            self._announced = False
            if self.newest is not shown:
                self.first = self.first or self.newest
                announce()

        def announce() -> None:
            if not self._announced:
                self._announced = True
                tell(owner, deliver)

        def work() -> None:
            try:
                if not self._closed:
                    self._loop(build(), announce)
            finally:
                self._ended.set()

        def report(error: MlpError) -> None:
            if not self._closed:
                failed(error)

        in_background(owner, work, lambda _: None, report)

    def send(self, order: Callable[[Run], object] = lambda run: None) -> None:
        self._orders.put(order)

    def steer(self, pace: Pace | None = None, paused: bool | None = None) -> None:
        if pace is not None:
            self.pace = pace
        if paused is not None:
            self.paused = paused
        self.send()

    def close(self) -> None:
        """The orders sent so far are still obeyed."""
        self._closed = True
        self.send()

    def last(self) -> Snapshot | None:
        """After `close`, and off the UI thread."""
        if self.newest:
            self._ended.wait(LAST_FRAME_SECONDS)
        return self.newest

    def _loop(self, run: Run, announce: Callable[[], None]) -> None:
        last, ordered = time.monotonic(), True
        while not self._closed:
            if ordered or self._has_moved(run):
                self.newest = self._snapshot(run)
                announce()
            moving = run.trainer.status == "learning" and not self.paused and self.pace.speed > 0
            ordered = self._obey(run, max(0.0, last + self._period - time.monotonic()) if moving else None)
            now = time.monotonic()
            if not moving:
                self._owed, self._speed, self._timed_from = 0.0, 0.0, (now, run.trainer.seen)
            elif not self.paused and not self._closed:
                self._learn(run, now - last)
            last = now
        self._obey(run, 0)
        self.newest = self._snapshot(run)

    def _has_moved(self, run: Run) -> bool:
        frame = self.newest and self.newest.frame
        return frame is None or (frame.seen, frame.status) != (run.trainer.seen, run.trainer.status)

    def _obey(self, run: Run, wait: float | None) -> bool:
        """Carry out the orders, after waiting so long for the first. Says whether there were any."""
        try:
            self._orders.get(timeout=wait)(run)
        except Empty:
            return False
        while not self._orders.empty():
            self._orders.get()(run)
        return True

    def _learn(self, run: Run, elapsed: float) -> None:
        trainer, seen = run.trainer, run.trainer.seen
        speed = self.pace.examples_per_second(trainer.epoch, trainer.epoch_size)
        if math.isinf(speed):
            trainer.advance_for(self.share * self._period)
            return
        # After a stall, it does not race to catch up.
        most_owed = max(1.0, speed * max(0.3, 2 * self._period))
        self._owed = min(self._owed + speed * elapsed, most_owed)
        if self._owed >= 1:
            trainer.advance_for(self.share * self._period, int(self._owed))
            self._owed -= trainer.seen - seen

    def _snapshot(self, run: Run) -> Snapshot:
        from mlp_tui.runs.diagnosis import diagnose

        frame, now = run.trainer.frame(), time.monotonic()
        since, seen = self._timed_from
        if not since or now - since >= SPEED_SECONDS:
            self._speed = (frame.seen - seen) / (now - since)
            self._timed_from = (now, frame.seen)
        diagnosis = self.newest.diagnosis if self.newest else None
        due = now - self._diagnosed[0] > DIAGNOSIS_SECONDS and frame.epoch != self._diagnosed[1]
        if due or frame.status != "learning":
            diagnosis = diagnose(frame, run.dataset)
            self._diagnosed = (now, frame.epoch)
        return Snapshot(run, frame, diagnosis, self._speed)
