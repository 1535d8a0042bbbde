"""The user's own pictures, each beside what the network sees of it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from rich.cells import cell_len
from textual.binding import BindingType
from textual.geometry import Region
from textual.timer import Timer

from mlp_tui import paths
from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import (
    Line,
    Link,
    centred,
    cut,
    fitted,
    linked,
    message,
    side_by_side,
    width_of,
    window,
)
from mlp_tui.ui.paint.pictures import picture, stretched, to_levels
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.shelf import Item
from mlp_tui.ui.views.exam.handwriting import HandwritingView
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label

if TYPE_CHECKING:
    from mlp_tui.handwriting import Box, Reading
    from mlp_tui.pictures.filters import Grey

LOOK_SECONDS = 0.4  # Between two looks into the folders of pictures.
_ITEM_WIDTH = 26
Marks = dict[tuple[int, int], tuple[str, str]]


class OwnDigits(HandwritingView):
    NAME, KEY, ABOUT = "my digits", "d", "Read your own handwriting, from photos and scans"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left", "right", "picture", "picture", "The picture before; the next one"),
        *pair("up,shift+tab", "down,tab", "symbol", "digit", "Choose a digit, in a picture with several"),
    ]

    def __init__(self, exam: Exam) -> None:
        self._shelf = exam.shelf
        self.original, self.files = Label(self._original, "Original"), Label(self._files, "Pictures")
        self.advice = Label(self._advice)
        super().__init__(exam, self.original, self.files, self.advice)
        self._looking: Timer | None = None

    def opened(self) -> None:
        with suppress(OSError):  # So that the folder named on screen is there to drop into.
            paths.digits().mkdir(parents=True, exist_ok=True)
        self.state.source = self._shelf
        self._shelf.look()
        self._looking = self.screen.set_interval(LOOK_SECONDS, self._shelf.look)

    def closed(self) -> None:
        if self._looking:
            self._looking.stop()

    def place(self, area: Region) -> Places:
        scale = 2 if area.height >= 40 and area.width >= 150 else 1
        spare = area.height - 2 - (14 * scale + 2)
        header, top, files, advice = rows(area, 1, 1.0, 0 if spare < 3 else min(spare, 7), 1)
        narrow = area.width < (110 if len(self._shelf.symbols) > 1 else 76)
        if top.height >= 28 and scale == 1:
            original, right = columns(top, 1.0, 30)
            seen, answer = rows(right, 16, 1.0)
        else:
            original, seen, answer = columns(
                top, 1.0, 16 if narrow else 28 * scale + 2, max(18, area.width // 5)
            )
        panels: Places = {self.original: original, self.seen: seen, self.answer: answer, self.files: files}
        return {self.header: header, **panels, self.advice: advice}

    def update(self, slow_too: bool) -> None:
        shelf = self._shelf
        self.show(shelf.symbol, shelf.truth, self.nothing if shelf.chosen and shelf.chosen.reading else "")

    def heading(self, width: int) -> Line:
        if (item := self._shelf.chosen) is None:
            return []
        line: Line = [(f" {cut(item.path.name, width // 3)}  ", "bold bright"), *self._outcome(item)]
        return (
            [*line, (" before the shift", "dim")] if any(self.state.reader.shift) and item.reading else line
        )

    def action_picture(self, step: int) -> None:
        self._shelf.move(step)

    def action_symbol(self, step: int) -> None:
        if len(self._shelf.symbols) > 1:
            self._choose_symbol(self._shelf.place + step)
        else:
            self._shelf.move(step)

    def _choose_symbol(self, place: int) -> None:
        self._shelf.place = place
        self.state.changed()

    def _advice(self, width: int, height: int) -> list[Line]:
        folder = str(paths.digits()).replace(str(Path.home()), "~", 1)
        long: Line = [(" Drop a picture on this terminal, or into assets/ or ", "dim"), (folder, "text")]
        short: Line = [(" Drop one here, in assets/ or ", "dim"), (folder, "text")]
        return [long if width_of(long) <= width else short]

    def _files(self, width: int, height: int) -> list[Line]:
        items, chosen = self._shelf.items, self._shelf.chosen
        at = items.index(chosen) if chosen in items else 0
        self.files.note = [(f"{at + 1} of {len(items)}", "dim")] if items else []
        needed = -(-len(items) // height)
        across = max(1, min(width // (_ITEM_WIDTH - 7), max(needed, width // (2 * _ITEM_WIDTH))))
        each = width // across
        blocks = [
            [
                linked(self._entry(item, each, item is chosen), partial(self._shelf.choose, item))
                for item in items[column * height : (column + 1) * height]
            ]
            for column in window(needed, across, at // height)
        ]
        return side_by_side(blocks, each)

    def _outcome(self, item: Item) -> Line:
        if item.fault:
            return [("cannot be read", "bad")]
        return self.spelled(item.reading) if item.reading else [("…", "dim")]

    def _entry(self, item: Item, width: int, chosen: bool) -> Line:
        text = item.fault.removeprefix(item.path.name).strip() or "".join(
            text for text, _ in self._outcome(item)
        )
        side = min(width - 6, max(13, width // 2 - 2))
        name = (f" {fitted(item.path.name, side)} ", "bold paper on accent" if chosen else "text")
        return [name, (f" {fitted(text, width - side - 3)}", "bad" if item.fault else "accent")]

    def _original(self, width: int, height: int) -> list[Line]:
        item = self._shelf.chosen
        if item is None:
            return message("No pictures yet.", width, height)
        if (reading := item.reading) is None:
            return message(item.fault or "Reading…", width, height, "bad" if item.fault else "dim")
        preview, boxes = _around_the_writing(reading)
        scale = min(width / preview.shape[1], 2 * height / preview.shape[0])
        shares = stretched(preview, *(max(1, int(side * scale)) for side in preview.shape[::-1])) / 255
        if reading.symbols and np.ptp(
            shares
        ):  # Shrinking thins the strokes, so stretch what contrast is left.
            shares = (shares - shares.min()) / np.ptp(shares)
        marks: Marks = {}
        links: list[tuple[range, Link]] = []
        chosen = self._shelf.place % max(1, len(boxes))
        for number in sorted(range(len(boxes)), key=lambda number: number == chosen):
            symbol, (left, top, right, bottom) = (
                reading.symbols[number],
                _cells(boxes[number], scale, shares.shape),
            )
            role = (
                "orange" if number == chosen else "warn" if symbol.doubtful or symbol.text == "?" else "blue"
            )
            if (right - left >= 3 and bottom - top >= 3) or number == chosen:
                marks |= _outline(left, top, right, bottom, role)
            label = [each for each in cut(symbol.text, max(1, right - left)) if cell_len(each) == 1]
            start = (left + right + 1 - len(label)) // 2
            marks |= {(start + x, top): (each, f"bold paper on {role}") for x, each in enumerate(label)}
            links.append(
                (range(top, bottom + 1), Link(right - left + 1, partial(self._choose_symbol, number), left))
            )
        lines = picture(self.original.look, to_levels(shares), "photo", marks)
        for span, link in links:
            for row in span:
                lines[row].insert(0, ("", link))
        return centred(lines, width, height)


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
    right, bottom = (
        min(shape[1] - 1, round(box[2] * scale)),
        min((shape[0] - 1) // 2, round(box[3] * scale / 2)),
    )
    return max(0, round(box[0] * scale) - 1), max(0, round(box[1] * scale / 2) - 1), right, bottom


def _outline(left: int, top: int, right: int, bottom: int, role: str) -> Marks:
    marks = {(x, y): ("─", role) for x in range(left, right) for y in (top, bottom)}
    marks |= {(x, y): ("│", role) for x in (left, right) for y in range(top, bottom)}
    corners = (left, top), (right, top), (left, bottom), (right, bottom)
    return marks | {corner: (mark, role) for corner, mark in zip(corners, "┌┐└┘", strict=True)}
