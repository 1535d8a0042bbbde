"""One example and the network's answer to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray
from rich.cells import cell_len
from textual.reactive import reactive

from mlp_tui.ui.lines import Line, bar, centred, distinctive, fitted, message
from mlp_tui.ui.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.widgets.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Image:
    shares: NDArray[Any]  # Rows of pixels, from 0 to 1.
    ramp: str = "ink"


@dataclass(frozen=True, eq=False)
class Answer:
    classes: Sequence[str]
    scores: Sequence[float]  # One for each class.
    guess: int
    truth: int | None = None


class ImageView(Canvas):
    image: reactive[Image | None] = reactive(None)
    placeholder = ""

    def draw(self, width: int, height: int) -> list[Line]:
        if self.image is None:
            return message(self.placeholder, width, height)
        levels = to_levels(scaled_to_fit(self.image.shares, width, height))
        return centred(picture(self.look, levels, self.image.ramp), width, height)


class Bars(Canvas):
    """A bar for each class, or for the strongest few, and the verdict below them."""

    answer: reactive[Answer | None] = reactive(None)

    def draw(self, width: int, height: int) -> list[Line]:
        if (answer := self.answer) is None:
            return []
        count = len(answer.classes)
        with_verdict = height > min(count, 10)
        ranked = sorted(range(count), key=lambda index: (index != answer.truth, -answer.scores[index]))
        shown = sorted(ranked[: height - with_verdict])
        names = distinctive(answer.classes)
        name_width = min(max(cell_len(names[index]) for index in shown), max(3, min(width - 11, width // 2)))
        airy = height >= 2 * len(shown) + 2
        lines: list[Line] = []
        for index in shown:
            lines += [_bar_line(answer, index, names[index], name_width, width), *([[]] if airy else [])]
        if with_verdict:
            gap = not airy and height > len(lines) + 1
            lines += [*([[]] if gap else []), *centred([verdict(answer)], width)]
        return centred(lines, 0, height)


def verdict(answer: Answer) -> Line:
    said = answer.classes[answer.guess]
    if answer.truth is None:
        return [("says ", "dim"), (said, "bold accent")]
    if answer.guess == answer.truth:
        return [(f"✓ {said}", "bold good")]
    return [(f"✗ {said}", "bold bad"), (", not ", "dim"), (answer.classes[answer.truth], "bold text")]


def _bar_line(answer: Answer, index: int, name: str, name_width: int, width: int) -> Line:
    score, role, mark = float(answer.scores[index]), "dim", " "
    if index == answer.truth:
        role, mark = ("good", "✓") if index == answer.guess else ("warn", "←")
    elif index == answer.guess:
        role, mark = ("accent", "←") if answer.truth is None else ("bad", "✗")
    figure = f" {score:4.2f}"[:5] if width >= name_width + 16 else ""
    return [
        (
            f" {fitted(name, name_width, right=True)} ",
            role if role == "dim" else f"bold {role}",
        ),
        *bar(score, width - name_width - len(figure) - 4, "blue" if role == "dim" else role),
        (f"{figure} {mark}", role),
    ]
