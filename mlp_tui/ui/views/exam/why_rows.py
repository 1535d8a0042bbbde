"""Why a row gets its answer: each column's push, the values that would flip it, and rows like it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from rich.cells import cell_len

from mlp_tui.problem.dataset import Part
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
from mlp_tui.ui.state.rows import cells_of
from mlp_tui.ui.views.exam.why_pictures import SEARCHING, Explaining, Nearest, push_key, why_title

if TYPE_CHECKING:
    from mlp_tui.insight.flipping import Sweep


def _values(shown: Explanation, part: Part | None, row: int) -> dict[str, str]:
    """As the user wrote them."""
    return {cell.name: cell.text for cell in cells_of(shown.model.inputs, part, row)} if part else {}


def _widest(texts: list[str], most: int) -> int:
    return min(most, max(map(cell_len, texts), default=0))


class ColumnPushes(Explaining):
    def __init__(self) -> None:
        super().__init__("Why?")

    def draw(self, width: int, height: int) -> list[Line]:
        if (shown := self.shown) is None:
            return []
        self.title, self.legend = why_title(shown), push_key(shown)
        pushes, values = list(shown.columns.items())[:height], _values(shown, shown.part, shown.row)
        self.note = (
            [(f"{len(pushes)} of {len(shown.columns):,}", "dim")] if len(pushes) < len(shown.columns) else []
        )
        numbers = [("+" if push > 0 else "") + figure(push, 2) for _, push in pushes]
        name_side, number_side = _widest([name for name, _ in pushes], width // 3), _widest(numbers, 9)
        value_side = _widest([values.get(name, "") for name, _ in pushes], width // 6)
        largest, room = abs(pushes[0][1]) or 1.0, max(1, width - name_side - value_side - number_side - 5)
        lines: list[Line] = []
        for (name, push), number in zip(pushes, numbers, strict=True):
            role = "orange" if push > 0 else "blue"
            line: Line = [
                (f" {fitted(name, name_side)} ", "dim"),
                (fitted(values.get(name, ""), value_side, right=True), "bright"),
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
        outcomes = [_outcome(shown, name, sweep, width // 5) for name, sweep in sweeps.items()]
        side = _widest(list(sweeps), width // 4)
        room = max(3, width - side - max(map(width_of, outcomes)) - 4)
        self.note = [("nearest flip found" if shown.model.classes else "its answers", "dim")]
        self.legend = [("◆ now", "bright"), (" · low to high, of the test values" * (width > 44), "dim")]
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
        return [("none", "dim")]
    value, label = _values(shown, shown.part, sweep.donors[sweep.flip])[name], sweep.guesses[sweep.flip]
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
        assert shown.neighbours
        train, spell, rows = (
            shown.neighbours.train,
            shown.model.target.spell,
            shown.nearest[: max(1, height - 2)],
        )
        table = [_values(shown, shown.part, shown.row), *(_values(shown, train, row) for row in rows)]
        labels = ["", "this one", *(spell(train.labels[row]) for row in rows)]
        roles = ["dim", "bold bright", *(self.role(shown, train.labels[row]) for row in rows)]
        side = _widest(labels, width // 4)
        lines: list[Line] = [
            [(f" {fitted(label, side)}", role)] for label, role in zip(labels, roles, strict=True)
        ]
        for name in (name for name in shown.columns if name in table[0]):
            texts = [name, *(values.get(name, "") for values in table)]
            side = max(_widest(texts[1:], 14), _widest(texts[:1], 18 if width > 80 else 10))
            if width_of(lines[0]) + side + 3 > width:
                break
            for line, text, role in zip(lines, texts, [*roles[:2], *["text"] * len(rows)], strict=True):
                line.append((f"  {fitted(text, side, right=True)}", role))
        return centred(lines, width, height), len(rows)
