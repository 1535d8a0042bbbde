from __future__ import annotations

import os
import shutil
import sys
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import json_option
from mlp_tui.cli.printing import is_terminal, print_error, print_json, say
from mlp_tui.errors import MlpError
from mlp_tui.paths import READER, files_named
from mlp_tui.text import printable, shortened

if TYPE_CHECKING:
    from mlp_tui.handwriting import Reading, Symbol

SHADES = " .:+#@"
CARD_WIDTH = 28
LONGEST_NAME = 10
MOST_CARDS = 12  # A picture with more digits gets a line for each instead.


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--model", metavar="MODEL", help="A network of your own: a file, or the name of a run.")
@click.option("--prepare/--no-prepare", default=True, help="Find and centre the digits, or merely scale.")
@json_option
def recognize(images: tuple[str, ...], model: str | None, prepare: bool, as_json: bool) -> int:
    """Read the handwritten digits in pictures.

    An IMAGE may be a folder, for all the files in it. With --model, reads your own symbols.
    """
    from mlp_tui.handwriting import check_reader, read_picture, reads_digits
    from mlp_tui.runs.model import load

    reader = load(model or READER)
    check_reader(reader)
    entries: list[dict[str, Any]] = []
    for image in files_named(images):
        try:
            reading = read_picture(image, reader, prepare)
        except MlpError as error:
            print_error(str(error))
            entries.append({"file": image, "error": str(error)})
            continue
        entries.append(_entry(image, reading))
        if not as_json:
            _print_reading(image, reading, "no digit found" if reads_digits(reader) else "nothing found")
    if as_json:
        print_json(entries)
    return int(any("error" in entry for entry in entries))


def _entry(image: str, reading: Reading) -> dict[str, Any]:
    def place(found: Symbol) -> dict[str, Any]:
        return {"page": found.page, "line": found.line, "box": list(found.picture_box)}

    def answer(found: Symbol) -> dict[str, Any]:
        scores = [round(score, 6) for score in found.scores.tolist()]
        return {"digit": found.digit, "text": found.text, "scores": scores, "doubtful": found.doubtful}

    digits = [answer(found) | place(found) for found in reading.digits]
    others = [{"text": found.text} | place(found) for found in reading.symbols if not found.is_class]
    return {"file": image, "text": reading.text, "digits": digits, "others": others}


def _print_reading(image: str, reading: Reading, nothing: str) -> None:
    say(f"{image}: ", nl=False)
    say(reading.text.replace("\n", " / ") or nothing, bold=True, nl=False)
    say(" (doubtful)" if any(found.doubtful for found in reading.digits) else "", fg="yellow")
    if len(reading.digits) > MOST_CARDS:
        for found in reading.digits:
            scores = "".join(f" {name:>3}{score:7.1%}" for name, score in _three_best(found))
            say(f"  line {found.line + 1}:{scores}{'  doubtful' if found.doubtful else ''}")
        return
    cards = [_card(found) for found in reading.symbols if found.is_class or found.doubtful]
    abreast = max(1, shutil.get_terminal_size().columns // (CARD_WIDTH + 2))
    for first in range(0, len(cards), abreast):
        for parts in zip_longest(*cards[first : first + abreast], fillvalue=" " * CARD_WIDTH):
            click.echo("  ".join(parts).rstrip())
        say()


def _three_best(found: Symbol) -> list[tuple[str, float]]:
    return sorted(zip(found.classes, found.scores.tolist(), strict=True), key=lambda pair: -pair[1])[:3]


def _card(found: Symbol) -> list[str]:
    """What the network sees, two pixels to a character, above its three best scores."""
    from mlp_tui.pictures.filters import resized

    fancy = (
        is_terminal(sys.stdout) and "utf" in sys.stdout.encoding.lower() and not os.environ.get("NO_COLOR")
    )
    cell = _half_block if fancy else _shade
    rows = resized(found.pixels, CARD_WIDTH, CARD_WIDTH).tolist()
    lines = ["".join(map(cell, upper, lower)) for upper, lower in zip(rows[::2], rows[1::2], strict=True)]
    if not found.is_class:
        return [*lines, "?  not a digit".ljust(CARD_WIDTH)]
    best = [(shortened(printable(name), LONGEST_NAME), score) for name, score in _three_best(found)]
    name_width = max(len(name) for name, _ in best) + 1
    bar_width = CARD_WIDTH - name_width - 10
    for place, (name, score) in enumerate(best):
        bar = ("━" if fancy else "=") * round(score * bar_width)
        label = f"{name}?" if place == 0 and found.doubtful else name
        line = f"{label:<{name_width}} {bar:<{bar_width}}{score:8.1%} "
        colour = "yellow" if found.doubtful else "green"
        lines.append(click.style(line, fg=None if place else colour, dim=place > 0) if fancy else line)
    return lines


def _half_block(upper: int, lower: int) -> str:
    """In the 24 greys that every 256-colour terminal has."""
    above, below = (232 + pixel * 23 // 255 for pixel in (upper, lower))
    return click.style(" " if above == below else "▀", fg=above, bg=below)


def _shade(upper: int, lower: int) -> str:
    return SHADES[(upper + lower) * len(SHADES) // 512]
