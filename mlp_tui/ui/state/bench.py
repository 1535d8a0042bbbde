"""What Gates and Train share: the options, the runs made with them, and steering those runs."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App

from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.state.base import State
from mlp_tui.ui.state.loader import Loader
from mlp_tui.ui.state.pace import Pace
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot, Worker

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run
    from mlp_tui.runs.store import Keeper

SLOW_PANEL_SECONDS = 0.25  # Curves and weight pictures cost far more to draw than they change.


class Bench(State):
    PACES: ClassVar[Sequence[Pace]]

    def __init__(self, app: App[Any], saver: Saver, period: float, options: Options, pace: Pace) -> None:
        super().__init__(app, saver)
        self.options, self.pace = options, pace  # Of the next run.
        self.session: Session | None = None
        self.racers: list[Session] = []  # Runs that differ in one option. They are steered with the rest.
        self.output: Path | None = None  # Where the first run to finish goes.
        self.held = False  # While a view that goes step by step is open, runs start paused.
        self.on_refusal: Callable[[MlpError], object] | None = None  # If the first run cannot start.
        self.load = Loader()
        self.period, self._slow_due = period, 0.0
        self._warned: tuple[str, ...] = ()

    @property
    def sessions(self) -> Sequence[Session]:
        return [self.session, *self.racers] if self.session else self.racers

    @property
    def subject(self) -> Session | None:
        """The session that is saved, tested and summed up."""
        return self.session

    @property
    def snapshot(self) -> Snapshot | None:
        """The newest of the network's run, not of a rival or a racer."""
        return self.session and self.session.snapshot

    @property
    def about_to_start(self) -> bool:
        """Whether a run waits for its data."""
        return False

    @property
    def dataset(self) -> Dataset | None:
        """The one that `options` are about, once it has been read."""
        raise NotImplementedError

    def data_for(self, options: Options) -> Dataset:
        """Read the data that the options name. It is slow, so call it off the UI thread."""
        return self.load(options)

    def adopt(self, racer: Session) -> None:
        """The racer takes the place of the run, with its options and all that it has learned."""
        if self.session:
            same_data = self.session.options.data == racer.options.data
            racer.ghost = self.session.as_ghost() if same_data else None
            self.session.leave(for_another=True)
        self.racers.remove(racer)
        self.session, self.options = racer, racer.options

    def begin(self, options: Options, output: Path | None = None, paused: bool = False) -> None:
        """Start the run that a command or a lesson asks for."""
        raise NotImplementedError

    def choose(self, options: Options) -> None:
        """Turn to other data."""
        raise NotImplementedError

    def change(self, options: Options) -> None:
        """An option was turned."""
        raise NotImplementedError

    def restart(self) -> None:
        raise NotImplementedError

    def next_seed(self) -> None:
        if self.session:
            asked = self.session.options.seed
            seed = asked if asked is not None else self.snapshot.frame.settings.seed if self.snapshot else 1
            self.options = self.session.options.changed(seed=seed + 1)
            self.restart()

    def set_pace(self, pace: Pace) -> None:
        self.pace = pace
        for session in self.sessions:
            session.worker.steer(pace)
        self.changed()

    def turn_pace(self, step: int) -> None:
        at = self.PACES.index(self.pace) if self.pace in self.PACES else len(self.PACES) // 2
        self.set_pace(self.PACES[max(0, min(len(self.PACES) - 1, at + step))])

    def pause(self, paused: bool = True) -> None:
        for session in self.sessions:
            session.worker.steer(paused=paused or session.stopped)
        self.changed()

    def step(self) -> None:
        for session in self.sessions:
            if not session.stopped:
                session.worker.steer(paused=bool(self.pace.speed))
                session.worker.send(lambda run: run.trainer.advance(1))

    def adjust(self, options: Options) -> bool:
        """Apply the options to the run under way, if all that differs can change in mid-run."""
        session, snapshot = self.session, self.snapshot
        if not (session and snapshot and session.learning and snapshot.frame.seen):
            return False
        changes = {name: options[name] for name in OPTIONS if options[name] != session.options[name]}
        live = all(OPTIONS[name].live and value is not None for name, value in changes.items())
        if not live or options.data != session.options.data or (session.just_begun and session.ghost):
            return False
        session.options = options
        session.worker.send(lambda run: run.adjust(**changes))
        return True

    def launch(
        self,
        options: Options,
        build: Callable[[], Run],
        replacing: Session | None,
        paused: bool = False,
        follow: Callable[[Run], Keeper] | None = None,
    ) -> Session:
        """Start a session that `build`s its run. `follow` registers it with the store in an unusual way."""
        session = Session(options, Worker(self.pace, self.period, paused or self.held), self.saver)
        follow = follow or partial(self.saver.store.follow, output=self.output)
        if replacing:
            session.ghost = replacing.as_ghost() if replacing.options.data == options.data else None
            replacing.leave(for_another=True)

        def build_and_follow() -> Run:
            from mlp_engine import threads

            if options.threads:
                threads.limit(options.threads)
            run = build()
            session.keeper = follow(run)
            return run

        session.worker.start(
            self._app, build_and_follow, partial(self._advanced, session), partial(self._failed, session)
        )
        return session

    def leave(self) -> None:
        for session in self.sessions:
            session.leave(for_another=False)
        self.racers = []

    def started(self, first: Snapshot) -> None:
        """The network's run has made its first frame."""
        self.on_refusal = None
        warnings = first.dataset.warnings
        if warnings and warnings != self._warned:  # Once, not at each restart.
            more = f" ({len(warnings) - 1} more when you quit.)" if len(warnings) > 1 else ""
            self.say(warnings[0] + more, "warning")
        self._warned = warnings

    def _failed(self, session: Session, error: MlpError) -> None:
        session.error = str(error)
        if self.on_refusal and session is self.subject:
            self.on_refusal(error)
        self.changed()

    def _advanced(self, session: Session) -> None:
        first, session.announced = not session.announced, True
        if first and session is self.session and session.snapshot:
            self.started(session.snapshot)
        session.offer()
        if session.keeper and session.keeper.output and session.state not in _UNFINISHED:
            self.output = None  # A later run must not replace this one.
        now = time.monotonic()
        slow_too = first or now >= self._slow_due or not session.moving
        if slow_too:
            self._slow_due = now + max(SLOW_PANEL_SECONDS, 2 * self.period)
        self.changed(slow_too)


_UNFINISHED = ("learning", "paused", "diverged")
