"""The one route from the app to the store: a thread that saves in order, and that quitting waits for."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from textual.app import App

from mlp_tui.errors import MlpError
from mlp_tui.runs.store import Keeper, Store
from mlp_tui.ui.state.background import raise_on_ui_thread, say, tell

Saving = Callable[[], Path | None]


class Saver:
    def __init__(self, app: App[Any]) -> None:
        self.store = Store()
        self.kept: dict[Path, None] = {}  # Every file that this launch wrote, in order.
        self.faults: dict[str, None] = {}
        self.learning: set[Keeper] = set()  # Of the runs that may still go on.
        self._app = app
        self._thread = ThreadPoolExecutor(1)
        self._waiting: dict[Hashable, Saving] = {}

    def save(self, saving: Saving, words: str = "") -> None:
        """With `words`, the user is told where it went."""
        self._thread.submit(self._attempt, saving, words)

    def save_newest(self, subject: Hashable, saving: Saving) -> None:
        """For what changes faster than it can be written: a save that still waits gives way to this one."""

        def save_if_waiting() -> Path | None:
            newest = self._waiting.pop(subject, None)
            return newest() if newest else None

        self._waiting[subject] = saving
        self.save(save_if_waiting)

    def wait(self) -> None:
        """Until everything asked for so far is on disk."""
        self._thread.submit(lambda: None).result()

    def _attempt(self, saving: Saving, words: str) -> None:
        try:
            path = saving()
        except MlpError as error:
            if words or str(error) not in self.faults:
                tell(self._app, say, self._app, str(error), "error")
            self.faults[str(error)] = None
        except Exception as error:
            self.faults[f"A save failed: {error!r}"] = None
            tell(self._app, raise_on_ui_thread, error)
        else:
            if path:
                self.kept[path] = None
            if path and words:
                tell(self._app, say, self._app, f"{words} {path}")
