"""The bars above and below every screen. All that they name can be clicked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.binding import Binding
from textual.reactive import reactive

from mlp_tui.ui.paint.lines import Line, linked, padded, spread, width_of
from mlp_tui.ui.widgets.canvas import Canvas

SCREENS = ("gates", "train", "test")


class Offer(NamedTuple):
    """The keys that work just now, each kind with its most useful first."""

    first: Sequence[Binding] = ()
    views: Sequence[Binding] = ()
    further: Sequence[Binding] = ()
    always: Sequence[Binding] = ()
    open_view: str = ""


class Bar(Canvas):
    def hint(self, binding: Binding, back: str = "bar") -> Line:
        words: Line = [
            (f" {binding.key_display}", f"bold accent on {back}"),
            (f" {binding.description} ", f"dim on {back}"),
        ]
        return linked(words, self.presser(binding.key.split(",")[0]))

    def presser(self, key: str) -> Callable[[], None]:
        return partial(self.app.simulate_key, key)


class TopBar(Bar):
    news: reactive[tuple[str, str]] = reactive(("", ""))  # A screen that learns out of sight, and its state.

    def __init__(self, screen: str, doors: Sequence[Binding]) -> None:
        super().__init__()
        self._screen_name, self._doors = screen, doors

    def draw(self, width: int, height: int) -> list[Line]:
        busy, news = self.news
        tabs: Line = []
        for number, name in enumerate(SCREENS, 1):
            role = "bold paper on accent" if name == self._screen_name else "text on bar"
            tab: Line = [(f" {number} {name.title()}{'▸' if name == busy else ' '}", role)]
            tabs += linked(tab, self.presser(str(number)))
        doors = [span for binding in self._doors for span in self.hint(binding)]
        left: Line = [(" mlp", "bold bright on bar"), ("-tui  ", "bold accent on bar"), *tabs]
        if width_of(left + doors) >= width:
            left = tabs
        if width_of(left + doors) + len(news) + 3 < width:
            left.append((f"  {news}", "dim on bar"))
        return [spread(left, doors, width, "dim on bar")]


class KeyBar(Bar):
    """As many keys as fit. With a second row, the views get that to themselves.

    Textual's Footer mounts a widget for each key at each change, and lets the last ones fall off the edge.
    """

    offer = reactive(Offer())

    def draw(self, width: int, height: int) -> list[Line]:
        first, views, further, always, open_view = self.offer
        end = [span for binding in always for span in self.hint(binding)]
        room = width - width_of(end)
        if height == 1:
            others = [view for view in views if view.description != open_view]
            line = _fitting([self.hint(binding) for binding in (*first, *others, *further)], room)
            return [padded(line, room, "dim on bar") + end]
        tabs = [self._tab(view, view.description == open_view) for view in views]
        line = _fitting([self.hint(binding) for binding in (*first, *further)], room)
        label: Line = [(" views ", "dim")]
        if sum(map(width_of, [label, *tabs])) <= width:
            tabs.insert(0, label)
        return [_fitting(tabs, width + 1), padded(line, room, "dim on bar") + end]

    def _tab(self, view: Binding, is_open: bool) -> Line:
        if not is_open:
            return self.hint(view, "paper")
        return linked(
            [(f" {view.key_display} {view.description} ", "bold paper on dim")], self.presser(view.key)
        )


def _fitting(hints: Sequence[Line], room: int) -> Line:
    line: Line = []
    for hint in hints:
        if width_of(line + hint) > room:
            break
        line += hint
    return line
