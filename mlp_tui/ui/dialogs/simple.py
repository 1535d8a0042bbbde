"""A page to read, a list to choose from, and a value to type."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from mlp_tui.text import printable
from mlp_tui.ui.paint.lines import fitted
from mlp_tui.ui.paint.look import look_of


class Dialog(ModalScreen[Any]):
    """A framed sheet over the dimmed screen, which stands still meanwhile. A click beside it closes it."""

    CSS_PATH = Path(__file__).with_name("dialogs.tcss")
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close"), Binding("q", "app.quit")]

    def sheet(self, title: str, hint: str, *parts: Widget, kind: type[Widget] = Vertical) -> Widget:
        sheet = kind(*parts, classes="sheet")
        sheet.border_title = Content(printable(title))
        sheet.border_subtitle = Content(f"{hint}esc closes")
        return sheet

    def on_click(self, event: events.Click) -> None:
        if not self.query_one(".sheet").region.contains_point(event.screen_offset):
            self.action_close()

    def action_close(self, result: object = None) -> None:
        if self.is_active:  # A second key may arrive before the first has closed it.
            self.dismiss(result)


class Page(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark,i", "close")]

    def __init__(self, title: str, parts: Sequence[str | Widget]) -> None:
        super().__init__()
        self._title, self._parts = title, parts

    def compose(self) -> ComposeResult:
        parts = (Static(Content(printable(part))) if isinstance(part, str) else part for part in self._parts)
        yield self.sheet(self._title, "↑↓ scroll · ", *parts, kind=VerticalScroll)


class Choice(Dialog):
    """Gives the number of the item chosen, or None. An item is a name and a few words about it."""

    def __init__(self, title: str, items: Sequence[tuple[str, str]], first: int = 0) -> None:
        super().__init__()
        self._title, self._items, self._first = title, items, first
        self._choices = OptionList()

    def compose(self) -> ComposeResult:
        self.offer(self._items)
        yield self.sheet(self._title, "enter chooses · ", self._choices)

    def offer(self, items: Sequence[tuple[str, str]]) -> None:
        look, highlighted = look_of(self.app), self._choices.highlighted
        side = min(30, max((cell_len(printable(name)) for name, _ in items), default=0))
        self._choices.set_options(
            look.text((fitted(name, side), "text"), (f"  {about}", "dim")) for name, about in items
        )
        self._choices.highlighted = self._first if highlighted is None else highlighted

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_close(event.option_index)


class Prompt(Dialog):
    """Gives the text typed, or None."""

    def __init__(self, title: str, value: str, about: str = "") -> None:
        super().__init__()
        self._title, self._value, self._about = title, value, about

    def compose(self) -> ComposeResult:
        about = [Static(Content(printable(self._about)))] if self._about else []
        yield self.sheet(
            self._title, "enter confirms · ", *about, Input(printable(self._value), max_length=4096)
        )

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close(event.value)
