"""One row of a table, or any other example that is no picture: a name and a value on each line."""

import numpy as np
from rich.cells import cell_len
from textual.reactive import reactive

from mlp_tui.ui.paint.lines import Line, airy, centred, fitted, message
from mlp_tui.ui.state.rows import Sheet
from mlp_tui.ui.widgets.canvas import Canvas

_HEIGHTS = "▁▂▃▄▅▆"  # No taller, or they would touch the line above.
_VALUE_WIDTH = 9  # The least, beside a histogram, so that it keeps still from row to row.
_LEAST_HISTOGRAM = 8


class RowPanel(Canvas):
    """With room, each value stands beside a histogram of its column, in which its own bar is lit."""

    sheet: reactive[Sheet | None] = reactive(None)
    row: reactive[int | None] = reactive(None)
    page = reactive(0)

    def pages(self, height: int) -> int:
        return -(-len(self.sheet.names) // max(1, height)) if self.sheet else 0

    def on_mouse_down(self) -> None:
        self.page += 1

    def draw(self, width: int, height: int) -> list[Line]:
        sheet, row, self.legend = self.sheet, self.row, []
        if sheet is None or row is None:
            return message("No example.", width, height)
        first = self.page % self.pages(height) * height
        names = sheet.names[first : first + height]
        if len(names) < len(sheet.names):
            self.legend = [(f"{first + 1}–{first + len(names)} of {len(sheet.names):,}", "dim")]
        side = min(max(map(cell_len, names)), max(width // 2, width - _VALUE_WIDTH - 3))
        spare = width - side - _VALUE_WIDTH - 4
        room = spare - 1 if spare >= _LEAST_HISTOGRAM else 0
        lines: list[Line] = []
        for name in names:
            text, is_used = sheet.texts(name, [row])[0], name in sheet.used
            line: Line = [(f" {fitted(name, side)} ", "dim")]
            rest = width - side - 3
            if room and cell_len(text) < rest - room:
                line += _histogram(sheet, name, row, room, "accent" if is_used else "dim")
                rest -= room
            lines.append([*line, (fitted(text, rest, right=True), "bright" if is_used else "dim")])
        return centred(airy(lines, height), 0, height)


def _histogram(sheet: Sheet, name: str, row: int, width: int, role: str) -> Line:
    bins = sheet.bins(name, width)
    own = bins.of(sheet.values(name, [row]))[0]
    eighths = (bins.counts * (len(_HEIGHTS) - 1) / max(1, bins.counts.max())).round().astype(int)
    return [
        (_HEIGHTS[eighths[place]], role if place == own else "line")
        for place in np.arange(width) * len(bins.counts) // width
    ]
