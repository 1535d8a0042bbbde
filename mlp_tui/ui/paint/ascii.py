"""`--ascii`: a last pass over everything drawn, which swaps each other character for one of ASCII."""

import re
import unicodedata
from functools import cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_STAND_INS = {
    "-": "─╌–—−╸╺▔▁┄",
    "|": "│┃┊▏▎▕▊",
    "=": "━═",
    "#": "█▀▄▌▐▉▋■",
    "%": "▓▅▆▇",
    "+": "▒◆",
    ".": "░·…▍▂▃",
    "<": "←‹◀≤",
    ">": "→›▶▸≥",
    "^": "↑▲",
    "v": "↓▼▽✓",
    "x": "✗",
    "o": "○◦",
    "@": "●",
    "*": "★•×",
    "~": "≈",
    "d": "δ∂",
    "S": "Σ",
    "'": "′’",
    "h": "½",
    "/": "÷",
}
_TABLE = {character: plain for plain, characters in _STAND_INS.items() for character in characters}
_OTHER = re.compile(r"[^\x00-\x7f]")


@cache
def _plain(character: str) -> str:
    if character in _TABLE:
        return _TABLE[character]
    if "\u2500" <= character <= "\u259f":
        return "+"
    if "\u2800" <= character <= "\u28ff":  # Braille, by where in the cell its dots are.
        dots = ord(character) - 0x2800
        return " '.:"[bool(dots & 0x1B) + 2 * bool(dots & 0xE4)]
    letters = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return letters.ljust(2, "?")[: cell_len(character)]


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(_OTHER.sub(lambda match: _plain(match[0]), text), style) for text, style, _ in segments
        ]
