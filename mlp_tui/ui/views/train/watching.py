"""A run in progress: the latest example, the answer to it, and the curves."""

from textual.geometry import Region

from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.paint.lines import Line, prose
from mlp_tui.ui.state.answers import answer_of, mean_outputs
from mlp_tui.ui.state.rows import Sheet
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.train.base import RunView
from mlp_tui.ui.views.train.epochs import EpochScores
from mlp_tui.ui.views.train.notes import split_note
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Canvas, Label
from mlp_tui.ui.widgets.curves import Curves, accuracy_of
from mlp_tui.ui.widgets.example import AnswerPanel, Image, ImagePanel, answer_rows
from mlp_tui.ui.widgets.row import RowPanel
from mlp_tui.ui.widgets.scatter import MOST_POINTS, Predictions, Scatter
from mlp_tui.ui.widgets.status import one_member


class Charts:
    """The error and, beside it, the accuracy or, for a quantity, the answers on the test rows."""

    def __init__(self) -> None:
        self.error = Curves()
        self._accuracy = Curves(accuracy_of)
        self._scatter = Scatter()
        self.all = (self.error, self._accuracy, self._scatter)

    def second(self, snapshot: Snapshot) -> Canvas:
        return self._accuracy if snapshot.dataset.classes else self._scatter

    def show(self, session: Session, snapshot: Snapshot) -> None:
        dataset = snapshot.dataset
        for curves in (self.error, self._accuracy):
            curves.snapshot, curves.ghost = snapshot, session.ghost
        if not dataset.classes:
            sample = dataset.test.take(slice(None, None, len(dataset.test) // MOST_POINTS + 1))
            guesses = dataset.target.guesses(mean_outputs(snapshot.frame.networks, sample.inputs))
            self._scatter.predictions = Predictions(sample.labels, guesses)


class Watching(RunView):
    NAME, ABOUT = "run", "The run in progress"

    def __init__(self, workshop: Workshop) -> None:
        self.image = ImagePanel("Input")
        self.row = RowPanel("Input")
        self.answer = AnswerPanel("Outputs")
        self.charts, self.epochs, self.split = Charts(), EpochScores("Test"), Label(self._split)
        super().__init__(
            workshop, self.image, self.row, self.answer, *self.charts.all, self.epochs, self.split
        )
        self.image.placeholder = "Press . or Space."
        self._dataset: Dataset | None = None  # That the row panel's sheet is of.

    def place_run(self, area: Region, snapshot: Snapshot) -> Places:
        split, area = rows(area, min(2, len(self._split(area.width, 0))), 1.0)
        has_pictures = isinstance(snapshot.dataset.inputs, Pixels)
        classes = len(snapshot.dataset.classes)
        if area.height >= 27:
            scale = 2 if area.height >= 42 and area.width >= 140 else 1
            left, right = columns(area, 28 * scale + 2 if has_pictures else min(52, area.width // 3), 1.0)
            charts, epochs = rows(right, 1.0, 4)
            if has_pictures:
                example, answer = rows(left, 14 * scale + 2, 1.0)
            else:
                example, answer = rows(left, 1.0, answer_rows(classes, area.height // 2))
        else:
            top, epochs = rows(area, 1.0, 4 if area.height >= 18 else 0)
            if has_pictures:
                picture_width = 30 if area.width >= 76 else 16
                example, answer, charts = columns(top, picture_width, max(16, area.width // 5), 1.0)
            else:
                left, charts = columns(top, 2.0, 3.0)
                example, answer = rows(left, 1.0, min(top.height // 2, max(2, classes) + 2))
        error, second = rows(charts, 1.0, 1.0)
        return {
            self.charts.error: error,
            self.charts.second(snapshot): second,
            self.image if has_pictures else self.row: example,
            self.answer: answer,
            self.epochs: epochs,
            self.split: split,
        }

    def show_run(self, session: Session, snapshot: Snapshot, slow_too: bool) -> None:
        frame, dataset, seen = snapshot.frame, snapshot.dataset, snapshot.frame.glimpse
        if isinstance(dataset.inputs, Pixels):
            self.image.image = seen and Image(seen.inputs.reshape(dataset.inputs.shape))
            self.image.title = "Input, distorted" if frame.settings.augment else "Input"
        elif not slow_too:  # Nobody reads 30 rows a second.
            return
        else:
            if dataset is not self._dataset:
                self._dataset, self.row.sheet = dataset, Sheet.of(dataset.inputs, dataset.train)
            self.row.row = seen.row if seen else None
        if seen and frame.status != "diverged":
            labels = dataset.train.labels
            self.answer.answer = answer_of(dataset.target, seen.outputs, labels[seen.row], labels)
        else:
            self.answer.answer = None
        if slow_too:
            self.answer.note = one_member(len(frame.networks))
            self.epochs.snapshot = snapshot
            self.charts.show(session, snapshot)

    def _split(self, width: int, height: int) -> list[Line]:
        snapshot = self.state.snapshot
        if snapshot is None or snapshot.dataset.kind != "table":
            return []
        return prose([split_note(snapshot.dataset)], width)


class LargeCurves(RunView):
    NAME, KEY, ABOUT = "curves", "g", "The curves, large"

    def __init__(self, workshop: Workshop) -> None:
        self.charts = Charts()
        super().__init__(workshop, *self.charts.all)

    def place_run(self, area: Region, snapshot: Snapshot) -> Places:
        error, second = columns(area, 3.0, 2.0)
        return {self.charts.error: error, self.charts.second(snapshot): second}

    def show_run(self, session: Session, snapshot: Snapshot, slow_too: bool) -> None:
        if slow_too:
            self.charts.show(session, snapshot)
