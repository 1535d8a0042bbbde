"""Taking values out of a network file's notes, which anybody may have written."""

import base64
from contextlib import suppress
from typing import Any

from mlp_tui.errors import MlpError

Notes = dict[str, Any]
_LARGEST = 1e300


def damaged(key: str) -> MlpError:
    return MlpError(f"Its note {key!r} is damaged. Get a fresh copy of the file.")


def note(notes: object, key: str, kind: type, default: Any = ...) -> Any:
    """The value, if it is of that kind. Without a `default`, it must be there."""
    if not isinstance(notes, dict):
        raise damaged(key)
    value = notes.get(key)
    if value is None and default is not ...:
        return default
    if kind is float and is_number(value):
        return float(value)  # type: ignore[arg-type]
    if kind is float or type(value) is not kind:
        raise damaged(key)
    return value


def noted_list(notes: object, key: str, kind: type) -> tuple[Any, ...]:
    values = note(notes, key, list, [])
    if not all(type(value) is kind for value in values):
        raise damaged(key)
    return tuple(values)


def noted_bytes(notes: object, key: str) -> bytes:
    """From base64. There are none if the note is absent."""
    text = note(notes, key, str, "")
    try:
        return base64.b64decode(text)
    except ValueError:
        raise damaged(key) from None


def as_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST  # NaN is below nothing.


def are_numbers(values: list[Any]) -> bool:
    """Whether each is a number or None. It is ten times as quick as asking `is_number` of each."""
    with suppress(OverflowError):
        if set(map(type, values)) <= {int, float, type(None)}:
            return bool(sum(map(abs, filter(None, values))) < _LARGEST)
    return False
