"""Frames a second in the views of descent, measured as in benchmarks.app, while the runs go flat out.

python -m benchmarks.views
"""

import os
import tempfile

from benchmarks.app import SIZE, SYNC, seconds_until
from tests.ui.terminal import Terminal

SECONDS = 4
ENDLESS = ("--epochs", "1000000")
CASES = (  # A view's key, words that it shows when it is ready, and what is watched.
    ("n", b"mean slope", "circle"),
    ("n", b"mean slope", "spiral"),
    ("F", b"What each neuron adds", "sine"),
    ("S", b"True loss", "spiral"),
    ("S", b"True loss", "mnist"),
    ("V", b"adopts", "spiral"),
    ("V", b"adopts", "mnist"),
)


def frames_a_second(key: str, ready: bytes, data: str) -> tuple[float, float]:
    """And the seconds until the view was ready."""
    with Terminal("watch", data, *ENDLESS, size=SIZE) as terminal:
        seconds_until(terminal, b"learning")
        terminal.press("\x1b[?2026;2$y")
        terminal.read(0.5)
        terminal.press(key)
        waited = seconds_until(terminal, ready)
        terminal.press("+++")
        terminal.read(1)
        since = len(terminal.output)
        terminal.read(SECONDS)
        return terminal.output[since:].count(SYNC) / SECONDS, waited


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MLP_TUI_HOME"] = folder
        for key, ready, data in CASES:
            frames, waited = frames_a_second(key, ready, data)
            print(f"{key} on {data}: {frames:.1f} frames/s, ready in {waited:.1f} s", flush=True)


if __name__ == "__main__":
    main()
