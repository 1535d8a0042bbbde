"""Scripted photos of handwriting, each with one kind of trouble. A scene is floats: 0 black, 1 white."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from mlp_tui.rebuild.samples import draw

cached_digit = cache(draw)


def writing(text, shape=(480, 640), size=120, pen=0.02, pitch=0.62, slope=0.0):
    """Ink from 0 to 1, in the middle of the picture. Digits are `pitch` times their `size` apart."""
    ink = np.zeros(shape)
    lines = text.splitlines()
    for row, line in enumerate(lines):
        for column, digit in enumerate(line):
            across = (column - (max(map(len, lines)) - 1) / 2) * size * pitch
            left = int((shape[1] - size) / 2 + across)
            top = int((shape[0] - size * len(lines)) / 2 + row * size + slope * across)
            place = ink[top : top + size, left : left + size]
            np.maximum(place, cached_digit(int(digit), size, pen) / 255, out=place)
    return ink


def photo(scene, random, noise=3):
    soft = ndimage.gaussian_filter(scene, 0.7)
    return np.clip(215 * soft + random.normal(0, noise, scene.shape), 0, 255).astype(np.uint8)


def blotches(shape, random, scale):
    """Smooth noise with a spread of 1."""
    field = ndimage.gaussian_filter(random.normal(size=shape), scale)
    return field / field.std()


def ramp(shape, angle):
    """Each pixel's distance from a line through the middle."""
    y, x = np.indices(shape) - np.array(shape)[:, None, None] / 2
    return y * np.cos(angle) + x * np.sin(angle)


def ruling(shape, random, angle):
    y, x = np.indices(shape)
    bent = ramp(shape, angle) * (1 + 0.05 * (x + y) / sum(shape)) + 2 * np.sin((x + y) / 200)
    spacing = random.uniform(35, 90)
    return np.clip(1.5 - np.abs((bent + random.uniform(0, spacing)) % spacing - spacing / 2), 0, 1)


def plain(ink, random):
    return 1 - 0.75 * ink


def shadow(ink, random):
    edge = ramp(ink.shape, random.uniform(0, 6.3)) / random.uniform(2, 25)
    return plain(ink, random) * (0.72 + 0.28 * np.tanh(edge))


def finger_shadow(ink, random):
    band = np.exp(-((ramp(ink.shape, random.uniform(0, 6.3)) / 35) ** 4))
    return (1 - 0.5 * ink) * (1 - 0.45 * band)


def pool_of_light(ink, random):
    y, x = np.indices(ink.shape) / np.array(ink.shape)[:, None, None] - 0.5
    return plain(ink, random) * (0.3 + 0.7 * np.exp(-((x * x + y * y) / 0.06)))


def dim(ink, random):
    return 0.3 * plain(ink, random)


def chalk(ink, random):
    return 0.25 + 0.02 * blotches(ink.shape, random, 25) + 0.6 * ink * random.uniform(0.5, 1, ink.shape)


def pencil(ink, random):
    pressure = 0.27 + 0.05 * blotches(ink.shape, random, 12) + 0.05 * blotches(ink.shape, random, 0.7)
    return (1 - pressure * ink) * (1 + 0.012 * blotches(ink.shape, random, 1.2))


def ruled(ink, random):
    lines = ruling(ink.shape, random, random.uniform(-0.12, 0.12))
    return plain(ink, random) * (1 - random.uniform(0.2, 0.7) * lines)


def grid(ink, random):
    angle = random.uniform(-0.12, 0.12)
    lines = np.maximum(ruling(ink.shape, random, angle), ruling(ink.shape, random, angle + np.pi / 2))
    return plain(ink, random) * (1 - random.uniform(0.2, 0.6) * lines)


def pencil_on_grid(ink, random):
    return pencil(ink, random) * (1 - 0.3 * (1 - grid(0 * ink, random)))


def specks(ink, random):
    dots = Image.new("L", ink.shape[::-1])
    for _ in range(25):
        ImageDraw.Draw(dots).circle(tuple(random.uniform(0, dots.size)), random.uniform(0.5, 4), 255)
    return (1 - random.uniform(0.35, 0.8) * ink) * (1 - np.asarray(dots) / 300)


def wood(shape, random):
    return random.uniform(0.2, 0.5) * (1 + 0.13 * blotches(shape, random, (1.5, 30)))


def table_edge(ink, random):
    angle = random.uniform(-0.1, 0.1)
    paper = ramp(ink.shape, angle + np.pi / 2) > -0.42 * ink.shape[1]
    paper &= ramp(ink.shape, angle) < random.uniform(0.4, 0.5) * ink.shape[0]
    return np.where(paper, 1 - 0.55 * ink, wood(ink.shape, random))


def note_on_table(ink, random):
    margin = int(random.uniform(0.1, 0.7) * max(ink.shape))
    angle = random.uniform(-8, 8)
    paper = ndimage.rotate(np.pad(1 - 0.6 * ink, margin), angle, reshape=False, order=1)
    return np.maximum(paper, wood(paper.shape, random) * (paper < 0.39))


def ruled_note_on_table(ink, random):
    return note_on_table((1 - ruled(ink, random)) / 0.95, random)


def framed(ink, random):
    scene = plain(ink, random)
    inset = int(random.choice([0, 0, 12]))
    inner = scene[inset : scene.shape[0] - inset, inset : scene.shape[1] - inset]
    inner[:3] = inner[-3:] = inner[:, :3] = inner[:, -3:] = 0.2
    return scene


def underlined(ink, random):
    scene = plain(ink, random)
    if ink.any():
        rows, columns = np.nonzero(ink)
        scene[rows.max() + 9 : rows.max() + 13, columns.min() - 9 : columns.max() + 9] = 0.25
    return scene


def tight(ink, random):
    return plain(ink[ndimage.find_objects((ink > 0.5).astype(int))[0]] if ink.any() else ink, random)


TROUBLES = (
    *(plain, shadow, finger_shadow, dim, chalk, pencil, ruled, grid, pencil_on_grid, specks),
    *(pool_of_light, table_edge, note_on_table, ruled_note_on_table, framed, underlined, tight),
)
