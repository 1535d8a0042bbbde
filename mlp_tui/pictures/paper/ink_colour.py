"""A first look at a picture: which way its ink goes, and how broad its strokes are."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.pictures.filters import Grey, closed, darkest, extended, histogram, resized, shrunk, steps

SURVEY_SIDE = 400
WINDOWS = (3, 5, 9, 15, 25, 41, 67, 109, 161)
DARK_ODDS = 1.2  # Dark ink is the commoner.


def ink_and_pen(grey: Grey) -> tuple[bool, int]:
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
    # For each window, how much of the picture's edge belongs to dark things narrower than it, and to light.
    dark, light = (
        np.array([histogram(steps(_narrow_parts(picture, size))) @ weights for size in windows])
        for picture in (small, ~small)
    )
    most = max(dark.max(), light.max())
    if np.any((dark > 0.8 * most) & (light < 0.25 * most)):
        light_ink = False  # Plainly so, even in a pool of light, which the second opinion takes for ink.
    else:
        light_ink = bool((light.sum() + 1) * _light_odds(small) > DARK_ODDS * (dark.sum() + 1))
    edges = light if light_ink else dark
    return light_ink, round(scale * windows[int(np.argmax(edges >= 0.9 * edges.max()))])


def _edge_weights(grey: Grey) -> NDArray[np.float64]:
    """How much of an edge each size of step is: 0 for noise and soft shadows, 1 for the sharpest."""
    sizes = steps(grey)
    noise = min(3 * int(np.searchsorted(histogram(sizes).cumsum(), sizes.size / 2)), 48)
    return np.clip((np.arange(256) - noise) / max(0.5 * (darkest(sizes) - noise), 4), 0, 1) ** 4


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
    paper = closed(extended(grey, margin, margin), (size, size))
    narrow: Grey = paper[margin:-margin, margin:-margin] - grey
    return narrow
