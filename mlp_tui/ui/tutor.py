"""Which lesson is open, the screens that show it, and the way on to another."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from textual.app import App

from mlp_tui.lessons import Lesson, is_done, lesson_after, list_lessons
from mlp_tui.ui.dialogs.simple import Choice
from mlp_tui.ui.screens.learning import TestWanted
from mlp_tui.ui.state.background import say
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.progress import Progress


class Tutor:
    def __init__(
        self,
        app: App[Any],
        benches: Mapping[str, Bench],
        start: Callable[[Lesson], Awaitable[None]],
        changed: Callable[[], object],
    ) -> None:
        """`benches` are named by their screens, and `start` begins a lesson's run."""
        self._app, self._benches, self._start, self._changed = app, benches, start, changed
        self.progress: Progress | None = None
        self._under_test: Progress | None = None  # The lesson whose network went to the Test screen.

    async def open(self, lesson: Lesson) -> None:
        self.progress = Progress(self._app, lesson, self._changed)
        await self._start(lesson)

    async def open_next(self) -> None:
        if (progress := self.progress) is None:
            return
        progress.finish_reading()
        if following := lesson_after(progress.lesson):
            await self.open(following)
        else:
            say(self._app, "That was the last lesson.")
            self.offer_lessons()

    def offer_lessons(self) -> None:
        lessons, faults = list_lessons()
        for fault in faults:
            say(self._app, fault, "warning")

        async def chosen(index: int | None) -> None:
            if index == len(lessons):
                self.progress = None
                self._changed()
            elif index is not None:
                await self.open(lessons[index])

        done = [is_done(lesson) for lesson in lessons]
        items = [
            (f"{'✓' if ticked else '·'} {lesson.name}", lesson.title)
            for lesson, ticked in zip(lessons, done, strict=True)
        ]
        if self.progress:
            items.append(("  close", "Leave the lesson"))
        first = 0 if all(done) else done.index(False)
        self._app.push_screen(Choice(f"Lessons: {sum(done)} of {len(done)} done", items, first), chosen)

    def lesson_on(self, screen: str) -> Progress | None:
        """The open lesson, while that screen shows what it is about."""
        if self.progress is None:
            return None
        if screen in self._benches:
            on_show = self.progress.lesson.options.data == self._benches[screen].options.data
        else:
            on_show = self.progress is self._under_test
        return self.progress if on_show else None

    def follow_to_test(self, screen: str) -> None:
        """That screen's network is about to be tested."""
        self._under_test = self.lesson_on(screen)

    def watch(self, screen: str) -> None:
        """Hold that screen's network to the lesson's goal."""
        progress = self.lesson_on(screen)
        bench = self._benches.get(screen)
        if progress is None or bench is None:
            return
        progress.watch(bench.subject)
        # A lesson's view `why` is on Test, and needs a trained network.
        if progress.lesson.view != "why" or progress is self._under_test:
            return
        if (snapshot := bench.snapshot) and snapshot.frame.status not in ("learning", "diverged"):
            self._under_test = progress
            self._app.post_message(TestWanted(snapshot, view="why"))
