"""The base of everything we draw: lines that are made once for each change, and then only handed out."""

from collections.abc import Callable
from typing import Any, Self

from rich.segment import Segment
from textual import events
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from mlp_tui.text import printable
from mlp_tui.ui.paint.lines import Line, Link, cut, link_at, width_of
from mlp_tui.ui.paint.look import Look, look_of


class TitleClicked(Message):
    def __init__(self, panel: Widget) -> None:
        super().__init__()
        self.panel = panel


class Canvas(Widget):
    """Subclasses `draw`. A `title` adds a frame, with `note` in its top edge and `legend` in the bottom one.

    Drawing happens only while the widget is on view, and `draw` may set all three.
    """

    ALLOW_SELECT = False
    look: Look  # Set before each `draw`.

    def __init__(self, title: str | None = None) -> None:
        self._lines: list[Line] = []
        self._strips: list[Strip] = []
        self._drawn_at: Size | None = None
        super().__init__()
        self.title = title
        self.note: Line = []
        self.legend: Line = []
        self.frame_role = "line"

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
        if len(rows) < crop.height:
            rows += [Strip(self._segments([], size.width))] * (crop.height - len(rows))
        return rows if crop.width == size.width else [row.crop(crop.x, crop.right) for row in rows]

    def on_click(self, event: events.Click) -> None:
        column, row = event.offset - self.margin
        if row < 0:
            self.post_message(TitleClicked(self))
        elif row < len(self._lines) and (link := link_at(self._lines[row], column)):
            link.action()

    def _paint(self, width: int, height: int) -> list[Strip]:
        self.look = look_of(self.app)
        inner = width - 2 * self.margin.x
        rows = height - 2 * self.margin.y
        lines = self._lines = self.draw(inner, rows)[:rows] if inner > 0 and rows > 0 else []
        body = [self._segments(line, max(0, inner)) for line in lines + [[]] * (rows - len(lines))]
        if self.title is not None:
            side = Segment("│", self.look.style(self.frame_role))
            title: Line = [(cut(self.title, inner - 3), "bold text")] if self.title else []
            body = [
                self._segments(self._edge("╭╮", title, self.note, inner), width),
                *([side, *segments, side] for segments in body),
                self._segments(self._edge("╰╯", [], self.legend, inner), width),
            ]
        strips = [Strip(segments, width) for segments in body]
        if self.look.hueless:
            for line_filter in self.app.get_line_filters():
                strips = [strip.apply_filter(line_filter, self.look.colours["paper"]) for strip in strips]
        return strips

    def _edge(self, corners: str, left: Line, right: Line, inner: int) -> Line:
        space: Line = [(" ", "text")]
        left, right = (space + words + space if words else [] for words in (left, right))
        if width_of(left + right) > inner - 1:
            right = []
        rule, role = "─" * (inner - 1 - width_of(left + right)), self.frame_role
        return [(f"{corners[0]}─", role), *left, (rule, role), *right, (corners[1], role)]

    def _segments(self, line: Line, width: int) -> list[Segment]:
        style = self.look.style
        segments = [
            Segment(printable(text), style(role)) if isinstance(role, str) else Segment(text, role)
            for text, role in line
            if text and not isinstance(role, Link)
        ]
        return Segment.adjust_line_length(segments, width, style("text"))


class Label(Canvas):
    """Lines that someone else works out, from the room there is."""

    def __init__(self, lines: Callable[[int, int], list[Line]], title: str | None = None) -> None:
        super().__init__(title)
        self._make_lines = lines

    def draw(self, width: int, height: int) -> list[Line]:
        return self._make_lines(width, height)
