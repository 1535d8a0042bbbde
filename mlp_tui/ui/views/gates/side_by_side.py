"""The plain view of Gates, and the same with a cursor for putting down points."""

from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.errors import MlpError
from mlp_tui.problem.plane import SHAPE_REACH
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.state.playground import OWN_POINTS, Playground
from mlp_tui.ui.state.points import point_files
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.widgets.board import Places, columns
from mlp_tui.ui.widgets.map import MapClicked

CURSOR_STEP = 0.35
_PLACING = "Click, or move the + and press a or d. Your points are saved as you go."
_RETURNING = "Click, or move the + and press a or d. E brings back your earlier points."


class SideBySide(GatesView):
    NAME, ABOUT = "run", "A perceptron and a network on the same problem"

    def __init__(self, playground: Playground) -> None:
        self.perceptron = Learner(playground, "Perceptron")
        self.network = Learner(playground)
        super().__init__(playground, self.perceptron, self.network)
        self.heading.compares = True

    def place_body(self, area: Region) -> Places:
        left, right = columns(area, 1.0, 1.0)
        return {self.perceptron: left, self.network: right}

    def update(self, slow_too: bool) -> None:
        self.perceptron.show(self.state.rival, slow_too)
        self.network.show(self.state.session, slow_too)
        super().update(slow_too)


class OwnPoints(SideBySide):
    NAME = "my points"
    KEY = "e"
    ABOUT = "Put down your own points, and watch both learn them"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "put(0)", "blue", "A blue point at the cursor. A click does the same"),
        key("d", "put(1)", "orange", "An orange point at the cursor. A right click does the same"),
        key("x,backspace", "remove_point", "remove", "Remove the nearest point"),
        key("c", "clear", "clear", "Clear the points. They stay in their file, and new ones start another"),
        key("E", "earlier", "earlier", "Bring back your earlier points; again for older ones"),
        *pair("left", "right", "across", "move", "Move the cursor across"),
        *pair("down", "up", "upward", "move", "Move the cursor down or up", footer=False),
    ]

    def __init__(self, playground: Playground) -> None:
        super().__init__(playground)
        self._has_earlier = False
        self._cursor = (0.0, 0.0)

    def opened(self) -> None:
        self._has_earlier = bool(point_files())
        if self.state.problem != OWN_POINTS:
            self.state.choose(self.state.problems[OWN_POINTS])

    def update(self, slow_too: bool) -> None:
        self.heading.sentence = _RETURNING if self._has_earlier and not self.state.points else _PLACING
        self.perceptron.map.cursor = self.network.map.cursor = self._cursor
        super().update(slow_too)

    def on_map_clicked(self, event: MapClicked) -> None:
        self._cursor = tuple(event.point.tolist())

    def action_put(self, label: int) -> None:
        self.state.put_point(*self._cursor, label)

    def action_remove_point(self) -> None:
        self.state.remove_point(*self._cursor)

    def action_clear(self) -> None:
        self._has_earlier = self._has_earlier or bool(self.state.points)
        self.state.set_points(())

    def may_earlier(self) -> bool:
        return self._has_earlier

    def action_earlier(self) -> None:
        try:
            self.state.recall_points()
        except MlpError as error:
            self.state.complain(error)

    def action_across(self, step: int) -> None:
        self._move(step, 0)

    def action_upward(self, step: int) -> None:
        self._move(0, step)

    def _move(self, across: int, up: int) -> None:
        x, y = self._cursor
        self._cursor = _within_reach(x + across * CURSOR_STEP), _within_reach(y + up * CURSOR_STEP)
        self.update(slow_too=False)


def _within_reach(value: float) -> float:
    return max(-SHAPE_REACH + 0.1, min(SHAPE_REACH - 0.1, value))
