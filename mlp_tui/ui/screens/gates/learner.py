"""One learner's column: its map, its answers, its error curve and its state."""

from collections.abc import Callable

import numpy as np
from textual.geometry import Region

from mlp_engine.frames import Frame
from mlp_tui.text import counted, shortened
from mlp_tui.ui.lines import Line, centred, fitted, spread, wrapped
from mlp_tui.ui.look import CLASS_MARKS, CLASS_ROLES
from mlp_tui.ui.screens.gates.maps import DecisionMap
from mlp_tui.ui.screens.gates.plane import Plane, plain_inputs
from mlp_tui.ui.screens.status import STARTING, badge, trouble
from mlp_tui.ui.session import Session
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Canvas, Label
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.worker import Snapshot

FACTS_WIDTH = 17


class Learner:
    def __init__(self, name: str, clicked: Callable[[float, float, bool], object]) -> None:
        self._name = name
        self.session: Session | None = None
        self.frame, self.map, self.curve = Canvas(name), DecisionMap(clicked), Curves()
        self.facts, self.status = Label(self._facts), Label(self._status)
        self.all = [self.frame, self.map, self.facts, self.curve, self.status]

    def place(self, area: Region) -> Places:
        inner = area.shrink((1, 1, 1, 1))
        words = 3 if inner.width < 44 else 2
        spare = inner.height - words
        side = max(3, min(spare * 2 // 3 if spare > 11 else spare - 4, (inner.width - FACTS_WIDTH - 1) // 2))
        top, _, curve, status = rows(inner, side, int(spare - side > 6), 1.0, words)
        _, plane, facts = columns(top, int(inner.width > 30), 2 * side, 1.0)
        return {self.frame: area, self.map: plane, self.facts: facts, self.curve: curve, self.status: status}

    def show(self, session: Session | None, slow_too: bool) -> None:
        """The last run stays on view until the next has a frame, so that a restart does not flicker."""
        self.session = session
        snapshot = session and session.snapshot
        if session is None or snapshot or session.error:
            changed = snapshot is not self.map.snapshot
            self.map.snapshot = snapshot
            if changed:
                self.facts.refresh()
            if slow_too:
                self.curve.with_test = (
                    snapshot is not None and snapshot.run.dataset.test is not snapshot.run.dataset.train
                )
                self.curve.frame, self.curve.ghost = snapshot and snapshot.frame, session and session.ghost
        self.status.refresh()
        heading = (
            f"{self._name} {snapshot.run.shape}" if snapshot else self._name,
            badge(session) if session else [],
        )
        if heading != (self.frame.title, self.frame.note):
            self.frame.title, self.frame.note = heading
            self.frame.refresh()

    def _facts(self, width: int, height: int) -> list[Line]:
        if (snapshot := self.map.snapshot) is None:
            return []
        dataset = snapshot.run.dataset
        if dataset.kind == "gate":
            plane = Plane.of(dataset, self.map.chosen_slice)
            return centred(_truth_table(snapshot.frame, plane, height, width > 26), width, height)
        return centred(_scores(snapshot, width - 2, height), width, height)

    def _status(self, width: int, height: int) -> list[Line]:
        session = self.session
        if session is None:
            words: Line = [("Put down points of both colours: a for blue, d for orange, or click.", "dim")]
        elif not (words := trouble(session)):
            if session.snapshot is None:
                words = [] if self.map.snapshot else [(STARTING, "dim")]
            else:
                return _progress(session, session.snapshot.frame, width)
        return [[(" ", "text"), *line] for line in wrapped(words, width - 1)]


def _progress(session: Session, frame: Frame, width: int) -> list[Line]:
    score = frame.kept.train
    error: Line = [("error ", "dim"), (f"{score.loss:.4f} ", "bold text")] if score else []
    if score and frame.settings.head == "step":  # Its error is just a count, made while the line moves.
        error = [
            (f"{round((1 - score.accuracy) * frame.epoch_size):,}", "bold text"),
            (" corrections ", "dim"),
        ]
    line = spread([(" epoch ", "dim"), (f"{frame.epoch:,}", "bold text")], error, width)
    settings = frame.settings
    words: Line = [(f" rate {settings.rate:g} · seed {settings.seed}", "dim")]
    if session.snapshot and session.snapshot.run.changed_by_hand:
        words = [(f" rate {settings.rate:g} · ", "dim"), ("changed by hand", "warn")]
    elif frame.kept.number != frame.epoch:
        words = [(f" Showing epoch {frame.kept.number:,}, the best.", "good")]
    elif frame.status == "learned":
        words = [(f" Learned in {counted(frame.epoch, 'epoch')}.", "good")]
    return [line, words]


def _truth_table(frame: Frame, plane: Plane, height: int, roomy: bool) -> list[Line]:
    dataset = plane.dataset
    inputs, labels = plain_inputs(dataset), dataset.train.labels
    guesses, outputs = frame.network.answer(dataset.train.inputs, len(dataset.classes))
    here = plane.holds(inputs)
    shown = np.arange(len(labels)) if len(labels) < height else np.flatnonzero(here)[: height - 1]
    between = " " if inputs.shape[1] <= 3 or roomy or not np.isin(inputs, (0, 1)).all() else ""
    given = [
        shortened(between.join(f"{value:g}" for value in inputs[row]), 11 if roomy else 7) for row in shown
    ]
    side, gap = max(2, *map(len, given)), "   " if roomy else " "
    want = max(len(dataset.classes[0]), 1 if side > 3 and not roomy else 4)
    lines: list[Line] = [[(f"{'in':^{side}}{gap}{'want' if want > 3 else 'y':^{want}}{gap} got", "dim")]]
    for row, text in zip(shown, given, strict=True):
        right = guesses[row] == labels[row]
        values = (
            outputs[row, 1:]
            if frame.settings.head == "softmax" and len(dataset.classes) == 2
            else outputs[row]
        )
        got = f"{values[0]:4.2f}"[:4] if len(values) == 1 else dataset.classes[guesses[row]]
        lines += [[]] * (height >= 2 * len(shown) + 3)
        lines.append(
            [
                (f"{text:^{side}}{gap}", "text" if here[row] else "dim"),
                (
                    f"{dataset.classes[labels[row]]:^{want}}{gap}",
                    f"bold {CLASS_ROLES[labels[row] % len(CLASS_ROLES)]}",
                ),
                (f"{got:>4} ", "bright"),
                ("✓", "bold good") if right else ("✗", "bold bad"),
            ]
        )
    return lines


def _scores(snapshot: Snapshot, width: int, height: int) -> list[Line]:
    frame, dataset, baseline = snapshot.frame, snapshot.run.dataset, snapshot.run.baseline
    width = min(width, 24)
    parts = {"train": dataset.train} | ({} if dataset.test is dataset.train else {"held out": dataset.test})
    lines: list[Line] = []
    for name, part in parts.items():
        part_rows = slice(None, None, len(part) // 5000 + 1)
        right = (
            frame.network.answer(part.inputs[part_rows], len(dataset.classes))[0] == part.labels[part_rows]
        )
        lines.append(
            spread(
                [(name, "dim")],
                [(f"{'≈' * (len(right) < len(part))}{right.mean():.1%}", "bold bright")],
                width,
            )
        )
    lines += [spread([("baseline", "dim")], [(f"{baseline:.1%}", "dim")], width), []]
    for role, mark, name in zip(CLASS_ROLES, CLASS_MARKS, dataset.classes, strict=False):
        lines.append([(f"{mark} ", f"bold {role}"), (fitted(name, width - 2), "text")])
    if dataset.encoding and (axes := dataset.encoding.plane):
        lines.append([])
        for arrow, axis in zip("→↑", axes, strict=True):
            lines.append([(fitted(f"{arrow} {axis.name}", width), "dim")])
    return lines[:height]
