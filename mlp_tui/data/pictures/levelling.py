"""Taking the paper away: its colour, its shadows and its grain."""

import numpy as np
from PIL import Image, ImageFilter

from mlp_tui.data.pictures.filters import Grey, closed, resized, shrunk
from mlp_tui.data.pictures.sheet import find_sheet

SURVEY_SIDE = 400
FAINTEST = 12  # Of 255. Paper that is darkened by less is still paper.


def level(grey: Grey) -> Grey:
    """How much darker than its paper each pixel is (or lighter, for light ink). Bare paper is 0."""
    sheet = find_sheet(grey)
    if sheet is not None:
        grey = np.where(sheet, grey, np.uint8(np.median(grey[sheet])))
    light_ink, width = survey(grey)
    grey = _denoised(~grey if light_ink else grey)
    window = 2 * width + 5
    paper = closed(grey, (window, window))
    # A shadow dims ink and paper alike, so darkness is a ratio. The floor keeps black areas from being amplified.
    lighting = np.maximum(paper, max(40, paper.max() // 3), dtype=np.float32)
    ink = (paper - grey) * (255 / lighting)
    ink = _without_grain(ink.astype(np.uint8), window)
    return ink if sheet is None else ink * sheet


def survey(grey: Grey) -> tuple[bool, int]:
    """Whether the ink is lighter than the paper, and a width that its strokes stay below.

    Strokes are the narrow things with sharp edges. A closing removes dark things narrower than its window,
    so the right polarity is the one that loses its sharp edges to the smaller windows.
    """
    small = shrunk(grey, SURVEY_SIDE)
    windows = [
        size for size in (3, 5, 9, 15, 25, 41, 67, 109, 161) if size <= max(3, 0.45 * max(small.shape))
    ]
    noise = 4 * float(np.median(_steps(small)))
    dark, light = (
        np.array([_sharpness(_narrow_parts(picture, size), noise) for size in windows])
        for picture in (small, ~small)
    )
    light_ink = bool(light.sum() > dark.sum())
    removed = light if light_ink else dark
    window = windows[int(np.argmax(removed >= 0.85 * removed.max()))]
    return light_ink, round(window * max(grey.shape) / max(small.shape))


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


def _sharpness(grey: Grey, noise: float) -> float:
    """The high power lets a little ink outweigh much soft shadow and faint ruling."""
    steps = _steps(grey)
    return float(((steps[steps > noise] - noise) ** 3).sum())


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
    grain = resized(np.minimum(2.2 * typical, 255).astype(np.uint8), *ink.shape)
    clean: Grey = np.maximum(ink, grain) - grain
    return clean
