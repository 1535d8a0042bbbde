"""Lessons: short TOML files with a set-up, a few sentences and a question."""

import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.files import decode, read_bytes
from mlp_tui.options import OPTIONS, Options
from mlp_tui.options.kinds import File

VIEWS = (
    "run",
    "stepper",
    "by hand",
    "options",
    "neurons",
    "weights",
    "curves",
    "columns",
    "health",
    "hidden",
)
PACES = ("paused", "normal", "fast")
MAX_BYTES = 2**20
_KEYS = ("title", "text", "question", "view", "pace", "setup")
_FILE_OPTIONS = ("data", *(name for name, option in OPTIONS.items() if isinstance(option.kind, File)))


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    text: str
    question: str
    options: Options
    view: str = "run"
    pace: str = "normal"

    @property
    def name(self) -> str:
        """A leading number only puts the lessons in order."""
        return re.sub(r"^\d+-", "", self.path.stem)


def list_lessons() -> tuple[list[Lesson], list[str]]:
    """The shipped lessons and the user's, and why any file could not be read."""
    lessons, faults = [], []
    for folder in (paths.ASSETS / "lessons", paths.home() / "lessons"):
        for path in paths.files_in(folder, "*.toml"):
            try:
                lessons.append(read_lesson(path))
            except MlpError as error:
                faults.append(str(error))
    return lessons, faults


def find_lesson(name: str) -> Lesson:
    if os.path.isfile(name):  # noqa: PTH113
        return read_lesson(Path(name))
    lessons, _ = list_lessons()
    for number, lesson in enumerate(lessons, 1):
        if name.lower() in (lesson.name.lower(), lesson.path.stem.lower(), str(number)):
            return lesson
    raise MlpError(
        f"There is no lesson or file called {name}. Choose from {', '.join(each.name for each in lessons)}."
    )


def read_lesson(path: Path) -> Lesson:
    # Text pasted from a web page has no-break spaces, which TOML refuses.
    text = decode(read_bytes(path, MAX_BYTES), path).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return _lesson(path, _lowered(tomllib.loads("\n".join(text.splitlines()))))
    except (ValueError, RecursionError) as error:
        raise MlpError(f"{path} is not a usable lesson: {str(error).rstrip('.')}.") from error


def _lowered(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def _lesson(path: Path, fields: dict[str, Any]) -> Lesson:
    if unknown := [key for key in fields if key not in _KEYS]:
        raise MlpError(f"{unknown[0]!r} is not one of {', '.join(_KEYS)}; options go under [setup]")
    setup = fields.pop("setup", None)
    if not isinstance(setup, dict) or not isinstance((setup := _lowered(setup)).get("data"), str):
        raise MlpError('it needs a [setup] table with a line such as data = "xor"')
    words = {"title": path.stem, "text": "", "question": "", "view": "run", "pace": "normal"} | fields
    for key, value in words.items():
        if not isinstance(value, str):
            raise MlpError(f"{key} must be text in quotes")
    for key, choices in (("view", VIEWS), ("pace", PACES)):
        words[key] = words[key].lower()
        if words[key] not in choices:
            raise MlpError(f"{key} must be one of {', '.join(choices)}")
    for key in _FILE_OPTIONS:  # Files travel with the lesson, wherever a student opens it from.
        if isinstance(setup.get(key), str) and os.path.isfile(path.parent / setup[key]):  # noqa: PTH113
            setup[key] = str(path.parent / setup[key])
    title, text, question = (" ".join(words[key].split()) for key in ("title", "text", "question"))
    return Lesson(
        path, title, text, question, Options(setup.pop("data"), **setup), words["view"], words["pace"]
    )
