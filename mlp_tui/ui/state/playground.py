"""The state of Gates: a network, and a single neuron as its rival, on a problem that fits in a picture."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.plane import fits_a_picture
from mlp_tui.readers.names import CURVES, SHAPES, gates
from mlp_tui.runs.store import Handiwork, Keeper
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.loader import reading_of
from mlp_tui.ui.state.pace import GATHERING, USUAL_GATHERING
from mlp_tui.ui.state.points import STEM, SUFFIX, Point, as_csv, point_files, read_points
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run

OWN_POINTS = "my points"


class Playground(Bench):
    PACES = GATHERING

    def __init__(self, app: App[Any], saver: Saver, period: float) -> None:
        super().__init__(app, saver, period, Options("xor"), USUAL_GATHERING)
        self.rival: Session | None = None
        self.rival_in_hand = False  # While its weights are being set, it is what is saved and tested.
        # Each problem remembers the options that it was last tried with.
        self.problems = {name: Options(name) for name in (*gates(), *SHAPES, *CURVES, OWN_POINTS)}
        self.flips = 0  # Chooses a gate's slice, or which of a shape's points are marked.
        self.points: tuple[Point, ...] = ()
        self._points_file = Handiwork(paths.models, STEM, SUFFIX)
        self._recalled: Path | None = None  # The earlier file that was last brought back.
        self._points_keeper: Keeper | None = None
        self._asked_of_rival: Options | None = None  # If a command asked for the perceptron.
        self._dataset: Dataset | None = None

    @property
    def sessions(self) -> Sequence[Session]:
        return [session for session in (self.session, self.rival, *self.racers) if session]

    @property
    def subject(self) -> Session | None:
        return self.rival if self._asked_of_rival or self.rival_in_hand else self.session

    @property
    def dataset(self) -> Dataset | None:
        return self._dataset

    @property
    def problem(self) -> str:
        name = self.options.data
        return name.lower() if name.lower() in self.problems else name

    @property
    def awaits_points(self) -> bool:
        return self.problem == OWN_POINTS and not self.points

    def demonstrate(self) -> None:
        """Start the opening run on XOR, unless something else was asked for meanwhile."""
        if self.session is None and self.problem == "xor":
            self._start(demonstration=True)

    def data_for(self, options: Options) -> Dataset:
        return self._read(options, self._own_points())

    def adopt(self, racer: Session) -> None:
        super().adopt(racer)
        self.problems[self.problem], self._asked_of_rival = racer.options, None
        if racer.snapshot:
            self.started(racer.snapshot)

    def begin(self, options: Options, output: Path | None = None, paused: bool = False) -> None:
        perceptron = options.recipe == "perceptron"
        self._asked_of_rival = options if perceptron else None
        self.output, self.pace = output, USUAL_GATHERING
        self.options = _data_only(options) if perceptron else options
        self._start(paused)
        for session in self.sessions:
            session.ghost = None

    def choose(self, options: Options) -> None:
        self.options, self._asked_of_rival, self.output, self.flips = options, None, None, 0
        self._start()

    def turn_problem(self, step: int) -> None:
        names = list(self.problems)
        at = names.index(self.problem) if self.problem in names else 0
        self.choose(self.problems[names[(at + step) % len(names)]])

    def flip(self) -> None:
        self.flips += 1
        self.changed()

    def change(self, options: Options) -> None:
        self.options = self.problems[self.problem] = options
        if self.adjust(options):
            self.changed()
        else:
            self._asked_of_rival = None
            self._start()

    def restart(self) -> None:
        self._start()

    def restart_rival(self, paused: bool) -> None:
        options = self._asked_of_rival or _data_only(self.options)
        build = partial(self._build_rival, options, self._own_points())
        follow = None if self._asked_of_rival else partial(self.saver.store.follow, demonstration=True)
        self.rival = self.launch(options, build, self.rival, paused, follow)

    def put_point(self, x: float, y: float, label: int) -> None:
        spot = round(x, 3), round(y, 3)
        self.set_points([*(point for point in self.points if point[:2] != spot), (*spot, label)])

    def remove_point(self, x: float, y: float) -> None:
        """Remove the point nearest to that place."""
        nearest = min(self.points, key=lambda point: math.dist(point[:2], (x, y)), default=None)
        self.set_points([point for point in self.points if point != nearest])

    def set_points(self, points: Sequence[Point]) -> None:
        """Their file follows each change. Clearing leaves it as it was, and new points start another."""
        if points:
            self.saver.save_newest(self._points_file, partial(self._points_file.keep, as_csv(points)))
        else:
            self._leave_points_file()
        self._recalled = None
        self._learn_points(points)

    def recall_points(self) -> None:
        """Bring back the newest other set, and at each further call an older one. Its file stays as it is."""
        files = point_files()
        after = files.index(self._recalled) + 1 if self._recalled in files else 0
        for file in files[after:] + files[:after]:
            self._recalled = file
            if as_csv(points := read_points(file)) != as_csv(self.points):
                self._leave_points_file()
                self._learn_points(points)
                self.say(f"These are the points of {file.name}.")
                return
        self.say("There are no other points yet.")

    def started(self, first: Snapshot) -> None:
        self._dataset = first.dataset
        super().started(first)

    def _leave_points_file(self) -> None:
        self._points_file, self._points_keeper = self._points_file.another(), None

    def _learn_points(self, points: Sequence[Point]) -> None:
        self.points = tuple(points)
        self.choose(self.problems[OWN_POINTS])
        for session in self.sessions:
            session.ghost = None

    def _own_points(self) -> tuple[Point, ...] | None:
        return self.points if self.problem == OWN_POINTS else None

    def _start(self, paused: bool = False, demonstration: bool = False) -> None:
        self.problems[self.problem] = self.options
        points, store = self._own_points(), self.saver.store
        if points == ():
            self.leave()
            self.session = self.rival = self._dataset = None
        else:
            follow = self._follow_points if points else None
            if demonstration or self._asked_of_rival:
                follow = partial(store.follow, demonstration=True)
            build = partial(self._build, self.options, points)
            self.session = self.launch(self.options, build, self.session, paused, follow)
            self.restart_rival(paused)
        self.changed()

    def _follow_points(self, run: Run) -> Keeper:
        """Each new point starts a run, which takes over the file of one that it cuts short."""
        run.changed_by_hand = True
        earlier = self._points_keeper
        grown = earlier and earlier.run.options == run.options and earlier.run.trainer.status == "learning"
        self._points_keeper = self.saver.store.follow(run, instead_of=earlier if grown else None)
        return self._points_keeper

    def _read(self, options: Options, points: Sequence[Point] | None) -> Dataset:
        from mlp_tui.readers.shapes import placed_points

        dataset = placed_points(points) if points else self.load(options)
        if not fits_a_picture(dataset):
            raise MlpError(f"{dataset.name} does not fit on a map. Open it on the Train screen.")
        return dataset

    def _build(self, options: Options, points: Sequence[Point] | None) -> Run:
        from mlp_tui.runs.run import Run

        return Run(options, self._read(options, points))

    def _build_rival(self, options: Options, points: Sequence[Point] | None) -> Run:
        """A perceptron or, for a quantity, a straight line."""
        from mlp_tui.runs.run import Run

        dataset = self._read(options, points)
        if not options.recipe and dataset.classes:
            options = options.changed(recipe="perceptron")
        elif not options.recipe:
            options = options.changed(hidden=(), ramps=0 if dataset.encoding else None)
        return Run(options, dataset)


def _data_only(options: Options) -> Options:
    return reading_of(options).changed(limit=options.limit, inputs=options.inputs)
