"""Results in words and columns. click removes the colours when the output is not a terminal."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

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


def print_columns(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [[shortened(printable(cell), _WIDEST_COLUMN) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        say("  ".join(map(str.ljust, line, widths)).rstrip(), dim=True if number == 0 else None)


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
