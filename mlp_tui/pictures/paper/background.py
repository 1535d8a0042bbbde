"""Taking the paper away: its colour, its shadows and its grain."""

import numpy as np
from PIL import Image, ImageFilter

from mlp_tui.pictures.filters import FAINTEST, Grey, Mask, closed, darkest, resized, steps
from mlp_tui.pictures.paper.ink_colour import ink_and_pen


def without_paper(grey: Grey, sheet: Mask | None = None) -> Grey:
    """How much darker than its paper each pixel is (or lighter, for light ink). Bare paper is 0."""
    light_ink, width = ink_and_pen(grey)
    grey = _denoised(~grey if light_ink else grey)
    window = (3 * width // 2 + 5) | 1
    paper = _paper(grey, window)
    # A shadow dims ink and paper alike, so darkness is a ratio. The floor keeps black areas quiet.
    lighting = np.maximum(paper, max(96, paper.max() // 3), dtype=np.float32)
    ink = ((paper - grey) * (255 / lighting)).astype(np.uint8)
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


def _denoised(grey: Grey) -> Grey:
    if min(grey.shape) < 100 or np.median(steps(grey[::4])) < 3:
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
