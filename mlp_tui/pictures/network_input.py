"""Making a picture look like a network's training images, and choosing that look for a user's own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlp_engine import threads
from mlp_tui.errors import MlpError
from mlp_tui.pictures.centring import fit
from mlp_tui.pictures.filters import Grey, resized, shrunk, steps
from mlp_tui.pictures.find_symbols import as_one, as_several, find_strokes
from mlp_tui.pictures.marks.mark import Mark
from mlp_tui.pictures.opening import Source, pages_of
from mlp_tui.pictures.preparation import Preparation

Shape = tuple[int, int]


class SymbolPicture:
    """A picture of one symbol: a file, a Pillow image or an array."""

    def __init__(self, source: Source) -> None:
        self.name = source if isinstance(source, Path | str) else "The picture"
        pages = pages_of(source)
        self.grey = next(pages).grey
        if next(pages, None):
            raise MlpError(f"{self.name} has several pages. Save each as a picture of its own.")
        self._strokes: list[Mark] | None = None

    def strokes(self) -> list[Mark]:
        if self._strokes is None:
            self._strokes = find_strokes(self.grey)
        return self._strokes

    def as_input(self, shape: Shape, how: Preparation) -> Grey:
        if how.method == "scaled":
            return whole_picture(self.grey, shape, how)
        if not self.strokes():
            raise MlpError(f"{self.name} is blank.")
        return fitted(as_one(self.strokes()).ink, shape, how)


def prepared(source: Source, shape: Shape, how: Preparation) -> Grey:
    return SymbolPicture(source).as_input(shape, how)


def fitted(ink: Grey, shape: Shape, how: Preparation) -> Grey:
    pixels = fit(ink, shape, max(1, round(how.length * min(shape))))
    return _dimmed(~pixels if how.ground == "light" else pixels, how)


def whole_picture(grey: Grey, shape: Shape, how: Preparation) -> Grey:
    """Scaled to size and, if its ground is the wrong one, inverted."""
    pixels = resized(grey, *shape)
    if how.ground != "any":
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        ground = "light" if np.median(rim) > pixels.mean() else "dark"
        pixels = pixels if ground == how.ground else ~pixels
    return _dimmed(pixels, how)


def chosen_for(sample: Sequence[SymbolPicture]) -> Preparation:
    """Writing on paper is found and centred. Photos of things are merely scaled."""
    if np.median([_plain_share(picture.grey) for picture in sample]) < 0.45:
        return Preparation("scaled", "any", 1.0, applied=True)
    found = threads.map_jobs(_strokes_or_none, sample)
    in_parts = sum(len(as_several(strokes)) > 1 for strokes in found if strokes)
    return Preparation("drawing" if in_parts > 0.05 * len(sample) else "marks", applied=True)


def _strokes_or_none(picture: SymbolPicture) -> list[Mark] | None:
    try:
        return picture.strokes()
    except MlpError:  # It has too many marks, and is named when its turn comes.
        return None


def _plain_share(grey: Grey) -> float:
    """How much of it is bare: no edge, and no texture."""
    small = shrunk(grey, 48)
    if min(small.shape) < 2:
        return 0.0
    return float(np.mean(steps(small) <= max(4, 0.06 * int(np.ptp(small)))))


def _dimmed(pixels: Grey, how: Preparation) -> Grey:
    if how.brightest == 255:
        return pixels
    return np.asarray(np.rint(pixels * (how.brightest / 255)), np.uint8)
