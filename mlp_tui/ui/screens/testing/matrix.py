"""The confusion matrix: a row for each true class, a column for each answer."""

from collections.abc import Callable

import numpy as np
from rich.cells import cell_len
from textual import events

from mlp_tui.ui.lines import Line, centred, distinctive, fitted, width_of, window
from mlp_tui.ui.screens.testing.browser import Browser
from mlp_tui.ui.widgets.canvas import Canvas

_SHARE_WIDTH = 6


class Matrix(Canvas):
    def __init__(self, chosen: Callable[[tuple[int, int]], object]) -> None:
        super().__init__("Confusion")
        self.browser: Browser | None = None
        self.cursor: tuple[int, int] | None = None
        self._chosen = chosen
        self._cells: dict[tuple[int, int], tuple[int, int]] = {}  # From a place on screen.

    def on_click(self, event: events.Click) -> None:
        if cell := self._cells.get((event.x - 1, event.y - 1)):
            self._chosen(cell)

    def draw(self, width: int, height: int) -> list[Line]:
        self._cells, self.frame_role = {}, "accent" if self.cursor else "line"
        if (browser := self.browser) is None:
            return []
        self.note = [("true class ↓ · answer →", "dim")]
        counts, names = browser.evaluation.confusion, distinctive(browser.evaluation.model.classes)
        answer = browser.answer(browser.index)
        marked = self.cursor or (answer.truth or 0, answer.guess)
        longest = max(map(cell_len, names))
        side = min(longest, max(3, width // 5)) + 1
        room = width - side - _SHARE_WIDTH
        digits = len(str(counts.max()))
        each = max(digits + 1, min(longest + 1, 5), min(room // len(names), max(7, min(longest + 1, 12))))
        down, across = window(len(names), height - 1, marked[0]), window(len(names), room // each, marked[1])
        if len(down) * len(across) < len(names) ** 2:
            self.note = [(f"part of {len(names)} classes · true ↓ · answer →", "dim")]
        spacing = 2 if height >= 2 * len(down) + 2 else 1
        worst = max(1, int((counts - np.diag(counts.diagonal())).max()))
        heading = "".join(f" {fitted(names[said], each - 1, right=True)}" for said in across)
        lines: list[Line] = [[(" " * side + heading + "right".rjust(_SHARE_WIDTH), "dim")]]
        left = (width - width_of(lines[0])) // 2 + side
        top = (height - 1 - spacing * len(down)) // 2
        for truth in down:
            lines += [[]] * (spacing - 1)
            line: Line = [(fitted(names[truth], side, right=True), "dim")]
            for column, said in enumerate(across):
                count = int(counts[truth, said])
                role = (
                    "bold paper on accent" if (truth, said) == marked else _role(count, truth == said, worst)
                )
                line.append((str(count or "·").rjust(each), role))
                self._cells |= {
                    (left + column * each + x, top + len(lines)): (truth, said) for x in range(each)
                }
            lines.append([*line, (class_share(browser, truth).rjust(_SHARE_WIDTH), "text")])
        return centred(lines, width, height)


def class_share(browser: Browser, truth: int) -> str:
    row = browser.evaluation.confusion[truth]
    if not row.any():
        return "–"
    return "100%" if row[truth] == row.sum() else f"{min(0.999, row[truth] / row.sum()):.1%}"


def _role(count: int, right: bool, worst: int) -> str:
    if not count:
        return "line"
    return "good" if right else "bold bad" if count > worst / 2 else "warn" if count > worst / 5 else "dim"
