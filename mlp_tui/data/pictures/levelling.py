"""Taking the paper away: its colour, its shadows and its grain."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

from mlp_tui.data.pictures.filters import Grey, Mask, closed, darkest, histogram, resized, shrunk
from mlp_tui.data.pictures.sheet import SURVEY_SIDE

WINDOWS = (3, 5, 9, 15, 25, 41, 67, 109, 161)
FAINTEST = 12  # Of 255. Paper that is darkened by less is still paper.


def level(grey: Grey, sheet: Mask | None = None) -> Grey:
    """How much darker than its paper each pixel is (or lighter, for light ink). Bare paper is 0."""
    light_ink, width = survey(grey)
    grey = _denoised(~grey if light_ink else grey)
    window = 3 * width // 2 + 5 | 1
    paper = _paper(grey, window)
    # A shadow dims ink and paper alike, so darkness is a ratio. The floor keeps black areas quiet.
    lighting = np.maximum(paper, max(40, paper.max() // 3), dtype=np.float32)
    ink = (paper - grey) * (255 / lighting)
    ink = ink.astype(np.uint8)
    if sheet is None:
        return _without_grain(ink, window)
    return _without_grain(np.where(sheet, ink, np.uint8(np.median(ink[sheet][::7]))), window) * sheet


def _paper(grey: Grey, window: int) -> Grey:
    """The picture without its strokes. A slope is levelled first, or its dim end would pass for ink."""
    paper = closed(grey, (window, window))
    coarse = resized(paper.astype(np.float32), 12, 12)
    down, across = (
        np.linspace(0, 12 * np.median(np.diff(coarse, axis=axis)), side).astype(np.int16)
        for axis, side in enumerate(grey.shape)
    )
    if max(abs(down[-1]) / len(down), abs(across[-1]) / len(across)) * window < FAINTEST / 2:
        return paper
    slope = down[:, None] + across
    levelled: Grey = np.minimum(closed(grey - slope, (window, window)) + slope, 255).astype(np.uint8)
    return levelled


def survey(grey: Grey) -> tuple[bool, int]:
    """Whether the ink is lighter than the paper, and a width that its strokes stay below.

    Strokes are the narrow things with sharp edges. A closing removes dark things narrower than its window,
    so the right polarity is the one that loses its sharp edges to the smaller windows.
    """
    small = shrunk(grey, SURVEY_SIDE)
    scale = max(grey.shape) / max(small.shape)
    if rim := min(small.shape) // 60:  # Screenshots and scans often have a line along the edge.
        small = small[rim:-rim, rim:-rim]
    if min(small.shape) < 2:
        return False, 3
    windows = [size for size in WINDOWS if size <= max(3, 0.45 * max(small.shape))]
    weights = _edge_weights(small)
    dark, light = (
        np.array([histogram(_steps(_narrow_parts(picture, size))) @ weights for size in windows])
        for picture in (small, ~small)
    )
    light_ink = bool((light.sum() + 1) * _light_odds(small) > 1.2 * (dark.sum() + 1))
    edges = light if light_ink else dark
    return light_ink, round(scale * windows[int(np.argmax(edges >= 0.9 * edges.max()))])


def _edge_weights(grey: Grey) -> NDArray[np.float64]:
    """How much of an edge each size of step is: 0 for noise and soft shadows, 1 for the sharpest."""
    steps = _steps(grey)
    noise = min(3 * int(np.searchsorted(histogram(steps).cumsum(), steps.size / 2)), 48)
    return np.clip((np.arange(256) - noise) / max(0.5 * (darkest(steps) - noise), 4), 0, 1) ** 4


def _light_odds(grey: Grey) -> float:
    """A second opinion: most of any neighbourhood is paper, and ink is what strays from it."""
    coarse = resized(grey, *np.minimum(grey.shape, 16))
    paper = resized(ndimage.median_filter(coarse, 11, mode="nearest"), *grey.shape)
    light, dark = (
        histogram(np.maximum(grey, paper) - other) @ np.arange(256.0) ** 3 for other in (paper, grey)
    )
    return float(np.clip(((light + 1) / (dark + 1)) ** 0.4, 1 / 4, 4))


def _narrow_parts(grey: Grey, size: int) -> Grey:
    """Whatever runs off the picture, such as a table, is taken to go on for ever."""
    margin = size // 2
    rows, columns = (np.arange(-margin, side + margin) for side in grey.shape)
    extended = grey.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
    narrow: Grey = closed(extended, (size, size))[margin:-margin, margin:-margin] - grey
    return narrow


def _steps(grey: Grey) -> Grey:
    """The larger of each pixel's differences from its neighbours below and to the right."""
    here, below, right = grey[:-1, :-1], grey[1:, :-1], grey[:-1, 1:]
    steps: Grey = np.maximum(np.maximum(below, right), here) - np.minimum(np.minimum(below, right), here)
    return steps


def _denoised(grey: Grey) -> Grey:
    if min(grey.shape) < 100 or np.median(_steps(grey[::4])) < 3:
        return grey
    return np.asarray(Image.fromarray(grey).filter(ImageFilter.BoxBlur(0.7 if grey.size < 500_000 else 1)))


def _without_grain(ink: Grey, window: int) -> Grey:
    """Grain is measured block by block, since a wooden table has more of it than the paper beside it."""
    block = max(3 * window, 48)
    rows, columns = (max(1, side // block) for side in ink.shape)
    height, width = ink.shape[0] // rows, ink.shape[1] // columns
    blocks = ink[: rows * height, : columns * width].reshape(rows, height, columns, width)
    stride = 1 + block // 32 if rows * columns > 1 else 1
    # Ink may cover half of a block, but never the palest third.
    typical = np.percentile(blocks[:, ::stride, :, ::stride], 33, axis=(1, 3))
    if rows * columns == 1 and darkest(ink) > 160:  # Unless the picture is a tight crop of a bold digit.
        typical = np.minimum(typical, FAINTEST)
    grain = resized(np.minimum(2.2 * typical, 255).astype(np.uint8), *ink.shape)
    # Where the grain is coarse, ink must be darker to count for as much.
    trust = FAINTEST / np.maximum(grain, FAINTEST, dtype=np.float32)
    clean: Grey = ((np.maximum(ink, grain) - grain) * trust).astype(np.uint8)
    return clean
