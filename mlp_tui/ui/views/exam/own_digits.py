"""The user's own pictures, each beside what the network sees of it."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region
from textual.timer import Timer

from mlp_tui import paths
from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import Line, cut, fitted, linked, message, side_by_side, width_of, window
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.shelf import Item
from mlp_tui.ui.views.exam.handwriting import HandwritingView
from mlp_tui.ui.views.exam.photo import photo_lines, photo_rows, symbol_lines
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label

LOOK_SECONDS = 0.4  # Between two looks into the folders of pictures.
_ITEM_WIDTH = 26


class OwnDigits(HandwritingView):
    NAME = "my digits"
    KEY = "d"
    ABOUT = "Read your own handwriting, from photos and scans"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left", "right", "picture", "picture", "The picture before; the next one"),
        *pair("up,shift+tab", "down,tab", "symbol", "digit", "Choose a digit, in a picture with several"),
    ]

    def __init__(self, exam: Exam) -> None:
        self._shelf = exam.shelf
        self.original, self.files = Label(self._original, "Original"), Label(self._files, "Pictures")
        self.found, self.advice = Label(self._found, "What it found"), Label(self._advice)
        super().__init__(exam, self.original, self.found, self.files, self.advice)
        self._looking: Timer | None = None

    def opened(self) -> None:
        with suppress(OSError):  # So that the folder named on screen is there to drop into.
            paths.digits().mkdir(parents=True, exist_ok=True)
        self.state.source, self._shelf.is_listed = self._shelf, True
        self._shelf.look()
        self._looking = self.screen.set_interval(LOOK_SECONDS, self._shelf.look)

    def closed(self) -> None:
        self._shelf.is_listed = False
        if self._looking:
            self._looking.stop()

    def place(self, area: Region) -> Places:
        reading = self._shelf.chosen and self._shelf.chosen.reading
        has_several = len(self._shelf.symbols) > 1
        scale = 2 if area.height >= 40 and area.width >= 150 and not has_several else 1
        spare = area.height - 2 - (14 * scale + 2)
        header, top, files, advice = rows(area, 1, 1.0, 0 if spare < 3 else min(spare, 7), 1)
        if top.height >= 28 and scale == 1:
            original, right = columns(top, 1.0, 30)
            seen, answer = rows(right, 16, 1.0)
        else:
            is_narrow = area.width < (110 if has_several else 76)
            seen_width = 16 if is_narrow else 28 * scale + 2
            original, seen, answer = columns(top, 1.0, seen_width, max(18, area.width // 5))
        found = Region()
        if reading and has_several:  # A wide photo leaves room beneath it.
            needed = photo_rows(reading, original.width - 2) + 2
            if original.height - needed >= 8:
                original, found = rows(original, needed, 1.0)
        panels: Places = {self.original: original, self.seen: seen, self.answer: answer, self.files: files}
        return {self.header: header, **panels, self.found: found, self.advice: advice}

    def update(self, slow_too: bool) -> None:
        shelf = self._shelf
        self.show(shelf.symbol, shelf.truth, self.nothing if shelf.chosen and shelf.chosen.reading else "")

    def heading(self, width: int) -> Line:
        if (item := self._shelf.chosen) is None:
            return []
        line: Line = [(f" {cut(item.path.name, width // 3)}  ", "bold bright"), *self._outcome(item)]
        if any(self.state.reader.shift) and item.reading:
            line.append((" before the shift", "dim"))
        return line

    def action_picture(self, step: int) -> None:
        self._shelf.move(step)

    def action_symbol(self, step: int) -> None:
        if len(self._shelf.symbols) > 1:
            self._shelf.choose_symbol(self._shelf.place + step)
        else:
            self._shelf.move(step)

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
        read = "".join(text for text, _ in self._outcome(item))
        text = item.fault.removeprefix(item.path.name).strip() or read
        side = min(width - 6, max(13, width // 2 - 2))
        name = (f" {fitted(item.path.name, side)} ", "bold paper on accent" if chosen else "text")
        return [name, (f" {fitted(text, width - side - 3)}", "bad" if item.fault else "accent")]

    def _original(self, width: int, height: int) -> list[Line]:
        item = self._shelf.chosen
        if item is None:
            return message("No pictures yet.", width, height)
        if (reading := item.reading) is None:
            return message(item.fault or "Reading…", width, height, "bad" if item.fault else "dim")
        return photo_lines(
            self.original.look, reading, self._shelf.place, self._shelf.choose_symbol, width, height
        )

    def _found(self, width: int, height: int) -> list[Line]:
        shelf = self._shelf
        self.found.note = [(f"{shelf.place + 1} of {len(shelf.symbols)}", "dim")]
        return symbol_lines(self.found.look, shelf.symbols, shelf.place, shelf.choose_symbol, width, height)
