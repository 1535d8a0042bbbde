"""The drawing pad: the answer changes as the pen moves."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.ui.keys import key
from mlp_tui.ui.paint.lines import Line, centred, linked
from mlp_tui.ui.paint.pictures import picture, stretched, to_levels
from mlp_tui.ui.state.drawing import Drawing
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.base import OpenView
from mlp_tui.ui.views.exam.handwriting import HandwritingView
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Canvas

KEY_STEPS = 14  # Key presses across the pad.


class Paper(Canvas):
    def __init__(self, drawing: Drawing) -> None:
        super().__init__("Draw a digit")
        self.frame_role = "accent"
        self.cursor: tuple[int, int] | None = None  # In key steps. Hidden while the mouse draws.
        self.erasing = False
        self.drawing, self._pad = drawing, drawing.pad

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.y > 0:  # The title zooms.
            self.capture_mouse()
            self.cursor = None
            self._pad.press(*self._point(event), erase=self.erasing or event.button == 3)
            self.drawing.touched()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pad.is_down and self.cursor is None:
            self._pad.move(*self._point(event))
            self.drawing.touched()

    def on_mouse_up(self) -> None:
        self.release_mouse()
        self._pad.release()

    def on_hide(self) -> None:
        self.on_mouse_up()

    def draw(self, width: int, height: int) -> list[Line]:
        pen = "eraser" if self.erasing else "pen"
        self.note = [
            (f"{pen} down" if self.cursor and self._pad.is_down else pen, "warn" if self.erasing else "dim")
        ]
        side, marks = self._side(), {}
        if self.cursor:
            x, y = ((step + 0.5) / KEY_STEPS for step in self.cursor)
            marks[int(x * 2 * side), int(y * side)] = "+", "bold paper on warn"
        levels = to_levels(stretched(self._pad.pixels, 2 * side, 2 * side) / 255)
        return centred(picture(self.look, levels, "ink", marks), width, height)

    def _side(self) -> int:
        """In rows. The pad stays square, even when zoomed."""
        width, height = self.outer_size
        return max(1, min(height - 2, (width - 2) // 2))

    def _point(self, event: events.MouseEvent) -> tuple[float, float]:
        """Most terminals report whole cells, whose middle is then the best guess."""
        x, y, side = event.pointer_x, event.pointer_y, self._side()
        half = 0.5 if x == int(x) and y == int(y) else 0
        left = self.outer_size.width // 2 - side
        top = (self.outer_size.height - side) // 2
        return (x + half - left) / (2 * side), (y + half - top) / side


class DrawingPad(HandwritingView):
    NAME = "draw"
    KEY = "e"
    ABOUT = "The drawing pad: write a digit with the mouse or the keys"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("c", "clear", "clear", "Clear the pad. The drawing stays among your digits"),
        key("u,backspace", "undo", "undo", "Take the last stroke back"),
        key("x", "swap_pen", "eraser", "Swap pen and eraser. The right button erases too"),
        key(
            "space",
            "pen",
            "pen",
            "Lower or lift the pen. The arrows move it, and Home, End, PgUp and PgDn aslant",
        ),
        key("s", "save", "save", "Keep the drawing as it is now, and say where"),
        Binding("left", "move(-1, 0)"),
        Binding("right", "move(1, 0)"),
        Binding("up", "move(0, -1)"),
        Binding("down", "move(0, 1)"),
        Binding("home", "move(-1, -1)"),
        Binding("pageup", "move(1, -1)"),
        Binding("end", "move(-1, 1)"),
        Binding("pagedown", "move(1, 1)"),
    ]

    def __init__(self, exam: Exam, *panels: Widget) -> None:
        self.paper = Paper(exam.drawing)
        self.drawing = exam.drawing
        self._pad = exam.drawing.pad
        super().__init__(exam, self.paper, *panels)

    def opened(self) -> None:
        self.state.source = self.drawing
        self.drawing.touched()

    def place(self, area: Region) -> Places:
        header, body = rows(area, 1, 1.0)
        if body.height < 26:  # The pad gets the room, and what the network sees gives way.
            side = min(body.height - 2, (body.width - 26) // 2)
            paper, right = columns(body, 2 * side + 2, 1.0)
            seen, answer = columns(right, 16 if right.width >= 34 else 0, 1.0)
        else:
            side = min(body.height - 2, (body.width - 32) // 2)
            paper, right = columns(body, 2 * side + 2, 1.0)
            is_large = right.height >= 42 and right.width >= 58
            seen, answer = rows(right, 30 if is_large else min(16, right.height - 12), 1.0)
        return {self.header: header, self.paper: paper, self.seen: seen, self.answer: answer}

    def update(self, slow_too: bool) -> None:
        self.paper.title = f"Draw a {self.state.reader.noun}"
        self.show(self.drawing.symbol, None, "" if self.drawing.is_blank else self.nothing)

    def heading(self, width: int) -> Line:
        if (reading := self.drawing.reading) is None or self.drawing.is_blank:
            teach: Line = [("k", "bold accent"), (" teaches it symbols of your own.", "text")]
            how = "the mouse, or with Space and the arrows" if width >= 110 else "mouse or keys"
            return [
                (f" Draw with {how}. ", "text"),
                *linked(teach, partial(self.post_message, OpenView("teach"))),
            ]
        return [(" It reads " if reading.symbols else " ", "text"), *self.spelled(reading)]

    def action_move(self, right: int, down: int) -> None:
        self._pad.move(*self._moved(right, down))
        self.drawing.touched()

    def action_pen(self) -> None:
        point = self._moved(0, 0)
        if self._pad.is_down:
            self._pad.release()
        else:
            self._pad.press(*point, self.paper.erasing)
        self.drawing.touched()

    def action_swap_pen(self) -> None:
        self.paper.erasing = not self.paper.erasing
        self._pad.release()
        self.state.changed()

    def action_undo(self) -> None:
        self._pad.undo()
        self.drawing.touched()

    def action_clear(self) -> None:
        self._pad.clear()
        self.drawing.touched()

    def action_save(self) -> None:
        if self.drawing.is_blank:
            self.state.say("Draw something first.")
        else:
            self.drawing.pin()

    def _moved(self, right: int, down: int) -> tuple[float, float]:
        x, y = self.paper.cursor or (KEY_STEPS // 2, 2)
        x, y = self.paper.cursor = min(KEY_STEPS - 1, max(0, x + right)), min(KEY_STEPS - 1, max(0, y + down))
        return (x + 0.5) / KEY_STEPS, (y + 0.5) / KEY_STEPS
