"""The bars above and below every screen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from textual import events

from mlp_tui.ui.lines import Line, padded, spread, width_of
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_tui.ui.app import MlpApp

SCREENS = ("gates", "train", "test")


class Hint(NamedTuple):
    shown: str
    label: str
    key: str = ""  # What a click presses, if not `shown`.


class Clickable(Canvas):
    """A line in which some stretches stand for keys."""

    def __init__(self) -> None:
        super().__init__()
        self._spots: list[tuple[range, Callable[[], object]]] = []

    def add(self, line: Line, spans: Line, action: Callable[[], object]) -> None:
        self._spots.append((range(width_of(line), width_of(line + spans)), action))
        line += spans

    def on_click(self, event: events.Click) -> None:
        for cells, action in self._spots:
            if event.x in cells:
                action()
                return

    def presser(self, key: str) -> Callable[[], object]:
        return lambda: self.app.simulate_key(key)


class TopBar(Clickable):
    def draw(self, width: int, height: int) -> list[Line]:
        app = cast("MlpApp", self.app)
        self._spots = []
        line: Line = [(" mlp", "bold bright on bar"), ("-tui  ", "bold accent on bar")]
        for number, name in enumerate(SCREENS, 1):
            role = "bold paper on accent" if name == app.current_mode else "dim on bar"
            self.add(line, [(f" {number} {name.title()} ", role)], self.presser(str(number)))
        return [spread(line, [(f"{app.news()} ", "dim on bar")], width, "dim on bar")]


class KeyBar(Clickable):
    """As many of the screen's hints as fit, then help and quit."""

    def __init__(self, hints: Callable[[], Sequence[Hint]]) -> None:
        super().__init__()
        self._hints = hints

    def draw(self, width: int, height: int) -> list[Line]:
        self._spots = []
        always = [Hint("?", "help"), Hint("q", "quit")]
        room = width - sum(width_of(_spans(hint)) for hint in always)
        line: Line = []
        for hint in self._hints():
            if width_of(line + _spans(hint)) <= room:
                self.add(line, _spans(hint), self.presser(hint.key or hint.shown))
        line = padded(line, room, "dim on bar")
        for hint in always:
            self.add(line, _spans(hint), self.presser({"?": "question_mark"}.get(hint.shown, hint.shown)))
        return [line]


def _spans(hint: Hint) -> Line:
    return [(f" {hint.shown}", "bold accent on bar"), (f" {hint.label} ", "dim on bar")]
