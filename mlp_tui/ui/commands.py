"""Every feature, as a command for the palette and a line for `?`. Both come from the views and their keys."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from typing import Any

from textual.app import App
from textual.binding import Binding

from mlp_tui.lessons import Lesson, list_lessons
from mlp_tui.options import OPTIONS
from mlp_tui.ui.dialogs.help import Section
from mlp_tui.ui.dialogs.palette import Command
from mlp_tui.ui.keys import declared
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.views.base import opens_view
from mlp_tui.ui.views.form import FormView

Show = Callable[[str], Awaitable[None]]


def help_sections(screen: MainScreen[Any], everywhere: Sequence[Binding]) -> list[Section]:
    """The keys that work here come first, and then those of the screen's other views."""
    title, in_view = screen.NAME.title(), type(screen.view)
    return [
        (f"{title} › {in_view.NAME}", declared(in_view)),
        (title, declared(type(screen))),
        ("Everywhere", everywhere),
        *((f"{title} › {view.NAME}", declared(view)) for view in screen.VIEWS if view is not in_view),
    ]


def lesson_commands(open_lesson: Callable[[Lesson], Awaitable[None]]) -> Iterator[Command]:
    lessons, _ = list_lessons()
    for lesson in lessons:
        yield Command(lesson.name, lesson.title, "Lesson", partial(open_lesson, lesson))


def app_commands(app: App[Any], bindings: Sequence[Binding]) -> Iterator[Command]:
    for binding in bindings:
        yield _command(binding, "", partial(app.run_action, binding.action))


def screen_commands(screen: MainScreen[Any], show: Show) -> Iterator[Command]:
    async def run(view: str | None, action: str | None = None, dial: str | None = None) -> None:
        await show(screen.NAME)
        if view and not screen.open_view(view):
            return
        if action and not await screen.app.run_action(action, screen.view if view else screen):
            screen.state.say("That cannot be done just now.", "warning")
        if dial and isinstance(screen.view, FormView):
            screen.view.form.choose(dial)

    place = screen.NAME.title()
    for view in screen.VIEWS:
        yield Command(view.NAME, view.ABOUT, f"{place} {view.KEY}", partial(run, view.NAME))
    for binding in declared(type(screen)):
        if not opens_view(binding):
            yield _command(binding, f"{place} ", partial(run, None, binding.action))
    for view in screen.VIEWS:
        for binding in declared(view):
            yield _command(binding, f"{place} › {view.NAME} ", partial(run, view.NAME, binding.action))
    if screen.view_named("options"):
        for option in OPTIONS.values():
            where = f"{place} › options {option.flag}"
            yield Command(
                option.label.lower(), option.help, where, partial(run, "options", dial=option.label)
            )


def _command(binding: Binding, where: str, run: Callable[[], object]) -> Command:
    return Command(binding.description, binding.tooltip, f"{where}{binding.key_display}", run)
