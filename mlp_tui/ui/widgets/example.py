"""One example and the network's answer to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray
from rich.cells import cell_len
from textual.reactive import reactive

from mlp_tui.ui.paint.lines import Line, bar, centred, distinctive, figure, fitted, message
from mlp_tui.ui.paint.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.state.answers import Answer, Choice, Estimate
from mlp_tui.ui.widgets.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Image:
    shares: NDArray[Any]  # Rows of pixels, from 0 to 1.
    ramp: str = "ink"


class ImagePanel(Canvas):
    image: reactive[Image | None] = reactive(None)
    placeholder = ""

    def draw(self, width: int, height: int) -> list[Line]:
        if self.image is None:
            return message(self.placeholder, width, height)
        levels = to_levels(scaled_to_fit(self.image.shares, width, height))
        return centred(picture(self.look, levels, self.image.ramp), width, height)


class AnswerPanel(Canvas):
    """A bar for each class, or for the strongest few. For a quantity, a bar each for answer and truth."""

    answer: reactive[Answer | None] = reactive(None)
    placeholder = ""

    def draw(self, width: int, height: int) -> list[Line]:
        self.legend = []
        if self.answer is None:
            return message(self.placeholder, width, height)
        if isinstance(self.answer, Estimate):
            bars = _estimate_bars(self.answer, width)
        else:
            bars = _class_bars(self.answer, width, height)
        if height < len(bars) + 2:
            self.legend = verdict(self.answer)
            return centred(bars, 0, height)
        return centred(
            [*_thickened(bars, height - 2), [], *centred([verdict(self.answer)], width)], 0, height
        )


def verdict(answer: Answer) -> Line:
    if isinstance(answer, Estimate):
        miss = answer.value - answer.truth
        return [("off by ", "dim"), (f"{'+' if miss > 0 else ''}{figure(miss, 3)}", "bold warn")]
    said = answer.classes[answer.guess]
    if answer.truth is None:
        return [("says ", "dim"), (said, "bold accent")]
    if answer.guess == answer.truth:
        return [(f"✓ {said}", "bold good")]
    return [(f"✗ {said}", "bold bad"), (", not ", "dim"), (answer.classes[answer.truth], "bold text")]


def _thickened(bars: Sequence[Line], height: int) -> list[Line]:
    """Each line is a name, a bar, its track and a figure. With room, the bars grow thick and part."""
    each = min(4, (height + 1) // len(bars))
    lines: list[Line] = []
    for line in bars:
        bare: Line = [(" " * cell_len(line[0][0]), "text"), line[1]]
        lines += [*[bare] * (each > 3), line, *[bare] * (each > 2), []] if each > 1 else [line]
    return lines[:-1] if each > 1 else lines


def _estimate_bars(answer: Estimate, width: int) -> list[Line]:
    values = {"says": (answer.value, "accent"), "true": (answer.truth, "good")}
    side = max(len(figure(value)) for value, _ in values.values())
    return [
        [
            (f" {name} ", f"bold {role}"),
            *bar((value - answer.low) / (answer.high - answer.low or 1), width - side - 8, role),
            (f" {figure(value):>{side}}", role),
        ]
        for name, (value, role) in values.items()
    ]


def _class_bars(answer: Choice, width: int, height: int) -> list[Line]:
    ranked = sorted(range(len(answer.classes)), key=lambda i: (i != answer.truth, -answer.scores[i]))
    shown, names = sorted(ranked[:height]), distinctive(answer.classes)
    side = min(max(cell_len(names[index]) for index in shown), max(3, min(width - 11, width // 2)))
    return [_class_bar(answer, index, fitted(names[index], side, right=True), width) for index in shown]


def _class_bar(answer: Choice, index: int, name: str, width: int) -> Line:
    score, role, mark = float(answer.scores[index]), "dim", " "
    if index == answer.truth:
        role, mark = ("good", "✓") if index == answer.guess else ("warn", "←")
    elif index == answer.guess:
        role, mark = ("accent", "←") if answer.truth is None else ("bad", "✗")
    number = f" {score:4.2f}"[:5] if width >= cell_len(name) + 13 else ""
    return [
        (f" {name} ", role if role == "dim" else f"bold {role}"),
        *bar(score, width - cell_len(name) - len(number) - 4, "blue" if role == "dim" else role),
        (f"{number} {mark}", role),
    ]
