"""The open lesson, above the view."""

from mlp_tui.lessons import Lesson
from mlp_tui.ui.paint.lines import Line, cut, linked, padded, wrapped
from mlp_tui.ui.widgets.canvas import Canvas


class LessonBanner(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self.folded = False

    def whole(self, width: int) -> list[Line]:
        if (lesson := self.lesson) is None:
            return []
        paragraphs: list[Line] = [[(f"{lesson.title}. ", "bold warn"), (lesson.text, "text")]]
        if lesson.question:
            paragraphs.append([("Try: ", "bold warn"), (lesson.question, "bright")])
        paragraphs[-1] += [("  i", "bold accent"), ("\N{NO-BREAK SPACE}folds", "dim")]
        return [line for paragraph in paragraphs for line in wrapped(paragraph, width - 2)]

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.whole(width)
        if self.lesson and (self.folded or len(lines) > height):
            title = cut(self.lesson.title, width - 24)
            lines = [[(f"{title}. ", "bold warn"), (" i", "bold accent"), (" shows the lesson", "dim")]]
        return [linked(padded([("▎", "warn"), *line], width), self._press) for line in lines]

    def _press(self) -> None:
        self.app.simulate_key("i")
