"""Results in words and columns. click removes the colours when the output is not a terminal."""

import json
import sys
import time
from collections.abc import Iterable
from typing import Any, TextIO

import click

from mlp_tui.text import printable, shortened

MAX_MATRIX_CLASSES = 26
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


def print_score(report: dict[str, Any], title: str = "Test accuracy") -> None:
    """The confusion matrix, then the accuracy beside its baseline."""
    matrix, names = report["confusion"], [shortened(printable(name), 14) for name in report["classes"]]
    if len(names) <= MAX_MATRIX_CLASSES:
        side = max(map(len, [*names, "is \\ said"]))
        widths = [max(len(name), len(str(max(map(max, matrix))))) + 2 for name in names]
        heading = "".join(map(str.rjust, names, widths))
        say()
        say("is \\ said".rjust(side) + heading + "    right", dim=True)
        for truth, counts in enumerate(matrix):
            cells = (
                click.style(str(count or ".").rjust(width), bold=said == truth, dim=not count)
                for said, (count, width) in enumerate(zip(counts, widths, strict=True))
            )
            share = f"{counts[truth] / sum(counts):9.1%}" if sum(counts) else ""
            click.echo(click.style(names[truth].rjust(side), dim=True) + "".join(cells) + share)
    say()
    say(f"{title} {report['test_accuracy']:.2%}", bold=True, nl=False)
    ams = f", AMS {report['ams']:.2f}" if "ams" in report else ""
    say(
        f" on {report['test_examples']:,} examples (majority baseline {report['baseline_accuracy']:.2%}){ams}"
    )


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
