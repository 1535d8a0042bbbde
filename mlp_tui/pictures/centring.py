"""Making a digit look like MNIST's: 20 pixels long, in a middling pen, its weight centred in 28x28."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mlp_tui.pictures.filters import Grey, resized, stroke_width

SIDE = 28
DIGIT_SIDE = 20
THINNEST, THICKEST = 2.3, 3.8  # Stroke widths that need no evening out, in final pixels.
DETAIL = 4  # Strokes are reshaped at this many times the final size.


def fit(ink: Grey, size: tuple[int, int] = (SIDE, SIDE), length: int = DIGIT_SIDE) -> Grey:
    """Other datasets have another `size`, and symbols of another `length`."""
    shape = _with_even_strokes(_solid(_scaled(ink.astype(np.float32), DETAIL * DIGIT_SIDE)))
    rows, columns = np.nonzero(shape > 0.4)
    digit = _scaled(shape[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], length)
    top, left = (
        int(np.clip(round(side / 2 - centre), 0, side - extent))
        for side, centre, extent in zip(size, ndimage.center_of_mass(digit), digit.shape, strict=True)
    )
    pixels = np.zeros(size, np.uint8)
    pixels[top : top + digit.shape[0], left : left + digit.shape[1]] = np.rint(digit * (255 / digit.max()))
    return pixels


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
