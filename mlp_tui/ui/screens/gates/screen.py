"""The Gates screen: a perceptron and a network on the same problem, side by side."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.ui.loader import Loader
from mlp_tui.ui.pace import GATHERING, USUAL_GATHERING, Pace
from mlp_tui.ui.screens.dialogs import pick_file
from mlp_tui.ui.screens.gates import placing
from mlp_tui.ui.screens.gates.by_hand import ByHand
from mlp_tui.ui.screens.gates.learner import Learner
from mlp_tui.ui.screens.gates.maps import NeuronMaps
from mlp_tui.ui.screens.gates.plane import Plane, slices
from mlp_tui.ui.screens.gates.playground import LIVE, playground_dials
from mlp_tui.ui.screens.gates.problems import Problems, is_shipped
from mlp_tui.ui.screens.learning import LearningScreen
from mlp_tui.ui.screens.tuning import Tuning
from mlp_tui.ui.session import Session
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.chrome import Hint
from mlp_tui.ui.widgets.dials import Dial, Dials

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run
    from mlp_tui.ui.app import MlpApp

OPENING = Options("xor")


class GatesScreen(LearningScreen):
    HELP_TITLE = "Gates"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "across(-1)", "Choose the problem", key_display="← →"),
        Binding("z", "next_slice", "Flip a gate's third input; on shapes, mark the held-out points"),
        Binding("o", "mode('options')", "Options: ↑ ↓ choose, ← → change. Rate and L2 change in mid-run"),
        Binding("h", "mode('neurons')", "A map for each hidden neuron"),
        Binding("p", "mode('by hand')", "Set the perceptron's weights by hand, and see its line and rule"),
        Binding(
            "e", "mode('placing')", "Your own points: arrows move, a or click blue, d or right-click orange"
        ),
        Binding("a", "edit_points('blue')"),
        Binding("d", "edit_points('orange')"),
        Binding(
            "x,backspace",
            "edit_points('remove')",
            "Remove the nearest of your points, or all",
            key_display="x c",
        ),
        Binding("c", "edit_points('clear')"),
        Binding("f", "pick_file", "Open a truth table, or a table with two numeric features (or drop it)"),
    ]

    def __init__(self, shell: MlpApp) -> None:
        super().__init__(shell, OPENING, USUAL_GATHERING)
        self.mode = "plain"
        self.rival: Session | None = None  # The perceptron; `session` is the network.
        self.perceptron, self.network = (
            Learner("Perceptron", self._clicked),
            Learner("Network", self._clicked),
        )
        self.problems, self.neurons = Problems(self.choose), NeuronMaps("Hidden neurons")
        self.option_dials, self.by_hand = Dials("Options", self._dials), ByHand(lambda: self.rival)
        self.placing = placing.Placing()
        self._rival_options: Options | None = None  # If a command asked for the perceptron.
        self._load = Loader()
        self._asked_for = False  # The opening demonstration is not worth a file.

    @property
    def sessions(self) -> Sequence[Session]:
        return [session for session in (self.session, self.rival) if session]

    @property
    def subject(self) -> Session | None:
        return self.rival if self._rival_options or self.mode == "by hand" else self.session

    @property
    def dials(self) -> Dials | None:
        return {"options": self.option_dials, "by hand": self.by_hand.dials}.get(self.mode)

    @property
    def paces(self) -> Sequence[Pace]:
        return GATHERING

    def panels(self) -> Iterable[Widget]:
        groups = self.perceptron.all, self.network.all, self.by_hand.all, self.stepper.all
        return [
            self.problems,
            self.neurons,
            self.option_dials,
            *(panel for group in groups for panel in group),
        ]

    def place(self, area: Region) -> Places:
        if self.walk:
            return self.stepper.place(area)
        problems, body = rows(area, 1, 1.0)
        left, right = columns(body, 1.0, 1.0)
        places: Places = {self.problems: problems}
        if self.mode == "by hand":
            return places | self.perceptron.place(left) | self.by_hand.place(right)
        if self.mode == "options":
            dials, neurons = rows(left, 15 if left.height >= 26 else left.height, 1.0)
            places |= {self.option_dials: dials, self.neurons: neurons}
        else:
            places |= {self.neurons: left} if self.mode == "neurons" else self.perceptron.place(left)
        return places | self.network.place(right)

    def hints(self) -> Sequence[Hint]:
        steering, done = self.steering_hints(), Hint("esc", "done", "escape")
        if self.walk:
            return steering
        if self.mode == "placing":
            return [
                Hint("a", "blue"),
                Hint("d", "orange"),
                Hint("x", "remove"),
                Hint("c", "clear"),
                done,
                Hint("s", "save"),
            ]
        if self.dials:
            return [Hint("↑↓", "choose", "down"), Hint("←→", "change", "right"), done, *steering]
        depth = [Hint("o", "options"), Hint("b", "backprop"), Hint("L", "lessons"), Hint("h", "neurons")]
        more = [Hint("p", "by hand"), Hint("e", "my points"), Hint("f", "file"), Hint("s", "save")]
        snapshot = self.network.map.snapshot
        flip = (
            [Hint("z", "flip x3" if snapshot.run.dataset.features == 3 else "slice")]
            if snapshot and len(slices(snapshot.run.dataset)) > 1
            else []
        )
        return [
            Hint("←→", "problem", "right"),
            *flip,
            steering[0],
            *depth,
            *steering[1:],
            *more,
        ]

    def on_mount(self) -> None:
        if self.session is None and self.options is OPENING:
            self.call_after_refresh(self._open_demonstration)  # The first frame comes before numba loads.

    def adopt(self, options: Options, output: Path | None, view: str, paused: bool) -> None:
        perceptron = options.recipe == "perceptron"
        self.mode = view if view in ("options", "neurons", "by hand") else "plain"
        self._rival_options, self.output, self.pace = options if perceptron else None, output, USUAL_GATHERING
        self.option_dials.start_on = "Rate" if options.rate else None
        self.options = _data_only(options) if perceptron else options
        self._start(paused or self.mode == "by hand", fresh=True)

    def restart(self, paused: bool = False) -> None:
        self._start(paused or self.mode == "by hand", fresh=False)

    def show(self, slow_too: bool) -> None:
        self.perceptron.show(self.rival, slow_too)
        self.network.show(self.session, slow_too)
        snapshot = self.network.map.snapshot
        aside = f"pace {self.pace.label}"
        if snapshot and len(further := Plane.of(snapshot.run.dataset, self.neurons.chosen_slice).further):
            aside = " ".join(f"x{i}={value:g}" for i, value in enumerate(further[:3], 3)) + f" · {aside}"
        elif snapshot and snapshot.run.dataset.kind != "gate" and self.network.map.held_out:
            aside = "held-out points"
        if aside != self.problems.aside:
            self.problems.aside = aside
            self.problems.refresh()
        if slow_too:
            self.neurons.snapshot = snapshot
            self.option_dials.refresh()
            self.by_hand.refresh()
        for learner in (self.perceptron, self.network):
            learner.map.cursor = self.placing.cursor if self.mode == "placing" else None

    def farewell(self) -> list[str]:
        for session in self.sessions:
            by_hand = session.snapshot and session.snapshot.run.changed_by_hand and self._points() is None
            if by_hand and session.unsaved and session is not self.subject:
                self.archive.keep(session, "The run that you changed by hand is kept in")
        return super().farewell() if self._asked_for else []

    def action_pick_file(self) -> None:
        pick_file(
            self.app,
            "A truth table, or a table with two numeric features",
            lambda path: self.open_files([path]),
        )

    def action_save(self) -> None:
        self._asked_for = True
        super().action_save()

    def action_mode(self, mode: str) -> None:
        self.walk, self.mode = None, "plain" if mode == self.mode and not self.walk else mode
        if self.mode == "placing" and self.options.data != placing.NAME:
            self.choose(self.problems.known(placing.NAME))
        elif self.mode == "by hand" and self.session:
            self.session.worker.steer(paused=True)
            self._asked_for = True
            self._start_rival(paused=True)
        self.refresh_all()

    def action_back(self) -> None:
        self.mode = self.mode if self.walk else "plain"
        super().action_back()

    def action_across(self, step: int) -> None:
        if self.walk or self.dials:
            super().action_across(step)
        elif self.mode == "placing":
            self._move_cursor(step, 0)
        else:
            self.choose(self.problems.neighbour(step))

    def action_down(self, step: int) -> None:
        if self.mode == "placing" and not self.walk:
            self._move_cursor(0, -step)
        else:
            super().action_down(step)

    def action_next_slice(self) -> None:
        for view in (self.perceptron.map, self.network.map, self.neurons):
            view.chosen_slice += 1
        self.perceptron.map.held_out = self.network.map.held_out = bool(self.neurons.chosen_slice % 2)
        self.refresh_all()

    def action_edit_points(self, edit: str) -> None:
        if self.mode != "placing" or self.walk:
            return
        if edit == "clear":
            self._keep_points()
            self.placing.points = []
        elif edit == "remove":
            self.placing.remove_nearest()
        else:
            self.placing.put(int(edit == "orange"))
        self._start(paused=False, fresh=True)

    def _open_demonstration(self) -> None:
        if self.session is None and self.options is OPENING:
            self._start(paused=False, fresh=True)
            self._asked_for = False

    def choose(self, options: Options) -> None:
        self._keep_points()
        self.options, self._rival_options, self.output = options, None, None
        if options.data != placing.NAME and self.mode == "placing":
            self.mode = "plain"
        self._start(paused=self.mode == "by hand", fresh=True)

    def _start(self, paused: bool, fresh: bool) -> None:
        options, self._asked_for = self.options, True
        self.problems.remember(options)
        self._keep_replaced()
        if self._points() == []:
            for session in self.sessions:
                session.worker.close()
            self.session = self.rival = None
        else:
            output = None if self._rival_options else self.output
            self.session = self.launch(
                partial(self._build, options, self._points()), self.session, paused, output
            )
            self.session.save_data = placing.write_points if self._points() else None
            rival = self._start_rival(paused)
            if fresh:
                self.session.ghost = rival.ghost = None
        self.refresh_all()

    def _start_rival(self, paused: bool) -> Session:
        options = self._rival_options or replace(_data_only(self.options), recipe="perceptron")
        output = self.output if self._rival_options else None
        self.rival = self.launch(partial(self._build, options, self._points()), self.rival, paused, output)
        return self.rival

    def _points(self) -> list[tuple[float, float, int]] | None:
        return list(self.placing.points) if self.options.data == placing.NAME else None

    def _keep_replaced(self) -> None:
        """A shipped problem is a key away. The user's own data, and what was done by hand, are not."""
        main = self.rival if self._rival_options else self.session
        for session in self.sessions:
            if (
                session.snapshot
                and session.unsaved
                and (data := session.snapshot.run.options.data) != placing.NAME
            ):
                own_data = session is main and not is_shipped(data) and not session.just_begun
                if own_data or session.snapshot.run.changed_by_hand:
                    self.archive.keep(session, "The earlier run is kept in")

    def _keep_points(self) -> None:
        points = self._points()
        if points and points != self.placing.kept and self.session and self.session.snapshot:
            self.placing.kept = points
            self.archive.keep(self.session, "Your points and their network are kept in")

    def _build(self, options: Options, points: list[tuple[float, float, int]] | None) -> Run:
        from mlp_tui.readers.shapes import placed_points
        from mlp_tui.runs.run import Run

        dataset = placed_points(points) if points else self._load(options)
        if dataset.kind == "images" or (dataset.encoding and not dataset.encoding.plane):
            raise MlpError(f"{dataset.name} does not fit on a map. Open it on the Train screen.")
        run = Run(options, dataset)
        run.changed_by_hand = bool(points)
        return run

    def _dials(self) -> list[Dial]:
        if (snapshot := self.network.map.snapshot) is None:
            return []
        dataset = snapshot.run.dataset
        tuning = Tuning(self.options, snapshot.frame.settings, self._change)
        return playground_dials(tuning, dataset.features == 2 or bool(dataset.extra_inputs))

    def _change(self, **changes: Any) -> None:
        self.options, self._asked_for = replace(self.options, **changes), True
        session = self.session
        under_way = session and session.snapshot and session.learning and session.snapshot.frame.seen
        if session and under_way and set(changes) <= LIVE and not (session.just_begun and session.ghost):
            self.problems.remember(self.options)
            session.worker.send(lambda run: run.adjust(**changes))
        else:
            self._rival_options = None
            self.restart()

    def _clicked(self, across: float, up: float, other: bool) -> None:
        if self.options.data != placing.NAME:
            self.shell.say("Press e to put down points of your own.")
            return
        self.mode, self.placing.cursor = "placing", (across, up)
        self.action_edit_points("orange" if other else "blue")

    def _move_cursor(self, across: int, up: int) -> None:
        cell = 1 / max(8, self.network.map.outer_size.height)
        self.placing.move(across * cell, up * cell)
        self.show(slow_too=False)


def _data_only(options: Options) -> Options:
    return Options(
        options.data, limit=options.limit, noise=options.noise, inputs=options.inputs, table=options.table
    )
