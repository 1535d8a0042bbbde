"""What the views of a run on Train share: two lines on what is being learned, and how far it has come."""

from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.paint.lines import Line, cut, message, prose, spread, width_of
from mlp_tui.ui.state.base import STARTING
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.base import View
from mlp_tui.ui.views.train.epochs import test_score
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.status import badge, recipe_and_changes, trouble

SMALL_EPOCH = 5000  # Examples. In a longer one, the progress bar moves too little to follow every frame.
_ENDINGS = {"stopped": "dim", "gave up": "bad", "diverged": "bad"}  # The progress bar's colour, if not green.


class RunView(View[Workshop]):
    def __init__(self, workshop: Workshop, *panels: Widget) -> None:
        self._header, self._waiting = Label(self._header_lines), Label(self._waiting_lines)
        super().__init__(workshop, self._header, self._waiting, *panels)

    @classmethod
    def objection(cls, state: Workshop) -> str | None:
        if state.session or state.about_to_start:
            return None
        return "There is no run yet. Press Enter to start one."

    def place_run(self, area: Region, snapshot: Snapshot) -> Places:
        raise NotImplementedError

    def show_run(self, session: Session, snapshot: Snapshot, slow_too: bool) -> None:
        """Hand the snapshot to the panels."""
        raise NotImplementedError

    def place(self, area: Region) -> Places:
        if (snapshot := self.state.snapshot) is None or self.state.about_to_start:
            return {self._waiting: area}
        header, body = rows(area, len(self._header_lines(area.width, 0)), 1.0)
        return {self._header: header, **self.place_run(body, snapshot)}

    def update(self, slow_too: bool) -> None:
        session, snapshot = self.state.session, self.state.snapshot
        if session and snapshot:
            self.show_run(session, snapshot, slow_too)
            if snapshot.frame.epoch_size < SMALL_EPOCH:
                self._header.refresh()
        super().update(slow_too)

    def _waiting_lines(self, width: int, height: int) -> list[Line]:
        if (session := self.state.session) and session.error:
            return message(f"{session.error} Press o for the options.", width, height, "bad")
        return message(STARTING, width, height)

    def _header_lines(self, width: int, height: int) -> list[Line]:
        session, snapshot = self.state.session, self.state.snapshot
        if session is None or snapshot is None:
            return []
        state: Line = [
            *badge(session),
            (f" · pace {session.worker.pace.label} " if session.learning else " ", "dim"),
        ]
        title: Line = [
            (f" {cut(snapshot.dataset.name, 20)}  ", "bold bright"),
            (f"{snapshot.run.shape}  ", "accent"),
        ]
        recipe, below = recipe_and_changes(snapshot), [trouble(session)]
        if width_of(title + recipe + state) < width:
            title += recipe
        else:
            below.insert(0, recipe)
        return [
            spread(title, state, width),
            _progress(session, snapshot, width),
            *prose(filter(None, below), width),
        ]


def _progress(session: Session, snapshot: Snapshot, width: int) -> Line:
    frame = snapshot.frame
    noun = "images" if isinstance(snapshot.dataset.inputs, Pixels) else "rows"
    total, size = frame.settings.epochs, f"{frame.epoch_size:,}"
    is_between_epochs = not session.learning and not frame.position
    epoch = frame.epoch if is_between_epochs else min(frame.epoch + 1, total)
    left: Line = [(" epoch ", "dim"), (f"{epoch:>{len(str(total))}}/{total} ", "bold text")]
    right: Line = [(f" {frame.position:>{len(size)},}/{size} ", "dim")]
    if session.moving and snapshot.speed:
        right += [(f"{snapshot.speed:>9,.0f}", "bold text"), (f" {noun}/s ", "dim")]
    elif is_between_epochs and frame.kept.test:
        kept = f" at epoch {frame.kept.number}" if frame.kept.number != frame.epoch else ""
        score = f"{'' if snapshot.dataset.classes else 'RMSE '}{test_score(snapshot, frame.kept)}"
        right = [(f" {score}", "bold orange"), (f" on the test {noun}{kept} ", "dim")]
    room = max(0, width - width_of(left + right))
    done = round(room * frame.progress)
    hue = "accent" if session.learning else _ENDINGS.get(session.state, "good")
    return [*left, ("━" * done, hue), ("─" * (room - done), "line"), *right]
