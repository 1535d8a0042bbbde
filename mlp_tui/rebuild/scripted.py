"""Scripted examples for the shipped reader: marks that are no digit, and digits from the same pen.

Without those digits, a network could tell a mark that is no digit by its pen alone.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline

from mlp_tui.pictures.centring import SIDE, fit
from mlp_tui.pictures.digits.judge import OTHER, SEVERAL
from mlp_tui.pictures.filters import Grey, resized
from mlp_tui.pictures.marks.mark import Mark
from mlp_tui.rebuild.glyphs import DIGITS, LETTERS, SIGNS

Points = NDArray[np.float64]  # A row of x and y for each.
Digits = list[Grey]  # For each digit from 0 to 9, its images from MNIST.

CANVAS = 80
SHAKE = 0.3  # How far a hand strays from a glyph's points, in their units.


def scripted_examples(
    images: Grey, labels: NDArray[np.int32], count: int, seed: int
) -> tuple[Grey, NDArray[np.int32]]:
    """Rows of pixels and their labels. Some are made out of `images`, which are MNIST's."""
    random = np.random.default_rng(seed)
    real = [images[labels == digit].reshape(-1, SIDE, SIDE) for digit in range(10)]
    kinds: list[tuple[float, Callable[[], tuple[Grey, int]]]] = [
        (0.22, lambda: _scripted_digit(random)),
        (0.10, lambda: _worn_digit(real, random)),
        (0.12, lambda: (_one_of(SIGNS, random), OTHER)),
        (0.15, lambda: (_one_of(LETTERS, random), OTHER)),
        (0.09, lambda: (_scribble(random), OTHER)),
        (0.09, lambda: (_turned(real, random), OTHER)),
        (0.03, lambda: (_overwritten(real, random), OTHER)),
        (0.20, lambda: (_touching(real, random), SEVERAL)),
    ]
    pixels = np.empty((count, SIDE * SIDE), np.uint8)
    labels = np.empty(count, np.int32)
    for row, kind in enumerate(random.choice(len(kinds), count, p=[share for share, _ in kinds])):
        ink, labels[row] = kinds[kind][1]()
        pixels[row] = fit(Mark.cropped(ink, 0, 0).ink).ravel()
    return pixels, labels


def _scripted_digit(random: Generator) -> tuple[Grey, int]:
    digit = int(random.integers(10))
    return _written(random.choice(DIGITS[digit]), random), digit


def _worn_digit(real: Digits, random: Generator) -> tuple[Grey, int]:
    """A digit of any width, in a pen that skips, or with a scrap of a neighbour or of a form beside it."""
    digit = int(random.integers(10))
    if random.random() < 0.5:
        ink = _written(random.choice(DIGITS[digit]), random)
    else:
        ink = _any_of([digit], real, random)
    ink = resized(ink, 64, 64 * random.uniform(0.8, 1.3) * ink.shape[1] / ink.shape[0])
    if random.random() < 0.35:
        scrap = np.full(random.integers(4, 12, 2), 255, np.uint8)
        top = random.integers(-4, 60)
        left = random.choice([-6, ink.shape[1] - 3])
        return Mark(ink, 0, 0).joined(Mark(scrap, int(top), int(left))).ink, digit
    worn = ink * (resized(random.random((12, 12), np.float32), *ink.shape) > 0.3)
    return worn if worn.sum() > 0.6 * ink.sum() else ink, digit


def _one_of(glyphs: dict[str, tuple[str, ...]], random: Generator) -> Grey:
    return _written(random.choice([glyph for styles in glyphs.values() for glyph in styles]), random)


def _written(glyph: str, random: Generator) -> Grey:
    """The glyph in an unsteady hand, of any width and slant."""
    grid = np.moveaxis(np.indices((10, 10)), 0, -1) + random.normal(0, SHAKE, (10, 10, 2))
    width = random.uniform(0.7, 1.2)
    slant = random.normal(0.06, 0.13)
    tilt = random.normal(0.03, 0.07)
    grid = grid @ np.array([[width, -tilt], [-slant, 1]])
    strokes = [[grid[int(x), int(y)] for x, y in map(tuple, stroke.split())] for stroke in glyph.split("|")]
    return _drawn([np.array(stroke) for stroke in strokes], random)


def _scribble(random: Generator) -> Grey:
    """One tangled stroke or a few simple ones: a single simple one would too often be a digit."""
    count = random.integers(1, 4)
    fewest, most = {1: (6, 12), 2: (3, 6), 3: (2, 4)}[int(count)]
    return _drawn([random.uniform(0, 9, (random.integers(fewest, most), 2)) for _ in range(count)], random)


def _drawn(strokes: list[Points], random: Generator) -> Grey:
    curves = [_spline(len(points)) @ points for points in strokes]
    every = np.concatenate(curves)
    pen = int(random.integers(4, 11))
    scale = (CANVAS - 2 * pen) / np.ptp(every, axis=0).max()
    image = Image.new("L", (CANVAS, CANVAS))
    draw = ImageDraw.Draw(image)
    for curve in curves:
        points = (curve - every.min(axis=0)) * scale + pen
        draw.line(points.ravel().tolist(), 255, pen)
        for x, y in points.tolist():
            draw.circle((x, y), (pen - 1) / 2, 255)
    return np.asarray(image)


@cache
def _spline(count: int) -> Points:
    """The matrix that takes so many points to a smooth curve through them."""
    return np.asarray(
        CubicSpline(range(count), np.eye(count), bc_type="natural")(np.linspace(0, count - 1, 5 * count))
    )


def _any_of(digits: list[int], real: Digits, random: Generator) -> Grey:
    images = real[random.choice(digits)]
    return Mark.cropped(images[random.integers(len(images))], 0, 0).ink


def _turned(real: Digits, random: Generator) -> Grey:
    """A real digit on its side, upside down or mirrored, unless that makes it a digit again."""
    turns = {
        Image.Transpose.ROTATE_90: [2, 3, 4, 5, 6, 7, 8, 9],
        Image.Transpose.ROTATE_270: [2, 3, 4, 5, 6, 7, 8, 9],
        Image.Transpose.TRANSPOSE: [2, 3, 5, 6, 7, 8, 9],
        Image.Transpose.ROTATE_180: [3, 4, 7],
        Image.Transpose.FLIP_LEFT_RIGHT: [3, 4, 7, 9],
    }
    turn = list(turns)[random.integers(len(turns))]
    return np.asarray(Image.fromarray(_any_of(turns[turn], real, random)).transpose(turn))


def _touching(real: Digits, random: Generator) -> Grey:
    """Real digits of unequal sizes, each pushed up against the one before."""
    choices = [list(range(10))] * int(random.choice([1, 1, 1, 1, 2, 3])) + [[0, *range(2, 10)]]
    random.shuffle(choices)  # Two 1s alone make just another 1.
    row = None
    for digits in choices:
        ink = _any_of(digits, real, random)
        scale = random.uniform(1.7, 3)
        mark = Mark(resized(ink, scale * ink.shape[0], scale * ink.shape[1]), 0, 0)
        top = int(random.normal(-mark.height / 2, 4))
        if row is None:
            row = Mark(mark.ink, top, 0)
            continue
        left = row.right + int(random.integers(-5, 2))
        if random.random() < 0.6:  # Slanted digits must overlap before they meet.
            left -= int(min(row.distance(Mark(mark.ink, top, left)), 0.4 * mark.width))
        row = row.joined(Mark(mark.ink, top, left))
    assert row is not None
    return row.ink


def _overwritten(real: Digits, random: Generator) -> Grey:
    """A real digit with a sign or a letter written over it."""
    digit = _any_of([0, *range(2, 10)], real, random)
    other = _one_of(SIGNS | LETTERS, random)
    larger = resized(digit, 3.5 * digit.shape[0], 3.5 * digit.shape[1])
    return Mark(larger, 5, 5).joined(Mark(other, 0, 0)).ink
