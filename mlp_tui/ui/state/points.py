"""The files that hold points put down by hand."""

import csv
from collections.abc import Sequence
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.files import decode, read_bytes

Point = tuple[float, float, int]  # With its class.
STEM, SUFFIX = "my-points", ".csv"
MAX_BYTES = 2**20
_COLOURS = ("blue", "orange")
_FURTHEST = 1e6


def as_csv(points: Sequence[Point]) -> bytes:
    rows = (f"{x:.6g},{y:.6g},{_COLOURS[label]}\n" for x, y, label in points)
    return "".join(["x1,x2,label\n", *rows]).encode()


def point_files() -> list[Path]:
    """The newest first. They are numbered, so of two names the longer is the newer."""
    files = paths.files_in(paths.models(), f"{STEM}-*{SUFFIX}")
    return sorted(files, key=lambda file: (len(file.name), file.name), reverse=True)


def read_points(file: Path) -> tuple[Point, ...]:
    lines = [line for line in decode(read_bytes(file, MAX_BYTES), file).splitlines() if line.strip()]
    try:
        points = tuple(
            (float(x), float(y), _COLOURS.index(colour.strip().lower()))
            for x, y, colour in csv.reader(lines[1:], skipinitialspace=True)
        )
    except (ValueError, csv.Error):
        points = ()
    if not points or not all(abs(x) + abs(y) < _FURTHEST for x, y, _ in points):
        raise MlpError(f"{file} no longer has rows such as 0.5,-1,blue. Press f to open it as a table.")
    return points
