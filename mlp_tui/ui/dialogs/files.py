"""Picking a file. Typing narrows the list, or spells out a path."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from rich.filesize import decimal
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from mlp_tui import paths
from mlp_tui.text import printable
from mlp_tui.ui.dialogs.simple import Dialog
from mlp_tui.ui.dropping import dropped_paths
from mlp_tui.ui.paint.look import look_of

MOST_LISTED = 500  # Typing finds the others.
_NAME_WIDTH = 38  # A longer name shifts its own row.
UP, HERE = "../", "./"


class PathInput(Input):
    def on_paste(self, event: events.Paste) -> None:
        if dropped := dropped_paths(event.text):
            event.prevent_default()
            event.stop()
            self.value = str(dropped[0])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """With nothing typed, Backspace and ← belong to the picker."""
        return bool(self.value) or action not in ("delete_left", "cursor_left")


class FilePicker(Dialog):
    """Gives the path of a file or a folder, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
        Binding("backspace,left", "parent"),
    ]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title, self._folder = title, Path.home()
        with suppress(OSError):  # The working folder may have been deleted.
            self._folder = Path.cwd()
        self._where, self._list = Static(), OptionList()
        self._input = PathInput(placeholder="Type to find, or type a path", max_length=4096)
        self._list.can_focus = False
        self._listed = self._folder
        self._names: list[str] = []

    def compose(self) -> ComposeResult:
        yield self.sheet(self._title, "enter opens · ", self._where, self._input, self._list)

    def on_mount(self) -> None:
        self._fill()

    def on_input_changed(self) -> None:
        self._fill()

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index >= len(self._names):  # More was typed meanwhile.
            return
        name = self._names[event.option_index]
        path = Path(os.path.normpath(self._listed / name))
        if name.endswith("/") and name != HERE:
            self._enter(path)
        else:
            self.action_close(path)

    def action_move(self, step: int) -> None:
        if self._names:
            self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._names)

    def action_parent(self) -> None:
        self._enter(self._folder.parent)

    def _enter(self, folder: Path) -> None:
        self._folder, self._input.value = folder, ""
        self._fill()

    def _fill(self) -> None:
        head, wanted = os.path.split(self._input.value)
        self._listed = self._folder / paths.typed(head.replace("\0", ""))
        found = (name for name in _entries(self._listed) if wanted.casefold() in name.casefold())
        shown = [name for name in found if name in (UP, HERE) or name[0] != "." or wanted.startswith(".")]
        self._names = sorted(shown, key=lambda name: name.rstrip("/") != wanted)[:MOST_LISTED]
        self._where.update(Content(printable(self._listed)))
        self._list.set_options(map(self._row, self._names))
        self._list.highlighted = 0 if self._input.value else self._names.index(UP)

    def _row(self, name: str) -> Text:
        look = look_of(self.app)
        about = {UP: "the folder above", HERE: "choose this folder"}.get(name, "")
        if not name.endswith("/"):
            with suppress(OSError):
                status = (self._listed / name).stat()
                about = (
                    f"{decimal(status.st_size):>10}  {datetime.fromtimestamp(status.st_mtime):%Y %b %d %H:%M}"
                )
        return look.text(
            (name.ljust(_NAME_WIDTH), "accent" if name.endswith("/") else "text"), (f" {about}", "dim")
        )


def _entries(folder: Path) -> list[str]:
    """Folders, then files. One that cannot be listed is merely empty."""
    names = []
    with suppress(OSError, ValueError), os.scandir(folder) as listing:
        names = [f"{entry.name}/" if os.path.isdir(entry) else entry.name for entry in listing]  # noqa: PTH112
    return [HERE, UP, *sorted(names, key=lambda name: (name[-1] != "/", name.casefold()))]


def pick_file(app: App[Any], title: str, chosen: Callable[[Path], object]) -> None:
    def closed(path: Path | None) -> None:
        if path:
            chosen(path)

    app.push_screen(FilePicker(title), closed)
