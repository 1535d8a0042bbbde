from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import json_option
from mlp_tui.cli.printing import is_terminal, print_error, print_json, say
from mlp_tui.errors import MlpError
from mlp_tui.paths import READER

if TYPE_CHECKING:
    from mlp_tui.handwriting import Digit, Reading

SHADES = " .:+#@"
CARD_WIDTH = 30
BAR_WIDTH = 16
MOST_CARDS = 12  # A picture with more digits gets a line for each instead.


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--model", type=click.Path(path_type=Path), metavar="FILE", help="A network of your own.")
@click.option("--prepare/--no-prepare", default=True, help="Find and centre the digits, or merely scale.")
@json_option
def recognize(images: tuple[str, ...], model: Path | None, prepare: bool, as_json: bool) -> int:
    """Read the handwritten digits in pictures."""
    from mlp_tui.handwriting import check_reader, read_picture
    from mlp_tui.runs.model import load

    reader = load(model or READER)
    check_reader(reader)
    entries: list[dict[str, Any]] = []
    for image in images:
        try:
            reading = read_picture(image, reader, prepare)
        except MlpError as error:
            print_error(str(error))
            entries.append({"file": image, "error": str(error)})
            continue
        entries.append({"file": image, "text": reading.text, "digits": list(map(_entry, reading.digits))})
        if not as_json:
            _print_reading(image, reading)
    if as_json:
        print_json(entries)
    return int(any("error" in entry for entry in entries))


def _entry(found: Digit) -> dict[str, Any]:
    scores = [round(score, 6) for score in found.scores.tolist()]
    return {"digit": found.digit, "scores": scores, "doubtful": found.doubtful, "line": found.line}


def _print_reading(image: str, reading: Reading) -> None:
    say(f"{image}: ", nl=False)
    say(reading.text.replace("\n", " / ") or "no digit found", bold=True, nl=False)
    say(" (doubtful)" if any(found.doubtful for found in reading.digits) else "", fg="yellow")
    if len(reading.digits) > MOST_CARDS:
        for found in reading.digits:
            scores = "".join(f"{digit:>4}{score:7.1%}" for digit, score in _three_best(found))
            say(f"  line {found.line + 1}:{scores}{'  doubtful' if found.doubtful else ''}")
        return
    cards = [_card(found) for found in reading.digits]
    abreast = max(1, shutil.get_terminal_size().columns // CARD_WIDTH)
    for first in range(0, len(cards), abreast):
        for parts in zip(*cards[first : first + abreast], strict=True):
            click.echo("  ".join(parts).rstrip())
        say()


def _three_best(found: Digit) -> list[tuple[int, float]]:
    return sorted(enumerate(found.scores.tolist()), key=lambda pair: -pair[1])[:3]


def _card(found: Digit) -> list[str]:
    """What the network sees, two pixels to a character, above its three best scores."""
    fancy = (
        is_terminal(sys.stdout) and "utf" in sys.stdout.encoding.lower() and not os.environ.get("NO_COLOR")
    )
    cell, rows = _half_block if fancy else _shade, found.pixels.tolist()
    lines = ["".join(map(cell, upper, lower)) for upper, lower in zip(rows[::2], rows[1::2], strict=True)]
    for digit, score in _three_best(found):
        bar = ("━" if fancy else "=") * round(score * BAR_WIDTH)
        best = digit == found.digit
        line = f"{digit}{'?' if best and found.doubtful else ' '} {bar:<{BAR_WIDTH}}{score:8.1%} "
        colour = "yellow" if found.doubtful else "green"
        lines.append(click.style(line, fg=colour if best else None, dim=not best) if fancy else line)
    return lines


def _half_block(upper: int, lower: int) -> str:
    """In the 24 greys that every 256-colour terminal has."""
    above, below = (232 + pixel * 23 // 255 for pixel in (upper, lower))
    return click.style(" " if above == below else "▀", fg=above, bg=below)


def _shade(upper: int, lower: int) -> str:
    return SHADES[(upper + lower) * len(SHADES) // 512]
