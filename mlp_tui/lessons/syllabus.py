"""The lessons in their order, and which of them are done."""

import os
import re
import zlib
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.lessons.reading import Lesson, read_lesson, without_number

SHIPPED = paths.ASSETS / "lessons"


def list_lessons() -> tuple[list[Lesson], list[str]]:
    """The shipped lessons and then the user's, and why any file could not be read."""
    (shipped, faults) = _lessons_in(SHIPPED)
    (own, more_faults) = _lessons_in(paths.home() / "lessons")
    return shipped + own, faults + more_faults


def find_lesson(name: str) -> Lesson:
    """By name, by number in the list, or as a file. Of two with one name, the user's own wins."""
    lessons, _ = list_lessons()
    names = {lesson.name.lower(): lesson for lesson in lessons}
    numbers = {str(number): lesson for number, lesson in enumerate(lessons, 1)}
    stems = {lesson.path.stem.lower(): lesson for lesson in lessons}
    if found := (numbers | stems | names).get(name.lower()):
        return found
    if os.path.isfile(path := paths.typed(name)):  # noqa: PTH113
        return read_lesson(path)
    if found := names.get(without_number(name.lower())):  # Numbers change as the course grows.
        return found
    raise MlpError(f"There is no lesson or file called {name}. Choose from {', '.join(names)}.")


def lesson_after(lesson: Lesson) -> Lesson | None:
    """The next in the list. A lesson opened as a file leads to the next lesson in its folder."""
    lessons = list_lessons()[0]
    if lesson.path not in [each.path for each in lessons]:
        lessons = _lessons_in(lesson.path.parent)[0]
    files = [each.path for each in lessons]
    following = lessons[files.index(lesson.path) + 1 :] if lesson.path in files else []
    return following[0] if following else None


def is_done(lesson: Lesson) -> bool:
    return os.path.exists(_mark(lesson))  # noqa: PTH110


def mark_done(lesson: Lesson) -> None:
    mark = _mark(lesson)
    with explained("write", mark):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def _lessons_in(folder: Path) -> tuple[list[Lesson], list[str]]:
    lessons, faults = [], []
    for path in sorted(paths.files_in(folder, "*.toml"), key=_place):
        try:
            lessons.append(read_lesson(path))
        except MlpError as error:
            faults.append(str(error))
    return lessons, faults


def _place(path: Path) -> tuple[float, str]:
    """2-xor comes before 10-hidden."""
    number = re.match(r"(\d+)-", path.name)
    return int(number[1]) if number else float("inf"), path.name


def _mark(lesson: Lesson) -> Path:
    """An empty file, so that two copies of the app cannot undo each other's marks."""
    own = "" if lesson.path.parent == SHIPPED else f"-{zlib.crc32(ascii(lesson.title).encode()):08x}"
    return paths.home() / "done" / f"{lesson.name}{own}"
