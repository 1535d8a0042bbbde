"""Arrays as pictures: two pixels to a cell, with runs of equal cells merged."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.style import Style

from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.paint.look import LEVELS, Look, Ramp

Marks = Mapping[tuple[int, int], tuple[str, str]]  # By column and row of the cell: a character and its role.
_SHADES = " ░▒▓█"


def to_levels(shares: NDArray[Any]) -> NDArray[np.intp]:
    """From 0..1 to the levels of a ramp."""
    return np.asarray(np.nan_to_num(shares).clip(0, 1) * LEVELS + 0.5, np.intp)


def signed_shares(values: NDArray[Any]) -> NDArray[Any]:
    """For the "signed" ramp: 0 in the middle, and the largest value at an end."""
    return np.asarray(0.5 + 0.5 * values / (np.abs(values).max() or 1))


def scaled_to_fit(pixels: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """As large as fits in that many cells. Enlarged by whole steps, so that pixels stay square."""
    rows, columns = pixels.shape
    scale = min(width / columns, 2 * height / rows)
    if scale >= 1:
        return pixels.repeat(int(scale), axis=0).repeat(int(scale), axis=1)
    return stretched(pixels, max(1, int(columns * scale)), max(1, int(rows * scale)))


def filling(pixels: NDArray[Any], width: int, height: int) -> NDArray[Any]:
    """As large as fits in that many cells, by any factor. A pixel that straddles two is a blend of both."""
    rows, columns = pixels.shape
    scale = min(width / columns, 2 * height / rows)
    fine = pixels.repeat(4, axis=0).repeat(4, axis=1)
    return stretched(fine, max(1, round(columns * scale)), max(1, round(rows * scale)))


def stretched(pixels: NDArray[Any], columns: int, rows: int) -> NDArray[Any]:
    """To exactly so many pixels, each the mean of those that it covers."""
    from PIL import Image

    return np.asarray(
        Image.fromarray(pixels.astype(np.float32)).resize((columns, rows), Image.Resampling.BOX)
    )


def picture(
    look: Look, levels: NDArray[np.intp], ramp_name: str = "ink", marks: Marks | None = None
) -> list[Line]:
    ramp = look.ramp(ramp_name)
    count = len(ramp.colours)
    if len(levels) % 2:
        levels = np.vstack([levels, levels[-1:]])
    cells: list[list[Any]] = (levels[::2] * count + levels[1::2]).tolist()
    for (column, row), (character, role) in (marks or {}).items():
        if 0 <= row < len(cells) and 0 <= column < len(cells[0]):
            top, bottom = (ramp.colours[level] for level in levels[2 * row : 2 * row + 2, column])
            behind = (
                None if look.coarse or " on " in role else Style(bgcolor=top.blend(bottom, 0.5).rich_color)
            )
            shown = "bold bright" if look.grey and behind else role  # Hues turn into the map's own greys.
            cells[row][column] = character, look.style(shown) + behind
    lines = []
    for keys in cells:
        line: Line = []
        for key, run in groupby(keys):
            character, style = (
                key if isinstance(key, tuple) else ramp.cells.get(key) or _cell(look, ramp, key)
            )
            line.append((character * len(list(run)), style))
        lines.append(line)
    return lines


def _cell(look: Look, ramp: Ramp, key: int) -> tuple[str, Style]:
    top, bottom = divmod(key, len(ramp.colours))
    if look.coarse:
        cell = _SHADES[round((ramp.ink[top] + ramp.ink[bottom]) * 2)], look.style("text")
    elif top == bottom:  # Some fonts leave gaps between blocks; a background has none.
        cell = " ", Style(bgcolor=ramp.colours[top].rich_color)
    else:
        cell = "▀", Style(color=ramp.colours[top].rich_color, bgcolor=ramp.colours[bottom].rich_color)
    ramp.cells[key] = cell
    return cell
