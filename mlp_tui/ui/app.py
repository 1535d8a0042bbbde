"""The app: three screens, the keys that work everywhere, and the way out."""

from __future__ import annotations

import asyncio
import signal
import threading
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen

from mlp_tui.errors import MlpError
from mlp_tui.lessons import Lesson, list_lessons
from mlp_tui.options import Options
from mlp_tui.signals import ENDING_SIGNALS
from mlp_tui.text import printable
from mlp_tui.ui.ascii import AsciiFilter
from mlp_tui.ui.background import in_background
from mlp_tui.ui.look import PALETTES, Look, theme_for
from mlp_tui.ui.preferences import remember_theme, remembered_theme
from mlp_tui.ui.routing import screen_for
from mlp_tui.ui.screens.base import MainScreen
from mlp_tui.ui.screens.dialogs import Choice, Page, paragraphs
from mlp_tui.ui.screens.gates.screen import GatesScreen
from mlp_tui.ui.screens.help import help_page
from mlp_tui.ui.screens.learning import LearningScreen
from mlp_tui.ui.screens.train.screen import TrainScreen
from mlp_tui.ui.start import Display, Start, suits_gates
from mlp_tui.ui.widgets.chrome import SCREENS

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Dataset
    from mlp_tui.runs.model import Model
    from mlp_tui.ui.screens.testing.screen import TestScreen


class MlpApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "mlp-tui"
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "1",
            "show('gates')",
            "Gates, Train, Test. A run goes on while you look elsewhere",
            key_display="1 2 3",
        ),
        Binding("2", "show('train')"),
        Binding("3", "show('test')"),
        Binding("L", "lessons", "Lessons"),
        Binding("i", "read_lesson", "Read the open lesson"),
        Binding("T", "swap_theme", "Light or dark, remembered for next time"),
        Binding("question_mark", "help", "These keys", key_display="?"),
        Binding("q", "quit", "Quit. An unsaved run is kept in models/", key_display="q Ctrl-C"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self, start: Start | None = None, display: Display | None = None) -> None:
        display = display or Display()
        self._ascii_only = display.ascii_only
        super().__init__()
        self._start = start or Start()
        self.period = 1 / display.fps
        self.lesson: Lesson | None = None
        self.refusal: MlpError | None = None  # Why what the command asked for could not start.
        self.gates, self.train = GatesScreen(self), TrainScreen(self)
        for mode in SCREENS:
            self.add_mode(mode, partial(getattr, self, mode))
        for name in PALETTES:
            self.register_theme(theme_for(name))
        self._wear(display.theme or remembered_theme())

    @cached_property
    def test(self) -> TestScreen:
        from mlp_tui.ui.screens.testing.screen import TestScreen

        return TestScreen(self)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([_ASCII] if self._ascii_only else [])]

    async def on_mount(self) -> None:
        if not self.is_headless and threading.current_thread() is threading.main_thread():
            loop = asyncio.get_running_loop()
            for kind in ENDING_SIGNALS:
                signal.signal(
                    kind, lambda number, _: loop.call_soon_threadsafe(self.exit, None, 128 + number)
                )
        start = self._start
        if start.lesson:
            await self.open_lesson(start.lesson)
        elif start.options:
            screen = await self.watch_run(start.options, start.output)
            screen.on_refusal = self._refuse
        else:
            await self.action_show("gates")

    async def action_show(self, name: str) -> None:
        if not (self.screen_stack and isinstance(self.screen, ModalScreen)):
            await self.switch_mode(name)

    async def watch_run(
        self, options: Options, output: Path | None = None, screen: LearningScreen | None = None
    ) -> LearningScreen:
        """Train on the screen that suits the data."""
        screen = screen or (self.gates if suits_gates(options.data) else self.train)
        screen.begin(options, output, self.lesson if self.lesson and self.lesson.options is options else None)
        await self.action_show("gates" if screen is self.gates else "train")
        return screen

    def open_file(self, path: Path) -> None:
        """A file was dropped or picked on Gates or Train. No run ends until it is clear what the file is."""
        path, on_gates = path.absolute(), self.current_mode == "gates"

        async def go(name: str) -> None:
            await self.action_show(name)
            if name == "test":
                self.test.open_files([path])
            else:
                (self.gates if name == "gates" else self.train).choose(Options(str(path)))

        in_background(self, partial(screen_for, path, on_gates), go, self.complain)

    async def open_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson
        (await self.watch_run(lesson.options)).rearrange()

    async def test_model(self, model: Model, dataset: Dataset, label: str) -> None:
        self.test.from_lesson = self.screen.lesson if isinstance(self.screen, MainScreen) else None
        await self.action_show("test")
        self.test.show_model(model, dataset, label)

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(text), severity=severity, markup=False, timeout=8 if severity == "error" else 4)

    def complain(self, error: MlpError) -> None:
        self.say(str(error), "error")

    def news(self) -> str:
        """A word on the runs that go on behind the screen in view."""
        others = (
            screen
            for name, screen in (("train", self.train), ("gates", self.gates))
            if name != self.current_mode
        )
        return next(filter(None, (screen.news() for screen in others)), "")

    def refresh_news(self) -> None:
        if self.screen_stack and isinstance(self.screen, MainScreen):
            self.screen.top_bar.refresh()

    def farewell(self) -> list[str]:
        """Called once the terminal is restored: keeps what is unsaved, and says what happened."""
        return [*self.gates.farewell(), *self.train.farewell()]

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def action_help(self) -> None:
        screen = self.screen
        kinds = [
            kind
            for kind in type(screen).__mro__
            if issubclass(kind, MainScreen) and "HELP_TITLE" in vars(kind)
        ]
        sections = [(kind.HELP_TITLE, kind.BINDINGS) for kind in kinds]
        self.push_screen(help_page([*sections, ("Everywhere", self.BINDINGS)]))

    def action_swap_theme(self) -> None:
        self._wear("light" if self.look.theme == "dark" else "dark")
        remember_theme(self.look.theme)
        self._rearrange()

    def action_lessons(self) -> None:
        lessons, faults = list_lessons()
        for fault in faults:
            self.say(fault, "warning")

        async def chosen(index: int | None) -> None:
            if index == len(lessons):
                self.lesson = None
                self._rearrange()
            elif index is not None:
                await self.open_lesson(lessons[index])

        items = [(lesson.name, lesson.title) for lesson in lessons]
        self.push_screen(
            Choice("Lessons", items + [("close", "Leave the lesson")] * bool(self.lesson)), chosen
        )

    def action_read_lesson(self) -> None:
        if lesson := self.lesson:
            text = paragraphs([(lesson.text, "text")], [("Try: ", "bold warn"), (lesson.question, "bright")])
            self.push_screen(Page(lesson.title, text))

    def _rearrange(self) -> None:
        if isinstance(self.screen, MainScreen):
            self.screen.rearrange()

    def _wear(self, theme: str) -> None:
        few_colours = self.console.color_system in ("standard", "windows")
        self.look = Look(theme, grey=self.no_color, coarse=few_colours or self._ascii_only)
        self.theme = theme

    def _refuse(self, error: MlpError) -> None:
        self.refusal = error
        self.exit(return_code=1)


_ASCII = AsciiFilter()
