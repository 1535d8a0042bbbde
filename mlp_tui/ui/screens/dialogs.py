"""Small things that open over a screen: a page to read, a list to choose from, a value to type, a file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from mlp_tui.ui.lines import Line, fitted, window, wrapped
from mlp_tui.ui.widgets.canvas import Label


class Dialog(ModalScreen[Any]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close"), Binding("q", "app.quit")]

    def action_close(self, result: object = None) -> None:
        if self.is_active:  # A second key may arrive before the first has closed it.
            self.dismiss(result)


class Page(Dialog):
    """Lines to read, which scroll if they must."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("pageup", "scroll(-12)"),
        Binding("pagedown,space", "scroll(12)"),
        Binding("enter,question_mark,i", "close"),
    ]

    def __init__(self, title: str, lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._lines, self._top = lines, 0
        self.sheet = Label(self._draw, title)

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_resize(self, event: events.Resize) -> None:
        self.sheet.styles.height = len(self._lines(min(event.size.width, 100) - 4)) + 2

    def action_scroll(self, step: int) -> None:
        self._top += step
        self.sheet.refresh()

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-2)

    def _draw(self, width: int, height: int) -> list[Line]:
        lines = self._lines(width - 2)
        self._top = max(0, min(self._top, len(lines) - height))
        self.sheet.note = [("↑↓ scroll · esc close" if len(lines) > height else "esc close", "accent")]
        return [[(" ", "text"), *line] for line in lines[self._top :]]


class Choice(Dialog):
    """Gives the number of the item chosen, or None. An item is a name and a few words about it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("enter", "choose"),
    ]

    def __init__(self, title: str, items: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self._items, self._chosen, self._shown = items, 0, range(0)
        self.sheet = Label(self._draw, title)
        self.sheet.note = [("↑↓ enter · esc close", "accent")]
        self.sheet.styles.height = len(items) + 2

    def compose(self) -> ComposeResult:
        yield self.sheet

    def action_move(self, step: int) -> None:
        self._chosen = (self._chosen + step) % len(self._items)
        self.sheet.refresh()

    def action_choose(self) -> None:
        self.action_close(self._chosen)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.sheet and 0 < (row := event.screen_y - self.sheet.region.y) <= len(
            self._shown
        ):
            self.action_close(self._shown[row - 1])

    def _draw(self, width: int, height: int) -> list[Line]:
        self._shown = window(len(self._items), height, self._chosen)
        side = min(max(len(name) for name, _ in self._items), width // 2)
        lines: list[Line] = []
        for index in self._shown:
            name, about = self._items[index]
            roles = ("bold paper on accent", "paper on accent") if index == self._chosen else ("text", "dim")
            lines.append(
                [(f" {fitted(name, side)}  ", roles[0]), (fitted(about, width - side - 3), roles[1])]
            )
        return lines


class Prompt(Dialog):
    """Gives the text typed, or None."""

    def __init__(self, label: str, value: str) -> None:
        super().__init__()
        self._input = Input(value)
        self._input.border_title = Content(label)

    def compose(self) -> ComposeResult:
        yield self._input

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close(event.value)


def paragraphs(*texts: Line) -> Callable[[int], list[Line]]:
    """For a `Page`."""
    return lambda width: [line for text in texts for line in ([], *wrapped(text, width))] + [[]]


def pick_file(app: App[Any], title: str, chosen: Callable[[Path], object], folder: Path = Path()) -> None:
    from textual_fspicker import FileOpen

    def closed(path: Path | None) -> None:
        if path:
            chosen(path)

    app.push_screen(FileOpen(folder if folder.is_dir() else Path(), title=title), closed)
