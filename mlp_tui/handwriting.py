"""Reading the digits in a picture with a network. The command line, the app and the API all come here."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mlp_tui.errors import MlpError
from mlp_tui.pictures.filters import Grey, shrunk
from mlp_tui.pictures.finding import find_digits
from mlp_tui.pictures.fitting import SIDE, fit, merely_scaled
from mlp_tui.pictures.marks import Mark
from mlp_tui.pictures.opening import open_picture, to_grey

if TYPE_CHECKING:
    from mlp_tui.runs.model import Model

Box = tuple[int, int, int, int]  # Left, top, right, bottom. The last two lie just outside.

PREVIEW_SIDE = 320
SURE = 0.8  # An answer is doubtful unless its score leads the next one by this much.
WIDEST = 1.7  # Times its height. Anything wider is doubtful too: it may be several digits.


@dataclass(frozen=True, eq=False)
class Digit:
    pixels: Grey  # 28x28, light on dark: what the network sees.
    scores: NDArray[np.float32]  # One for each digit from 0 to 9.
    box: Box = (0, 0, SIDE, SIDE)  # In the reading's preview.
    line: int = 0

    @property
    def digit(self) -> int:
        return int(self.scores.argmax())

    @property
    def doubtful(self) -> bool:
        second, best = np.sort(self.scores)[-2:]
        height, width = (np.count_nonzero(self.pixels.any(axis=axis)) for axis in (1, 0))
        return bool(best - second < SURE or width > WIDEST * height)


@dataclass(frozen=True, eq=False)
class Reading:
    preview: Grey  # A small copy of the original.
    digits: tuple[Digit, ...]  # In reading order. A blank picture has none.

    @property
    def text(self) -> str:
        lines: dict[int, str] = {}
        for found in self.digits:
            lines[found.line] = lines.get(found.line, "") + str(found.digit)
        return "\n".join(lines.values())


def read_picture(source: Path | str | Grey, model: Model, prepare: bool = True) -> Reading:
    """Read a picture file, or rows of grey bytes. Without `prepare` it is merely scaled to 28x28."""
    check_reader(model)
    grey = open_picture(Path(source)) if isinstance(source, Path | str) else _checked(source)
    preview = shrunk(grey, PREVIEW_SIDE)
    fitted: dict[Mark, Digit] = {}

    def read(marks: Sequence[Mark]) -> list[Digit]:
        if new := [mark for mark in marks if mark not in fitted]:
            pixels = np.array([fit(mark.ink) for mark in new])
            fitted.update(zip(new, map(Digit, pixels, _scores(pixels, model)), strict=True))
        return [fitted[mark] for mark in marks]

    def judge(marks: Sequence[Mark]) -> NDArray[np.float32]:
        # A network gives even a scrawl 0.9. The root spreads out the nines that set a real digit apart.
        doubt = 1 - np.array([found.scores.max() for found in read(marks)], np.float32)
        return np.asarray(1 - 0.99 * doubt.clip(0, 1) ** 0.4, np.float32)

    lines = find_digits(grey, judge)
    if lines and not prepare:
        whole = (0, 0, preview.shape[1], preview.shape[0])
        pixels = merely_scaled(grey)
        return Reading(preview, (Digit(pixels, read_pixels(pixels, model).scores, whole),))
    digits = (
        Digit(found.pixels, found.scores, _box(mark, grey, preview), number)
        for number, line in enumerate(lines)
        for mark, found in zip(line, read(line), strict=True)
    )
    return Reading(preview, tuple(digits))


def read_pixels(pixels: Grey, model: Model) -> Digit:
    """Score 28x28 pixels just as they are."""
    check_reader(model)
    return Digit(pixels, _scores(pixels[None], model)[0])


def shifted(pixels: Grey, right: int, down: int) -> Grey:
    """What moves off the edge is lost."""
    image = Image.fromarray(pixels)
    return np.asarray(image.crop((-right, -down, image.width - right, image.height - down)))


def label_of(path: Path) -> int | None:
    """The digit that a file's name begins with, or ends with in the `<index>-<digit>.pgm` of `export`."""
    if exported := re.fullmatch(r"[0-9]+-([0-9])\.pgm", path.name):
        return int(exported[1])
    leading = re.match(r"[0-9](?![0-9])", path.name)
    return int(leading[0]) if leading else None


def check_reader(model: Model) -> None:
    if tuple(model.image_shape or ()) != (SIDE, SIDE) or tuple(model.classes) != tuple("0123456789"):
        raise MlpError("This network does not read 28x28 digits. Make one with `mlp-tui train mnist`.")


def _checked(pixels: Grey) -> Grey:
    if not (isinstance(pixels, np.ndarray) and pixels.ndim == 2 and pixels.dtype == np.uint8 and pixels.size):
        raise MlpError("A picture must be a file, or a two-dimensional uint8 array of grey pixels.")
    return to_grey(Image.fromarray(pixels))


def _scores(pixels: Grey, model: Model) -> NDArray[np.float32]:
    return model.predict_proba(pixels)


def _box(mark: Mark, grey: Grey, preview: Grey) -> Box:
    down, across = np.divide(preview.shape, grey.shape)
    left, top = int(mark.left * across), int(mark.top * down)
    return left, top, max(left + 1, round(mark.right * across)), max(top + 1, round(mark.bottom * down))
