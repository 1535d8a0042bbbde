"""The drawing pad's canvas. Points are (x, y), as fractions of its width and height."""

import numpy as np

from mlp_tui.pictures.filters import Grey

Point = tuple[float, float]

PEN_RADIUS, ERASER_RADIUS = 0.042, 0.09  # Of the pad's side.
UNDO_STEPS = 200


class Pad:
    def __init__(self, side: int = 28) -> None:
        self.side = side
        self.pixels: Grey = np.zeros((side, side), np.uint8)  # Light on dark. Replaced, never changed.
        self._earlier: list[Grey] = []
        self._pen: Point | None = None
        self._erasing = False

    @property
    def is_down(self) -> bool:
        return self._pen is not None

    def press(self, x: float, y: float, erase: bool = False) -> None:
        """Begin a stroke, which `undo` takes back as a whole."""
        self._remember()
        self._pen, self._erasing = (x, y), erase
        self.move(x, y)

    def move(self, x: float, y: float) -> None:
        """Join the last point to this one, if the pen is down."""
        if self._pen is None:
            return
        stroke = segment(self.side, self._pen, (x, y), ERASER_RADIUS if self._erasing else PEN_RADIUS)
        self.pixels = np.minimum(self.pixels, ~stroke) if self._erasing else np.maximum(self.pixels, stroke)
        self._pen = x, y

    def release(self) -> None:
        self._pen = None

    def undo(self) -> None:
        self.release()
        if self._earlier:
            self.pixels = self._earlier.pop()

    def clear(self) -> None:
        self.release()
        if self.pixels.any():
            self._remember()
            self.pixels = np.zeros_like(self.pixels)

    def _remember(self) -> None:
        self._earlier = [*self._earlier[1 - UNDO_STEPS :], self.pixels]


def segment(side: int, start: Point, end: Point, radius: float) -> Grey:
    """A round-ended line with a soft edge, on a square of `side` pixels."""
    centres = (np.arange(side) + 0.5) / side
    x, y = centres[None, :] - start[0], centres[:, None] - start[1]
    run, rise = end[0] - start[0], end[1] - start[1]
    along = np.clip((x * run + y * rise) / (run**2 + rise**2 or 1), 0, 1)
    depth = (radius - np.hypot(x - along * run, y - along * rise)) * side
    stroke: Grey = np.rint(255 * np.clip(0.5 + depth / 1.3, 0, 1)).astype(np.uint8)
    return stroke
