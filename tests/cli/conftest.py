import os
import signal
import subprocess
import sys

import pytest


@pytest.fixture
def spawn(tmp_path):
    """Starts `mlp-tui` as a process of its own, for faults that need one."""
    started = []

    def start(*words, python=("-m", "mlp_tui"), env=None, **details):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, *python, *map(str, words)]
        environment = {key: value for key, value in (os.environ | (env or {})).items() if value is not None}
        started.append(
            subprocess.Popen(command, cwd=tmp_path, env=environment, encoding="utf-8", **pipes | details)
        )
        return started[-1]

    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield start
    signal.signal(signal.SIGINT, earlier)
    for process in started:
        with process:
            process.kill()
