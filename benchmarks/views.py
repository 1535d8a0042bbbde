"""Frames a second in the views that show how it learns, measured as in benchmarks.app.

python -m benchmarks.views
"""

import os
import tempfile
from pathlib import Path

from benchmarks.app import SIZE, SYNC, seconds_until
from tests.ui.terminal import Terminal

SECONDS = 3
ENDLESS = ("--epochs", "1000000")
CASES = (  # A view's key, words that it shows when it is ready, and what is watched.
    ("", b"Perceptron", "spiral"),  # The plain view, to compare with.
    ("n", b"mean slope", "circle"),
    ("n", b"mean slope", "spiral"),
    ("F", b"What each neuron adds", "sine"),
    ("S", b"True loss", "spiral"),
    ("S", b"True loss", "mnist"),
    ("V", b"adopts", "spiral"),
    ("V", b"adopts", "mnist"),
    ("l", b"saturated", "spiral"),
    ("l", b"saturated", "mnist"),
    ("u", b"a projection", "spiral"),
    ("u", b"a projection", "mnist"),
)


def drawing_seconds(terminal: Terminal) -> float:
    """The CPU time of the app's main thread, which a busy machine hardly changes."""
    pid = terminal.process.pid
    return int(Path(f"/proc/{pid}/task/{pid}/schedstat").read_text().split()[0]) / 1e9


def frames(terminal: Terminal) -> str:
    since, before = len(terminal.output), drawing_seconds(terminal)
    terminal.read(SECONDS)
    count = terminal.output[since:].count(SYNC)
    each = 1000 * (drawing_seconds(terminal) - before) / count
    return f"{count / SECONDS:.1f} frames/s ({each:.1f} ms of CPU each)"


def measure(key: str, ready: bytes, data: str) -> str:
    with Terminal("watch", data, *ENDLESS, size=SIZE) as terminal:
        seconds_until(terminal, b"learning")
        terminal.press("\x1b[?2026;2$y")
        terminal.read(0.5)
        terminal.press(key)
        waited = seconds_until(terminal, ready)
        usual = frames(terminal)
        terminal.press("+++")
        terminal.read(1)
        return f"ready in {waited:.1f} s, {usual}, flat out {frames(terminal)}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MLP_TUI_HOME"] = folder
        for key, ready, data in CASES:
            print(f"{key or 'plain'} on {data}: {measure(key, ready, data)}", flush=True)


if __name__ == "__main__":
    main()
