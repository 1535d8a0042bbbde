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
    def hint(self, binding: Binding, back: str = "bar", gap: str = " ") -> Line:
        words: Line = [
            (f" {binding.key_display}", f"bold accent on {back}"),
            (f" {binding.description}{gap}", f"dim on {back}"),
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
        line = _fitting([self.hint(binding) for binding in (*first, *further)], room)
        return [self._views_row(width), padded(line, room, "dim on bar") + end]

    def _views_row(self, width: int) -> Line:
        """The label goes first, then the gaps. If views must go too, the palette is offered."""
        label: Line = [(" views ", "dim")]
        roomy = [self._tab(view, gap=" ") for view in self.offer.views]
        tight = [self._tab(view, gap="") for view in self.offer.views]
        for tabs in ([label, *roomy], roomy, tight):
            if sum(map(width_of, tabs)) <= width:
                return _fitting(tabs, width)
        more = linked([(" ^p", "bold accent"), (" more", "dim")], self.presser("ctrl+p"))
        return _fitting(tight, width - width_of(more)) + more

    def _tab(self, view: Binding, gap: str) -> Line:
        if view.description != self.offer.open_view:
            return self.hint(view, "paper", gap)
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
