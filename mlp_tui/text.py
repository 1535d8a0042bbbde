"""Keeping users' text as text."""

import math
import re
from collections.abc import Iterable, Sequence

# Control characters, direction overrides, and the stand-ins for undecodable bytes in file names.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BARS = "▁▂▃▄▅▆▇█"
_ASCII_SIGNS = {
    **{"²": "^2", "±": "+/-", "…": "...", "−": "-", "–": "-", "×": "x", "·": "*", "≥": ">=", "≤": "<="},
    **dict(zip(_BARS, "_.-~=+*#", strict=True)),
}


def printable(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def did_you_mean(word: str, names: Iterable[str], prefix: str = "") -> str:
    """A sentence that offers the name closest to a mistyped word. It is empty if none is close."""
    from difflib import get_close_matches

    close = get_close_matches(word, list(names), 1, cutoff=0.65)
    return f"Did you mean {prefix}{close[0]}?" if close else ""


def amount(value: float, sign: bool = False) -> str:
    """Four digits, but a price is never written with an exponent."""
    plus = "+" if sign else ""
    return f"{value:{plus},.0f}" if 1000 <= abs(value) < 1e12 else f"{value:{plus}.4g}"


def shape_of(sizes: Sequence[int], members: int = 1) -> str:
    layers = "-".join(map(str, sizes))
    return layers if members == 1 else f"{members} x {layers}"


def sparkline(values: Sequence[float], width: int) -> str:
    """Evenly spaced values as bars. Losses fall by factors, hence the logarithm."""
    count = min(width, len(values))
    shown = [values[index * (len(values) - 1) // max(1, count - 1)] for index in range(count)]
    if min(shown, default=0) > 0:
        shown = [math.log(value) for value in shown]
    low, high = min(shown, default=0), max(shown, default=0)
    return "".join(_BARS[round((value - low) / ((high - low) or 1) * (len(_BARS) - 1))] for value in shown)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(0, width - 1)] + "…"


def in_ascii(sign: str) -> str:
    """For a terminal or a pipe whose encoding lacks the sign. Users' letters become escapes."""
    return _ASCII_SIGNS.get(sign) or sign.encode("ascii", "backslashreplace").decode()
