"""The mistakes to come, or a cell's examples. A click goes to one."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from rich.cells import cell_len

from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.paint.lines import Line, centred, cut, fitted, linked, message, padded, tiled, width_of
from mlp_tui.ui.paint.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.state.rows import cells_of
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.example import verdict

_SIDE = 14  # Of a thumbnail, in pixels.


class Gallery(Canvas):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__("Next mistakes")
        self.browser: Browser | None = None
        self.cell: Cell | None = None
        self._chosen = chosen

    def draw(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None:
            return []
        found = browser.rows_in(self.cell) if self.cell else browser.following_mistakes()
        self.title = (
            "In this cell" if self.cell else "Next mistakes" if browser.model.classes else "Largest errors"
        )
        if not len(found):
            return message("None.", width, height)
        if not isinstance(browser.model.inputs, Pixels):
            rows = found[:height].tolist()
            return list(map(self._link, _summaries(browser, rows), rows))
        across, down = max(1, width // (_SIDE + 1)), max(1, height // (_SIDE // 2 + 1))
        tiles = [
            [self._link(line, row) for line in self._tile(browser, row)] for row in found[: across * down]
        ]
        return centred(tiled(tiles, _SIDE + 1, across), width + 1, height)

    def _link(self, line: Line, row: int) -> Line:
        return linked(line, partial(self._chosen, int(row)))

    def _tile(self, browser: Browser, row: int) -> list[Line]:
        thumbnail = to_levels(scaled_to_fit(np.asarray(browser.pixels(row)), _SIDE, _SIDE // 2))
        caption = verdict(browser.answer(row))
        if width_of(caption) > _SIDE:
            caption = [(cut(caption[0][0], _SIDE), caption[0][1])]
        return [*picture(self.look, thumbnail), *centred([caption], _SIDE)]


def _summaries(browser: Browser, rows: Sequence[int]) -> list[Line]:
    """A line for each row, with the values in columns."""
    verdicts = [verdict(browser.answer(row)) for row in rows]
    side = max(map(width_of, verdicts), default=0)
    lines: list[Line] = [
        [(f" #{row:<6}", "dim"), *padded(words, side)] for row, words in zip(rows, verdicts, strict=True)
    ]
    table = [cells_of(browser.model.inputs, browser.part, row)[:20] for row in rows]
    for column in zip(*table, strict=True):
        if column[0].used:
            side = min(18, max(cell_len(cell.text) for cell in column))
            for line, cell in zip(lines, column, strict=True):
                line.append((f"  {fitted(cell.text, side, right=True)}", "dim"))
    return lines
