"""Writing a report from the app, while everything else goes on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

from mlp_tui.runs.history import name_of
from mlp_tui.text import printable
from mlp_tui.ui.state.background import in_background, say
from mlp_tui.ui.state.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.report import Subject

SHOWN_SECONDS = 12  # Long enough to read a path.


class Reporter:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self.pages: list[Path] = []  # Named again on the way out, where they can be copied.

    def on_files(self, files: Sequence[Path]) -> None:
        self._start(partial(_kept, files))

    def on_run(self, snapshot: Snapshot, file: Path | None) -> None:
        """`file` is where the run is kept, if it is."""
        self._start(partial(_in_view, snapshot, file))

    def _start(self, subjects: Callable[[], Sequence[Subject]]) -> None:
        def write() -> Path:
            from mlp_tui.report import fresh_folder, write_report

            return write_report(subjects(), fresh_folder())[0]

        say(self._app, "Writing a report…")
        in_background(self._app, write, self._written, lambda error: say(self._app, str(error), "error"))

    def _written(self, page: Path) -> None:
        self.pages.append(page)
        self._app.clear_notifications()
        self._app.notify(printable(f"Open {page} in a browser."), markup=False, timeout=SHOWN_SECONDS)


def _kept(files: Sequence[Path]) -> list[Subject]:
    from mlp_tui.report import subjects_of

    return subjects_of(files)


def _in_view(snapshot: Snapshot, file: Path | None) -> list[Subject]:
    from mlp_tui.report import Subject

    name = name_of(file) if file else snapshot.dataset.name
    return [Subject.from_run(name, snapshot.run, snapshot.frame)]
