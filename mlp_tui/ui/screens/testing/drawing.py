"""The drawing pad: the answer changes as the pen moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from textual import events
from textual.geometry import Region

from mlp_tui import paths
from mlp_tui.files import write_numbered
from mlp_tui.pictures.pad import Pad
from mlp_tui.pictures.pgm import as_pgm
from mlp_tui.ui.background import Latest
from mlp_tui.ui.lines import Line, spread
from mlp_tui.ui.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.screens.testing.sight import NOTHING, Sight, spelled
from mlp_tui.ui.screens.testing.sources import shipped_reader
from mlp_tui.ui.screens.testing.view import ARROWS, BACK
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Canvas, Label
from mlp_tui.ui.widgets.chrome import Hint

if TYPE_CHECKING:
    from pathlib import Path

    from mlp_tui.handwriting import Reading

PAD_SIDE = 112  # Pixels: a whole multiple of each size that it is shown at.
KEY_STEPS = 14  # Key presses across the pad.
_MOVES = ARROWS | {"home": (-1, -1), "pageup": (1, -1), "end": (-1, 1), "pagedown": (1, 1)}


class PadView(Canvas):
    def __init__(self, drawn: Callable[[], object]) -> None:
        super().__init__("Draw a digit")
        self.pad, self.frame_role = Pad(PAD_SIDE), "accent"
        self.cursor: tuple[int, int] | None = None  # In key steps. Hidden while the mouse draws.
        self.erasing = False
        self._drawn = drawn

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self.cursor = None
        self.pad.press(*self._point(event), erase=self.erasing or event.button == 3)
        self._drawn()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.pad.is_down and self.cursor is None:
            self.pad.move(*self._point(event))
            self._drawn()

    def on_mouse_up(self) -> None:
        self.release_mouse()
        self.pad.release()

    def on_hide(self) -> None:
        self.on_mouse_up()

    def draw(self, width: int, height: int) -> list[Line]:
        pen = "eraser" if self.erasing else "pen"
        self.note = [
            (f"{pen} down" if self.cursor and self.pad.is_down else pen, "warn" if self.erasing else "dim")
        ]
        marks = {}
        if self.cursor:
            x, y = ((step + 0.5) / KEY_STEPS for step in self.cursor)
            marks[int(x * width), int(y * height)] = "+", "bold paper on warn"
        return picture(
            self.look, to_levels(scaled_to_fit(self.pad.pixels, width, height) / 255), "ink", marks
        )

    def _point(self, event: events.MouseEvent) -> tuple[float, float]:
        """Most terminals report whole cells, whose middle is then the best guess."""
        x, y = event.pointer_x, event.pointer_y
        half = 0.5 if x == int(x) and y == int(y) else 0
        width, height = self.outer_size
        return (x + half - 1) / max(1, width - 2), (y + half - 1) / max(1, height - 2)


class Drawing:
    def __init__(self, sight: Sight, reader: Latest, changed: Callable[[], object]) -> None:
        self._sight, self._reader, self._changed = sight, reader, changed
        self.view, self.header = PadView(self.read), Label(self._header)
        self.all = [self.view, self.header]
        self.reading: Reading | None = None

    def place(self, area: Region) -> Places:
        header, body = rows(area, 1, 1.0)
        side = min(body.height - 2, (body.width - 32) // 2)
        side = 28 if side >= 28 else 14 if side >= 14 else max(4, side)
        scale = 2 if side == 28 and body.width >= 140 else 1
        body = rows(body, 1.0, side + 2, 1.0)[1]
        pad, seen, bars = columns(body, 2 * side + 2, 16 if body.width < 76 else 28 * scale + 2, 1.0)
        return {self.header: header, self.view: pad, self._sight.seen: seen, self._sight.bars: bars}

    def hints(self) -> Sequence[Hint]:
        keys = [
            Hint("space", "pen"),
            Hint("x", "eraser"),
            Hint("u", "undo"),
            Hint("c", "clear"),
            Hint("s", "save"),
            BACK,
        ]
        return [
            *keys,
            Hint("p", "raw" if self._sight.prepare else "prepare"),
            Hint("[]", "shift", "right_square_bracket"),
        ]

    def press(self, key: str) -> bool:
        view, pad = self.view, self.view.pad
        if key in _MOVES or key == "space":
            x, y = view.cursor or (KEY_STEPS // 2, 2)
            right, down = _MOVES.get(key, (0, 0))
            view.cursor = min(KEY_STEPS - 1, max(0, x + right)), min(KEY_STEPS - 1, max(0, y + down))
            x_share, y_share = ((step + 0.5) / KEY_STEPS for step in view.cursor)
            if key != "space":
                pad.move(x_share, y_share)
            elif pad.is_down:
                pad.release()
            else:
                pad.press(x_share, y_share, view.erasing)
        elif key == "x":
            view.erasing = not view.erasing
            pad.release()
        elif key in ("u", "backspace"):
            pad.undo()
        elif key == "c":
            pad.clear()
        elif not self._sight.press(key):
            return False
        self.read()
        return True

    def sync(self) -> None:
        digits = self.reading.digits if self.reading else ()
        self._sight.show(digits[-1] if digits else None, None, NOTHING if self.view.pad.pixels.any() else "")

    def read(self) -> None:
        pixels, (model, prepare) = self.view.pad.pixels, self._sight.way

        def work() -> Reading:
            from mlp_tui.handwriting import read_picture

            return read_picture(~pixels, model or shipped_reader(), prepare)

        def done(reading: Reading) -> None:
            self.reading = reading
            self._changed()

        self.view.refresh()
        self._reader.ask(work, done)

    def save(self) -> Path | None:
        """Dark on white, under a new name among the user's digits."""
        pixels = self.view.pad.pixels
        return write_numbered(paths.digits(), "drawing", ".pgm", as_pgm(~pixels)) if pixels.any() else None

    def _header(self, width: int, height: int) -> list[Line]:
        line: Line = [(" Draw with the mouse, or with Space and the arrows.", "dim")]
        if self.reading and self.view.pad.pixels.any():
            line = (
                [(" It reads ", "text"), *spelled(self.reading)]
                if self.reading.digits
                else [(f" {NOTHING}", "warn")]
            )
        return [spread(line, [(f"read by {self._sight.label} ", "dim")], width)]
