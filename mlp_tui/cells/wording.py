"""Phrases shared by the reader's messages."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice

from mlp_tui.text import printable, shortened

Warn = Callable[[str], None]


def quoted(value: object) -> str:
    return f"'{shortened(printable(value), 60)}'"


def listed(items: Collection[object], show: Callable[[object], str] = quoted, most: int = 8) -> str:
    shown = ", ".join(map(show, islice(items, most)))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def on_lines(numbers: Iterable[object], unit: str = "line") -> str:
    lines = list(numbers)
    return f"{unit}{'' if len(lines) == 1 else 's'} {listed(lines, printable)}"
