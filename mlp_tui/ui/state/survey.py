"""A run's loss surface as the app holds it: the map, the run's trail, and the race from a chosen start."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.insight.descents import Descent
    from mlp_tui.insight.surface import Surface
    from mlp_tui.runs.run import Run

LEAST_MOVE = 0.002  # Of the map, for the trail to get another point.
MOST_TRAIL = 1000
MOST_DOUBLINGS = 10
STEPS_A_SECOND = 30


class Survey:
    """All the work is done off the UI thread, and only when `follow` or the user asks for it."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._queue = bench, bench.queue()
        self._run: Run | None = None
        self._rates: dict[str, float] = {}
        self._trail: list[NDArray[Any]] = []
        self._rehearsed = 0  # How many of the rehearsal's stops the run has passed.
        self.surface: Surface | None = None
        self.fault = ""
        self.start = np.zeros(2)
        self.doublings = 0  # Of the usual rates.
        self.confined = False  # Whether the descents are held on the plane.
        self.descents: list[Descent] = []
        self.step, self._began = 0, 0.0  # How far they have been shown, and since when.
        self.here = np.zeros(3)  # The run's place, and its distance from the plane.
        self.loss = self.rate = 0.0

    @property
    def last_step(self) -> int:
        return max([0, *(len(descent.losses) - 1 for descent in self.descents)])

    @property
    def trail(self) -> NDArray[Any]:
        """The run so far: rows like `here`."""
        return np.array([*self._trail, self.here])

    def follow(self, snapshot: Snapshot) -> None:
        if snapshot.run is not self._run:
            self._run, self.surface, self.fault, self.descents = snapshot.run, None, "", []
            self._queue.ask(partial(_survey, snapshot.run), partial(self._arrived, snapshot.run))
        elif surface := self.surface:
            self._track(surface, snapshot)

    def race_from(self, place: NDArray[Any]) -> None:
        if surface := self.surface:
            self.start = start = place.clip(surface.low, surface.high)
            rates = {name: rate * 2.0**self.doublings for name, rate in self._rates.items()}
            work = partial(_race, surface, start, rates, self.confined)
            self._queue.ask(work, partial(self._raced, surface))
            self._bench.changed()

    def replay(self) -> None:
        self.step, self._began = 0, time.monotonic()
        self._bench.changed()

    def tick(self) -> None:
        self.step = min(self.last_step, int((time.monotonic() - self._began) * STEPS_A_SECOND))

    def turn_rates(self, step: int) -> None:
        self.doublings = max(-MOST_DOUBLINGS, min(MOST_DOUBLINGS, self.doublings + step))
        self.race_from(self.start)

    def _track(self, surface: Surface, snapshot: Snapshot) -> None:
        """The rehearsal supplies the way that the run took out of sight, unless it was changed by hand."""
        frame, way = snapshot.frame, surface.way
        place, distance = surface.plane.shadow(frame.network.parameters[surface.positions])
        self.here, self.loss = np.append(place, distance), self._probe.loss(frame.network.parameters)
        self.rate = frame.settings.rate
        if not snapshot.run.changed_by_hand:
            passed = int(np.searchsorted(way.seen, frame.seen))
            self._trail += list(
                np.column_stack([surface.places, surface.distances])[self._rehearsed : passed]
            )
            self._rehearsed = passed
        uncharted = snapshot.run.changed_by_hand or frame.seen > way.seen[-1]
        moved = not self._trail or np.abs(self.here - self._trail[-1]).max() > LEAST_MOVE * surface.span
        if uncharted and moved:
            if len(self._trail) > MOST_TRAIL:
                self._trail = self._trail[::2]
            self._trail.append(self.here)

    def _arrived(self, run: Run, outcome: tuple[Surface, dict[str, float]] | str) -> None:
        if run is not self._run:
            return
        if isinstance(outcome, str):
            self.fault = outcome
            self._bench.changed()
        else:
            self.surface, self._rates = outcome
            self._probe = self.surface.probe()
            self._trail = []
            self._rehearsed = 0
            self.doublings = 0
            self.race_from(self.surface.usual_start)

    def _raced(self, surface: Surface, descents: list[Descent]) -> None:
        if surface is self.surface:
            self.descents = descents
            self.replay()


def _survey(run: Run) -> tuple[Surface, dict[str, float]] | str:
    from mlp_tui.insight.descents import usual_rates
    from mlp_tui.insight.surface import Surface

    try:
        surface = Surface(run)
        return surface, usual_rates(surface)
    except MlpError as error:
        return str(error)


def _race(surface: Surface, start: NDArray[Any], rates: dict[str, float], confined: bool) -> list[Descent]:
    from mlp_tui.insight.descents import descend

    return [descend(surface, name, start, rate, confined=confined) for name, rate in rates.items()]
