"""Dates as people and programs write them, counted in days since 1970."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = 25_569  # A spreadsheet's number for 1 January 1970.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
_ZONE = r"(?:Z|UTC|[A-Z]{2,3}T|[+-]\d\d(?::?\d\d)?)"
_TIME = rf"(?:(?:T|,? ){_CLOCK} ?(?P<half>[ap]m)? ?{_ZONE}?)?"
_FULL_YEAR = r"(?P<year>(?:19|20)\d\d)"
_YEAR_FIRST, _YEAR_LAST, *_OTHER_FORMS = (
    re.compile(_WEEKDAY + form, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)[日.]?" + _TIME,
        r"(?P<day>\d\d?)(?:[-/]|\. ?)(?P<month>\d\d?)(?:[-/]|\. ?)" + _YEAR + _TIME,
        rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?{_NAME}[- ,/]*{_YEAR}{_TIME}",
        rf"{_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}}){_TIME}",
        rf"{_FULL_YEAR}[- /]{_NAME}(?:[- /](?P<day>\d\d?))?{_TIME}",
        rf"{_NAME} (?P<day>\d\d?) {_CLOCK} (?:{_ZONE} )?{_FULL_YEAR}",
        _FULL_YEAR + r"(?P<month>\d\d)(?P<day>\d\d)T(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)?Z?",
        _FULL_YEAR + r"[-/M](?P<month>\d\d)",
        r"(?P<month>\d\d?)[-/]" + _FULL_YEAR,
        rf"{_NAME}(?:-| (?=\d{{4}})){_YEAR}",
        _FULL_YEAR + r"[- ]?Q(?P<quarter>[1-4])",
        r"Q(?P<quarter>[1-4])[- /]" + _FULL_YEAR,
        _FULL_YEAR + r"-?W(?P<week>[0-5]\d)",
    )
)


def parse_date(cell: str, day_first: bool) -> float:
    """NaN for anything else. `day_first` settles 01/02/2024. The time of day is the fraction."""
    found = next(
        filter(None, (form.fullmatch(cell) for form in (_YEAR_FIRST, _YEAR_LAST, *_OTHER_FORMS))), None
    )
    if not found:
        return math.nan
    parts = defaultdict(str, found.groupdict(""))
    year, day = int(parts["year"]), int(parts["day"] or 1)
    if parts["week"]:  # The first week is the one that holds 4 January.
        fourth = _days(year, 1, 4)
        return fourth - (fourth + 3) % 7 + 7 * (int(parts["week"]) - 1)
    if parts["month"].isalpha():
        month = _MONTHS.index(parts["month"].lower()) + 1
    else:
        month = int(parts["month"] or 3 * int(parts["quarter"]) - 2)
    if found.re is _YEAR_LAST and not day_first:
        day, month = month, day
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    seconds = 3600 * hour + 60 * int(parts["minute"] or 0) + float(parts["second"].replace(",", ".") or 0)
    return _days(year, month, day) + seconds / 86_400


def date_from_number(number: float) -> float:
    """A spreadsheet's serial number, 20240131, or Unix time in seconds or milliseconds. NaN for others."""
    if 10_000 <= number < 80_000:
        return number - _SPREADSHEET_EPOCH
    if 18_000_101 <= number <= 22_001_231:
        return _days(int(number) // 10_000, int(number) // 100 % 100, int(number) % 100)
    if 1e8 <= number < 5e9:
        return number / 86_400
    return number / 86_400_000 if 1e11 <= number < 5e12 else math.nan


def proven_day_first(cells: Iterable[str]) -> bool | None:
    """Whether days stand before months, if a number above 12 shows it."""
    lead = sum((first > 12) - (second > 12) for first, second in _open_fields(cells))
    return lead > 0 if lead else None


def likely_day_first(cells: list[str]) -> tuple[bool, bool]:
    """The same, guessed where nothing proves it; and whether that guess is in doubt."""
    proven, fields = proven_day_first(cells), _open_fields(cells)
    if proven is not None or not fields:
        return bool(proven), False
    firsts, seconds = (set(field) for field in zip(*fields, strict=True))
    if firsts != seconds and {1} in (firsts, seconds):  # Monthly figures are dated the first.
        return firsts == {1}, False
    dotted = "." in cells[0][:3]  # Nobody writes the month first with dots.
    return dotted, not dotted


def spell_date(days: float) -> str:
    return date.fromordinal(_EPOCH + math.floor(days)).isoformat()


def _open_fields(cells: Iterable[str]) -> list[tuple[int, int]]:
    return [(int(found["day"]), int(found["month"])) for found in map(_YEAR_LAST.fullmatch, cells) if found]


def _days(year: int, month: int, day: int) -> float:
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except ValueError:
        return math.nan
