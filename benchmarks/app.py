"""What the user waits for in the app, measured on the real program in a pseudo-terminal (Linux).

python -m benchmarks.app [--minutes 30]
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.processes import compile_sources
from tests.ui.terminal import COMMAND, Terminal

SIZE = (120, 40)
SYNC = b"\x1b[?2026h"  # Starts each frame, once the terminal has said that it understands this.


def seconds_until(terminal: Terminal, pattern: bytes, since: int = 0) -> float:
    began = time.perf_counter()
    while not re.search(pattern, terminal.output[since:]):
        terminal.read(0.002)
    return time.perf_counter() - began


def start_up(**environment: str) -> tuple[float, float]:
    """Until the first frame, and until XOR's first outputs."""
    with Terminal(size=SIZE, **environment) as terminal:
        first = seconds_until(terminal, b"Perceptron")
        return first, first + seconds_until(terminal, b"Network 2-3-1")


def core_share(terminal: Terminal, seconds: float) -> float:
    def used() -> float:
        fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = used()
    terminal.read(seconds)
    return (used() - before) / seconds


def megabytes(terminal: Terminal, field: str) -> float:
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(status.partition(field)[2].split()[0]) / 1024


def key_delay(terminal: Terminal) -> float:
    delays = []
    for key, answer in [("w", b"First-layer"), ("w", b"Outputs")] * 10:
        since = len(terminal.output)
        terminal.press(key)
        delays.append(seconds_until(terminal, answer, since))
        terminal.read(0.2)
    return statistics.median(delays)


def headless_speed() -> float:
    """By the clock, scoring included, as the app counts."""
    script = (
        "import time; from mlp_tui.runs.run import Run; from mlp_tui.options import Options\n"
        "trainer = Run(Options('mnist', epochs=50)).trainer; began = time.perf_counter(); trainer.run()\n"
        "print(trainer.seen / (time.perf_counter() - began))"
    )
    return float(json.loads(subprocess.check_output([COMMAND[0], "-c", script])))


def training(minutes: float) -> None:
    with Terminal("watch", "mnist", "--epochs", "100000", size=SIZE) as terminal:
        seconds_until(terminal, b"images/s")
        terminal.press("\x1b[?2026;2$y")
        terminal.read(7)
        print(f"default pace: {core_share(terminal, 8):.0%} of a core")
        terminal.press(" ")
        terminal.read(1)
        print(f"paused: {core_share(terminal, 5):.1%} of a core")
        terminal.press(" +++")
        terminal.read(1)
        since = len(terminal.output)
        terminal.read(6)
        window = bytes(terminal.output[since:])
        speeds = re.findall(rb"([\d,]{6,})\x1b\[0m\x1b\[[\d;]*m images/s", window)
        speed = statistics.median(int(each.replace(b",", b"")) for each in speeds)
        frames, traffic = window.count(SYNC) / 6, len(window) / 6e3
        print(f"flat out: {frames:.1f} frames/s, {traffic:.0f} kB/s, {speed:,.0f} images/s")
        print(f"keys answered in {key_delay(terminal) * 1000:.0f} ms")
        print(f"peak memory: {megabytes(terminal, 'VmHWM:'):.0f} MB")
        for second in range(1, int(minutes * 60) + 1):
            terminal.output.clear()
            terminal.read(1)
            if second % 300 == 0:
                memory, frames = megabytes(terminal, "VmRSS:"), terminal.output.count(SYNC)
                print(f"{second // 60} minutes: {memory:.0f} MB, {frames} frames/s", flush=True)
    print(f"flat out is {speed / headless_speed():.0%} of the headless speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--minutes", type=float, default=0, help="keep training this long, and watch the memory"
    )
    minutes = parser.parse_args().minutes
    compile_sources()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"MLP_TUI_HOME": folder, "NUMBA_CACHE_DIR": folder}
        print("first launch ever: frame {:.2f} s, XOR moving {:.2f} s".format(*start_up()))
        warm = map(statistics.median, zip(*(start_up() for _ in range(5)), strict=True))
        print("warm launch: frame {:.2f} s, XOR moving {:.2f} s".format(*warm))
        training(minutes)


if __name__ == "__main__":
    main()
