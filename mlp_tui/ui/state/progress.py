"""A student's way through the open lesson: the step in view, the answer, and the goal."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from textual.app import App

from mlp_tui.errors import MlpError
from mlp_tui.lessons import Lesson, Verdict, is_done, mark_done
from mlp_tui.ui.state.background import Latest, say
from mlp_tui.ui.state.dials import dial_named_in
from mlp_tui.ui.state.session import Session

if TYPE_CHECKING:
    from mlp_engine.frames import Frame
    from mlp_tui.lessons.grading import Examiner


class Progress:
    """A lesson with a goal is done once a network at rest meets it; any other, once it is read through."""

    def __init__(self, app: App[Any], lesson: Lesson, changed: Callable[[], object]) -> None:
        self.lesson, self.done = lesson, is_done(lesson)
        self.page = 0  # The steps, and then the question.
        self.dial = self._named_dial()  # Until a form has moved its cursor there.
        self.answer_shown = False
        self.verdict: Verdict | None = None
        self.fault = ""  # Why the network in view cannot be judged.
        self._app, self._changed, self._queue = app, changed, Latest(app, self._unjudged)
        self._judged: tuple[Frame, bool] | None = None

    @property
    def last_page(self) -> int:
        return max(0, len(self.lesson.steps) - (0 if self.lesson.question or self.lesson.answer else 1))

    def turn(self, step: int) -> None:
        self.page = max(0, min(self.last_page, self.page + step))
        self.dial = self._named_dial()
        self._changed()

    def toggle_answer(self) -> None:
        self.answer_shown = not (self.answer_shown and self.page == self.last_page)
        self.page = self.last_page
        self.finish_reading()
        self._changed()

    def finish_reading(self) -> None:
        if self.lesson.goal is None and self.page == self.last_page:
            self._finish()

    def watch(self, session: Session | None) -> None:
        """Judge its newest weights as `mlp-tui grade` would: on the lesson's data, whatever the dials say."""
        if self.lesson.goal is None or session is None or session.snapshot is None:
            return
        frame, at_rest = session.snapshot.frame, not session.moving
        if self._judged != (frame, at_rest):
            self._judged = frame, at_rest
            self._queue.ask(partial(self._judge, frame), partial(self._show, at_rest))

    def _named_dial(self) -> str | None:
        steps = self.lesson.steps
        return dial_named_in(steps[self.page]) if self.page < len(steps) else None

    @cached_property
    def _examiner(self) -> Examiner:
        from mlp_tui.lessons.grading import Examiner

        return Examiner(self.lesson)

    def _judge(self, frame: Frame) -> Verdict:
        if frame.status == "diverged":
            raise MlpError("The network has diverged.")
        return self._examiner.judge(frame.networks)

    def _show(self, at_rest: bool, verdict: Verdict) -> None:
        self.verdict, self.fault = verdict, ""
        if verdict.passed and at_rest:
            self._finish()
        self._changed()

    def _unjudged(self, error: MlpError) -> None:
        self.verdict, self.fault = None, str(error)
        self._changed()

    def _finish(self) -> None:
        if self.done:
            return
        self.done = True
        try:
            mark_done(self.lesson)
        except MlpError as error:
            say(self._app, str(error), "warning")
