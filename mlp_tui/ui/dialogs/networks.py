"""Picking a network to test: the shipped one, a file, or a kept run."""

from collections.abc import Callable
from pathlib import Path

from mlp_tui.runs.history import PastRun, list_runs
from mlp_tui.ui.dialogs.files import pick_file
from mlp_tui.ui.dialogs.simple import Choice
from mlp_tui.ui.state.background import in_background, say
from mlp_tui.ui.state.reader import SHIPPED

_ALWAYS = [(SHIPPED, "Handwritten digits"), ("a file…", "")]


class NetworkPicker(Choice):
    """It opens at once, and the runs follow, since there may be a thousand to read."""

    def __init__(self, load: Callable[[Path | None], object]) -> None:
        """`load` gets None for the shipped reader."""
        super().__init__("Load a network", _ALWAYS)
        self._load = load
        self._runs: list[PastRun] = []

    def on_mount(self) -> None:
        in_background(self, list_runs, self._list, lambda error: say(self.app, str(error), "error"))

    def _list(self, found: tuple[list[PastRun], list[str]]) -> None:
        self._runs = found[0]
        items = [
            (run.name, f"{run.date:%b %d %H:%M}  {run.score:>8}  {run.record.data}, {run.shape}")
            for run in self._runs
        ]
        self.offer([*_ALWAYS, *items])

    def action_close(self, result: object = None) -> None:
        if not self.is_active:
            return
        super().action_close()
        if result == 0:
            self._load(None)
        elif result == 1:
            pick_file(self.app, "A network", self._load)
        elif isinstance(result, int):
            self._load(self._runs[result - len(_ALWAYS)].path)
