"""What the network is shown of a picture, and what it makes of it. Own digits and the pad share this."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlp_tui.ui.lines import Line
from mlp_tui.ui.screens.testing.sources import shipped_reader
from mlp_tui.ui.widgets.example import Answer, Bars, Image, ImageView

if TYPE_CHECKING:
    from mlp_tui.handwriting import Digit, Reading
    from mlp_tui.runs.model import Model

MOST_SHIFT = 14
NOTHING = "no digit found"
_SHIFTS = {"shift+left": (-1, 0), "shift+right": (1, 0), "shift+up": (0, -1), "shift+down": (0, 1)}
_SHIFTS |= {
    "left_square_bracket": (-1, 0),
    "right_square_bracket": (1, 0),
    "left_curly_bracket": (0, -1),
    "right_curly_bracket": (0, 1),
}


class Sight:
    def __init__(self) -> None:
        self.seen, self.bars = ImageView("What it sees"), Bars("Outputs")
        self.all = [self.seen, self.bars]
        self.prepare = True
        self.shift = (0, 0)
        self._model: Model | None = None  # None stands for the shipped reader.
        self.label = "the shipped reader"

    @property
    def way(self) -> tuple[Model | None, bool]:
        """What a reading depends on, apart from its picture."""
        return self._model, self.prepare

    def use(self, model: Model, label: str) -> None:
        reads_digits = model.image_shape == (28, 28) and model.classes == tuple("0123456789")
        self._model, self.label = (model, label) if reads_digits else (None, "the shipped reader")

    def press(self, key: str) -> bool:
        if key == "p":
            self.prepare = not self.prepare
        elif key == "0":
            self.shift = (0, 0)
        elif key in _SHIFTS:
            right, down = (
                max(-MOST_SHIFT, min(MOST_SHIFT, a + b))
                for a, b in zip(self.shift, _SHIFTS[key], strict=True)
            )
            self.shift = right, down
        else:
            return False
        return True

    def show(self, digit: Digit | None, truth: int | None, otherwise: str) -> None:
        if digit and any(self.shift):
            from mlp_tui.handwriting import read_pixels, shifted

            digit = read_pixels(shifted(digit.pixels, *self.shift), self._model or shipped_reader())
        self.seen.image, self.seen.placeholder = Image(digit.pixels / 255) if digit else None, otherwise
        self.seen.note = [("raw", "bold warn")] * (not self.prepare)
        if any(self.shift):
            self.seen.note = [
                (f"{'raw ' * (not self.prepare)}{self.shift[0]:+},{self.shift[1]:+}", "bold warn")
            ]
        self.bars.answer = Answer("0123456789", digit.scores.tolist(), digit.digit, truth) if digit else None
        self.bars.title = "Doubtful" if digit and digit.doubtful else "Outputs"
        self.bars.frame_role = "warn" if digit and digit.doubtful else "line"


def spelled(reading: Reading) -> Line:
    """The digits found, each doubtful one with a question mark."""
    line: Line = []
    for before, digit in zip((None, *reading.digits), reading.digits, strict=False):
        line += [(" / ", "dim")] * bool(before and before.line != digit.line)
        line.append((f"{digit.digit}?", "bold warn") if digit.doubtful else (str(digit.digit), "bold accent"))
    return line or [(NOTHING, "warn")]
