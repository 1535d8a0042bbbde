"""How a picture is made to look like a network's training images. This much needs no imaging library."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

# marks: the ink is found and centred, and a picture may hold several symbols.
# drawing: the same, but all the ink in a picture is one symbol.
# scaled: the whole picture is merely scaled.
METHODS = ("marks", "drawing", "scaled")
GROUNDS = ("dark", "light", "any")
SAMPLE = 200  # Images that stand for a whole dataset.


@dataclass(frozen=True)
class Preparation:
    """The defaults describe MNIST."""

    method: str = "marks"
    ground: str = "dark"
    length: float = 20 / 28  # Of a symbol, as a share of the image's side.
    brightest: int = 255
    applied: bool = False  # Whether the training images went through it, or already looked so.

    @classmethod
    def like(cls, images: NDArray[np.uint8]) -> Preparation:
        """For images that are learned just as they were published."""
        sample = images[:: 1 + len(images) // SAMPLE]
        brightest = max(1, int(sample.max()))
        shades = sample / brightest
        dark, light = np.mean(shades < 0.1), np.mean(shades > 0.9)
        if max(dark, light) < 0.35:
            return cls("scaled", "any", 1.0, brightest)
        ground, inked = ("dark", shades > 0.2) if dark > light else ("light", shades < 0.8)
        side = min(inked.shape[1:])
        if side < 8 or _solid_share(inked, reach=max(2, side // 9)) > 0.3:
            return cls("scaled", ground, 1.0, brightest)
        length = np.median(np.maximum(inked.any(axis=1).sum(axis=1), inked.any(axis=2).sum(axis=1))) / side
        return cls("marks", ground, float(np.clip(length, 0.3, 1)), brightest)

    def looks_like(self, other: Preparation) -> bool:
        """Whether images of the one kind can stand for the other, with nothing done to them."""
        if not (self.applied or other.applied):
            return {self.ground, other.ground} != {"dark", "light"}
        same_method = (self.method == "scaled") == (other.method == "scaled")
        return same_method and replace(other, method=self.method, applied=self.applied) == self


def _solid_share(inked: NDArray[np.bool_], reach: int) -> float:
    """The ink that has ink on all four sides: much of a shoe, and little of a pen's stroke."""
    solid = inked.copy()
    for axis in (1, 2):
        solid &= np.roll(inked, reach, axis) & np.roll(inked, -reach, axis)
    return float(solid.sum() / max(1, inked.sum()))
