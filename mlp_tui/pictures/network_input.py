"""Carrying out a `Preparation`, and choosing one for a user's own pictures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlp_tui.errors import MlpError
from mlp_tui.pictures.centring import fit
from mlp_tui.pictures.filters import Grey, resized, shrunk, steps
from mlp_tui.pictures.find_symbols import as_one, as_several, find_strokes
from mlp_tui.pictures.opening import Source, pages_of
from mlp_tui.pictures.preparation import Preparation

Shape = tuple[int, int]


def prepared(source: Source, shape: Shape, how: Preparation) -> Grey:
    """One symbol's picture as a network's input. It is a file, a Pillow image or an array."""
    name = source if isinstance(source, Path | str) else "The picture"
    pages = pages_of(source)
    grey = next(pages).grey
    if next(pages, None):
        raise MlpError(f"{name} has several pages. Save each as a picture of its own.")
    if how.method == "scaled":
        return whole_picture(grey, shape, how)
    if not (strokes := find_strokes(grey)):
        raise MlpError(f"{name} is blank.")
    return fitted(as_one(strokes).ink, shape, how)


def fitted(ink: Grey, shape: Shape, how: Preparation) -> Grey:
    pixels = fit(ink, shape, max(1, round(how.length * min(shape))))
    return _dimmed(~pixels if how.ground == "light" else pixels, how)


def whole_picture(grey: Grey, shape: Shape, how: Preparation) -> Grey:
    """Scaled to size and, if its ground is the wrong one, inverted."""
    pixels = resized(grey, *shape)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    ground = "light" if np.median(rim) > pixels.mean() else "dark"
    return _dimmed(pixels if how.ground in ("any", ground) else ~pixels, how)


def chosen_for(sample: Sequence[Grey]) -> Preparation:
    """Writing on paper is found and centred. Photos of things are merely scaled."""
    if np.median([_plain_share(grey) for grey in sample]) < 0.45:
        return Preparation("scaled", "any", 1.0, applied=True)
    in_parts = [len(as_several(strokes)) > 1 for grey in sample if (strokes := find_strokes(grey))]
    return Preparation("drawing" if sum(in_parts) > 0.05 * len(sample) else "marks", applied=True)


def _plain_share(grey: Grey) -> float:
    """How much of it is bare: no edge, and no texture."""
    small = shrunk(grey, 48)
    if min(small.shape) < 2:
        return 0.0
    return float(np.mean(steps(small) <= max(4, 0.06 * int(np.ptp(small)))))


def _dimmed(pixels: Grey, how: Preparation) -> Grey:
    return np.asarray(np.rint(pixels * (how.brightest / 255)), np.uint8)
