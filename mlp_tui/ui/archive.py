"""Saving a screen's runs without holding up the UI, and accounting for them on the way out."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from mlp_tui.errors import MlpError
from mlp_tui.ui.background import tell
from mlp_tui.ui.session import Session

if TYPE_CHECKING:
    from mlp_tui.ui.app import MlpApp


class Archive:
    def __init__(self, shell: MlpApp) -> None:
        self._shell = shell
        self._saves: list[Thread] = []  # Not daemons: quitting waits for these.
        self._said: dict[Path, str] = {}

    def keep(self, session: Session, words: str = "Saved to") -> None:
        def work() -> None:
            try:
                path = session.save()
            except MlpError as error:
                tell(self._shell, self._shell.complain, error)
            else:
                self._said[path] = f"{words} {path}"
                tell(self._shell, self._shell.say, self._said[path])

        self._saves.append(save := Thread(target=work))
        save.start()

    def close(self, last: Session | None, notes: Sequence[str]) -> list[str]:
        """Keep the last run too. Returns where everything went, and that run's summary."""
        for save in self._saves:
            save.join()
        if last is None:
            return list(self._said.values())
        lines = last.summary()
        if last.unsaved:
            try:
                last.save()
            except MlpError as error:
                lines.append(f"  It could not be saved. {error}")
        lines += [f"  Saved to {last.saved_to}"] if last.saved_to else []
        earlier = [line for path, line in self._said.items() if path != last.saved_to]
        return [*earlier, *lines, *(f"  Note: {note}" for note in (*notes, *last.warnings))]
