"""Saving a grey picture."""

from pathlib import Path

from mlp_tui.files import write_atomically
from mlp_tui.pictures.filters import Grey


def as_pgm(pixels: Grey) -> bytes:
    height, width = pixels.shape
    return b"P5\n%d %d\n255\n" % (width, height) + pixels.tobytes()


def write_pgm(path: Path, pixels: Grey) -> None:
    write_atomically(path, as_pgm(pixels))
