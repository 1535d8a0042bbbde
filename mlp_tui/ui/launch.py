"""Starting the app, and leaving it with the terminal restored and nothing lost."""

import gc
import sys
from typing import NamedTuple

from mlp_tui.ui.app import MlpApp
from mlp_tui.ui.start import Display, Start

__all__ = ["Display", "Start", "launch"]


class Farewell(NamedTuple):
    lines: list[str]
    status: int


def launch(start: Start, display: Display) -> Farewell:
    start.check()
    sys.setswitchinterval(0.001)  # The worker waits for the GIL after every kernel call.
    gc.set_threshold(50_000, 20, 100)  # A frame makes thousands of short-lived objects, and no cycles.
    app = MlpApp(start, display)
    gc.freeze()
    try:
        app.run()
    finally:
        lines = app.farewell()
    if app.refusal:
        raise app.refusal
    return Farewell(lines, app.return_code or 0)
