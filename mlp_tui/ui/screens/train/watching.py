"""The view of a run in progress."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.geometry import Region

from mlp_engine.frames import Epoch, Frame, Glimpse
from mlp_tui.ui.lines import Line, centred, fitted, message, spread, width_of, wrapped
from mlp_tui.ui.screens.status import STARTING, badge, trouble
from mlp_tui.ui.screens.train.weights import WeightPictures
from mlp_tui.ui.session import Session
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.example import Answer, Bars, Image, ImageView
from mlp_tui.ui.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.problem.features import Encoding


class Watching:
    def __init__(self) -> None:
        self.session: Session | None = None
        self.header, self.waiting = (
            Label(self._header),
            Label(lambda width, height: message(STARTING, width, height)),
        )
        self.image, self.row, self.bars = ImageView("Input"), Label(self._row, "Input"), Bars("Outputs")
        self.error, self.accuracy = Curves("Error"), Curves("Accuracy", accuracy=True)
        self.epochs, self.weights = (
            Label(self._epochs, "Test accuracy"),
            WeightPictures("First-layer weights"),
        )
        self.all = [self.header, self.waiting, self.image, self.row, self.bars, self.error, self.accuracy]
        self.all += [self.epochs, self.weights]
        self.close_up: str | None = None  # "weights" or "curves", in place of the usual panels.
        self.image.placeholder = "Press . or Space."

    @property
    def snapshot(self) -> Snapshot | None:
        return self.session and self.session.snapshot

    def place(self, area: Region) -> Places:
        if self.snapshot is None:
            return {self.waiting: area}
        header, body = rows(area, len(self._header(area.width, 0)), 1.0)
        example = self.image if self.snapshot.run.dataset.image_shape else self.row
        places: Places = {self.header: header}
        if self.close_up == "curves":
            error, accuracy = columns(body, 3.0, 2.0)
            return places | {self.error: error, self.accuracy: accuracy}
        if self.close_up == "weights":
            weights, curves = rows(body, 1.0, body.height - 33 if 41 <= body.height <= 48 else 0)
            error, accuracy = columns(curves, 1.0, 1.0)
            return places | {self.weights: weights, self.error: error, self.accuracy: accuracy}
        if body.height >= 27:
            scale = 2 if body.height >= 44 and body.width >= 130 else 1
            top, bottom = rows(body, 14 * scale + 2, 1.0)
            picture, bars, epochs = columns(top, 28 * scale + 2, 1.0, 1.0)
            error, accuracy = columns(bottom, 1.0, 1.0)
        else:
            top, epochs = rows(body, 1.0, 4 if body.height >= 18 else 0)
            narrow = body.width < 76
            sizes = (16 if narrow else 30, max(16, body.width // 5)) if example is self.image else (0.8, 0.9)
            picture, bars, curves = columns(top, *sizes, 1.0)
            error, accuracy = rows(curves, 1.0, 1.0)
        return places | {
            example: picture,
            self.bars: bars,
            self.error: error,
            self.accuracy: accuracy,
            self.epochs: epochs,
        }

    def show(self, session: Session | None, slow_too: bool) -> None:
        self.session = session
        if session is None or (snapshot := session.snapshot) is None:
            return
        frame, dataset, seen = snapshot.frame, snapshot.run.dataset, snapshot.frame.glimpse
        self.image.image = (
            Image(seen.inputs.reshape(dataset.image_shape)) if seen and dataset.image_shape else None
        )
        self.image.title = "Input, distorted" if frame.settings.augment else "Input"
        self.bars.answer = _answer(snapshot, seen) if seen and frame.status != "diverged" else None
        self.row.refresh()
        if slow_too or frame.epoch_size < 5000:
            self.header.refresh()
        if slow_too:
            self.weights.snapshot = snapshot
            self.epochs.refresh()
            for curves in (self.error, self.accuracy):
                curves.frame, curves.ghost = frame, session.ghost

    def _header(self, width: int, height: int) -> list[Line]:
        if self.session is None or (snapshot := self.snapshot) is None:
            return []
        run, frame, session = snapshot.run, snapshot.frame, self.session
        settings = frame.settings
        title: Line = [
            (f" {fitted(run.dataset.name, 20).rstrip()} ", "bold bright"),
            (f" {run.shape}", "accent"),
        ]
        state: Line = [
            *badge(session),
            (f" · {session.worker.pace.label} " if session.learning else " ", "dim"),
        ]
        for detail in (
            run.recipe,
            f"rate {settings.rate:g}",
            f"seed {settings.seed}",
            f"batch {settings.batch_size}",
        ):
            if width_of(title + state) + len(detail) + 4 < width:
                title.append((f" · {detail}", "dim"))
        words = trouble(session)
        notes = [[(" ", "text"), *line] for line in wrapped(words, width - 2)] if words else []
        return [spread(title, state, width), _progress(snapshot, session, width), *notes]

    def _row(self, width: int, height: int) -> list[Line]:
        if (snapshot := self.snapshot) is None or (seen := snapshot.frame.glimpse) is None:
            return []
        cells = _cells(snapshot.run.dataset.encoding, seen, height)
        side = width * 3 // 5 - 1
        lines: list[Line] = [
            [(f" {fitted(name, side)}", "dim"), (fitted(value, width - side - 2, right=True), "bright")]
            for name, value in cells
        ]
        return centred(lines, 0, height)

    def _epochs(self, width: int, height: int) -> list[Line]:
        if (snapshot := self.snapshot) is None:
            return []
        frame, labels = snapshot.frame, snapshot.run.dataset.test.labels
        self.epochs.note = [(f"baseline {snapshot.run.baseline:.1%} · {len(labels):,} examples", "dim")]
        if width < 56:
            self.epochs.note = [(f"baseline {snapshot.run.baseline:.1%}", "dim")]
        if height <= 3:
            shown = _latest(frame, (width - 1) // 7)
            return [
                [
                    (f"{'◆' * (e is frame.best) + str(e.number):>7}", "good" if e is frame.best else "dim")
                    for e in shown
                ],
                [
                    (
                        f"{e.test.accuracy if e.test else 0:7.2%}".replace("100.00%", "   100%"),
                        _role(frame, e),
                    )
                    for e in shown
                ],
            ]
        validated = frame.kept.validation is not None
        lines: list[Line] = [
            [(f"{'epoch':>6}{'error':>9}{'valid.' * validated:>{9 * validated}}{'test':>9}", "dim")]
        ]
        for epoch in _latest(frame, height - 1):
            text = f"{epoch.number:>6,}{f'{epoch.train.loss:.4f}'[:8] if epoch.train else '':>9}"
            text += "".join(f"{score.accuracy:9.2%}" for score in (epoch.validation, epoch.test) if score)
            lines.append([(text, _role(frame, epoch)), (" ◆" if epoch is frame.best else "  ", "good")])
        return centred(lines, width)


def _latest(frame: Frame, count: int) -> list[Epoch]:
    """The last few epochs, and before them the one whose weights were kept."""
    shown = list(frame.history[-max(1, count) :])
    return shown if frame.kept in shown else [frame.kept, *shown[1:]]


def _role(frame: Frame, epoch: Epoch) -> str:
    return "bold orange" if epoch is frame.kept else "text"


def _answer(snapshot: Snapshot, seen: Glimpse) -> Answer:
    model, scores = snapshot.run.model(snapshot.frame), seen.outputs
    if len(scores) != len(model.classes):
        scores = model.probabilities(scores[None])[0]
    return Answer(model.classes, scores.tolist(), seen.guess, seen.label)


def _progress(snapshot: Snapshot, session: Session, width: int) -> Line:
    frame, noun = snapshot.frame, "images" if snapshot.run.dataset.image_shape else "rows"
    total = frame.settings.epochs
    epoch = min(frame.epoch + (session.learning or bool(frame.position)), total)
    left: Line = [(" epoch ", "dim"), (f"{epoch:>{len(str(total))}}/{total} ", "bold text")]
    size = f"{frame.epoch_size:,}"
    right: Line = [(f" {frame.position:>{len(size)},}/{size} ", "dim")]
    if session.moving:
        right += [(f"{snapshot.speed:>9,.0f}", "bold text"), (f" {noun}/s ", "dim")]
    elif not session.learning and not frame.position and frame.kept.test:
        kept = f" at epoch {frame.kept.number}" if frame.kept.number != frame.epoch else ""
        right = [(f" {frame.kept.test.accuracy:.2%}", "bold orange"), (f" on the test {noun}{kept} ", "dim")]
    room = max(0, width - width_of(left + right))
    done = round(room * frame.progress)
    return [
        *left,
        ("━" * done, "accent" if session.learning else "good"),
        ("─" * (room - done), "line"),
        *right,
    ]


def _cells(encoding: Encoding | None, seen: Glimpse, most: int) -> list[tuple[str, str]]:
    """The row in its own words and units again."""
    from mlp_tui.problem.features import Number

    if encoding is None:
        return [(f"x{number}", f"{value:.4g}") for number, value in enumerate(seen.inputs[:most], 1)]
    cells, at = [], 0
    for feature in encoding.features[:most]:
        inputs = seen.inputs[at : at + len(feature.input_names)]
        if isinstance(feature, Number):
            cells.append((feature.name, f"{round(feature.raw(float(inputs[0])), 4) + 0.0:.5g}"))
        else:
            cells.append((feature.name, feature.values[inputs.argmax()] if inputs.any() else "–"))
        at += len(inputs)
    return cells
