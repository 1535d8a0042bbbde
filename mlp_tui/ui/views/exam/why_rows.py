"""Why a row gets its answer: each column's push, the values that would flip it, and rows like it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from rich.cells import cell_len

from mlp_tui.problem.targets import Quantity
from mlp_tui.ui.paint.axes import Scale
from mlp_tui.ui.paint.lines import (
    Line,
    airy,
    bar,
    centred,
    cut,
    distinctive,
    figure,
    fitted,
    message,
    width_of,
)
from mlp_tui.ui.paint.look import class_role
from mlp_tui.ui.state.answers import Choice
from mlp_tui.ui.state.explanation import Explanation
from mlp_tui.ui.state.rows import Sheet
from mlp_tui.ui.views.exam.why_pictures import SEARCHING, Explaining, Nearest, push_key, why_title
from mlp_tui.ui.widgets.table import table_lines

if TYPE_CHECKING:
    from mlp_tui.insight.flipping import Sweep


def _value(shown: Explanation, name: str, row: int) -> str:
    """Of a test example, as the user wrote it. An extra input has none."""
    sheet = shown.browser and shown.browser.sheet
    return sheet.texts(name, [row])[0] if sheet and name in sheet.used else ""


def _widest(texts: list[str], most: int) -> int:
    return min(most, max(map(cell_len, texts), default=0))


class ColumnPushes(Explaining):
    def __init__(self) -> None:
        super().__init__("Why?")

    def draw(self, width: int, height: int) -> list[Line]:
        if (shown := self.shown) is None:
            return []
        # Orange and blue stand for classes in the panel beside this one.
        up, down = ("good", "bad") if shown.model.classes else ("orange", "blue")
        self.title = why_title(shown)
        self.legend = push_key(shown, up, down)
        pushes = list(shown.columns.items())[:height]
        values = {name: _value(shown, name, shown.row) for name, _ in pushes}
        self.note = (
            [(f"{len(pushes)} of {len(shown.columns):,}", "dim")] if len(pushes) < len(shown.columns) else []
        )
        numbers = [("+" if push > 0 else "") + figure(push, 2) for _, push in pushes]
        name_side = _widest([name for name, _ in pushes], width // 3)
        number_side = _widest(numbers, 9)
        value_side = _widest(list(values.values()), max(9, width // 6))
        largest = abs(pushes[0][1]) or 1.0
        room = max(1, width - name_side - value_side - number_side - 5)
        lines: list[Line] = []
        for (name, push), number in zip(pushes, numbers, strict=True):
            role = up if push > 0 else down
            line: Line = [
                (f" {fitted(name, name_side)} ", "dim"),
                (fitted(values[name], value_side, right=True), "bright"),
                (f" {fitted(number, number_side, right=True)} ", role),
            ]
            lines.append(line + bar(abs(push) / largest, room, role))
        return centred(airy(lines, height), 0, height)


class WhatIf(Explaining):
    """A ribbon for each column: the answer at each of its values, and the nearest value that flips it."""

    def __init__(self) -> None:
        super().__init__("If one column changed")

    def draw(self, width: int, height: int) -> list[Line]:
        self.legend = self.note = []
        if (shown := self.shown) is None or not shown.sweeps:
            return message(SEARCHING, width, height)
        sweeps = dict(list(shown.sweeps.items())[:height])
        outcomes = [_outcome(shown, name, sweep, max(9, width // 5)) for name, sweep in sweeps.items()]
        side = _widest(list(sweeps), width // 3 if width > 50 else width // 4)
        room = max(3, width - side - max(map(width_of, outcomes)) - 4)
        self.note = [("nearest flip found" if shown.model.classes else "its answers", "dim")]
        self.legend = [("◆ now", "bright")]
        if width > 44:
            self.legend.append((" · the test values, low to high", "dim"))
        lines: list[Line] = [
            [(f" {fitted(name, side)} ", "dim"), *_ribbon(shown, sweep, room), (" ", "text"), *outcome]
            for (name, sweep), outcome in zip(sweeps.items(), outcomes, strict=True)
        ]
        return centred(airy(lines, height), 0, height)


def _outcome(shown: Explanation, name: str, sweep: Sweep, most: int) -> Line:
    if not shown.model.classes:
        low, high = (figure(value, 3) for value in (sweep.guesses.min(), sweep.guesses.max()))
        return [(f"{low} to {high}", "text")]
    if sweep.flip is None:
        return [("no flip", "dim")]
    value = _value(shown, name, sweep.donors[sweep.flip])
    label = sweep.guesses[sweep.flip]
    said = distinctive(shown.model.classes)[label]
    return [(cut(value, most), "bold bright"), (f" → {cut(said, most)}", f"bold {class_role(label)}")]


def _ribbon(shown: Explanation, sweep: Sweep, width: int) -> Line:
    count = len(sweep.guesses)
    guesses = sweep.guesses[np.arange(width) * count // width]
    if isinstance(answer := shown.answer, Choice):
        if sweep.flip is not None:  # However narrow its stretch is.
            guesses[(2 * sweep.flip + 1) * width // (2 * count)] = sweep.guesses[sweep.flip]
        line: Line = [("━" if label == answer.guess else "█", class_role(label)) for label in guesses]
    else:
        everything = np.concatenate([each.guesses for each in shown.sweeps.values()])
        heights = (Scale.around(everything).shares(guesses) * 8).astype(int).clip(0, 7)
        line = [
            ("▁▂▃▄▅▆▇█"[eighths], "orange" if value > answer.value else "blue")
            for eighths, value in zip(heights, guesses, strict=True)
        ]
    line[(2 * sweep.own + 1) * width // (2 * count)] = "◆", "bold bright"
    return line


class NearestRows(Nearest):
    def __init__(self) -> None:
        super().__init__("Nearest training rows")

    def found(self, shown: Explanation, width: int, height: int) -> tuple[list[Line], int]:
        """The columns that pushed hardest come first."""
        assert shown.neighbours and shown.browser
        train, rows = shown.neighbours.train, shown.nearest[: max(1, height - 2)]
        own, theirs = shown.browser.sheet, Sheet.of(shown.model.inputs, train)
        target = shown.model.target
        heading = cut(target.name, 12) if isinstance(target, Quantity) else "class"
        starts: list[Line] = [[(f" {heading}", "dim")], [(" this one", "bold bright")]]
        for label in train.labels[list(rows)]:
            starts.append([(f" {cut(target.spell(label), max(8, width // 4))}", self.role(shown, label))])
        columns = (
            [name, *own.texts(name, [shown.row]), *theirs.texts(name, rows)]
            for name in shown.columns
            if name in own.used and name in theirs.used
        )
        lines = table_lines(starts, columns, ["dim", "bold bright", *["text"] * len(rows)], width)
        return centred(lines, width, height), len(rows)
