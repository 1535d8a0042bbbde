"""Results in words and columns. click removes the colours when the output is not a terminal."""

import json
import math
import shutil
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, TextIO
from unicodedata import combining, east_asian_width

import click

from mlp_tui.text import printable, shortened

_WIDEST_COLUMN = 80
_BAR_WIDTH = 24


def say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"{click.style('Note:', fg='yellow', bold=True)} {printable(warning)}", err=True)


def print_error(message: str) -> None:
    click.echo(f"{click.style('Error:', fg='red', bold=True)} {printable(message)}", err=True)


def is_terminal(stream: TextIO | None) -> bool:
    """A stream is None if the program was started with it closed."""
    return stream is not None and stream.isatty()


def print_json(document: Any) -> None:
    click.echo(json.dumps(document, allow_nan=False))


def print_json_list(entries: Iterable[Any]) -> None:
    """Entry by entry, so that a long list is never held in memory."""
    click.echo("[", nl=False)
    for number, entry in enumerate(entries):
        click.echo(((", " if number else "") + json.dumps(entry, allow_nan=False)).encode(), nl=False)
    click.echo("]")


def cells_wide(text: str) -> int:
    """How much of a line it takes: a Chinese character takes two cells, and an accent none."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text if not combining(letter))


def padded(text: str, width: int) -> str:
    return text + " " * (width - cells_wide(text))


def print_columns(headings: Sequence[str], rows: Iterable[Sequence[str]], spare: Sequence[str] = ()) -> None:
    """A terminal that is too narrow goes without the `spare` columns, the first first."""
    lines = [[shortened(printable(cell), _WIDEST_COLUMN) for cell in row] for row in (headings, *rows)]
    widths = {place: max(map(cells_wide, column)) for place, column in enumerate(zip(*lines, strict=True))}
    room = shutil.get_terminal_size().columns if is_terminal(sys.stdout) else math.inf
    for heading in spare:
        if sum(widths.values()) + 2 * (len(widths) - 1) > room:
            del widths[headings.index(heading)]
    for number, line in enumerate(lines):
        text = "  ".join(padded(line[place], width) for place, width in widths.items())
        say(text.rstrip(), dim=True if number == 0 else None)


class ProgressBar:
    """One line on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._shown, self._due = 0, 0.0

    def show(self, share: float, note: str) -> None:
        if is_terminal(sys.stderr) and (time.monotonic() >= self._due or not self._shown):
            done = round(share * _BAR_WIDTH)
            line = f"[{'=' * done:<{_BAR_WIDTH}}] {share:4.0%}  {note}"
            click.echo(f"\r{line:<{self._shown}}", err=True, nl=False)
            self._shown, self._due = len(line), time.monotonic() + 0.1

    def clear(self) -> None:
        if self._shown:
            click.echo(f"\r{'':{self._shown}}\r", err=True, nl=False)
            self._shown = 0
