"""The user's own pictures, each beside what the network sees of it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from textual.geometry import Region

from mlp_tui import paths
from mlp_tui.ui.lines import Line, centred, fitted, message, side_by_side, spread, width_of, window
from mlp_tui.ui.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.screens.testing.shelf import Item, Shelf
from mlp_tui.ui.screens.testing.sight import NOTHING, Sight, spelled
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.chrome import Hint

if TYPE_CHECKING:
    from mlp_tui.handwriting import Box, Reading
    from mlp_tui.pictures.filters import Grey

_ITEM_WIDTH = 26


class OwnDigits:
    def __init__(self, shelf: Shelf, sight: Sight) -> None:
        self._shelf, self._sight = shelf, sight
        self.header, self.original = Label(self._header), Label(self._original, "Original")
        self.files, self.advice = Label(self._files, "Pictures"), Label(self._advice)
        self.all = [self.header, self.original, self.files, self.advice]
        self._digit = 0  # Of the several in one picture.

    @property
    def _several(self) -> bool:
        item = self._shelf.chosen
        return bool(item and item.reading and len(item.reading.digits) > 1)

    def place(self, area: Region) -> Places:
        scale = 2 if area.height >= 44 and area.width >= 150 else 1
        spare = area.height - 2 - (14 * scale + 2)
        header, top, files, advice = rows(area, 1, 1.0, 0 if spare < 3 else min(spare, 8), 1)
        narrow = area.width < (110 if self._several else 76)
        original, seen, bars = columns(top, 1.0, 16 if narrow else 28 * scale + 2, max(15, area.width // 5))
        sight = self._sight
        return {
            self.header: header,
            self.original: original,
            sight.seen: seen,
            sight.bars: bars,
            self.files: files,
            self.advice: advice,
        }

    def hints(self) -> Sequence[Hint]:
        return [
            Hint("←→", "picture", "right"),
            *[Hint("↑↓", "digit", "down")] * self._several,
            Hint("e", "draw"),
            Hint("p", "raw" if self._sight.prepare else "prepare"),
            Hint("[]", "shift", "right_square_bracket"),
            Hint("d", "test set"),
            Hint("f", "file"),
        ]

    def press(self, key: str) -> bool:
        if key in ("up", "down", "tab") and self._several:
            self._digit += -1 if key == "up" else 1
        elif key in ("left", "right", "up", "down"):
            self._digit = 0
            self._shelf.move(-1 if key in ("left", "up") else 1)
        elif not self._sight.press(key):
            return False
        self._shelf.read_on()
        return True

    def sync(self) -> None:
        item = self._shelf.chosen
        digits = item.reading.digits if item and item.reading else ()
        truth = item.label if item and len(digits) == 1 else None
        self._sight.show(
            digits[self._digit % len(digits)] if digits else None,
            truth,
            NOTHING if item and item.reading else "",
        )

    def _header(self, width: int, height: int) -> list[Line]:
        if (item := self._shelf.chosen) is None:
            return []
        line: Line = [(f" {fitted(item.path.name, width // 3).rstrip()}  ", "bold bright"), *_outcome(item)]
        line += [(" before the shift", "dim")] * bool(any(self._sight.shift) and item.reading)
        return [spread(line, [(f"read by {self._sight.label} ", "dim")], width)]

    def _advice(self, width: int, height: int) -> list[Line]:
        folder = str(paths.digits()).replace(str(Path.home()), "~", 1)
        long: Line = [(" Drop a picture on this terminal, or into assets/ or ", "dim"), (folder, "text")]
        short: Line = [(" Drop one here, in assets/ or ", "dim"), (folder, "text")]
        return [long if width_of(long) <= width else short]

    def _files(self, width: int, height: int) -> list[Line]:
        items, chosen = self._shelf.items, self._shelf.chosen
        at = items.index(chosen) if chosen in items else 0
        self.files.note = [(f"{at + 1} of {len(items)}", "dim")] if items else []
        across = max(1, width // (_ITEM_WIDTH - 7))
        across = min(across, max(1, -(-len(items) // height), width // (2 * _ITEM_WIDTH)))
        each = width // across
        blocks = [
            [_entry(item, each, item is chosen) for item in items[column * height :][:height]]
            for column in window(-(-len(items) // height), across, at // height)
        ]
        return side_by_side(blocks, each)

    def _original(self, width: int, height: int) -> list[Line]:
        if (item := self._shelf.chosen) is None or (reading := item.reading) is None:
            return message(
                item.fault or "Reading…" if item else "No pictures yet.",
                width,
                height,
                "bad" if item and item.fault else "dim",
            )
        preview, boxes = _around_the_writing(reading)
        zoom = int(np.ceil(max(1, min(width / preview.shape[1], 2 * height / preview.shape[0]))))
        shares = scaled_to_fit(preview.repeat(zoom, axis=0).repeat(zoom, axis=1), width, height) / 255
        # Shrinking thins the strokes, so stretch what contrast is left.
        shares = (shares - shares.min()) / np.ptp(shares) if reading.digits and np.ptp(shares) else shares
        down, across = shares.shape[0] / preview.shape[0] / 2, shares.shape[1] / preview.shape[1]
        marks: dict[tuple[int, int], tuple[str, str]] = {}
        chosen = self._digit % max(1, len(reading.digits))
        for number, digit in sorted(enumerate(reading.digits), key=lambda pair: pair[0] == chosen):
            if len(reading.digits) > 1:
                role = "orange" if number == chosen else "warn" if digit.doubtful else "blue"
                marks |= _box(
                    boxes[number], across, down, shares.shape, f"{digit.digit}{'?' * digit.doubtful}", role
                )
        return centred(picture(self.original.look, to_levels(shares), "photo", marks), width, height)


def _around_the_writing(reading: Reading) -> tuple[Grey, list[Box]]:
    """A photo of several digits is mostly paper, and a terminal has no pixels to spare for that."""
    boxes = np.array([digit.box for digit in reading.digits])
    if len(boxes) < 2:
        return reading.preview, []
    margin = int(np.median(boxes[:, 3] - boxes[:, 1])) // 2 + 1
    (left, top), (right, bottom) = (
        np.maximum(0, boxes[:, :2].min(axis=0) - margin),
        boxes[:, 2:].max(axis=0) + margin,
    )
    return reading.preview[top:bottom, left:right], (boxes - [left, top, left, top]).tolist()


def _box(
    box: Box, across: float, down: float, shape: tuple[int, ...], text: str, role: str
) -> dict[tuple[int, int], tuple[str, str]]:
    """An outline with the answer in its top edge. A tiny digit is outlined only while it is chosen."""
    left, top = max(0, round(box[0] * across) - 1), max(0, round(box[1] * down) - 1)
    right, bottom = min(shape[1] - 1, round(box[2] * across)), min((shape[0] - 1) // 2, round(box[3] * down))
    marks: dict[tuple[int, int], tuple[str, str]] = {}
    if (right - left >= 3 and bottom - top >= 3) or role == "orange":
        marks |= {(x, y): ("─", role) for x in range(left, right) for y in (top, bottom)}
        marks |= {(x, y): ("│", role) for x in (left, right) for y in range(top, bottom)}
        corners = (left, top), (right, top), (left, bottom), (right, bottom)
        marks |= {corner: (mark, role) for corner, mark in zip(corners, "┌┐└┘", strict=True)}
    return marks | {((left + right) // 2 + i, top): (c, f"bold paper on {role}") for i, c in enumerate(text)}


def _outcome(item: Item) -> Line:
    if item.fault:
        return [("cannot be read", "bad")]
    return spelled(item.reading) if item.reading else [("…", "dim")]


def _entry(item: Item, width: int, chosen: bool) -> Line:
    outcome = _outcome(item)
    text = item.fault.removeprefix(item.path.name).strip() or "".join(text for text, _ in outcome)
    side = min(width - 6, max(13, width // 2 - 2))
    name = (f" {fitted(item.path.name, side)} ", "bold paper on accent" if chosen else "text")
    return [name, (f" {fitted(text, width - side - 3)}", outcome[0][1])]
