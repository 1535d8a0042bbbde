"""The open lesson, above the view: whole if the terminal is large, and else a step at a time."""

from functools import partial

from mlp_tui.ui.paint.lines import Line, cut, linked, padded, spread, width_of, wrapped
from mlp_tui.ui.state.progress import Progress
from mlp_tui.ui.widgets.canvas import Canvas

WHOLE_SHARE = 1 / 5  # Of the terminal's height, which a lesson may take to show all of its steps at once.
ROOMY = 100
_KEY_NAMES = {"<": "less_than_sign", ">": "greater_than_sign"}


class LessonBanner(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.progress: Progress | None = None
        self.folded = False

    def unfolded(self, width: int) -> list[Line]:
        if (progress := self.progress) is None:
            return []
        room = width - 2
        lines = _wrapped(_paragraphs(progress, every_page=True), room)
        if len(lines) >= WHOLE_SHARE * self.app.size.height:
            lines = _wrapped(_paragraphs(progress, every_page=False), room)
        lines += _wrapped(_answer(progress), room)
        standing, keys = _standing(progress), self._keys(progress)
        if standing:
            lines += wrapped(standing, room)
        if width_of(lines[-1] + keys) >= room:
            lines.append([])
        return [*lines[:-1], spread(lines[-1], keys, room)]

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.unfolded(width)
        if self.progress and (self.folded or len(lines) > height):
            key = self._key("i", "shows the lesson")
            standing = _standing(self.progress)
            if not standing or width_of(standing + key) > width - 3:
                standing = [(cut(self.progress.lesson.title, width - 24), "bold warn")]
            lines = [spread(standing, key, width - 2)]
        edge = "good" if self.progress and self.progress.done else "warn"
        return [padded([("▎", edge), *line], width) for line in lines]

    def _keys(self, progress: Progress) -> Line:
        at_end = progress.page == progress.last_page
        keys = self._key("<", "back") if progress.page and self.app.size.width >= ROOMY else []
        if not at_end:
            keys += self._key(">", "next")
        elif progress.lesson.answer and not progress.answer_shown:
            keys += self._key("I", "answer")
        else:
            keys += self._key("N", "next lesson")
        return keys + self._key("i", "folds")

    def _key(self, character: str, label: str) -> Line:
        press = partial(self.app.simulate_key, _KEY_NAMES.get(character, character))
        return [("  ", "text"), *linked([(character, "bold accent"), (f" {label}", "dim")], press)]


def whole_text(progress: Progress) -> list[str]:
    """The lesson's paragraphs, for a page of their own when the banner has no room."""
    lesson = progress.lesson
    _, *rest = (*_paragraphs(progress, every_page=True), *_answer(progress), _standing(progress))
    hint = ["Close this and press I for the answer."] if lesson.answer and not progress.answer_shown else []
    return [lesson.text, *("".join(text for text, _ in line) for line in rest if line), *hint]


def _paragraphs(progress: Progress, every_page: bool) -> list[Line]:
    lesson, count = progress.lesson, len(progress.lesson.steps)
    pages = [
        (f"Step {number} of {count}: " if count > 1 else "Try: ", step)
        for number, step in enumerate(lesson.steps, 1)
    ]
    if lesson.question:
        pages.append(("Question: " if lesson.steps or lesson.answer else "Try: ", lesson.question))
    shown: list[Line] = []
    if every_page or progress.page == 0:
        shown.append([(f"{lesson.title}. ", "bold warn"), (lesson.text, "text")])
    for page, (label, text) in enumerate(pages):
        if page == progress.page:
            shown.append([(label, "bold warn"), (text, "bright")])
        elif every_page:
            shown.append([(label, "bold dim"), (text, "dim")])
    return shown


def _answer(progress: Progress) -> list[Line]:
    if progress.answer_shown and progress.page == progress.last_page:
        return [[("Answer: ", "bold good"), (progress.lesson.answer, "text")]]
    return []


def _standing(progress: Progress) -> Line:
    """The goal, with a tick for each part of it that the network in view meets."""
    done: Line = [("Done. ", "bold good")] if progress.done else []
    if progress.lesson.goal is None:
        return done
    line: Line = [*done, ("Goal:", "bold warn")]
    if progress.verdict is None:
        return [*line, (f" {progress.fault or '…'}", "dim")]
    for number, each in enumerate(progress.verdict.conditions):
        mark, role = ("✓", "good") if each.met else ("✗", "bad")
        line += [(f" {mark} ", f"bold {role}"), (each.wanted, role if each.met else "text")]
        if number == 0 or not each.met:  # The score is always worth seeing.
            line.append((f" ({each.found})", "dim"))
    return line


def _wrapped(texts: list[Line], width: int) -> list[Line]:
    return [line for text in texts for line in wrapped(text, width)]
