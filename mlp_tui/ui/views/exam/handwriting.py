"""What own digits and the pad share: what the network is shown of a picture, and what it makes of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, spread
from mlp_tui.ui.state.answers import Choice
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.base import View
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.example import AnswerPanel, Image, ImagePanel

if TYPE_CHECKING:
    from mlp_tui.handwriting import Reading, Symbol


_SIGNS = {".": "A decimal point.", "-": "A minus sign."}


class HandwritingView(View[Exam]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair(
            "left_square_bracket,shift+left",
            "right_square_bracket,shift+right",
            "shift_across",
            "shift",
            "Shift what the network sees; also Shift and the arrows",
        ),
        *pair(
            "left_curly_bracket,shift+up",
            "right_curly_bracket,shift+down",
            "shift_down",
            "shift",
            "Shift it up or down",
            footer=False,
        ),
        key("0", "centre", "centre", "Put it back in the centre"),
        key(
            "p",
            "swap_preparation",
            "prepare",
            "Switch the preparation off, so that the picture is merely scaled, or on",
        ),
    ]

    def __init__(self, exam: Exam, *panels: Widget) -> None:
        self.header = Label(self._header)
        self.seen = ImagePanel("It sees")
        self.answer = AnswerPanel("Outputs")
        super().__init__(exam, self.header, self.seen, self.answer, *panels)

    @property
    def nothing(self) -> str:
        return f"no {self.state.reader.noun} found"

    def spelled(self, reading: Reading) -> Line:
        return _spelled(reading) or [(self.nothing, "warn")]

    def heading(self, width: int) -> Line:
        raise NotImplementedError

    def show(self, symbol: Symbol | None, truth: int | None, otherwise: str) -> None:
        reader = self.state.reader
        seen = reader.seen(symbol)
        self.seen.image = Image(seen.pixels / 255) if seen else None
        self.seen.placeholder = otherwise
        changes = [
            "" if reader.way.prepare else "raw",
            "{:+},{:+}".format(*reader.shift) if any(reader.shift) else "",
        ]
        self.seen.legend = [(" ".join(changes).strip(), "bold warn")] if any(changes) else []
        self.answer.answer = None
        if seen and seen.is_class:
            self.answer.answer = Choice(seen.classes, seen.scores.tolist(), seen.digit, truth)
        self.answer.placeholder = _SIGNS.get(seen.text, "A mark that is no digit.") if seen else ""
        doubt = ""
        if seen and not seen.is_class:
            doubt = f"Read as {seen.text}"
        elif seen and seen.doubtful:
            doubt = "Doubtful"
        self.answer.title = doubt or "Outputs"
        self.answer.frame_role = "warn" if doubt else "line"
        self.redraw()

    def action_shift_across(self, step: int) -> None:
        self.state.reader.move(step, 0)
        self.state.changed()

    def action_shift_down(self, step: int) -> None:
        self.state.reader.move(0, step)
        self.state.changed()

    def may_centre(self) -> bool:
        return any(self.state.reader.shift)

    def action_centre(self) -> None:
        self.state.reader.shift = (0, 0)
        self.state.changed()

    def action_swap_preparation(self) -> None:
        reader = self.state.reader
        reader.way = reader.way._replace(prepare=not reader.way.prepare)
        self.state.read_again()

    def _header(self, width: int, height: int) -> list[Line]:
        return [spread(self.heading(width), [(f"read by {self.state.reader.label} ", "dim")], width)]


def _spelled(reading: Reading) -> Line:
    """What was read. A doubtful digit is underlined, and a mark that is no digit is a question mark."""
    line: Line = []
    for before, symbol in zip((None, *reading.symbols), reading.symbols, strict=False):
        if before and before.line != symbol.line:
            line.append((" / ", "dim"))
        elif symbol.spaced:
            line.append((" ", "text"))
        doubted = symbol.doubtful or symbol.text == "?"
        line.append((symbol.text, "bold underline warn" if doubted else "bold accent"))
    return line
