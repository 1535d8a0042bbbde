"""A CSV file with an image in each row, as Kaggle publishes MNIST: a label, and a square's pixels."""

from __future__ import annotations

import io
import math
from typing import TYPE_CHECKING
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.files import read_bytes, unpacked
from mlp_tui.text import shortened
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers.images import emnist
from mlp_tui.readers.images.assembling import Images, as_bytes, assembled

if TYPE_CHECKING:
    import pandas as pd

LONGEST_LINE = 2**21
SMALLEST_SIDE, SMALLEST_UNNAMED_SIDE = 8, 16  # Without names, fewer columns may be any table's.
MAX_TEXT_BYTES = 2**30

_PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _.]?\d+([_x]\d+)?|\d+x\d+", re.IGNORECASE)
_BYTE = re.compile(r"(25[0-5]|2[0-4]\d|1?\d?\d)(\.0)?")


@dataclass(frozen=True)
class Layout:
    separator: str
    has_header: bool
    side: int
    label: int | None  # Its column. Kaggle's test.csv has none.
    label_name: str = ""


def _layout_of(path: Path) -> Layout | None:
    """None for any other table."""
    with unpacked(path) as file:
        lines = [file.readline(LONGEST_LINE).decode("utf-8-sig", "replace") for _ in range(2)]
    separator = max(",;\t", key=lines[0].count)
    first, second = ([cell.strip('"\r\n ') for cell in line.split(separator)] for line in lines)
    side = math.isqrt(len(first))
    if side < SMALLEST_SIDE or len(first) - side**2 > 1:
        return None
    others = [place for place, name in enumerate(first) if not _PIXEL_NAME.fullmatch(name)]
    if len(others) == len(first) - side**2:
        return Layout(separator, True, side, *((others[0], first[others[0]]) if others else (None, "")))
    all_bytes = all(map(_BYTE.fullmatch, first[1:] + second[1:]))
    if side >= SMALLEST_UNNAMED_SIDE and len(first) > side**2 and all_bytes:
        return Layout(separator, False, side, 0)
    return None


def is_pixel_table(path: Path) -> bool:
    return _layout_of(path) is not None


def read_pixel_table(path: Path, options: Options, test_only: bool) -> Dataset:
    images, layout = _labelled(path), _layout(path)
    column = str((layout.label or 0) + 1)
    if options.target and options.target.lower() not in (layout.label_name.lower(), column):
        raise MlpError(f"{path} holds images, whose label is column {column}. Leave --target out.")
    test_images = _labelled(paths.typed(options.test)) if options.test else None
    return assembled(path.name.partition(".")[0], images, test_images, test_only)


def read_rows(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.str_] | None]:
    """The images, and their labels if there are any."""
    layout = _layout(path)
    rows, labels = _parsed(path, layout), []
    if layout.label is not None:
        labels = rows.pop(rows.columns[layout.label]).str.strip().str.removesuffix(".0").tolist()
    images = as_bytes(rows.to_numpy(), path.name).reshape(-1, layout.side, layout.side)
    if emnist.is_emnist(path):
        images, labels = emnist.upright(images), emnist.names_of(labels, path)
    return images, None if layout.label is None else np.array(labels)


def _parsed(path: Path, layout: Layout) -> pd.DataFrame:
    import pandas as pd

    content, count = read_bytes(path, MAX_TEXT_BYTES), layout.side**2 + (layout.label is not None)
    types = {column: str if column == layout.label else np.float32 for column in range(count)}
    try:
        rows = pd.read_csv(
            io.BytesIO(content),
            sep=layout.separator,
            header=None,
            skiprows=int(layout.has_header),
            dtype=types,
            keep_default_na=False,
        )
    except ValueError as error:
        reason = shortened(str(error).strip().removeprefix("Error tokenizing data. C error: "), 80)
        raise MlpError(f"Each row of {path} needs a number for every pixel ({reason}).") from error
    if rows.shape[1] != count:
        raise MlpError(f"The rows of {path} have {rows.shape[1]:,} cells, but its header has {count:,}.")
    return rows


def _layout(path: Path) -> Layout:
    if layout := _layout_of(path):
        return layout
    raise MlpError(f"{path} is not a table of pixels, with an image in each row.")


def _labelled(path: Path) -> Images:
    if _layout(path).label is None:
        raise MlpError(f"{path} has pixels but no labels. To answer its rows, use `mlp-tui predict`.")
    images, labels = read_rows(path)
    assert labels is not None
    if (labels == "").any():
        raise MlpError(
            f"Image {(labels == '').argmax() + 1:,} of {path} has no label. Fill it in or remove the row."
        )
    return Images(images, labels)
