"""Starting the app, and leaving it with the terminal restored and nothing lost."""

import asyncio
import gc
import io
import os
import select
import signal
import sys
from contextlib import suppress
from threading import Event, Thread
from typing import Any, NamedTuple

from mlp_tui.signals import on_ending_signal
from mlp_tui.ui.start import Display, Start

__all__ = ["Display", "Start", "launch"]


class Farewell(NamedTuple):
    lines: list[str]
    status: int


class _ForgivingFile(io.FileIO):
    """Textual's writing thread would die of a closed terminal, and the app then wait for it for ever."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def launch(start: Start, display: Display) -> Farewell:
    sys.setswitchinterval(0.001)  # The worker waits for the GIL after every kernel call.
    # How often Textual may paint. At its usual 60, what just misses a paint waits up to 33 ms for the next.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    start.check()
    gc.disable()  # Nothing that is imported is garbage.
    from mlp_tui.ui.app import MlpApp

    app, loop = MlpApp(start, display), asyncio.new_event_loop()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)  # Frames make thousands of objects, and few cycles.
    gc.enable()

    def end(status: int) -> None:
        # Once the loop has closed, the app is already saving and must not be cut short.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(app.exit, None, status)

    if hasattr(select, "poll"):
        Thread(target=lambda: end(_wait_for_hang_up()), daemon=True).start()
        terminal = io.BufferedWriter(_ForgivingFile(sys.stderr.fileno(), "w", closefd=False))
        sys.__stderr__ = io.TextIOWrapper(terminal, sys.stderr.encoding, sys.stderr.errors)  # type: ignore[misc]
    with on_ending_signal(end):
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(app.run_async())
        finally:
            lines = app.farewell()
            # If the terminal closed while Textual was starting, its reading thread would spin for ever.
            getattr(app._driver, "exit_event", Event()).set()
    if app.refusal:
        raise app.refusal
    return Farewell(lines, app.return_code or 0)


def _wait_for_hang_up() -> int:
    """A terminal may close without sending SIGHUP. This gives the status that the signal would."""
    watcher = select.poll()
    watcher.register(sys.stdin.fileno(), select.POLLHUP)
    while not watcher.poll()[0][1] & (select.POLLHUP | select.POLLERR):
        Event().wait()  # macOS cannot poll a terminal, and says so at once.
    return 128 + signal.SIGHUP
