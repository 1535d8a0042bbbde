"""What the views of a run's layers share: a heading, and measuring each new frame off the UI thread."""

from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.ui.paint.lines import Line, cut, message, prose, spread, width_of
from mlp_tui.ui.state.base import STARTING
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.views.base import View
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.status import badge, one_member, recipe_and_changes, trouble


class LayersView(View[Bench]):
    def __init__(self, bench: Bench, *panels: Widget) -> None:
        self.header, self._waiting = Label(self._header_lines), Label(self._waiting_lines)
        super().__init__(bench, self.header, self._waiting, *panels)
        self.measuring = bench.queue()
        self._session: Session | None = None
        self._measured: Snapshot | None = None

    @classmethod
    def objection(cls, state: Bench) -> str | None:
        return None if state.session or state.about_to_start else "There is no run to look into yet."

    def begin(self, first: Snapshot) -> None:
        """Another run has started."""
        raise NotImplementedError

    def measure(self, snapshot: Snapshot, slow_too: bool) -> None:
        raise NotImplementedError

    def sentence(self) -> Line:
        """What is to be seen, if there is no diagnosis."""
        raise NotImplementedError

    def place_body(self, area: Region) -> Places:
        raise NotImplementedError

    def place(self, area: Region) -> Places:
        session = self.state.session
        if self._measured is None or session is None or session.error or self.state.about_to_start:
            return {self._waiting: area}
        header, body = rows(area, max(2, len(self._header_lines(area.width, 0))), 1.0)
        return {self.header: header, **self.place_body(body)}

    def update(self, slow_too: bool) -> None:
        """The last run stays on view until the next has a frame, so that a restart does not flicker."""
        snapshot = self.state.snapshot
        if snapshot and snapshot is not self._measured:
            if self.state.session is not self._session:
                self._session = self.state.session
                self.begin(snapshot)
            self._measured = snapshot
            self.measure(snapshot, slow_too)
        super().update(slow_too)

    def _waiting_lines(self, width: int, height: int) -> list[Line]:
        session = self.state.session
        if session and session.error:
            return message(session.error, width, height, "bad")
        return message(STARTING, width, height)

    def _header_lines(self, width: int, height: int) -> list[Line]:
        session, snapshot = self.state.session, self._measured
        if session is None or snapshot is None:
            return []
        frame = snapshot.frame
        title: Line = [
            (f" {cut(snapshot.dataset.name, 20)}  ", "bold bright"),
            (f"{snapshot.run.shape} ", "accent"),
            *one_member(len(frame.networks)),
        ]
        epoch = f"{frame.seen / frame.epoch_size:.2f}" if frame.settings.epochs < 20 else f"{frame.epoch:,}"
        state: Line = [("epoch ", "dim"), (f"{epoch}  ", "bold text"), *badge(session), (" ", "text")]
        recipe: Line = [(" recipe ", "dim"), *recipe_and_changes(snapshot)]
        if width_of(title + recipe + state) < width:
            title += recipe
        return [spread(title, state, width), *prose([trouble(session) or self.sentence()], width)]
