"""The confusion matrix: a row for each true class, a column for each answer."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import numpy as np
from rich.cells import cell_len

from mlp_tui.ui.paint.lines import Line, airy, centred, distinctive, fitted, linked, side_by_side, window
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.widgets.canvas import Canvas

_SHARE_WIDTH = 7


class Matrix(Canvas):
    def __init__(self, chosen: Callable[[Cell], object]) -> None:
        super().__init__("Confusion")
        self.browser: Browser | None = None
        self.marked: Cell = (0, 0)
        self._chosen = chosen

    def draw(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None or not browser.model.classes:
            return []
        names = distinctive(browser.classes)
        if height <= 2:
            return self._shares(browser, width)
        counts, longest = np.array(browser.scores["confusion"]), max(map(cell_len, names))
        side = min(longest, max(3, width // 5)) + 1
        room = width - side - _SHARE_WIDTH
        each = max(
            len(str(counts.max())) + 1,
            min(longest + 1, 5),
            min(room // len(names), max(8, min(longest + 1, 14))),
        )
        truths = browser.truths
        down = [truths[row] for row in window(len(truths), height - 1, bisect_left(truths, self.marked[0]))]
        across = window(len(names), room // each, self.marked[1])
        whole = len(down) == len(truths) and len(across) == len(names)
        part = "" if whole else f"part of {len(names)} classes · "
        self.title, self.note = "Confusion", [(f"{part}true class ↓ · answer →", "dim")]
        worst = max(1, int((counts - np.diag(counts.diagonal())).max()))
        heading = "".join(f" {fitted(names[said], each - 1, right=True)}" for said in across)
        lines: list[Line] = [[(" " * side + heading + "right".rjust(_SHARE_WIDTH), "dim")]]
        for truth in down:
            line: Line = [(fitted(names[truth], side - 1, right=True) + " ", "dim")]
            for said in across:
                count = int(counts[truth, said])
                role = (
                    "bold paper on accent"
                    if (truth, said) == self.marked
                    else _role(count, truth == said, worst)
                )
                line += linked([(str(count or "·").rjust(each), role)], partial(self._chosen, (truth, said)))
            lines.append([*line, (_share(browser, truth).rjust(_SHARE_WIDTH), "text")])
        return centred(airy(lines, height), width, height)

    def _shares(self, browser: Browser, width: int) -> list[Line]:
        """All that two rows can hold."""
        names, truths = distinctive(browser.classes), browser.truths
        each = max(7 if width >= 70 else 6, min(14, width // len(truths)))
        self.title, self.note = "Right, by class", [("c for the confusion matrix", "dim")]
        blocks: list[list[Line]] = [
            [
                [(fitted(names[truth], each - 1, right=True), "dim")],
                [(_share(browser, truth).rjust(each - 1), "text")],
            ]
            for truth in truths[: width // each]
        ]
        return centred(side_by_side(blocks, each), width)


def _share(browser: Browser, truth: int) -> str:
    recall = browser.scores["test_recall"][truth]
    return "100%" if recall == 1 else f"{min(0.999, recall):.1%}"


def _role(count: int, right: bool, worst: int) -> str:
    if not count:
        return "line"
    return "good" if right else "bold bad" if count > worst / 2 else "warn" if count > worst / 5 else "dim"
