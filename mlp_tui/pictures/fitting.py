"""Making a digit look like MNIST's: 20 pixels long, in a middling pen, its weight centred in 28x28."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.pictures.filters import Grey, resized, stroke_width
from mlp_tui.pictures.survey import survey

SIDE = 28
DIGIT_SIDE = 20
THINNEST, THICKEST = 2.3, 3.8  # Stroke widths that need no evening out, in final pixels.
DETAIL = 4  # Strokes are reshaped at this many times the final size.


def fit(ink: Grey) -> Grey:
    shape = _with_even_strokes(_solid(_scaled(ink.astype(np.float32), DETAIL * DIGIT_SIDE)))
    rows, columns = np.nonzero(shape > 0.4)
    digit = _scaled(shape[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], DIGIT_SIDE)
    top, left = (
        int(np.clip(round(SIDE / 2 - centre), 0, SIDE - extent))
        for centre, extent in zip(ndimage.center_of_mass(digit), digit.shape, strict=True)
    )
    pixels = np.zeros((SIDE, SIDE), np.uint8)
    pixels[top : top + digit.shape[0], left : left + digit.shape[1]] = np.rint(digit * (255 / digit.max()))
    return pixels


def merely_scaled(grey: Grey) -> Grey:
    """The whole picture at 28x28, light on dark, with no other help."""
    light_ink, _ = survey(grey)
    return resized(grey if light_ink else ~grey, SIDE, SIDE)


def _scaled(shape: NDArray[np.float32], side: int) -> NDArray[np.float32]:
    scale = side / max(shape.shape)
    return resized(shape, shape.shape[0] * scale, shape.shape[1] * scale)


def _solid(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    """From 0 to 1, with a lightly pressed stretch of the stroke as solid as the rest."""
    shade = np.percentile(ink[ink > 0.25 * ink.max()], 75)
    nearby = np.clip(ndimage.maximum_filter(ink, 2 * DETAIL + 1), 0.4 * shade, shade)
    solid: NDArray[np.float32] = np.clip((ink / nearby - 0.25) / 0.5, 0, 1).astype(np.float32)
    return solid


def _with_even_strokes(shape: NDArray[np.float32]) -> NDArray[np.float32]:
    width = stroke_width(shape)
    growth = (np.clip(width, DETAIL * THINNEST, DETAIL * THICKEST) - width) / 2
    if growth == 0:
        return shape
    inside = np.pad(shape > 0.5, 2 * DETAIL)
    if growth > 0:
        # Thickening makes the digit larger too, and so its strokes thinner once it is fitted.
        depth = 1.1 * growth + 1 - ndimage.distance_transform_edt(~inside)
    else:
        depth = ndimage.distance_transform_edt(inside) + max(growth, -DETAIL / 2)
    even: NDArray[np.float32] = np.clip(depth, 0, 1).astype(np.float32)
    return even
