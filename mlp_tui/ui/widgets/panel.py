"""A frame around several widgets, which zoom together."""

from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.widgets.board import Board, Places
from mlp_tui.ui.widgets.canvas import Canvas, TitleClicked


class Panel(Board):
    def __init__(self, title: str, *parts: Widget) -> None:
        self.frame = Canvas(title)
        super().__init__(self.frame, *parts)

    @property
    def title(self) -> str | None:
        return self.frame.title

    def place_inside(self, area: Region) -> Places:
        raise NotImplementedError

    def place(self, area: Region) -> Places:
        return {self.frame: area, **self.place_inside(area.shrink((1, 1, 1, 1)))}

    def label(self, title: str, note: Line, legend: Line) -> None:
        """The frame lies under all the rest, so it is drawn again only if its words change."""
        frame = self.frame
        if (title, note, legend) != (frame.title, frame.note, frame.legend):
            frame.title, frame.note, frame.legend = title, note, legend
            frame.refresh()

    def on_title_clicked(self, event: TitleClicked) -> None:
        event.panel = self
