"""The app: three screens, the keys that work everywhere, and what passes from one screen to another."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.lessons import Lesson
from mlp_tui.options import Options
from mlp_tui.text import shortened
from mlp_tui.ui.commands import app_commands, help_sections, lesson_commands, screen_commands
from mlp_tui.ui.dialogs.help import help_page
from mlp_tui.ui.dialogs.palette import Palette
from mlp_tui.ui.farewell import save_and_sum_up
from mlp_tui.ui.keys import described, key
from mlp_tui.ui.paint.ascii import AsciiFilter
from mlp_tui.ui.paint.look import PALETTES, theme_for
from mlp_tui.ui.preferences import remember_theme, remembered_theme
from mlp_tui.ui.screens.base import FilesGiven, MainScreen
from mlp_tui.ui.screens.gates import GatesScreen
from mlp_tui.ui.screens.learning import ReportWanted, TestWanted
from mlp_tui.ui.start import Display, Start
from mlp_tui.ui.state.background import in_background, say
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.pace import FLAT_OUT
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.state.reporting import Reporter
from mlp_tui.ui.state.routing import screen_for, suits_gates
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.tutor import Tutor
from mlp_tui.ui.widgets.bars import SCREENS

if TYPE_CHECKING:
    from mlp_tui.ui.dialogs.runs import Wanted
    from mlp_tui.ui.screens.exam import ExamScreen
    from mlp_tui.ui.screens.train import TrainScreen

_ASCII = AsciiFilter()


class MlpApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "mlp-tui"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "show('gates')", "gates", "Gates: small problems, seen whole", footer=False),
        key(
            "2",
            "show('train')",
            "train",
            "Train: images and tables, even out of sight",
            footer=False,
        ),
        key("3", "show('test')", "test", "Test: a network's answers and mistakes", footer=False),
        key("W", "handwriting", "handwriting", "Write a digit, and have it read"),
        key("L", "lessons", "lessons", "The lessons"),
        key("H", "runs", "runs", "The history of runs: compare, test, continue, rename or delete them"),
        key("T", "swap_theme", "theme", "Light or dark, remembered for next time", footer=False),
        key("ctrl+p", "command_palette", "find", "Find any feature by its name"),
        key("question_mark", "help", "help", "The keys that work here"),
        key("q,ctrl+q", "quit", "quit", "Quit, as Ctrl-C does. All that you made is kept"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self, start: Start | None = None, display: Display | None = None) -> None:
        display = display or Display()
        self._ascii_only = display.ascii_only
        super().__init__()
        self._start = start or Start()
        self.refusal: MlpError | None = None  # Why what the command asked for could not start.
        self._everywhere = list(described(self.BINDINGS))
        self.saver, self.reporter = Saver(self), Reporter(self)
        self.playground = Playground(self, self.saver, 1 / display.fps)
        self.workshop = Workshop(self, self.saver, 1 / display.fps)
        self._benches: dict[str, Bench] = {"gates": self.playground, "train": self.workshop}
        for name, bench in self._benches.items():
            bench.listener = partial(self._changed, name)
        self.tutor = Tutor(self, self._benches, self._start_lesson, self._redraw_lesson)
        self.workshop.on_picture = partial(self.call_later, self._hand_over)
        for name in SCREENS:
            self.add_mode(name, partial(getattr, self, name))
        for name in PALETTES:
            self.register_theme(theme_for(name))
        self.theme = display.theme or remembered_theme()

    @cached_property
    def gates(self) -> GatesScreen:
        return GatesScreen(self.playground, self._everywhere)

    @cached_property
    def train(self) -> TrainScreen:
        from mlp_tui.ui.screens.train import TrainScreen  # Not before the first frame.

        return TrainScreen(self.workshop, self._everywhere)

    @cached_property
    def test(self) -> ExamScreen:
        from mlp_tui.ui.screens.exam import ExamScreen
        from mlp_tui.ui.state.exam import Exam

        exam = Exam(self, self.saver)
        exam.listener = partial(self._changed, "test")
        return ExamScreen(exam, self._everywhere)

    @property
    def main(self) -> MainScreen[Any] | None:
        """The screen in view, unless a dialog floats over it."""
        return self.screen if self.screen_stack and isinstance(self.screen, MainScreen) else None

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([_ASCII] if self._ascii_only else [])]

    def delay_update(self, delay: float = 0) -> None:
        """Textual would paint nothing for 50 ms at each change of screen. Ours are whole at once."""

    async def on_mount(self) -> None:
        start = self._start
        if start.lesson:
            await self.tutor.open(start.lesson)
        elif start.options and start.options["from"]:
            await self.action_show("train")
            watch = partial(self.watch_run, output=start.output, refusing=True)
            in_background(self, partial(_going_on, start.options), watch, self._refuse)
        elif start.options:
            await self.watch_run(start.options, start.output, refusing=True)
        else:
            await self.action_show("gates")

    async def watch_run(
        self,
        options: Options,
        output: Path | None = None,
        lesson: Lesson | None = None,
        refusing: bool = False,
    ) -> None:
        """Train on the screen that suits the data. With `refusing`, the app ends if that cannot start."""
        screen = self.gates if suits_gates(options.data) else self.train
        view, pace = (lesson.view, lesson.pace) if lesson else ("run", "normal")
        screen.switch_to(screen.home)  # The view in use may not suit what is coming.
        screen.state.on_refusal = self._refuse if refusing else None
        if lesson is None and paths.typed(options.data).is_dir():
            view = "pictures"  # If the folder turns out to hold something else, the run takes its place.
        if view == "columns" and screen is not self.gates:
            screen.state.choose(options)
        else:
            screen.state.begin(options, output, paused=pace == "paused" or view in ("stepper", "quiz"))
        if pace == "fast":
            screen.state.set_pace(FLAT_OUT)
        await self.action_show(screen.NAME)
        screen.open_view(view)

    async def on_next_lesson_wanted(self) -> None:
        await self.tutor.open_next()

    def on_report_wanted(self, event: ReportWanted) -> None:
        self.reporter.on_run(event.snapshot, event.file)

    def on_files_given(self, event: FilesGiven) -> None:
        """No run ends until it is clear what the file is."""
        files = list(event.paths)
        with suppress(OSError):  # The working folder may have been deleted.
            files = [file.absolute() for file in files]

        async def go(name: str) -> None:
            await self.action_show(name)
            if name == "test":
                self.test.open_files(files)
            elif name == "gates":
                self.playground.choose(Options(files[0]))
            else:
                self.workshop.choose(Options(files[0]))
                self.train.open_view("options")

        if self.current_mode == "test":
            self.test.open_files(files)
        else:
            in_background(
                self, partial(screen_for, files[0], self.current_mode == "gates"), go, self._complain
            )

    async def on_test_wanted(self, event: TestWanted) -> None:
        self.tutor.follow_to_test(self.current_mode)
        self.test.state.test(event.snapshot)
        self.test.switch_to(self.test.home)
        await self.action_show("test")
        self.test.open_view(event.view)

    def farewell(self) -> list[str]:
        return save_and_sum_up(self._benches.values(), self.saver, self.reporter.pages)

    async def action_show(self, name: str) -> None:
        if self.main or self.current_mode not in SCREENS:
            await self.switch_mode(name)
            self._changed(name, slow_too=True)

    async def action_handwriting(self) -> None:
        self.test.open_view("draw")
        await self.action_show("test")

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def action_help(self) -> None:
        if screen := self.main:
            self.push_screen(help_page(help_sections(screen, self._everywhere)))

    def action_command_palette(self) -> None:
        if (here := self.main) is None:
            return
        commands = [*screen_commands(here, self.action_show), *app_commands(self, self._everywhere)]
        for screen in (self.gates, self.train, self.test):
            if screen is not here:
                commands += screen_commands(screen, self.action_show)
        self.push_screen(Palette([*commands, *lesson_commands(self.tutor.open)]))

    def action_swap_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        remember_theme(self.theme)
        if self.main:
            self.main.repaint()

    def action_lessons(self) -> None:
        self.tutor.offer_lessons()

    def action_runs(self) -> None:
        from mlp_tui.ui.dialogs.runs import RunsDialog

        async def chosen(wanted: Wanted | None) -> None:
            if wanted and wanted.to_continue:
                in_background(
                    self, partial(_going_on, Options(from_=wanted.path)), self.watch_run, self._complain
                )
            elif wanted:
                self.test.state.load(wanted.path)
                self.test.switch_to(self.test.home)
                await self.action_show("test")

        self.push_screen(RunsDialog(self.saver, self.reporter), chosen)

    def _changed(self, name: str, slow_too: bool) -> None:
        if (screen := self.main) is None or self.return_code is not None:  # Or the app is on its way out.
            return
        if slow_too:
            screen.show_lesson(self.tutor.lesson_on(screen.NAME))
            self.tutor.watch(screen.NAME)
            screen.stage.top_bar.news = self._news(screen.NAME)
        if name == screen.NAME:
            screen.update(slow_too)

    async def _start_lesson(self, lesson: Lesson) -> None:
        await self.watch_run(lesson.options, lesson=lesson)

    def _redraw_lesson(self) -> None:
        if screen := self.main:
            screen.show_lesson(self.tutor.lesson_on(screen.NAME))
            screen.stage.rearrange()
            screen.stage.banner.refresh()

    def _news(self, in_view: str) -> tuple[str, str]:
        """A screen that learns out of sight, and how far it has come."""
        for name, bench in self._benches.items():
            if name != in_view and bench.session and bench.session.moving and (snapshot := bench.snapshot):
                data = shortened(snapshot.dataset.name, 12)
                epoch = snapshot.frame.epoch + 1
                return name, f"learning {data}, epoch {epoch:,}"
        return "", ""

    async def _hand_over(self, options: Options, output: Path | None) -> None:
        """A table with two numbers is better seen on a map."""
        self.playground.begin(options, output)
        await self.action_show("gates")
        lesson = self.tutor.progress.lesson if self.tutor.progress else None
        self.gates.open_view(lesson.view if lesson and lesson.options is options else "run")

    def _complain(self, error: MlpError) -> None:
        say(self, str(error), "error")

    def _refuse(self, error: MlpError) -> None:
        self.refusal = error
        self.exit(return_code=1)


def _going_on(options: Options) -> Options:
    """With the data and the options of the run that these go on from."""
    from mlp_tui.runs.history import find_model
    from mlp_tui.runs.model import load
    from mlp_tui.runs.own_data import going_on

    file = find_model(options["from"])
    return going_on(load(file), options, file)
