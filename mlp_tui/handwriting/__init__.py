"""Reading what is written in a picture with a network. The command line, the app and the API come here."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mlp_tui.errors import MlpError
from mlp_tui.handwriting.digits import as_digit, read_digits
from mlp_tui.handwriting.reading import Reading, Symbol
from mlp_tui.handwriting.symbols import as_symbol, read_symbols
from mlp_tui.pictures.digits.judge import DIGITS, READER_CLASSES, Chances, Judge, on_a_page
from mlp_tui.pictures.filters import Grey, shrunk
from mlp_tui.pictures.find_digits import Box
from mlp_tui.pictures.network_input import fitted, whole_picture
from mlp_tui.pictures.opening import Page, Source, pages_of
from mlp_tui.problem.inputs import Pixels

if TYPE_CHECKING:
    from mlp_tui.runs.model import Model

__all__ = [
    "Box", "Reading", "Symbol", "check_reader", "label_of",
    "read_picture", "read_pixels", "reads_digits", "reads_pictures", "shifted",
]  # fmt: skip

PREVIEW_SIDE = 320


def read_picture(source: Source, model: Model, prepare: bool = True) -> Reading:
    """Read a file, a Pillow image or an array of bytes. Without `prepare` it is merely scaled to size."""
    inputs = check_reader(model)
    previews: list[Grey] = []
    symbols: list[Symbol] = []
    for number, page in enumerate(pages_of(source)):
        preview = shrunk(page.grey, PREVIEW_SIDE)
        above = sum(map(len, previews))
        first_line = symbols[-1].line + 1 if symbols else 0
        for symbol in _read_page(page.grey, model, inputs, prepare):
            left, top, right, bottom = _scaled(symbol.box, page, preview.shape)
            box = left, top + above, right, bottom + above
            picture_box = _scaled(symbol.box, page, page.shape)
            line = first_line + symbol.line
            symbols.append(replace(symbol, box=box, picture_box=picture_box, page=number, line=line))
        previews.append(preview)
    widest = max(preview.shape[1] for preview in previews)
    stack = np.vstack([np.pad(each, ((0, 0), (0, widest - each.shape[1])), "edge") for each in previews])
    return Reading(stack, tuple(symbols))


def read_pixels(pixels: Grey, model: Model) -> Symbol:
    """Score pixels just as they are."""
    check_reader(model)
    (scores,) = _scores(pixels[None], model)
    if reads_digits(model):
        return as_digit(pixels, on_a_page(scores))
    return as_symbol(pixels, scores, model.classes)


def reads_pictures(model: Model) -> bool:
    return isinstance(model.inputs, Pixels) and bool(model.classes)


def reads_digits(model: Model) -> bool:
    return reads_pictures(model) and model.classes in (DIGITS, READER_CLASSES)


def check_reader(model: Model) -> Pixels:
    if not (isinstance(model.inputs, Pixels) and model.classes):
        raise MlpError("This network does not read pictures. Train one on mnist, or on a folder of pictures.")
    return model.inputs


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


def _read_page(grey: Grey, model: Model, inputs: Pixels, prepare: bool) -> list[Symbol]:
    shape, how = inputs.shape, inputs.preparation
    if how.method != "scaled":
        judge = Judge(lambda ink: fitted(ink, shape, how), lambda images: _scores(images, model))
        if reads_digits(model):
            symbols = read_digits(grey, judge)
        else:
            symbols = read_symbols(grey, judge, model.classes, several=how.method == "marks")
        if prepare or not symbols:  # A blank picture has no answer, even unprepared.
            return symbols
    height, width = grey.shape
    return [replace(read_pixels(whole_picture(grey, shape, how), model), box=(0, 0, width, height))]


def _scores(images: Grey, model: Model) -> Chances:
    return model.probabilities(model.outputs(images.reshape(len(images), -1)))


def _scaled(box: Box, page: Page, shape: tuple[int, ...]) -> Box:
    down, across = np.divide(shape, page.grey.shape)
    left, top = int(box[0] * across), int(box[1] * down)
    return left, top, max(left + 1, round(box[2] * across)), max(top + 1, round(box[3] * down))
