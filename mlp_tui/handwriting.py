"""Reading what is written in a picture with a network. The command line, the app and the API come here."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mlp_tui.errors import MlpError
from mlp_tui.pictures.filters import Grey, shrunk
from mlp_tui.pictures.finding import Box, find_digits
from mlp_tui.pictures.fitting import SIDE, fit, merely_scaled
from mlp_tui.pictures.judging import DIGITS, OTHER, Chances, Judge, on_a_page
from mlp_tui.pictures.likeness import by_likeness
from mlp_tui.pictures.opening import Page, open_pages, page_of
from mlp_tui.pictures.punctuation import NO_DIGIT
from mlp_tui.problem.inputs import Pixels

if TYPE_CHECKING:
    from mlp_tui.runs.model import Model

__all__ = ["Box", "Digit", "Reading", "Symbol", "read_picture", "read_pixels"]

PREVIEW_SIDE = 320
SURE = 0.8  # An answer is doubtful unless its score leads the next one by this much.
WIDEST = 1.7  # Times its height. A wider digit is doubtful too: it may be several.


@dataclass(frozen=True, eq=False)
class Symbol:
    """One mark, and what it was read as."""

    text: str  # A class's name; or `?` for a mark that is no digit, `.` or `-`.
    pixels: Grey  # What the network sees.
    classes: tuple[str, ...]  # For a network that reads digits, 0 to 9.
    scores: NDArray[np.float32]  # One for each of `classes`. They add up to 1.
    doubtful: bool
    box: Box = (0, 0, SIDE, SIDE)  # In the reading's preview.
    picture_box: Box = (0, 0, SIDE, SIDE)  # In the page's own pixels.
    page: int = 0
    line: int = 0  # Counted on through the pages.
    spaced: bool = False  # A space comes before it.

    @property
    def is_class(self) -> bool:
        return self.text in self.classes

    @property
    def digit(self) -> int:
        """The place of the best score, which for a digit is its value."""
        return int(self.scores.argmax())


Digit = Symbol


@dataclass(frozen=True, eq=False)
class Reading:
    preview: Grey  # A small copy of the original, with its pages one below another.
    symbols: tuple[Symbol, ...]  # In reading order. A blank picture has none.

    @property
    def digits(self) -> tuple[Symbol, ...]:
        """The symbols that are one of the network's classes: no `?`, `.` or `-`."""
        return tuple(symbol for symbol in self.symbols if symbol.is_class)

    @property
    def text(self) -> str:
        lines: dict[int, str] = {}
        for symbol in self.symbols:
            space = " " if symbol.spaced else ""
            lines[symbol.line] = lines.get(symbol.line, "") + space + symbol.text
        return "\n".join(lines.values())


def read_picture(source: Path | str | Grey, model: Model, prepare: bool = True) -> Reading:
    """Read a picture file, or rows of grey bytes. Without `prepare` it is merely scaled to size."""
    check_reader(model)
    pages = open_pages(Path(source)) if isinstance(source, Path | str) else [page_of(source)]
    previews: list[Grey] = []
    symbols: list[Symbol] = []
    for number, page in enumerate(pages):
        preview, above = shrunk(page.grey, PREVIEW_SIDE), sum(map(len, previews))
        first_line = symbols[-1].line + 1 if symbols else 0
        found = _read_digits(page.grey, model)
        if found and not prepare:
            height, width = page.grey.shape
            found = [replace(read_pixels(merely_scaled(page.grey), model), box=(0, 0, width, height))]
        for symbol in found:
            left, top, right, bottom = _scaled(symbol.box, page, preview.shape)
            box, picture_box = (
                (left, top + above, right, bottom + above),
                _scaled(symbol.box, page, page.shape),
            )
            line = first_line + symbol.line
            symbols.append(replace(symbol, box=box, picture_box=picture_box, page=number, line=line))
        previews.append(preview)
    widest = max(preview.shape[1] for preview in previews)
    stack = np.vstack([np.pad(each, ((0, 0), (0, widest - each.shape[1])), "edge") for each in previews])
    return Reading(stack, tuple(symbols))


def read_pixels(pixels: Grey, model: Model) -> Symbol:
    """Score pixels just as they are."""
    check_reader(model)
    return _digit(pixels, on_a_page(model.predict_proba(pixels[None])[0]))


def _read_digits(grey: Grey, model: Model) -> list[Symbol]:
    judge = Judge(fit, model.predict_proba)
    writing = find_digits(grey, judge)
    items = [(number, item) for number, line in enumerate(writing.lines) for item in line]
    if not items:
        return []
    pixels, outputs = map(np.array, zip(*judge.look_at([item.mark for _, item in items]), strict=True))
    chances = np.array([on_a_page(row, item.oddness) for row, (_, item) in zip(outputs, items, strict=True)])
    symbols = []
    for (line, item), seen, row, favour in zip(
        items, pixels, chances, by_likeness(pixels, chances), strict=True
    ):
        read = _digit(seen, row, favour)
        doubtful = not item.sign and (read.doubtful or writing.either_way_up)
        text, box = item.sign or read.text, writing.box(item.mark)
        symbols.append(replace(read, text=text, doubtful=doubtful, box=box, line=line, spaced=item.spaced))
    return symbols


def _digit(pixels: Grey, chances: Chances, favour: Chances | float = 1.0) -> Symbol:
    """The page may favour another digit than the network does, but cannot take away its doubt."""
    scores = chances[:OTHER] * favour + np.float32(1e-30)  # Chances that are all 0 share equally.
    digit = int(scores.argmax())
    text = NO_DIGIT if chances[OTHER:].sum() > 0.5 else DIGITS[digit]
    height, width = (np.count_nonzero(pixels.any(axis=axis)) for axis in (1, 0))
    doubtful = _lead(chances, digit) < SURE or width > WIDEST * height
    return Symbol(text, pixels, DIGITS, scores / scores.sum(), bool(doubtful))


def _lead(scores: Chances, place: int) -> float:
    return float(scores[place] - np.delete(scores, place).max())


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
    if model.inputs != Pixels((SIDE, SIDE)) or tuple(model.classes)[:10] != DIGITS:
        raise MlpError("This network does not read 28x28 digits. Make one with `mlp-tui train mnist`.")


def _scaled(box: Box, page: Page, shape: tuple[int, ...]) -> Box:
    down, across = np.divide(shape, page.grey.shape)
    left, top = int(box[0] * across), int(box[1] * down)
    return left, top, max(left + 1, round(box[2] * across)), max(top + 1, round(box[3] * down))
