"""The confusion matrix: a row for each true class, a column for each answer."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style

from mlp_tui.ui.paint.lines import Line, centred, distinctive, fitted, linked, side_by_side, window
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.widgets.canvas import Canvas

_SHARE_WIDTH = 7  # Of the last column: how many of that class are right.
_WIDEST_CELL = 14


class Patch(NamedTuple):
    cell: Cell
    text: str
    style: Style


def least_width(browser: Browser) -> int:
    """That shows every class, frame included."""
    lengths = [min(_WIDEST_CELL, cell_len(name)) for name in distinctive(browser.classes)]
    side = max(lengths[truth] for truth in browser.truths) + 1
    each = max(len(str(browser.confusion.max())), *lengths) + 1
    return side + len(lengths) * each + _SHARE_WIDTH + 2


class Matrix(Canvas):
    def __init__(self, chosen: Callable[[Cell], object]) -> None:
        super().__init__("Confusion")
        self.browser: Browser | None = None
        self.marked: Cell = (0, 0)
        self._chosen = chosen

    def draw(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None or not browser.model.classes:
            return []
        if height <= 2:
            self.legend = []
            return self._shares(browser, width)
        names, truths = distinctive(browser.classes), browser.truths
        longest = max(map(cell_len, names))
        side = min(max(cell_len(names[truth]) for truth in truths), max(3, width // 4)) + 1
        room = width - side - _SHARE_WIDTH
        least = max(len(str(browser.confusion.max())), min(longest, 4)) + 1
        each = max(least, min(room // len(names), _WIDEST_CELL))
        down = [truths[row] for row in window(len(truths), height - 1, bisect_left(truths, self.marked[0]))]
        across = window(len(names), room // each, self.marked[1])
        is_whole = len(down) == len(truths) and len(across) == len(names)
        self.title, self.note = "Confusion", [("true class ↓ · answer →", "dim")]
        self.legend = [] if is_whole else [(f"part of {len(names):,} classes", "dim")]

        heading = "".join(_in_the_middle(names[said], each) for said in across)
        lines: list[Line] = [[(" " * side + heading + "right".rjust(_SHARE_WIDTH), "dim")]]
        tall = min((height - 2) // len(down), each // 2)
        above: list[Patch] | None = None
        for truth in down:
            patches = [self._patch(browser, (truth, said)) for said in across]
            padding = [self._row(side, patches, each, numbers=False)] * max(0, tall // 2 - 1)
            numbers = self._row(0, patches, each, numbers=True)
            name: Line = [(fitted(names[truth], side - 1, right=True) + " ", "dim")]
            if tall > 1:
                lines.append(self._seam(side, above, patches, each))
            lines += [
                *padding,
                [*name, *numbers, (_share(browser, truth).rjust(_SHARE_WIDTH), "text")],
                *padding,
            ]
            above = patches
        if tall > 1:
            lines.append(self._seam(side, above, None, each))
        return centred(lines, width, height)

    def _patch(self, browser: Browser, cell: Cell) -> Patch:
        """Right answers are shaded by their share of the class, and wrong ones against the commonest."""
        look, count = self.look, int(browser.confusion[cell])
        text = str(count or "·")
        if cell == self.marked:
            return Patch(cell, text, look.style("bold paper on accent"))
        if not count:
            return Patch(cell, text, look.style("line"))
        if cell[0] == cell[1]:
            hue, strength = "good", 0.3 * count / browser.confusion[cell[0]].sum()
        else:
            hue, strength = "bad", 0.05 + 0.35 * count / max(5, browser.commonest_mistake)
        if look.hueless:
            return Patch(cell, text, look.style(hue))
        shade = look.colours["paper"].blend(look.colours[hue], strength)
        return Patch(cell, text, look.style("text") + Style(bgcolor=shade.rich_color))

    def _row(self, indent: int, patches: list[Patch], each: int, numbers: bool) -> Line:
        line: Line = [(" " * indent, "text")]
        for cell, text, style in patches:
            line += linked(
                [(_in_the_middle(text if numbers else "", each), style)], partial(self._chosen, cell)
            )
        return line

    def _seam(self, indent: int, above: list[Patch] | None, below: list[Patch] | None, each: int) -> Line:
        """A line that two rows share, half each, so that a number is in the middle of its patch."""
        line: Line = [(" " * indent, "text")]
        if self.look.hueless:
            return line
        paper = self.look.colours["paper"].rich_color
        for place in range(len(above or below or ())):
            top, bottom = (row[place].style.bgcolor if row else paper for row in (above, below))
            line.append(("▀" * each, Style(color=top, bgcolor=bottom)))
        return line

    def _shares(self, browser: Browser, width: int) -> list[Line]:
        """All that two rows can hold."""
        names, truths = distinctive(browser.classes), browser.truths
        each = max(7 if width >= 70 else 6, min(_WIDEST_CELL, width // len(truths)))
        self.title, self.note = "Right, by class", [("c for the confusion matrix", "dim")]
        blocks: list[list[Line]] = [
            [
                [(fitted(names[truth], each - 1, right=True), "dim")],
                [(_share(browser, truth).rjust(each - 1), "text")],
            ]
            for truth in truths[: width // each]
        ]
        return centred(side_by_side(blocks, each), width)


def _in_the_middle(text: str, width: int) -> str:
    """With at least one space before it."""
    indent = max(1, (width - cell_len(text) + 1) // 2)
    return " " * indent + fitted(text, width - indent)


def _share(browser: Browser, truth: int) -> str:
    recall = browser.scores["test_recall"][truth]
    return "100%" if recall == 1 else f"{min(0.999, recall):.1%}"
