"""Lines and marks on a grid of braille dots, two across and four down in each cell."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.style import Style

from mlp_tui.ui.paint.lines import Line, Link

_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)[None, :, None, :]
_QUADRANT_BITS = np.array([[1, 2], [4, 8]], np.uint8)[None, :, None, :]
_QUADRANTS = np.array([ord(each) for each in " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"])
SOLID = 3  # A line so thick is drawn in blocks, since from across a room even thick dots are pale.
_FAR = 50  # In widths or heights. Wilder points are brought in to here, which is still far out of sight.


class Dots:
    """Places are shares of the width and the height, from the bottom left. Later strokes lie on top."""

    def __init__(self, width: int, height: int) -> None:
        from PIL import Image, ImageDraw

        self.width, self.height = width, height
        self._image = Image.new("I", (2 * width, 4 * height))  # Each dot holds its stroke's number.
        self._pen = ImageDraw.Draw(self._image)
        self._roles: list[str | Style] = ["text"]
        self._solid: list[int] = []  # The numbers of the strokes that are drawn in blocks.
        self._background = 0  # The number of the last stroke that a woven line may cover.
        self._text: dict[tuple[int, int], tuple[str, str]] = {}

    def line(
        self, across: ArrayLike, up: ArrayLike, role: str | Style, thickness: int = 1, woven: bool = False
    ) -> None:
        """Join the finite points. A `woven` line takes turns with any that it would cover."""
        beneath = np.array(self._image) if woven else None
        dots = self._dots(across, up)
        if not len(dots):
            return
        if len(dots) == 1:
            dots = dots.repeat(2, axis=0)
        stroke = self._stroke(role, solid=thickness >= SOLID)
        # Pillow's own wide lines leave gaps between short pieces, so the line is drawn again, a dot aside.
        for offset in np.ndindex(min(thickness, 2), thickness):
            self._pen.line((dots + offset - thickness // 2).ravel().tolist(), stroke)
        if beneath is not None:
            self._uncover(beneath)

    def end_background(self) -> None:
        """Woven lines will cover all that has been drawn so far, and not take turns with it."""
        self._background = len(self._roles) - 1

    def points(self, across: ArrayLike, up: ArrayLike, role: str, size: int = 1) -> None:
        dots, stroke = self._dots(across, up), self._stroke(role)
        for offset in np.ndindex(size, size):
            self._pen.point((dots + offset).ravel().tolist(), stroke)

    def _dots(self, across: ArrayLike, up: ArrayLike) -> NDArray[Any]:
        places = np.column_stack([across, 1 - np.asarray(up, float)])
        places = places[np.isfinite(places).all(axis=1)].clip(-_FAR, _FAR)
        return np.asarray((places * (2 * self.width - 1, 4 * self.height - 1)).round())

    def _stroke(self, role: str | Style, solid: bool = False) -> int:
        """Like strokes in a row share a number, and so may share a cell."""
        last = len(self._roles) - 1
        if last and role == self._roles[last] and solid == (last in self._solid):
            return last
        self._roles.append(role)
        if solid:
            self._solid.append(last + 1)
        return last + 1

    def _uncover(self, beneath: NDArray[Any]) -> None:
        from PIL import Image

        inked = (beneath > self._background).reshape(self.height, 4, self.width, 2).any(axis=(1, 3))
        cells = inked & (np.arange(self.width) // 2 % 2 == 1)
        self._image.paste(Image.fromarray(beneath), mask=Image.fromarray(cells.repeat(4, 0).repeat(2, 1)))

    def cells(self, across: ArrayLike, up: ArrayLike) -> list[tuple[int, int]]:
        """The column and row of each place."""
        places = np.nan_to_num(np.column_stack([across, 1 - np.asarray(up, float)]), nan=-1).clip(-1, 2)
        cells = np.floor(places * (self.width - 1e-6, self.height - 1e-6)).astype(int)
        return [(column, row) for column, row in cells.tolist()]

    def mark(self, across: ArrayLike, up: ArrayLike, character: str, role: str) -> None:
        """A character for each place. Characters lie over all lines."""
        self._text |= dict.fromkeys(self.cells(across, up), (character, role))

    def write(self, column: int, row: int, text: Iterable[str], role: str) -> None:
        self._text |= {(column + place, row): (character, role) for place, character in enumerate(text)}

    def lines(self, links: Iterable[tuple[int, int, Link]] = ()) -> list[Line]:
        """Each link comes with its column and its row."""
        strokes = np.asarray(self._image).reshape(self.height, 4, self.width, 2)
        # A cell has one colour, so it shows only the dots of its topmost stroke.
        top = strokes.max(axis=(1, 3), keepdims=True)
        inked = (strokes == top) & (top > 0)
        bits = (inked * _BITS).sum(axis=(1, 3))
        codes = np.where(bits, 0x2800 + bits, ord(" "))
        if self._solid:
            quadrants = ((inked[:, ::2] & inked[:, 1::2]) * _QUADRANT_BITS).sum(axis=(1, 3))
            codes = np.where(np.isin(top[:, 0, :, 0], self._solid), _QUADRANTS[quadrants], codes)
        characters = codes.astype(np.uint32).view("U1").tolist()
        roles = np.array(self._roles, object)[top[:, 0, :, 0]].tolist()
        for (column, row), (character, role) in self._text.items():
            if 0 <= row < self.height and 0 <= column < self.width:
                characters[row][column], roles[row][column] = character, role
        lines = [_merged(*row) for row in zip(characters, roles, strict=True)]
        for column, row, link in links:
            if 0 <= row < self.height:
                lines[row].insert(0, ("", link._replace(offset=column)))
        return lines


def card(heights: NDArray[Any], width: int, height: int, role: str) -> list[Line]:
    """A small curve without axes, on a background of its own. `heights` run from 0 to 1."""
    dots = Dots(width, height)
    dots.line(np.linspace(0, 1, len(heights)), heights, role, 1 if height < 4 else 2)
    return [[(text, f"{role} on bar") for text, _ in line] for line in dots.lines()]


def _merged(characters: list[str], roles: list[str]) -> Line:
    line: Line = []
    start = 0
    for role, run in groupby(roles):
        end = start + len(list(run))
        line.append(("".join(characters[start:end]), role))
        start = end
    return line
