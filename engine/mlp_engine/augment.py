"""Distorting images as they are learned, so that the network never sees the same one twice.

Only +, -, *, / and square roots are used, which every CPU rounds alike.
"""

import math

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine
from mlp_engine.errors import MlpError
from mlp_engine.random import mixed

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]
State = NDArray[np.uint64]

# The most of each distortion. Lengths are fractions of the image's side.
TURN = 0.25  # Radians.
STRETCH = 0.16
SHEAR = 0.2
SHIFT = 0.05
WARP = 0.07
THICKEN, THIN = 0.6, 0.45  # Of a pixel, on each side of a stroke.

KNOTS = 5  # The warp is random at KNOTS x KNOTS points, and interpolated between them.
MARGIN = 2  # Blank pixels around the canvas, so that reading beside a pixel needs no check.
PEN_RADIUS = 1.5

f32, index = np.float32, np.uintp  # Unsigned indices spare numba its check for negative ones.


def distort(
    images: Bytes,
    labels: NDArray[np.int32],
    chosen: NDArray[np.int32],
    out: Bytes,
    height: int,
    width: int,
    digits: bool,
    seed: int,
    first: int,
) -> None:
    """Write a distorted images[chosen[k]] to out[k]. The distortion depends only on seed and first + k.

    With `digits`, the labels are the digits 0 to 9, and some get strokes that MNIST's writers seldom made.
    """
    fits = images.shape == (len(labels), height * width) and out.shape == (len(chosen), height * width)
    if not fits or (len(chosen) and not 0 <= chosen.min() <= chosen.max() < len(images)):
        raise MlpError(f"The images to distort must exist and be rows of {height}x{width} pixels.")
    canvases = np.zeros((2, height + 2 * MARGIN, width + 2 * MARGIN), f32)
    knots = np.empty((2, KNOTS, width), f32)
    places = np.empty((3, height * width), f32)
    corners = np.empty(height * width, np.uint32)
    state = np.array([0, seed % 2**64, first], np.uint64)
    _distort(images, labels, chosen, out, bool(digits), state, canvases, knots, places, corners)


@kernel
def _distort(
    images: Bytes,
    labels: NDArray[np.int32],
    chosen: NDArray[np.int32],
    out: Bytes,
    digits: bool,
    state: State,
    canvases: Floats,
    knots: Floats,
    places: Floats,
    corners: Indices,
) -> None:
    drawn, inked = canvases[0], canvases[1]
    height = drawn.shape[0] - 2 * MARGIN
    width = drawn.shape[1] - 2 * MARGIN
    for k in range(len(chosen)):
        state[0] = mixed(mixed(state[1]) + state[2] + np.uint64(k))
        image = images[chosen[k]]
        for y in range(height):
            for x in range(width):
                drawn[index(y + MARGIN), index(x + MARGIN)] = image[index(y * width + x)]
        x_shift, y_shift = _add_strokes(drawn, labels[chosen[k]], state) if digits else (0.0, 0.0)
        _change_thickness(drawn, inked, _between(state, -THIN, THICKEN))
        _choose_places(places, knots, height, x_shift, y_shift, state)
        _sample(inked, places, corners, out[k], 24.0 if digits else 0.0)


@routine
def _between(state: State, low: float, high: float) -> float:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return low + (high - low) * float(np.int64(mixed(state[0]) >> np.uint64(40))) / 16777216.0


@routine
def _about_zero(state: State, most: float) -> float:
    """Small values are likelier than large ones."""
    return _between(state, 0.0, most) - _between(state, 0.0, most)


@routine
def _change_thickness(source: Floats, target: Floats, amount: float) -> None:
    """Move each pixel towards the brightest of its neighbours, or for a negative amount the darkest."""
    thicken, thin = f32(max(amount, 0.0)), f32(max(-amount, 0.0))
    for y in range(MARGIN, source.shape[0] - MARGIN):
        for x in range(source.shape[1] - 2 * MARGIN):
            row, column = index(y), index(x + MARGIN)
            above = source[index(y - 1), column]
            below = source[index(y + 1), column]
            left = source[row, index(x + MARGIN - 1)]
            right = source[row, index(x + MARGIN + 1)]
            here = source[row, column]
            brightest = max(here, above, below, left, right)
            darkest = min(here, above, below, left, right)
            target[row, column] = here + thicken * (brightest - here) + thin * (darkest - here)


@routine
def _choose_places(
    places: Floats, knots: Floats, height: int, x_shift: float, y_shift: float, state: State
) -> None:
    """Where on the canvas each new pixel comes from: places[0] across and places[1] down."""
    width = knots.shape[2]
    turn = _about_zero(state, TURN)
    shear = _about_zero(state, SHEAR)
    cosine = math.sqrt(1 - turn * turn)
    x_scale = 1 + _about_zero(state, 1.5 * STRETCH)
    y_scale = 1 + _about_zero(state, STRETCH)
    _spread_knots(knots[0], height, x_scale * cosine, shear - turn, width, x_shift, state)
    _spread_knots(knots[1], height, turn, y_scale * cosine, height, y_shift, state)
    for y in range(height):
        position = y * (KNOTS - 1) / height
        knot = int(position)
        part = f32(position - knot)
        for axis in range(2):
            upper = knots[axis, knot]
            lower = knots[axis, knot + 1]
            place = places[axis]
            for x in range(width):
                place[index(y * width + x)] = upper[index(x)] + part * (lower[index(x)] - upper[index(x)])


@routine
def _spread_knots(
    rows: Floats, height: int, by_x: float, by_y: float, side: int, shift: float, state: State
) -> None:
    """One coordinate along each row of knots: an affine map about the middle, plus each knot's own jog."""
    width = rows.shape[1]
    middle = MARGIN + side / 2 + shift + _about_zero(state, SHIFT * side)
    step = width / (KNOTS - 1)
    for row in range(KNOTS):
        start = middle + by_y * height * (row / (KNOTS - 1) - 0.5) - by_x * width / 2
        jog = _between(state, -WARP * side, WARP * side)
        for knot in range(KNOTS - 1):
            next_jog = _between(state, -WARP * side, WARP * side)
            slope = (next_jog - jog) / step
            for x in range(math.ceil(knot * step), min(width, math.ceil((knot + 1) * step))):
                rows[row, index(x)] = start + by_x * x + jog + slope * (x - knot * step)
            jog = next_jog


@routine
def _sample(canvas: Floats, places: Floats, corners: Indices, out: Bytes, haze: float) -> None:
    """Interpolate between the four pixels around each place. That blurs, so `haze` is cut from both ends."""
    stride = canvas.shape[1]
    last_x, last_y = f32(stride - 2), f32(canvas.shape[0] - 2)
    across = places[0]
    down = places[1]
    values = places[2]
    flat = canvas.flat
    for pixel in range(len(out)):
        x = min(max(across[pixel], f32(0)), last_x)
        y = min(max(down[pixel], f32(0)), last_y)
        column, row = np.int32(x), np.int32(y)
        across[pixel], down[pixel] = x - f32(column), y - f32(row)
        corners[pixel] = row * stride + column
    for pixel in range(len(out)):
        top = index(corners[pixel])
        bottom = top + index(stride)
        upper = flat[top] + across[pixel] * (flat[top + index(1)] - flat[top])
        lower = flat[bottom] + across[pixel] * (flat[bottom + index(1)] - flat[bottom])
        values[pixel] = upper + down[pixel] * (lower - upper)
    cut, gain = f32(haze), f32(255 / (255 - 2 * haze))
    for pixel in range(len(out)):
        out[pixel] = np.int32(min(max((values[pixel] - cut) * gain + f32(0.5), f32(0)), f32(255)))


@routine
def _add_strokes(canvas: Floats, digit: int, state: State) -> tuple[float, float]:
    """Sometimes give a 1 a flag or a foot, a 7 a bar, or a 9 a curled tail. Says how the centre moved."""
    chance = _between(state, 0.0, 1.0)
    if not ((digit == 1 and chance < 0.45) or (digit == 7 and chance < 0.2) or (digit == 9 and chance < 0.2)):
        return 0.0, 0.0
    top, bottom = _ink_rows(canvas)
    tall = bottom - top
    if tall < 8:
        return 0.0, 0.0
    old_x, old_y = _centre(canvas, 0, len(canvas))
    head_x, head_y = _centre(canvas, top, top + 3)
    foot_x, foot_y = _centre(canvas, bottom - 2, bottom + 1)
    tilt = _between(state, -0.12, 0.12)
    if digit == 1:
        lean = (foot_x - head_x) / tall
        if lean < -0.35:  # On a steeply leaning stem the flag would make a 7.
            return 0.0, 0.0
        if chance < 0.41:
            reach = tall * _between(state, 0.2, 0.48)
            drop = reach * _between(state, 0.6, 1.4)
            _draw(canvas, head_x, head_y, head_x - reach + lean * drop, head_y + drop)
        if chance > 0.24:
            left = tall * _between(state, 0.17, 0.42)
            right = tall * _between(state, 0.17, 0.42)
            _draw(canvas, foot_x - left, foot_y + tilt * left, foot_x + right, foot_y - tilt * right)
    elif digit == 7:
        waist = top + int(tall * _between(state, 0.48, 0.68))
        x, y = _centre(canvas, waist, waist + 1)
        left = tall * _between(state, 0.15, 0.4)
        right = tall * _between(state, 0.15, 0.4)
        _draw(canvas, x - left, y + tilt * left, x + right, y - tilt * right)
    else:
        _curl_tail(canvas, bottom, tall, state)
    new_x, new_y = _centre(canvas, 0, len(canvas))
    return new_x - old_x, new_y - old_y


@routine
def _curl_tail(canvas: Floats, bottom: int, tall: int, state: State) -> None:
    """Replace the end of the stem by a curve to the left."""
    bend = bottom - tall // 5
    x, y = _centre(canvas, bend, bend + 1)
    for row in range(bend + 1, len(canvas)):
        for column in range(canvas.shape[1]):
            canvas[row, column] = 0
    reach, floor = tall * _between(state, 0.3, 0.65), bottom - 0.7
    _draw(canvas, x, y, x - 0.25 * reach, floor - 0.7)
    _draw(canvas, x - 0.25 * reach, floor - 0.7, x - 0.6 * reach, floor)
    _draw(canvas, x - 0.6 * reach, floor, x - reach, floor - tall * _between(state, 0.0, 0.22))


@routine
def _ink_rows(canvas: Floats) -> tuple[int, int]:
    top, bottom = len(canvas), 0
    for y in range(len(canvas)):
        for x in range(canvas.shape[1]):
            if canvas[y, x] > 127:
                top, bottom = min(top, y), y
                break
    return top, bottom


@routine
def _centre(canvas: Floats, top: int, end: int) -> tuple[float, float]:
    """The centre of mass of some rows, or their middle if they are blank."""
    mass = 1.0
    x_sum = canvas.shape[1] / 2
    y_sum = (top + end) / 2
    for y in range(top, end):
        for x in range(canvas.shape[1]):
            ink = canvas[y, x]
            mass = mass + ink
            x_sum = x_sum + ink * x
            y_sum = y_sum + ink * y
    return x_sum / mass, y_sum / mass


@routine
def _draw(canvas: Floats, x0: float, y0: float, x1: float, y1: float) -> None:
    """A straight stroke with a soft edge."""
    run, rise = x1 - x0, y1 - y0
    for y in range(max(MARGIN, int(min(y0, y1)) - 1), min(canvas.shape[0] - MARGIN, int(max(y0, y1)) + 3)):
        for x in range(
            max(MARGIN, int(min(x0, x1)) - 1), min(canvas.shape[1] - MARGIN, int(max(x0, x1)) + 3)
        ):
            along = min(max(((x - x0) * run + (y - y0) * rise) / (run * run + rise * rise), 0.0), 1.0)
            x_off, y_off = x - x0 - along * run, y - y0 - along * rise
            depth = PEN_RADIUS - math.sqrt(x_off * x_off + y_off * y_off)
            canvas[y, x] = max(canvas[y, x], f32(255 * min(depth, 1.0)))
