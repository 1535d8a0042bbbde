"""One learner: its map, its answers, its error curve and its state."""

import math

import numpy as np
from textual.geometry import Region

from mlp_tui.problem.dataset import Part
from mlp_tui.text import counted, shortened
from mlp_tui.ui.paint.lines import Line, airy, centred, prose, spread
from mlp_tui.ui.paint.look import class_role, look_of
from mlp_tui.ui.state.answers import mean_outputs
from mlp_tui.ui.state.base import STARTING
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.map import Map, Scene, affordable_rows, colour_key
from mlp_tui.ui.widgets.panel import Panel
from mlp_tui.ui.widgets.status import badge, trouble

# Of more examples, a sample is scored for each frame. A large network can afford only the fewest.
MOST_SCORED, FEWEST_SCORED = 5000, 300
MOST_STATUS_LINES = 4
_WITH_CURSOR = "Put down points of both colours: a for blue, d for orange, or click."
_WITHOUT_CURSOR = "There are no points yet. Click on the plane, or press e."


class Learner(Panel):
    def __init__(self, playground: Playground, name: str = "Network") -> None:
        self.map, self.curve = Map(), Curves(framed=False)
        self._table, self._status = Label(self._truth_table), Label(self._status_lines)
        super().__init__(name, self.map, self._table, self.curve, self._status)
        self.with_curve = True  # Unless the view shows it elsewhere.
        self._playground, self._learner = playground, name
        self._session: Session | None = None
        self._snapshot: Snapshot | None = None

    def show(self, session: Session | None, slow_too: bool) -> None:
        """The last run stays on view until the next has a frame, so that a restart does not flicker."""
        self._session, snapshot = session, session and session.snapshot
        if session is None or snapshot or session.error:
            if snapshot is not self._snapshot or slow_too:
                self._snapshot = snapshot
                self.map.scene = snapshot and Scene.of(snapshot, self._playground.flips)
                self.map.shows_empty_plane = self._playground.awaits_points
                self._table.refresh()
                self._status.refresh()
            if slow_too:
                self.curve.snapshot, self.curve.ghost = snapshot, session and session.ghost
        if slow_too:
            self._label_frame()
            self._status.refresh()
            self.rearrange()

    def redraw(self) -> None:
        """`show` knows what has changed, and the rest would cost a frame's time."""

    def resized(self) -> None:
        self._label_frame()

    def place_inside(self, area: Region) -> Places:
        snapshot = self._snapshot
        # Before the first frame, the layout is that of the opening gate.
        is_gate = snapshot.dataset.kind == "gate" if snapshot else not self._playground.awaits_points
        body, status = rows(area, 1.0, 2)
        picture, curve = body, Region()
        if self.with_curve and body.width >= 4 * body.height + 10:
            picture, curve = columns(body, 3.0, 2.0)
        elif self.with_curve and body.height >= (14 if is_gate else 23):
            picture, curve = rows(body, 1.0, max(5, body.height // 3))
        # A gate's table tells its score, and other problems need a line for it.
        wanted = len(self._words(area.width)) + (1 if snapshot and not is_gate else 0)
        if (more := min(wanted, MOST_STATUS_LINES) - status.height) > 0:
            # The lines come from the curve, if that is below, so that the two maps stay alike.
            status = status.grow((more, 0, 0, 0))
            picture, curve = (each.intersection(body.shrink((0, 0, more, 0))) for each in (picture, curve))
        if not (is_gate and snapshot):
            plane, table = columns(picture, 1.0, 1)
        elif picture.height >= 24 and 2 * picture.height > picture.width - 8:
            # With the table beside it, the map would be a strip.
            plane, table = rows(
                picture.shrink((0, 1, 0, 0)), 1.0, 6 if len(snapshot.dataset.train) <= 4 else 10
            )
        else:
            plane, table = columns(picture, 1.0, 17 if picture.width < 64 else 25)
        return {self.map: plane, self._table: table, self.curve: curve, self._status: status}

    def _label_frame(self) -> None:
        key = colour_key(self.map.scene, look_of(self.app), self.outer_size.width - 6)
        self.label(self._title(), badge(self._session) if self._session else [], key)

    def _title(self) -> str:
        if (snapshot := self._snapshot) is None:
            return self._learner
        is_line = self._learner == "Perceptron" and not snapshot.dataset.classes
        return f"{'Straight line' if is_line else self._learner} {snapshot.run.shape}"

    def _words(self, width: int) -> list[Line]:
        """What it waits for, or what went wrong. Nothing, if all is well."""
        if self._playground.awaits_points:
            return prose([[(_WITH_CURSOR if self.map.cursor else _WITHOUT_CURSOR, "dim")]], width)
        if self._session and (words := trouble(self._session)):
            return prose([words], width + 1)
        return [] if self._snapshot else prose([[(STARTING, "dim")]], width)

    def _status_lines(self, width: int, height: int) -> list[Line]:
        words, snapshot = self._words(width), self._snapshot
        if snapshot is None or len(words) >= height:
            return words
        return [_scores(snapshot, width), *(words or [_progress(snapshot, width)])]

    def _truth_table(self, width: int, height: int) -> list[Line]:
        if (snapshot := self._snapshot) is None or (scene := self.map.scene) is None or width < 10:
            return []
        dataset = snapshot.dataset
        in_slice = scene.plane.rows_of(dataset.train)
        shown = np.arange(len(dataset.train)) if len(dataset.train) < height else in_slice[: height - 1]
        part = dataset.train.take(shown)
        inputs = part.inputs[:, :2] if dataset.inputs.extras else part.inputs
        between = "" if inputs.shape[1] > 3 and np.isin(inputs, (0, 1)).all() else " "
        given = [shortened(between.join(f"{value:g}" for value in row), width - 12) for row in inputs]
        outputs = mean_outputs(scene.networks, part.inputs)
        guesses = dataset.target.guesses(outputs)
        side = max([2, *map(len, given)])
        gap = "   " if width - side > 18 else " "
        lines: list[Line] = [[(f"{'in':^{side}}{gap}want{gap} got", "dim")]]
        for text, label, guess, values, here in zip(
            given, part.labels, guesses, outputs, np.isin(shown, in_slice), strict=True
        ):
            got = f"{values[-1]:4.2f}"[:4] if len(dataset.classes) == 2 else dataset.classes[guess]
            lines.append(
                [
                    (f"{text:^{side}}{gap}", "text" if here else "dim"),
                    (f"{dataset.classes[label]:^4}{gap}", f"bold {class_role(label)}"),
                    (f"{got:>4} ", "bright"),
                    ("✓", "bold good") if guess == label else ("✗", "bold bad"),
                ]
            )
        return centred(airy(lines, height), width, height)


def _scores(snapshot: Snapshot, width: int) -> Line:
    dataset = snapshot.dataset
    train: Line = [(f" {_score(snapshot, dataset.train)}", "bold bright")]
    train.append((" right" if dataset.classes else " RMSE", "dim"))
    if dataset.test is dataset.train:
        return train
    return spread(train, [("held out ", "dim"), (f"{_score(snapshot, dataset.test)} ", "bold orange")], width)


def _score(snapshot: Snapshot, whole: Part) -> str:
    most = min(MOST_SCORED, max(FEWEST_SCORED, affordable_rows(snapshot.frame.networks)))
    dataset = snapshot.dataset
    part = whole.take(slice(None, None, math.ceil(len(whole) / most) | 1))
    guesses = dataset.target.guesses(mean_outputs(snapshot.frame.networks, part.inputs))
    about = "≈" if len(part) < len(whole) else ""
    if not dataset.classes:
        return about + dataset.target.spell(np.hypot.reduce(guesses - part.labels) / np.sqrt(len(part)))
    right = np.count_nonzero(guesses == part.labels)
    return f"{right} of {len(part)}" if len(whole) <= 32 else f"{about}{right / len(part):.1%}"


def _progress(snapshot: Snapshot, width: int) -> Line:
    frame = snapshot.frame
    if frame.kept.number != frame.epoch:
        return [(f" Showing epoch {frame.kept.number:,}, the best.", "good")]
    if frame.status == "learned":
        return [(f" Learned in {counted(frame.epoch, 'epoch')}.", "good")]
    settings: Line = [(f"rate {frame.settings.rate:g} · seed {frame.settings.seed} ", "dim")]
    return spread([(" epoch ", "dim"), (f"{frame.epoch:,}", "bold text")], settings, width)
