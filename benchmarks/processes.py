"""Measuring a whole process. Needs Linux or macOS."""

import compileall
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]

# A child starts with its parent's peak memory, so a small process stands between it and us.
_LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def compile_sources() -> None:
    """As installing does. Under PYTHONDONTWRITEBYTECODE, every launch would otherwise compile them again."""
    for package in ("mlp_tui", "engine"):
        compileall.compile_dir(ROOT / package, quiet=1)


def python(*arguments: object, **environment: str) -> str:
    """What a fresh Python prints."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | environment, cwd=ROOT, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def cost_once(*arguments: object, **environment: str) -> Cost:
    seconds, peak = python("-c", _LAUNCHER, sys.executable, *arguments, **environment).split()
    return Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6)


def cost_of(*arguments: object, repeats: int = 5) -> Cost:
    """The median time and peak memory of a fresh Python, after a warm-up."""
    costs = [cost_once(*arguments) for _ in range(repeats + 1)][1:]
    return Cost(*map(statistics.median, zip(*costs, strict=True)))
