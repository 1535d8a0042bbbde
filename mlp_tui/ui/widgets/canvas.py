"""The base of everything we draw: lines that are made once for each change, and then only handed out."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, cast

from rich.segment import Segment
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from mlp_tui.text import printable
from mlp_tui.ui.lines import Line, Span, fitted, width_of
from mlp_tui.ui.look import Look

if TYPE_CHECKING:
    from mlp_tui.ui.app import MlpApp


class Canvas(Widget):
    """Subclasses `draw` from their reactive attributes. A `title` adds a frame, with `note` in it.

    Drawing happens only while the widget is on view, and `draw` may set `title` and `note`.
    """

    ALLOW_SELECT = False

    def __init__(self, title: str | None = None) -> None:
        self._strips: list[Strip] = []
        self._drawn_at: Size | None = None
        super().__init__()
        self.title = title
        self.note: Line = []
        self.frame_role = "line"

    @property
    def look(self) -> Look:
        return cast("MlpApp", self.app).look

    @property
    def margin(self) -> Offset:
        """From the widget's corner to the first cell that `draw` fills."""
        return Offset(0, 0) if self.title is None else Offset(1, 1)

    def draw(self, width: int, height: int) -> list[Line]:
        return []

    def refresh(self, *regions: Region, **kinds: Any) -> Self:
        self._drawn_at = None
        return super().refresh(*regions, **kinds)

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.outer_size
        if self._drawn_at != size:
            self._strips, self._drawn_at = self._paint(*size), size
        rows = self._strips[crop.y : crop.bottom]
        rows += [self._strip([], size.width)] * (crop.height - len(rows))
        return rows if crop.width == size.width else [row.crop(crop.x, crop.right) for row in rows]

    @property
    def text(self) -> str:
        """What is on view, without its colours."""
        return "\n".join(strip.text for strip in self.render_lines(self.outer_size.region))

    def _paint(self, width: int, height: int) -> list[Strip]:
        inner, rows = width - 2 * self.margin.x, height - 2 * self.margin.y
        lines = self.draw(inner, rows)[:rows] if inner > 0 and rows > 0 else []
        strips = [self._strip(line, max(0, inner)) for line in lines + [[]] * (rows - len(lines))]
        if self.title is not None:
            edge = Segment("│", self.look.style(self.frame_role))
            strips = [Strip([edge, *strip, edge], inner + 2) for strip in strips]
            foot: Line = [(f"╰{'─' * inner}╯", self.frame_role)]
            strips = [self._strip(self._head(inner), width), *strips, self._strip(foot, width)]
        if self.look.grey or self.look.coarse:
            for line_filter in self.app.get_line_filters():
                strips = [strip.apply_filter(line_filter, self.look.colours["paper"]) for strip in strips]
        return strips

    def _head(self, inner: int) -> Line:
        title: Line = [(f" {fitted(self.title, inner - 3).rstrip()} ", "bold text")] if self.title else []
        note: Line = [(" ", "text"), *self.note, (" ", "text")] if self.note else []
        if width_of(title + note) > inner - 1:
            note = []
        rule: Span = ("─" * (inner - 1 - width_of(title + note)), self.frame_role)
        return [("╭─", self.frame_role), *title, rule, *note, ("╮", self.frame_role)]

    def _strip(self, line: Line, width: int) -> Strip:
        style = self.look.style
        segments = [
            Segment(printable(text), style(role)) if isinstance(role, str) else Segment(text, role)
            for text, role in line
            if text
        ]
        return Strip(segments).adjust_cell_length(width, style("text"))


class Label(Canvas):
    """Lines that someone else works out, from the room there is."""

    def __init__(self, lines: Callable[[int, int], list[Line]], title: str | None = None) -> None:
        super().__init__(title)
        self._lines = lines

    def draw(self, width: int, height: int) -> list[Line]:
        return self._lines(width, height)
