"""A CSV file with an image in each row, as Kaggle publishes MNIST: a label, and a square's pixels."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.files import read_bytes, unpacked
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers.images import emnist
from mlp_tui.readers.images.assembling import Images, as_bytes, assembled, natural_order
from mlp_tui.text import shortened

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 2**30
CELLS_AT_ONCE = 4_000_000
HEAD_BYTES, HEAD_LINES = 2**20, 10  # Where the header is looked for.
SMALLEST_SIDE, SMALLEST_UNNAMED_SIDE = 8, 16  # Without names, fewer columns may be any table's.

_NO_LABEL = ("", "NaN", "nan", "N/A", "n/a")  # Not "na", which is a syllable in sets of kana.
_PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _.]?\d+([_x]\d+)?|\d+x\d+", re.IGNORECASE)
_IDLE_NAME = re.compile(r"|unnamed.*|index|(image|row)?[ _]?id|notes?|comments?", re.IGNORECASE)
_BYTE = re.compile(r"(25[0-5]|2[0-4]\d|1?\d?\d)(\.0)?")


@dataclass(frozen=True)
class Layout:
    separator: str
    lines_above: int  # The header, and any title.
    names: list[str]
    pixels: list[int]  # Their columns, in the image's order.
    label: int | None  # Its column. Kaggle's test.csv has none.


def is_pixel_table(path: Path) -> bool:
    return _layout_of(path) is not None


def read_pixel_table(path: Path, options: Options, test_only: bool) -> Dataset:
    images, layout = _labelled(path), _layout(path)
    column = layout.label or 0
    if options.target and options.target.lower() not in (layout.names[column].lower(), str(column + 1)):
        raise MlpError(f"{path} holds images, whose label is column {column + 1}. Leave --target out.")
    test_images = _labelled(paths.typed(options.test)) if options.test else None
    return assembled(path.name.partition(".")[0], images, test_images, test_only)


def read_rows(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.str_] | None]:
    """The images, and their labels if there are any."""
    layout = _layout(path)
    pieces: list[NDArray[Any]] = []
    labels: list[str] = []
    for rows in _parsed(path, layout):
        values = rows[layout.pixels].to_numpy()
        gaps = np.isnan(values)
        filled = ~gaps.all(axis=1)  # Spreadsheets leave rows of bare separators.
        if (incomplete := gaps.any(axis=1)[filled]).any():
            number = sum(map(len, pieces)) + incomplete.argmax() + 1
            raise MlpError(f"Image {number:,} of {path} lacks a pixel. Mend or remove its row.")
        pieces.append(_compact(values[filled]))
        if layout.label is not None:
            labels += rows[layout.label][filled].fillna("").str.strip().str.removesuffix(".0").tolist()
    if not sum(map(len, pieces)):
        raise MlpError(f"{path} has a header, but no images below it.")
    side = math.isqrt(len(layout.pixels))
    images = as_bytes(np.vstack(pieces), path.name).reshape(-1, side, side)
    if emnist.is_emnist(path):
        images = emnist.upright(images)
        labels = emnist.names_of(labels, path)
    return images, None if layout.label is None else np.array(labels)


def _compact(values: NDArray[np.float32]) -> NDArray[Any]:
    """As bytes, if they lose nothing by it."""
    small = values.clip(0, 255).astype(np.uint8)
    return small if np.array_equal(small, values) else values


def _labelled(path: Path) -> Images:
    images, labels = read_rows(path)
    if labels is None:
        raise MlpError(f"{path} has pixels but no labels. To answer its rows, use `mlp-tui predict`.")
    if (empty := np.isin(labels, _NO_LABEL)).any():
        raise MlpError(f"Image {empty.argmax() + 1:,} of {path} has no label. Fill it in or remove the row.")
    return Images(images, labels)


def _parsed(path: Path, layout: Layout) -> Iterator[pd.DataFrame]:
    """Some rows at a time, since a parsed pixel takes many times the memory of a byte."""
    import pandas as pd

    content = read_bytes(path, MAX_BYTES)
    columns = list(range(len(layout.names)))
    try:
        yield from pd.read_csv(
            io.BytesIO(content),
            sep=layout.separator,
            names=columns,
            skiprows=layout.lines_above,
            dtype=dict.fromkeys(columns, "str") | dict.fromkeys(layout.pixels, "float32"),
            keep_default_na=False,
            na_values=[""],
            chunksize=1 + CELLS_AT_ONCE // len(columns),
            low_memory=False,
        )
    except ValueError as error:
        reason = shortened(str(error).strip().removeprefix("Error tokenizing data. C error: "), 80)
        raise MlpError(f"Each row of {path} needs a number for every pixel ({reason}).") from error


def _layout(path: Path) -> Layout:
    if layout := _layout_of(path):
        return layout
    raise MlpError(f"{path} is not a table of pixels, with an image in each row.")


def _layout_of(path: Path) -> Layout | None:
    """None for any other table."""
    with unpacked(path) as file:
        lines = file.read(HEAD_BYTES).splitlines()[:HEAD_LINES]
    text = [line.decode("utf-8-sig", "replace") for line in lines]
    separator = max(",;\t|", key="".join(text).count)
    rows = [[cell.strip('" ') for cell in line.split(separator)] for line in text]
    for above, names in enumerate(rows, 1):
        pixels = [place for place, name in enumerate(names) if _PIXEL_NAME.fullmatch(name)]
        if _is_square(len(pixels), SMALLEST_SIDE):
            rest = sorted(set(range(len(names))) - set(pixels))
            labels = [place for place in rest if not _IDLE_NAME.fullmatch(names[place])]
            pixels.sort(key=lambda place: natural_order(names[place]))
            if len(labels) > 1:
                return None
            return Layout(separator, above, names, pixels, labels[0] if labels else None)
    unnamed = len(rows) > 1 and _is_square(len(rows[0]) - 1, SMALLEST_UNNAMED_SIDE)
    if unnamed and all(map(_BYTE.fullmatch, rows[0][1:] + rows[1][1:])):
        return Layout(separator, 0, [""] * len(rows[0]), list(range(1, len(rows[0]))), 0)
    return None


def _is_square(count: int, smallest_side: int) -> bool:
    return count >= smallest_side**2 and math.isqrt(count) ** 2 == count
