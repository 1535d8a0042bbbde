"""Teaching the pad symbols of one's own: name a class, draw a few, train, and draw the next."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.errors import MlpError
from mlp_tui.pictures.drawings import class_names
from mlp_tui.text import counted
from mlp_tui.ui.dialogs.simple import Choice, Prompt
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, centred, cut, linked, spread, wrapped
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.teacher import ENOUGH, MOST_SHOWN, Teacher, kept_sets
from mlp_tui.ui.views.exam.pad import DrawingPad
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.classes import PictureClass, class_rows, classes_that_fit
from mlp_tui.ui.widgets.example import answer_rows

STEPS = ("name a class", "draw a few", "train", "try it")
_WELCOME = (
    "Teach it any symbols: letters, arrows, faces.",
    f"Name two or more, and draw each about {ENOUGH} times. It learns them in a second.",
)


class Teach(DrawingPad):
    NAME, KEY = "teach", "k"
    ABOUT = "Teach it symbols of your own: name classes, draw a few of each, and train"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "add_class", "new class", "Name a new class"),
        key("enter", "keep", "keep", "Keep the drawing as an example of the chosen class"),
        key("t", "train", "train", "Train a network on the drawings, and put it under test"),
        *pair("shift+tab", "tab", "turn_class", "class", "Choose the class"),
        key("z", "take_back", "take back", "Take the chosen class's newest example back onto the pad"),
        key("o", "choose_set", "sets", "Begin a new set of symbols, or open an earlier one"),
    ]

    def __init__(self, exam: Exam) -> None:
        self.teacher = Teacher(exam)
        self.steps, self.thumbnails = Label(self._steps), Label(self._class_lines, "Your classes")
        super().__init__(exam, self.steps, self.thumbnails)
        self._thumbnails_of: object = None  # What they showed when they were last drawn.
        self._left_on_pad: object = None

    def opened(self) -> None:
        """A digit left on the pad would end up under the first symbol. It stays among the user's digits."""
        if self._pad.pixels is not self._left_on_pad:
            self._pad.clear()
        super().opened()

    def closed(self) -> None:
        self._left_on_pad = self._pad.pixels

    def place(self, area: Region) -> Places:
        steps, body = rows(area, 2, 1.0)
        paper, right = columns(body, min(2 * body.height - 2, area.width * 3 // 10 * 2), 1.0)
        bars = answer_rows(len(self.teacher.classes), right.height // 3) if self.teacher.is_taught else 0
        answer, classes = rows(right, bars, 1.0)
        return {self.steps: steps, self.paper: paper, self.answer: answer, self.thumbnails: classes}

    def update(self, slow_too: bool) -> None:
        super().update(slow_too)
        teacher = self.teacher
        if teacher.is_taught:
            self.paper.title = "Draw one of them"
        elif teacher.chosen is not None:
            self.paper.title = f"Draw {teacher.chosen}"
        else:
            self.paper.title = "Draw a symbol"

    def redraw(self) -> None:
        """The thumbnails stay as they are while the pen moves."""
        teacher = self.teacher
        self.rearrange()
        for panel in (self.steps, self.paper, self.answer):
            panel.refresh()
        now = teacher.folder, teacher.chosen, list(teacher.classes), teacher.samples
        if self._thumbnails_of != now:
            self._thumbnails_of = now
            self.thumbnails.refresh()

    def _may_edit(self) -> bool:
        return not self.teacher.is_opening

    may_add_class = may_keep = _may_edit

    def may_train(self) -> bool:
        return bool(self.teacher.classes) and not self.teacher.is_training

    def may_take_back(self) -> bool:
        return self.teacher.chosen is not None

    def may_turn_class(self) -> bool:
        return len(self.teacher.classes) > 1

    def action_add_class(self, then_keep: bool = False) -> None:
        def named(typed: str | None) -> None:
            if typed is not None and self._attempt(partial(self.teacher.add_class, typed)) and then_keep:
                self.action_keep()

        self.app.push_screen(Prompt("Name a class", "", "Any name will do, such as star, + or λ."), named)

    def action_keep(self) -> None:
        if self.teacher.chosen is None:
            self.action_add_class(then_keep=not self.drawing.is_blank)
        elif self.drawing.is_blank:
            self.state.say("Draw something first.")
        else:
            self._attempt(self.teacher.keep_drawing)

    def action_train(self) -> None:
        self._attempt(self.teacher.train)

    def action_take_back(self) -> None:
        self._attempt(self.teacher.take_back)

    def action_turn_class(self, step: int) -> None:
        self._choose(self._place_of_chosen() + step)

    def action_choose_set(self) -> None:
        sets = kept_sets()

        def chosen(index: int | None) -> None:
            if index is not None:
                self.teacher.open(sets[index - 1] if index else None)

        items = [("a new set", ""), *((folder.name, ", ".join(class_names(folder))) for folder in sets)]
        self.app.push_screen(Choice("Sets of symbols", items), chosen)

    def _attempt(self, act: Callable[[], None]) -> bool:
        try:
            act()
        except MlpError as error:
            self.state.say(str(error), "warning")
            return False
        self.state.changed()
        return True

    def _place_of_chosen(self) -> int:
        return next(
            (place for place, name in enumerate(self.teacher.classes) if name == self.teacher.chosen), 0
        )

    def _choose(self, place: int) -> None:
        if names := list(self.teacher.classes):
            self.teacher.chosen = names[place % len(names)]
            self.state.changed()

    def _key(self, name: str, words: str) -> Line:
        return linked([(name, "bold accent"), (f" {words}", "text")], partial(self.app.simulate_key, name))

    def _next_step(self) -> tuple[int, Line]:
        """Which of the STEPS the user is at, and what to do now."""
        teacher, reading = self.teacher, self.drawing.reading
        name = cut(teacher.chosen or "", 14)
        if teacher.is_training:
            return 2, [("Learning…", "accent")]
        if teacher.is_opening:
            return 0, [("Opening…", "accent")]
        if teacher.chosen is None:
            return 0, self._key("a", "names your first class.")
        if teacher.is_taught and reading and not self.drawing.is_blank:
            said: Line = [("It reads ", "text"), *self.spelled(reading), (".  ", "text")]
            return 3, [
                *said,
                *self._key("c", "clears; "),
                *self._key("enter", f"keeps it as {name}; "),
                *self._key("tab", "changes class."),
            ]
        if teacher.chosen in teacher.lacking or not self.drawing.is_blank:
            wanted = ENOUGH - len(teacher.classes[teacher.chosen])
            more = f" {wanted} more to go." if wanted > 0 else ""
            return 1, [
                ("Draw ", "text"),
                (name, "bold bright"),
                (" with the mouse; ", "text"),
                *self._key("enter", f"keeps it.{more}"),
            ]
        if teacher.lacking:
            return 1, self._key(
                "tab", f"goes on to {cut(teacher.lacking[0], 14)}, which needs more drawings."
            )
        if len(teacher.classes) < 2:
            return 0, self._key("a", "names a second class, to tell it from.")
        if teacher.is_taught and not teacher.is_stale:
            return 3, [("It has learned them. Draw one, and see it read.", "good")]
        return 2, [*self._key("t", "trains it. Or draw more, or "), *self._key("a", "names another class.")]

    def _steps(self, width: int, height: int) -> list[Line]:
        at, advice = self._next_step()
        trail: Line = []
        for number, step in enumerate(STEPS):
            role = "bold paper on accent" if number == at else "good" if number < at else "dim"
            trail += [("›" if number else " ", "dim"), (f" {step} ", role)]
        score: Line = []
        if self.teacher.is_taught and (browser := self.state.browser):
            right = len(browser.part) - len(browser.mistakes)
            score = [("held out: ", "dim"), (f"{right} of {len(browser.part)} right ", "bold orange")]
        return [spread(trail, score, width), [(" ", "text"), *advice]]

    def _class_lines(self, width: int, height: int) -> list[Line]:
        teacher, panel = self.teacher, self.thumbnails
        panel.note = panel.legend = []
        if not teacher.classes:
            words = [
                line for text in _WELCOME for line in (*wrapped([(text, "text")], min(width - 4, 46)), [])
            ]
            button = linked([(" a  name a class ", "bold paper on accent")], self.action_add_class)
            return centred([*words, button], width, height)
        total = len(teacher.samples)
        more = len(teacher.classes) > classes_that_fit(width, height)
        panel.note = [(f"tab: {len(teacher.classes)} classes" if more else counted(total, "drawing"), "dim")]
        if total:
            whole = str(teacher.folder).replace(str(Path.home()), "~", 1)
            panel.legend = [(f"kept in {whole if len(whole) + 12 < width else teacher.folder.name}", "dim")]
        classes = [
            PictureClass(
                name,
                len(samples),
                [each.thumbnail for each in samples[::-1][:MOST_SHOWN] if each.pixels is not None],
                max(0, ENOUGH - len(samples)),
            )
            for name, samples in teacher.classes.items()
        ]
        if height >= 5 * (len(classes) + 1) and len(classes) < 4:
            classes.append(PictureClass("a: new", 0, [], ENOUGH))
        return class_rows(panel.look, classes, width, height, self._place_of_chosen(), self._clicked)

    def _clicked(self, place: int) -> None:
        if place == len(self.teacher.classes):
            self.action_add_class()
        else:
            self._choose(place)
