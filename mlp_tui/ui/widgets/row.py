"""One row of a table, or any other example that is no picture: a name and a value on each line."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.reactive import reactive

from mlp_tui.ui.paint.lines import Line, airy, centred, fitted, message
from mlp_tui.ui.state.rows import Cell
from mlp_tui.ui.widgets.canvas import Canvas


class RowPanel(Canvas):
    cells: reactive[Sequence[Cell]] = reactive(())
    page = reactive(0)

    def on_mouse_down(self) -> None:
        self.page += 1

    def draw(self, width: int, height: int) -> list[Line]:
        if not (cells := self.cells):
            return message("No example.", width, height)
        first = self.page % -(-len(cells) // height) * height
        shown = cells[first : first + height]
        self.legend = (
            [(f"{first + 1}–{first + len(shown)} of {len(cells)}", "dim")] if len(shown) < len(cells) else []
        )
        side = min(max(cell_len(cell.name) for cell in shown), width * 3 // 5)
        lines: list[Line] = [
            [
                (f" {fitted(cell.name, side)} ", "dim"),
                (fitted(cell.text, width - side - 3, right=True), "bright" if cell.used else "dim"),
            ]
            for cell in shown
        ]
        return centred(airy(lines, height), 0, height)
