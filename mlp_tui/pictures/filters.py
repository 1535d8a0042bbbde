"""Small operations on grey pictures. The morphology here is many times faster than scipy's on bytes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Window = tuple[int, int]  # Height and width, both odd.

FAINTEST = 12  # Of 255. Paper that is darkened by less is still paper.
TOUCHING = np.ones((3, 3), bool)  # Pixels that meet at a corner belong together.


def dilated(picture: NDArray[Any], window: Window) -> NDArray[Any]:
    return _running(np.maximum, picture, window)


def eroded(picture: NDArray[Any], window: Window) -> NDArray[Any]:
    return _running(np.minimum, picture, window)


def closed(picture: NDArray[Any], window: Window) -> NDArray[Any]:
    """Without the dark features that are narrower than the window. Steps and slopes stay."""
    return eroded(dilated(picture, window), window)


def opened(picture: NDArray[Any], window: Window) -> NDArray[Any]:
    """Without the light features that are narrower than the window."""
    return dilated(eroded(picture, window), window)


def extended(picture: NDArray[Any], rows: int, columns: int) -> NDArray[Any]:
    """With its edges repeated so many times on each side. `np.pad` takes far longer over a small one."""
    height, width = picture.shape
    larger = np.empty((height + 2 * rows, width + 2 * columns), picture.dtype)
    middle = larger[rows : rows + height]
    middle[:, columns : columns + width] = picture
    middle[:, :columns] = picture[:, :1]
    middle[:, columns + width :] = picture[:, -1:]
    larger[:rows], larger[rows + height :] = middle[0], middle[-1]
    return larger


def _running(pick: np.ufunc, picture: NDArray[Any], window: Window) -> NDArray[Any]:
    """The maximum or minimum of the window around each pixel."""
    height, width = window
    picture = extended(picture, height // 2, width // 2)
    for step in _doublings(height):
        picture = pick(picture[:-step], picture[step:])
    for step in _doublings(width):
        picture = pick(picture[:, :-step], picture[:, step:])
    return picture


def _doublings(size: int) -> Iterator[int]:
    """Steps that each double the pixels that one pixel stands for, until they are `size`."""
    covered = 1
    while covered < size:
        yield min(covered, size - covered)
        covered *= 2


def resized(picture: NDArray[Any], height: float, width: float) -> NDArray[Any]:
    """Bytes or float32, averaged when shrinking and interpolated when growing."""
    size = max(1, round(width)), max(1, round(height))
    if size == picture.shape[::-1]:
        return picture
    method = Image.Resampling.BOX if size[0] < picture.shape[1] else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(picture).resize(size, method))


def shrunk(picture: Grey, side: int) -> Grey:
    """No longer than `side` either way."""
    scale = side / max(picture.shape)
    return picture if scale >= 1 else resized(picture, picture.shape[0] * scale, picture.shape[1] * scale)


def outline_length(shape: NDArray[Any]) -> float:
    """The length of the edge of a shape whose pixels run from 0 to 1."""
    padded = np.zeros((shape.shape[0] + 2, shape.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = shape
    corner = padded[:-1, :-1]
    return float(np.hypot(padded[1:, :-1] - corner, padded[:-1, 1:] - corner).sum())


def stroke_width(shape: NDArray[Any]) -> float:
    """A long stroke's area is its width times half of its outline."""
    return 2 * float(shape.sum()) / max(outline_length(shape), 1e-6)


def histogram(picture: Grey) -> NDArray[np.int64]:
    return np.fromiter(Image.fromarray(picture).histogram(), np.int64, 256)


def darkest(ink: Grey) -> int:
    """The value that about a short stroke's worth of pixels reach."""
    at_least = histogram(ink)[::-1].cumsum()[::-1]
    return int(np.count_nonzero(at_least[1:] >= max(4, max(ink.shape) // 25)))


def steps(grey: Grey) -> Grey:
    """The range of each pixel and its neighbours below and to the right."""
    here = grey[:-1, :-1]
    below = grey[1:, :-1]
    right = grey[:-1, 1:]
    largest: Grey = np.maximum(np.maximum(below, right), here) - np.minimum(np.minimum(below, right), here)
    return largest
