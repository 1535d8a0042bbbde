"""The ten sample digits: scripted pen strokes, dark on white."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.pad import segment
from mlp_tui.pictures.pgm import write_pgm

SIDE = 150
PEN_RADIUS = 0.021

# Each stroke is a smooth curve through x, y pairs, in hundredths of the picture's side.
STROKES = {
    0: ["55,17 38,24 29,50 35,77 51,83 66,68 71,40 62,20 47,20"],
    1: ["35,37 47,27 57,15", "57,15 53,48 49,85"],
    2: ["30,33 39,19 57,17 66,32 55,55 28,80", "28,80 44,77 61,80 76,77"],
    3: ["32,24 49,16 64,24 60,39 45,48", "45,48 63,53 68,69 52,83 29,77"],
    4: ["43,16 36,38 25,59", "25,59 50,58 76,55", "63,24 60,55 57,86"],
    5: ["40,19 37,34 34,48", "34,48 53,43 68,56 63,76 45,83 29,75", "41,19 57,18 73,15"],
    6: ["63,15 44,28 32,55 36,78 53,83 67,69 61,53 45,54 34,66"],
    7: ["26,22 48,21 73,18", "73,18 56,50 44,85", "39,54 55,52 71,51"],
    8: ["65,24 51,15 36,24 41,41 59,56 65,73 49,85 32,75 40,57 58,40 67,22"],
    9: ["66,25 52,16 35,25 32,42 46,49 61,39 67,22", "67,22 64,52 58,75 47,85 34,81"],
}


def draw(digit: int, side: int = SIDE, pen_radius: float = PEN_RADIUS) -> Grey:
    """Light on dark. The pen presses hardest in the middle of a stroke."""
    ink = np.zeros((side, side), np.uint8)
    for stroke in STROKES[digit]:
        points = np.array([pair.split(",") for pair in stroke.split()], float) / 100
        along = np.linspace(0, 1, 6 * len(points))
        curve = CubicSpline(np.linspace(0, 1, len(points)), points)(along)
        pressure = 0.75 + 1.4 * along * (1 - along)
        for (start, end), force in zip(pairwise(curve), pressure, strict=False):
            ink = np.maximum(ink, segment(side, start, end, pen_radius * force))
    return ink


def write_samples(folder: Path) -> None:
    for digit in STROKES:
        write_pgm(folder / f"{digit}-sample.pgm", ~(draw(digit) * 0.9).astype(np.uint8))
