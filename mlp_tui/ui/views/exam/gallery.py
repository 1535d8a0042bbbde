"""The mistakes to come, or a cell's examples. A click goes to one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.paint.lines import Line, centred, cut, linked, message, width_of
from mlp_tui.ui.paint.pictures import filling, picture, to_levels
from mlp_tui.ui.state.answers import Choice
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.example import verdict
from mlp_tui.ui.widgets.table import table_lines
from mlp_tui.ui.widgets.tiles import Tiling


class Gallery(Canvas):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__("Next mistakes")
        self.browser: Browser | None = None
        self.cell: Cell | None = None
        self._chosen = chosen

    def draw(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None:
            return []
        has_pictures = isinstance(browser.model.inputs, Pixels)
        tiling = Tiling.largest((20, 14), 7, width, height)
        self.title, rows = self._examples(browser, tiling.places if has_pictures else height - 1)
        if not rows:
            return message("None.", width, height)
        if has_pictures:
            return tiling.lines([self._tile(browser, row, tiling.side) for row in rows], width, height)
        heading, *lines = _table(browser, rows, width)
        return [heading, *map(self._link, lines, rows)]

    def _examples(self, browser: Browser, room: int) -> tuple[str, list[int]]:
        """A title, and as many rows as there is room for."""
        if self.cell:
            return "In this cell", browser.rows_in(self.cell)[:room].tolist()
        mistakes = browser.following_mistakes()[:room].tolist()
        if not browser.model.classes:
            return "Largest errors", mistakes
        close_calls = browser.close_calls[: room - len(mistakes)].tolist()
        if not mistakes:
            return "No mistakes; the closest calls", close_calls
        return "Mistakes, then the closest calls" if close_calls else "Next mistakes", mistakes + close_calls

    def _link(self, line: Line, row: int) -> Line:
        return linked(line, partial(self._chosen, row))

    def _tile(self, browser: Browser, row: int, side: int) -> list[Line]:
        thumbnail = to_levels(filling(browser.pixels(row), side, side // 2))
        caption = verdict(browser.answer(row))
        if width_of(caption) > side:
            caption = [(cut(caption[0][0], side), caption[0][1])]
        return [self._link(line, row) for line in (*picture(self.look, thumbnail), *centred([caption], side))]


def _table(browser: Browser, rows: Sequence[int], width: int) -> list[Line]:
    sheet, spell = browser.sheet, browser.model.target.spell
    answers = [browser.answer(row) for row in rows]
    digits = len(str(max(rows)))
    starts: list[Line] = [
        [(f" #{row:<{digits}}  ", "dim"), *verdict(answer)] for row, answer in zip(rows, answers, strict=True)
    ]
    if browser.model.classes:
        scores = (f"{each.scores[each.guess]:.2f}" for each in answers if isinstance(each, Choice))
        outcome = [["output", *scores]]
    else:
        outcome = [
            ["says", *map(spell, browser.evaluation.guesses[rows])],
            ["true", *map(spell, browser.part.labels[rows])],
        ]
    inputs = ([name, *sheet.texts(name, rows)] for name in sheet.names if name in sheet.used)
    return table_lines([[], *starts], chain(outcome, inputs), ["dim", *["text"] * len(rows)], width)
