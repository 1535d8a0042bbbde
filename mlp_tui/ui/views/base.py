"""A view: some panels, where they go, and the keys that work on them."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget

from mlp_tui.ui.keys import allowed, key
from mlp_tui.ui.state.base import State
from mlp_tui.ui.widgets.board import Board, Places
from mlp_tui.ui.widgets.canvas import TitleClicked

Shown = TypeVar("Shown", bound=State)


class OpenView(Message):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name


class View(Board, Generic[Shown], can_focus=True):
    """Subclasses pass their panels to `__init__`, `place` them, and declare `BINDINGS` with `keys.key`.

    A view is made when it is first opened, and hears of no change while another is open.
    """

    NAME: ClassVar[str]  # In the footer, the palette and a lesson's `view`.
    ABOUT: ClassVar[str]
    KEY: ClassVar[str] = ""  # Opens it, and closes it again.
    RETURNS: ClassVar[bool] = False  # Whether closing it goes back to the view before, or to the plain one.

    def __init__(self, state: Shown, *panels: Widget) -> None:
        super().__init__(*panels)
        self.state = state
        self.zoomed: Widget | None = None

    @classmethod
    def objection(cls, state: Shown) -> str | None:
        """Why it cannot be opened just now. The footer then leaves it out."""
        return None

    def opened(self) -> None:
        pass

    def closed(self) -> None:
        pass

    def update(self, slow_too: bool) -> None:
        """The state has changed. While a run moves, this comes with each frame, and `slow_too` at 4 Hz."""
        if slow_too:
            self.redraw()

    @property
    def zoomable(self) -> list[Widget]:
        """The panels that have a frame."""
        places = self.place(self.outer_size.region)
        framed = (panel for panel in places if getattr(panel, "title", None) or panel.border_title)
        return [panel for panel in framed if places[panel].area]

    def zoom(self, panel: Widget | None) -> None:
        self.zoomed = panel
        self.update(slow_too=True)

    def plan(self, area: Region) -> Places:
        places = self.place(area)
        if self.zoomed not in places:
            self.zoomed = None
        return places if self.zoomed is None else {self.zoomed: area}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return allowed(self, action)

    def on_title_clicked(self, event: TitleClicked) -> None:
        self.zoom(None if self.zoomed is event.panel else event.panel)

    def on_focus(self, event: events.Focus) -> None:
        event.prevent_default()  # No style depends on the focus, and Textual would work them all out again.

    def on_blur(self, event: events.Blur) -> None:
        event.prevent_default()

    def on_hide(self, event: events.Hide) -> None:
        event.prevent_default()  # Textual would take the focus away, even if the view is open again by now.


def view_keys(views: Sequence[type[View[Any]]]) -> list[Binding]:
    """For a screen's `BINDINGS`."""
    return [key(view.KEY, f"toggle_view({view.NAME!r})", view.NAME, view.ABOUT) for view in views if view.KEY]


def opens_view(binding: Binding) -> bool:
    return binding.action.startswith("toggle_view")
