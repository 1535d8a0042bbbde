"""Small things that open over a screen: a page to read, a list to choose from, a value to type, a file."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from mlp_tui import paths
from mlp_tui.text import printable
from mlp_tui.ui.dropping import dropped_paths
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
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
        Binding("enter", "choose"),
    ]

    def __init__(self, title: str, items: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self._items, self._chosen, self._shown = items, 0, range(0)
        self._first_row = 1
        self.sheet = Label(self._draw, title)
        self.sheet.note = [("↑↓ enter · esc close", "accent")]
        self.sheet.styles.height = len(items) + 2

    def compose(self) -> ComposeResult:
        yield self.sheet

    def action_move(self, step: int) -> None:
        self._chosen = (self._chosen + step) % max(1, len(self._items))
        self.sheet.refresh()

    def action_choose(self) -> None:
        self.action_close(self._chosen)

    def on_click(self, event: events.Click) -> None:
        row = event.screen_y - self.sheet.region.y - self._first_row
        if event.widget is self.sheet and 0 <= row < len(self._shown):
            self._chosen = min(self._shown[row], max(0, len(self._items) - 1))
            self.action_choose()

    def _draw(self, width: int, height: int) -> list[Line]:
        self._shown = window(len(self._items), height, self._chosen)
        side = min(max((cell_len(printable(name)) for name, _ in self._items), default=0), width - 4)
        lines: list[Line] = []
        for index in self._shown:
            name, about = self._items[index]
            roles = ("bold paper on accent", "paper on accent") if index == self._chosen else ("text", "dim")
            lines.append(
                [(f" {fitted(name, side)}  ", roles[0]), (fitted(about, width - side - 3), roles[1])]
            )
        return lines


class FilePicker(Choice):
    """Gives a file's path, or None. Typing narrows the list, or spells out a path."""

    def __init__(self, title: str, folder: Path) -> None:
        super().__init__(title, [])
        self.sheet.styles.height, self._first_row = "100%", 3
        self.sheet.note = [("type to find · enter open · esc close", "accent")]
        self._folder, self._typed = folder.absolute(), ""
        self._listed: Path | None = None
        self._entries: list[tuple[str, str]] = []
        self._list()

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self._type(self._typed + event.character)
        elif event.key == "backspace" and self._typed:
            self._type(self._typed[:-1])
        elif event.key in ("backspace", "left"):
            self._folder = self._folder.parent
            self._type("")
        else:
            return
        event.stop()

    def on_paste(self, event: events.Paste) -> None:
        self._type(str(next(iter(dropped_paths(event.text)), self._typed + event.text.strip())))

    def action_choose(self) -> None:
        if self._items and self._listed:
            name = self._items[self._chosen][0]
            if name.endswith("/"):
                self._folder = Path(os.path.normpath(self._listed / name))
                self._type("")
            else:
                self.action_close(self._listed / name)

    def _type(self, text: str) -> None:
        self._typed = text
        self._list()
        self.sheet.refresh()

    def _list(self) -> None:
        head, wanted = os.path.split(self._typed)
        if (folder := self._folder / paths.typed(head)) != self._listed:
            self._listed, self._entries = folder, _entries(folder)
        found = (item for item in self._entries if wanted.casefold() in item[0].casefold())
        shown = [item for item in found if item[0] == "../" or item[0][0] != "." or wanted.startswith(".")]
        self._items, self._chosen = sorted(shown, key=lambda item: item[0].rstrip("/") != wanted), 0

    def _draw(self, width: int, height: int) -> list[Line]:
        folder = printable(self._folder / "_")[:-1][-max(8, width - 3 - len(self._typed)) :]
        where: Line = [(f" {folder}", "dim"), (self._typed, "bold bright"), ("▏", "accent")]
        return [where, [], *super()._draw(width, height - 2)]


def _entries(folder: Path) -> list[tuple[str, str]]:
    """Folders, then files. One that cannot be listed is merely empty."""
    with suppress(OSError, ValueError), os.scandir(folder) as listing:
        names = [entry.name + "/" * os.path.isdir(entry) for entry in listing]  # noqa: PTH112
        return [
            (name, "")
            for name in ["../", *sorted(names, key=lambda name: (name[-1] != "/", name.casefold()))]
        ]
    return [("../", "")]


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
    def closed(path: Path | None) -> None:
        if path:
            chosen(path)

    app.push_screen(FilePicker(title, folder), closed)
