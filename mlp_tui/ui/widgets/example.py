"""One example and the network's answer to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray
from rich.cells import cell_len
from textual.reactive import reactive

from mlp_tui.ui.paint.lines import Line, bar, centred, distinctive, figure, fitted, linked, message
from mlp_tui.ui.paint.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.state.answers import BEYOND_DIGITS, Answer, Choice, Estimate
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
            if tuple(self.answer.classes[-2:]) == BEYOND_DIGITS:
                self.legend = [("none: no digit · many: several" if width > 32 else "none: no digit", "dim")]
        if height < len(bars) + 2:
            self.legend = verdict(self.answer)
            return centred(bars, 0, height)
        return centred([*thickened(bars, height - 2), [], *centred([verdict(self.answer)], width)], 0, height)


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


def answer_rows(classes: int, most: int) -> int:
    """The height of an `AnswerPanel` that has air between its bars if it may, and never floats."""
    bars = max(2, classes)
    return next((rows for rows in (2 * bars + 3, bars + 4) if rows <= most), min(most, bars + 2))


def thickened(
    bars: Sequence[Line], height: int, actions: Sequence[Callable[[], object]] | None = None
) -> list[Line]:
    """Each line is a name, a bar, its track and a figure. With room, the bars part and grow thick."""
    each = min(4, (height + 1) // len(bars))
    lines: list[Line] = []
    for number, line in enumerate(bars):
        bare: Line = [(" " * cell_len(line[0][0]), "text"), line[1]]
        thick = {3: [line, bare], 4: [bare, line, bare]}.get(each, [line])
        if number and each > 1:
            lines.append([])
        lines += [linked(part, actions[number]) for part in thick] if actions else thick
    return lines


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
    shown = sorted(ranked[:height])
    names = distinctive(answer.classes)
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
