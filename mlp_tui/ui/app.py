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
from mlp_tui.lessons import Lesson, is_done, lesson_after, list_lessons
from mlp_tui.options import Options
from mlp_tui.text import shortened
from mlp_tui.ui.commands import app_commands, screen_commands
from mlp_tui.ui.dialogs.help import help_page
from mlp_tui.ui.dialogs.palette import Command, Palette
from mlp_tui.ui.dialogs.simple import Choice
from mlp_tui.ui.keys import declared, described, key
from mlp_tui.ui.paint.ascii import AsciiFilter
from mlp_tui.ui.paint.look import PALETTES, look_of, theme_for
from mlp_tui.ui.preferences import remember_theme, remembered_theme
from mlp_tui.ui.screens.base import FilesGiven, MainScreen
from mlp_tui.ui.screens.gates import GatesScreen
from mlp_tui.ui.screens.learning import ReportWanted, TestWanted
from mlp_tui.ui.start import Display, Start
from mlp_tui.ui.state.background import in_background, say
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.pace import FLAT_OUT
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.state.progress import Progress
from mlp_tui.ui.state.reporting import Reporter
from mlp_tui.ui.state.routing import screen_for, suits_gates
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.workshop import Workshop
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
            "Train: images and tables. A run goes on behind other screens",
            False,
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
        self.progress: Progress | None = None  # Through the open lesson.
        self._lesson_under_test: Progress | None = None
        self._everywhere = list(described(self.BINDINGS))
        self.saver, self.reporter = Saver(self), Reporter(self)
        self.playground = Playground(self, self.saver, 1 / display.fps)
        self.workshop = Workshop(self, self.saver, 1 / display.fps)
        self.playground.listener = partial(self._changed, "gates")
        self.workshop.listener = partial(self._changed, "train")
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

    async def on_mount(self) -> None:
        start = self._start
        if start.lesson:
            await self.open_lesson(start.lesson)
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

    async def open_lesson(self, lesson: Lesson) -> None:
        self.progress = Progress(self, lesson, self._redraw_lesson)
        await self.watch_run(lesson.options, lesson=lesson)

    async def on_next_lesson_wanted(self) -> None:
        if (progress := self.progress) is None:
            return
        progress.finish_reading()
        if following := lesson_after(progress.lesson):
            await self.open_lesson(following)
        else:
            say(self, "That was the last lesson.")
            self.action_lessons()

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
        self._lesson_under_test = self._lesson_on(self.current_mode)
        self.test.state.test(event.snapshot)
        self.test.switch_to(self.test.home)
        await self.action_show("test")
        self.test.open_view(event.view)

    def farewell(self) -> list[str]:
        """Called once the terminal is restored: keeps what is unsaved, and says what happened."""
        benches = self.playground, self.workshop
        for bench in benches:
            bench.leave()
        self.saver.wait()
        last = [bench.subject for bench in benches if bench.subject]
        summed_up = {session.keeper.path for session in last if session.keeper}
        others = [f"Kept {path}" for path in self.saver.kept if path not in summed_up and path.exists()]
        others += [f"Wrote {page}" for page in self.reporter.pages]
        faults = [f"Not saved: {fault}" for fault in self.saver.faults]
        return [*others, *(line for session in last for line in session.summary()), *faults]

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
        if (screen := self.main) is None:
            return
        title, view = screen.NAME.title(), screen.view
        sections = [(f"{title} › {view.NAME}", declared(type(view))), (title, declared(type(screen)))]
        sections.append(("Everywhere", self._everywhere))
        sections += [
            (f"{title} › {other.NAME}", declared(other)) for other in screen.VIEWS if other is not type(view)
        ]
        self.push_screen(help_page(sections, look_of(self)))

    def action_command_palette(self) -> None:
        if (here := self.main) is None:
            return
        others = [screen for name in SCREENS if (screen := getattr(self, name)) is not here]
        commands = [*screen_commands(here, self.action_show), *app_commands(self, self._everywhere)]
        commands += [command for screen in others for command in screen_commands(screen, self.action_show)]
        for lesson in list_lessons()[0]:
            commands.append(Command(lesson.name, lesson.title, "Lesson", partial(self.open_lesson, lesson)))
        self.push_screen(Palette(commands))

    def action_swap_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        remember_theme(self.theme)
        if self.main:
            self.main.repaint()

    def action_lessons(self) -> None:
        lessons, faults = list_lessons()
        for fault in faults:
            say(self, fault, "warning")

        async def chosen(index: int | None) -> None:
            if index == len(lessons):
                self.progress = None
                self._changed(self.current_mode, slow_too=True)
            elif index is not None:
                await self.open_lesson(lessons[index])

        done = list(map(is_done, lessons))
        items = [
            (f"{'✓' if ticked else '·'} {lesson.name}", lesson.title)
            for lesson, ticked in zip(lessons, done, strict=True)
        ]
        if self.progress:
            items.append(("  close", "Leave the lesson"))
        title, first = f"Lessons: {sum(done)} of {len(done)} done", 0 if all(done) else done.index(False)
        self.push_screen(Choice(title, items, first), chosen)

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
            screen.show_lesson(progress := self._lesson_on(screen.NAME))
            if progress and isinstance(screen.state, Bench):
                progress.watch(screen.state.subject)
                self._explain_once_trained(progress, screen.state)
            screen.stage.top_bar.news = self._news(screen.NAME)
        if name == screen.NAME:
            screen.update(slow_too)

    def _lesson_on(self, name: str) -> Progress | None:
        """The open lesson, while that screen shows what it is about."""
        if name == "test":
            return self.progress if self.progress is self._lesson_under_test else None
        bench = self.playground if name == "gates" else self.workshop
        on_show = self.progress and self.progress.lesson.options.data == bench.options.data
        return self.progress if on_show else None

    def _explain_once_trained(self, progress: Progress, bench: Bench) -> None:
        """A lesson's view `why` is on Test, and needs a trained network."""
        if progress.lesson.view != "why" or progress is self._lesson_under_test:
            return
        if (snapshot := bench.snapshot) and snapshot.frame.status not in ("learning", "diverged"):
            self._lesson_under_test = progress
            self.post_message(TestWanted(snapshot, view="why"))

    def _redraw_lesson(self) -> None:
        if screen := self.main:
            screen.stage.rearrange()
            screen.stage.banner.refresh()

    def _news(self, in_view: str) -> tuple[str, str]:
        benches: dict[str, Bench] = {"train": self.workshop, "gates": self.playground}
        for name, bench in benches.items():
            if name != in_view and bench.session and bench.session.moving and (snapshot := bench.snapshot):
                return (
                    name,
                    f"learning {shortened(snapshot.dataset.name, 12)}, epoch {snapshot.frame.epoch + 1:,}",
                )
        return "", ""

    async def _hand_over(self, options: Options, output: Path | None) -> None:
        """A table with two numbers is better seen on a map."""
        self.playground.begin(options, output)
        await self.action_show("gates")
        lesson = self.progress.lesson if self.progress else None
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
