"""Saving a grey picture."""

from pathlib import Path

from mlp_tui.data.pictures.filters import Grey
from mlp_tui.files import write_atomically


def write_pgm(path: Path, pixels: Grey) -> None:
    height, width = pixels.shape
    write_atomically(path, b"P5\n%d %d\n255\n" % (width, height) + pixels.tobytes())
