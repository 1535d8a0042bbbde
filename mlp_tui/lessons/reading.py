"""A lesson, and its file."""

import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlp_tui.errors import MlpError
from mlp_tui.files import decode, read_bytes
from mlp_tui.lessons.goal import Goal
from mlp_tui.options import OPTIONS, Options
from mlp_tui.options.kinds import File

VIEWS = (
    *("run", "options", "stepper", "by hand", "neurons", "network", "fit", "weights", "curves", "columns"),
    *("quiz", "surface", "race", "health", "hidden", "why"),
)
PACES = ("paused", "normal", "fast")
MAX_BYTES = 2**20
_KEYS = ("title", "text", "steps", "question", "answer", "view", "pace", "setup", "goal")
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
    steps: tuple[str, ...] = ()
    answer: str = ""
    goal: Goal | None = None

    @property
    def name(self) -> str:
        return without_number(self.path.stem)


def without_number(stem: str) -> str:
    """A leading number only puts the lessons in order."""
    return re.sub(r"^\d+-", "", stem)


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
    steps, goal = fields.pop("steps", []), fields.pop("goal", None)
    if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
        raise MlpError('steps must be a list of texts, such as ["Press o.", "Raise Width."]')
    if not isinstance(goal, dict | None):
        raise MlpError("the goal must be a [goal] table, with a line such as accuracy = 0.98")
    words = {"title": path.stem, "text": "", "question": "", "answer": "", "view": "run", "pace": "normal"}
    words |= fields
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
    return Lesson(
        path,
        options=Options(setup.pop("data"), **setup),
        steps=tuple(filter(None, map(_one_line, steps))),
        goal=None if goal is None else Goal.from_table(_lowered(goal)),
        **{key: _one_line(value) for key, value in words.items()},
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())
