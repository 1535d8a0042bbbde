"""The user's picture with a box around each symbol, and those symbols as the network gets them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from rich.cells import cell_len

from mlp_tui.ui.paint.lines import Line, Link, centred, cut, linked
from mlp_tui.ui.paint.look import Look
from mlp_tui.ui.paint.pictures import filling, picture, stretched, to_levels
from mlp_tui.ui.widgets.tiles import Tiling

if TYPE_CHECKING:
    from mlp_tui.handwriting import Box, Reading, Symbol
    from mlp_tui.pictures.filters import Grey

Marks = dict[tuple[int, int], tuple[str, str]]
Choose = Callable[[int], object]


def photo_rows(reading: Reading, width: int) -> int:
    """That it takes when it is this wide."""
    rows, columns = _around_the_writing(reading)[0].shape
    return int(-(-rows * width // (2 * columns)))


def photo_lines(
    look: Look, reading: Reading, chosen: int, choose: Choose, width: int, height: int
) -> list[Line]:
    preview, boxes = _around_the_writing(reading)
    scale = min(width / preview.shape[1], 2 * height / preview.shape[0])
    shares = stretched(preview, *(max(1, int(side * scale)) for side in preview.shape[::-1])) / 255
    if reading.symbols and np.ptp(shares):
        shares = (shares - shares.min()) / np.ptp(shares)  # Shrinking has thinned the strokes.
    marks: Marks = {}
    links: list[tuple[range, Link]] = []
    for number in sorted(range(len(boxes)), key=lambda number: number == chosen):
        symbol = reading.symbols[number]
        left, top, right, bottom = _cells(boxes[number], scale, shares.shape)
        role = _role(symbol, number == chosen)
        if (right - left >= 3 and bottom - top >= 3) or number == chosen:
            marks |= _outline(left, top, right, bottom, role)
        label = [each for each in cut(symbol.text, max(1, right - left)) if cell_len(each) == 1]
        start = (left + right + 1 - len(label)) // 2
        marks |= {(start + x, top): (each, f"bold paper on {role}") for x, each in enumerate(label)}
        links.append((range(top, bottom + 1), Link(right - left + 1, partial(choose, number), left)))
    lines = picture(look, to_levels(shares), "photo", marks)
    for rows, link in links:
        for row in rows:
            lines[row].insert(0, ("", link))
    return centred(lines, width, height)


def symbol_lines(
    look: Look, symbols: Sequence[Symbol], chosen: int, choose: Choose, width: int, height: int
) -> list[Line]:
    """The page of them that holds the chosen one."""
    tiling = Tiling.largest((28, 20, 14, 12, 10), len(symbols), width, height)
    first, side = chosen - chosen % tiling.places, tiling.side
    tiles = []
    for number, symbol in enumerate(symbols[first : first + tiling.places], first):
        thumbnail = picture(look, to_levels(filling(symbol.pixels / 255, side, side // 2)))
        label: Line = [
            (f" {cut(symbol.text, side - 2)} ", f"bold paper on {_role(symbol, number == chosen)}")
        ]
        tiles.append(
            [linked(line, partial(choose, number)) for line in (*thumbnail, *centred([label], side))]
        )
    return tiling.lines(tiles, width, height)


def _role(symbol: Symbol, is_chosen: bool) -> str:
    if is_chosen:
        return "orange"
    return "warn" if symbol.doubtful or symbol.text == "?" else "blue"


def _around_the_writing(reading: Reading) -> tuple[Grey, list[Box]]:
    """A photo of several digits is mostly paper, and a terminal has no pixels to spare for that."""
    boxes = np.array([symbol.box for symbol in reading.symbols])
    if len(boxes) < 2:  # A lone mark needs a box only to say that it is no digit.
        return reading.preview, [] if reading.digits else boxes.tolist()
    margin = int(np.median(boxes[:, 3] - boxes[:, 1])) // 2 + 1
    left, top = np.maximum(0, boxes[:, :2].min(axis=0) - margin)
    right, bottom = boxes[:, 2:].max(axis=0) + margin
    return reading.preview[top:bottom, left:right], (boxes - [left, top, left, top]).tolist()


def _cells(box: Box, scale: float, shape: tuple[int, ...]) -> Box:
    right = min(shape[1] - 1, round(box[2] * scale))
    bottom = min((shape[0] - 1) // 2, round(box[3] * scale / 2))
    return max(0, round(box[0] * scale) - 1), max(0, round(box[1] * scale / 2) - 1), right, bottom


def _outline(left: int, top: int, right: int, bottom: int, role: str) -> Marks:
    marks = {(x, y): ("─", role) for x in range(left, right) for y in (top, bottom)}
    marks |= {(x, y): ("│", role) for x in (left, right) for y in range(top, bottom)}
    corners = (left, top), (right, top), (left, bottom), (right, bottom)
    return marks | {corner: (mark, role) for corner, mark in zip(corners, "┌┐└┘", strict=True)}
