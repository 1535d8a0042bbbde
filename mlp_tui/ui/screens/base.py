"""What the three screens share: the bars, the lesson's banner, and one open view between them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from mlp_tui.ui.dialogs.simple import Page
from mlp_tui.ui.dropping import dropped_paths
from mlp_tui.ui.keys import allowed, declared, key, pair
from mlp_tui.ui.screens.stage import Stage
from mlp_tui.ui.state.progress import Progress
from mlp_tui.ui.views.base import OpenView, Shown, View, opens_view
from mlp_tui.ui.views.form import FormView
from mlp_tui.ui.widgets.banner import whole_text
from mlp_tui.ui.widgets.bars import Offer
from mlp_tui.ui.widgets.board import blank
from mlp_tui.ui.widgets.canvas import Canvas

_DOORS = ("handwriting", "lessons", "runs")  # The app's actions that the top bar offers.


class FilesGiven(Message):
    """Dropped on the terminal, or picked."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self.paths = paths


class NextLessonWanted(Message):
    pass


class MainScreen(Screen[None], Generic[Shown], inherit_bindings=False):
    """Subclasses list their `VIEWS`, the plain one first, and put `view_keys(VIEWS)` in their `BINDINGS`."""

    AUTO_FOCUS = ""
    NAME: ClassVar[str]
    VIEWS: ClassVar[Sequence[type[View[Any]]]]
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "back", "back", "Leave a zoomed panel, or go back to the plain view"),
        key(
            "Z", "zoom", "zoom", "Zoom: each panel in turn fills the terminal. A click on its title does too"
        ),
        key("i", "fold_lesson", "lesson", "Fold the open lesson's text, or show it", footer=False),
        *pair(
            "less_than_sign",
            "greater_than_sign",
            "lesson_step",
            "lesson step",
            "The lesson's step before; the next one",
            False,
        ),
        key("I", "answer", "answer", "Show the answer to the lesson's question, or hide it", footer=False),
        key("N", "next_lesson", "next lesson", "Go on to the next lesson", footer=False),
    ]

    def __init__(self, state: Shown, everywhere: Sequence[Binding]) -> None:
        super().__init__()
        self.state = state
        self.stage = Stage(self.NAME, [binding for binding in everywhere if binding.action in _DOORS])
        self._always = [binding for binding in everywhere if binding.show and binding.action not in _DOORS]
        self._made: dict[type[View[Any]], View[Any]] = {}
        self._came_from: type[View[Any]] | None = None
        self.view = self._view_of(self.VIEWS[0])

    @property
    def home(self) -> type[View[Any]]:
        """The plain view, which Esc leads to."""
        return self.VIEWS[0]

    def compose(self) -> ComposeResult:
        with self.stage:
            yield self.view  # Mounted later, it would miss the first frame.

    def on_mount(self) -> None:
        self._present()

    def on_screen_resume(self) -> None:
        self.repaint()

    def on_open_view(self, event: OpenView) -> None:
        self.open_view(event.name)

    def on_title_clicked(self) -> None:
        self.update(slow_too=True)

    def on_paste(self, event: events.Paste) -> None:
        if paths := dropped_paths(event.text):
            self.post_message(FilesGiven(paths))
        elif event.text.strip():
            self.state.say("That is not the path of a file here.", "warning")

    def render_lines(self, crop: Region) -> list[Strip]:
        return blank(self, crop)

    def set_focus(self, widget: Widget | None, *details: Any, **named: Any) -> None:
        """The keys always go to the open view, wherever a click falls."""
        super().set_focus(self.view if self.view.is_attached else None, scroll_visible=False)

    def view_named(self, name: str) -> type[View[Any]] | None:
        return next((view for view in self.VIEWS if name == view.NAME), None)

    def open_view(self, name: str) -> bool:
        """Says why not, if it cannot be opened. A name that this screen lacks opens the plain view."""
        kind = self.view_named(name) or self.home
        if reason := kind.objection(self.state):
            self.state.say(reason, "warning")
            return False
        self.switch_to(kind)
        return True

    def switch_to(self, kind: type[View[Any]]) -> None:
        if kind is not type(self.view):
            earlier, self.view = self.view, self._view_of(kind)
            self._came_from = self._came_from if earlier.RETURNS else type(earlier)
            earlier.zoomed = None
            if self.stage.view is not None:
                earlier.closed()
                self._present()

    def show_lesson(self, progress: Progress | None) -> None:
        if progress is not self.stage.banner.progress:
            self.stage.banner.progress, self.stage.banner.folded = progress, False
            self.stage.redraw()

    def update(self, slow_too: bool) -> None:
        if self.stage.view is None:
            return
        if slow_too and self.view.objection(self.state):
            self.switch_to(self.home)
        if (progress := self.stage.banner.progress) and progress.dial and isinstance(self.view, FormView):
            self.view.form.choose(progress.dial)
            progress.dial = None
        self.view.update(slow_too)
        if slow_too:
            self.stage.rearrange()
            self.stage.key_bar.offer = self._offer()

    def repaint(self) -> None:
        """All of it, as after a change of theme."""
        self.update(slow_too=True)
        for canvas in self.query(Canvas):
            canvas.refresh()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return allowed(self, action)

    def action_toggle_view(self, name: str) -> None:
        if name == self.view.NAME:
            self._close_view()
        else:
            self.open_view(name)

    def may_back(self) -> bool:
        return self.view.zoomed is not None or type(self.view) is not self.home

    def action_back(self) -> None:
        if self.view.zoomed is None:
            self._close_view()
        else:
            self.view.zoom(None)
            self.update(slow_too=True)

    def action_zoom(self) -> None:
        turns = [None, *self.view.zoomable]
        now = turns.index(self.view.zoomed) if self.view.zoomed in turns else 0
        self.view.zoom(turns[(now + 1) % len(turns)])
        self.update(slow_too=True)

    def may_fold_lesson(self) -> bool:
        return self.stage.banner.progress is not None

    may_lesson_step = may_next_lesson = may_fold_lesson

    def action_fold_lesson(self) -> None:
        self._fold_lesson(not self.stage.banner.folded)

    def action_lesson_step(self, step: int) -> None:
        if progress := self.stage.banner.progress:
            progress.turn(step)
            self.update(slow_too=True)
            self._fold_lesson(False)

    def may_answer(self) -> bool:
        return (progress := self.stage.banner.progress) is not None and bool(progress.lesson.answer)

    def action_answer(self) -> None:
        if progress := self.stage.banner.progress:
            progress.toggle_answer()
            self._fold_lesson(False)

    def action_next_lesson(self) -> None:
        self.post_message(NextLessonWanted())

    def _fold_lesson(self, folded: bool) -> None:
        """A lesson that has no room above the view is read on a page of its own."""
        banner = self.stage.banner
        if banner.progress and (self.view.zoomed is not None or not self.stage.lesson_fits(self.size.region)):
            self.app.push_screen(Page(banner.progress.lesson.title, whole_text(banner.progress)))
        else:
            banner.folded = folded
            self.stage.redraw()

    def _close_view(self) -> None:
        before = self._came_from if self.view.RETURNS else None
        self.switch_to(before if before and not before.objection(self.state) else self.home)

    def _view_of(self, kind: type[View[Any]]) -> View[Any]:
        if kind not in self._made:
            self._made[kind] = kind(self.state)
        return self._made[kind]

    def _present(self) -> None:
        self.stage.view = self.view
        if self.stage.is_attached and self.view not in self.stage.children:
            self.stage.mount(self.view)
        if not self.view.is_attached:  # The app is on its way out, and mounts nothing more.
            return
        self.set_focus(self.view)
        self.view.opened()
        self.update(slow_too=True)

    def _offer(self) -> Offer:
        usable = {view.NAME for view in self.VIEWS if view.KEY and not view.objection(self.state)}
        of_view = _working(self.view, taken=())
        of_screen = _working(self, taken=[name for binding in of_view for name in binding.key.split(",")])
        views = [binding for binding in of_screen if binding.description in usable and opens_view(binding)]
        back = [binding for binding in of_screen if binding.action == "back"]
        rest = [each for each in of_screen if each not in back and not opens_view(each)]
        keys = [binding for binding in (*of_view[:2], *back, *of_view[2:], *rest) if binding.show]
        # In a narrow footer, the plain view advertises the others, and those their own keys.
        leading = len(back) + len(of_view) + 1 if back else 2
        return Offer(keys[:leading], views, keys[leading:], self._always, self.view.NAME)


def _working(node: Widget, taken: Sequence[str]) -> list[Binding]:
    """The node's keys that do something just now. Of two for one key, the first wins."""
    found: dict[str, Binding] = {}
    for binding in declared(type(node)):
        if binding.key.split(",")[0] not in taken and allowed(node, binding.action.partition("(")[0]):
            found.setdefault(binding.key, binding)
    return list(found.values())
