"""Settling a close call by how the writer made the other digits on the page."""

import numpy as np
from scipy import ndimage

from mlp_tui.pictures.digits.judge import OTHER, Chances
from mlp_tui.pictures.filters import Grey

SETTLED = 0.99  # A digit with such a chance is left alone, and serves as an example.
USUAL = 0.8  # The likeness that is assumed for a digit of which the page has no example.
WEIGHT = 20  # Each 0.1 of likeness multiplies a digit's odds by about 7.


def by_likeness(pixels: Grey, chances: Chances) -> Chances:
    """What to multiply each mark's ten scores by. One writer's 7 is another's 1, but not on one page."""
    settled = chances[:, :OTHER].max(axis=1) > SETTLED
    shapes = ndimage.gaussian_filter(pixels.astype(np.float32), (0, 1, 1)).reshape(len(pixels), -1)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    likeness = np.full((len(pixels), OTHER), USUAL, np.float32)
    for digit in range(OTHER):
        examples = shapes[chances[:, digit] > SETTLED]
        if len(examples):
            likeness[~settled, digit] = (shapes[~settled] @ examples.T).max(axis=1)
    return np.asarray(np.exp(WEIGHT * (likeness - USUAL)), np.float32)
