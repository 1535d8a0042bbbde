"""Cells that hold two numbers: a blood pressure, a screen's size, a range, or a place on the map."""

import math
import re
from collections.abc import Sequence

_SIZE = r"[$€£]?(\d{1,9}(?:[.,]\d+)?)"
_UNIT = r"(?: ?(?:[^\W\d]|%){1,10})?"
_SIGNED = r"([+-]?\d{1,9}(?:\.\d+)?)"
_DEGREES = r"(\d{1,3}(?:\.\d+)?)°? ?"
_RATIO = re.compile(rf"{_SIZE} ?[/\\xX×*] ?{_SIZE}{_UNIT}")
_RANGE = re.compile(rf"{_SIZE}[kK%]?(?: ?[-–—] ?| to ){_SIZE}{_UNIT}")
_POINT = re.compile(rf"(?:POINT ?)?[(\[]? ?{_SIGNED}(?:[,;|] ?| ){_SIGNED} ?[)\]]?")
_COMPASS = re.compile(rf"{_DEGREES}([NS])[,;]? ?{_DEGREES}([EW])")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def parse_pair(cell: str) -> tuple[float, float]:
    """The two numbers of a cell such as "120/80", "1920x1080", "18-24" or "48.1, 11.6", or else NaN twice."""
    if pair := _RATIO.fullmatch(cell) or _RANGE.fullmatch(_THOUSANDS.sub("", cell)) or _POINT.fullmatch(cell):
        return float(pair[1].replace(",", ".")), float(pair[2].replace(",", "."))
    if place := _COMPASS.fullmatch(cell):
        north, east = float(place[1]), float(place[3])
        return north if place[2] == "N" else -north, east if place[4] == "E" else -east
    return math.nan, math.nan


def are_pairs(sample: Sequence[str], repeating: bool) -> bool:
    """Whether a column with these distinct cells holds pairs. `repeating` is whether many of them recur."""
    pairs = {cell: pair for cell in sample if not math.isnan((pair := parse_pair(cell))[0])}
    if len(sample) <= 10 or len(pairs) <= 0.8 * len(sample):
        return False
    if not all(re.fullmatch(r"\d+[- ]\d+", cell) for cell in pairs):
        return True
    # Age bands, phone numbers and ids such as 101-3, a patient's third visit, are written so too.
    if len(sample) <= 30 or any(re.search(r"\b0\d", cell) for cell in pairs):
        return False
    firsts, seconds = zip(*pairs.values(), strict=True)
    return min(seconds) > 1 and (repeating or max(*firsts, *seconds) < 1000)
