"""Dates as people and programs write them, counted in days since 1970.

A column's dates come in few shapes, such as "00/00/0000" or "Jan 00, 0000". So the patterns are tried once
for each shape, and the digits of all the cells of that shape are read together.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlp_tui.cells.months import month_number

Array = NDArray[Any]
_SPREADSHEET_EPOCH = 25_569  # A spreadsheet's number for 1 January 1970.
_DAY = 86_400  # In seconds.
_LONGEST_DATE = 70
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")

# The patterns match shapes, so a 0 stands for any digit.
_WORD = r"[^\W\d_]{3,12}\.?"
_WEEKDAY = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |{_WORD}(?:-feira)?, )?"
_DAY_NUMBER = r"(?P<day>00?)(?:st|nd|rd|th|er|\.)?"
_NAME = rf"(?:de |d’)?(?P<name>{_WORD})"
_YEAR = r"(?P<year>0000|00)"
_LONG_YEAR = r"(?P<year>0000)"
_CLOCK = r"(?P<hour>00?):(?P<minute>00)(?::(?P<second>00)(?:[.,](?P<fraction>0{1,9}))?)?"
_ZONE = r"(?:Z|[A-Z]{2,3}T|UTC|(?:GMT|UTC)?[+-]00?(?::?00)?)"
_TIME = rf"(?:(?:[T:_]|,? (?:at |- )?){_CLOCK} ?(?:(?P<half>[ap])\.?m\.?)? ?{_ZONE}?)?"
_YEAR_LAST, *_OTHER_FORMS = (
    re.compile(_WEEKDAY + form, re.IGNORECASE)
    for form in (
        rf"(?P<day>00?)(?:[-/]|\. ?)(?P<month>00?)(?:[-/]|\. ?){_YEAR}{_TIME}",
        rf"{_LONG_YEAR}[-/.年년] ?(?P<month>00?)[-/.月월] ?(?P<day>00?)[日일.]?{_TIME}",
        rf"(?:{_WORD} )?{_DAY_NUMBER}[- /]?(?:of )?{_NAME}[- ,/]*(?:del? )?{_YEAR}(?: ?[гр]\.| r\.)?{_TIME}",
        rf"{_NAME}[- ]{_DAY_NUMBER}(?:, ?|[- ]){_LONG_YEAR}{_TIME}",
        rf"{_LONG_YEAR}(?:[- /]|\. ){_NAME}(?:[- /]{_DAY_NUMBER})?{_TIME}",
        rf"{_NAME} (?P<day>00?) {_CLOCK} (?:{_ZONE} )?{_LONG_YEAR}",
        rf"{_LONG_YEAR}(?P<month>00)(?P<day>00)[T_ ](?P<hour>00):?(?P<minute>00):?(?P<second>00)?Z?",
        rf"{_LONG_YEAR}(?:[-/M]|年(?=00?月))(?P<month>00|0(?=月))月?",
        rf"(?P<month>00?)[-/]{_LONG_YEAR}",
        rf"{_NAME}(?:-| ['’]| (?:de )?(?=0000)){_YEAR}",
        rf"{_LONG_YEAR}[- ]?Q(?P<quarter>0)",
        rf"Q(?P<quarter>0)[- /]{_LONG_YEAR}",
        rf"{_LONG_YEAR}-?W(?P<week>00)",
    )
)


class Dates:
    """The fields of some cells, read as dates. Where the year is last, day and month may be either way."""

    def __init__(self, cells: Sequence[str]) -> None:
        # A cell that is no date keeps month 0.
        self._year, self._month, self._day = np.zeros((3, len(cells)), np.int64)
        self._seconds = np.zeros(len(cells))
        self._either_way = np.zeros(len(cells), bool)
        self._short_year = np.zeros(len(cells), bool)
        self._dotted = False
        by_shape = defaultdict(list)
        for position, cell in enumerate(cells):
            by_shape[cell.encode(errors="replace").translate(_DIGITS_TO_ZEROS)].append(position)
        for shape, positions in by_shape.items():
            if len(shape) <= _LONGEST_DATE and (form := _form_of(shape.decode())):
                self._read(form, [cells[position] for position in positions], np.array(positions))

    def days(self, day_first: bool) -> NDArray[np.float64]:
        """NaN for a cell that is no date. `day_first` settles 01/02/2024. The time of day is the fraction."""
        swapped = self._either_way & (not day_first)
        month = np.where(swapped, self._day, self._month)
        day = np.where(swapped, self._month, self._day)
        return _days(self._year, month, day) + self._seconds / _DAY

    def proven_day_first(self) -> bool | None:
        """Whether days stand before months, if a number above 12 shows it."""
        lead = int((self._day[self._either_way] > 12).sum() - (self._month[self._either_way] > 12).sum())
        return lead > 0 if lead else None

    def likely_day_first(self) -> tuple[bool, bool]:
        """The same, guessed where nothing proves it; and whether that guess is in doubt."""
        proven = self.proven_day_first()
        if proven is not None or not self._either_way.any():
            return bool(proven), False
        firsts = set(self._day[self._either_way])
        seconds = set(self._month[self._either_way])
        if firsts != seconds and {1} in (firsts, seconds):  # Monthly figures are dated the first.
            return firsts == {1}, False
        return self._dotted, not self._dotted  # Nobody writes the month first with dots.

    def may_be_year_first(self) -> bool:
        """As in 24-01-31: what were taken for years run from 1 to 31, and the days hardly vary."""
        short = self._either_way & self._short_year
        years = np.unique(self._year[short] % 100)
        days = np.unique(self._day[short])
        return len(years) >= 20 and years[0] >= 1 and years[-1] <= 31 and len(days) <= len(years) / 2

    def _read(self, form: re.Match[str], cells: list[str], positions: Array) -> None:
        written = {field for field, text in form.groupdict().items() if text}
        digits = np.array(cells).view(np.int32).reshape(len(cells), -1) - ord("0")

        def number(field: str) -> Any:
            if field not in written:
                return 0
            start, end = form.span(field)
            return digits[:, start:end] @ 10 ** np.arange(end - start - 1, -1, -1)

        year = number("year")
        month = number("month")
        day = number("day")
        hour = number("hour")
        if len(form["year"]) == 2:
            year += np.where(year < 50, 2000, 1900)
        if "half" in written:
            hour = hour % 12 + (12 if form["half"].lower() == "p" else 0)
        seconds = 3600 * hour + 60 * number("minute") + number("second")
        if "fraction" in written:
            seconds = seconds + number("fraction") / 10 ** len(form["fraction"])
        if "name" in written:
            month = month_number(form["name"])
        elif "quarter" in written:
            month = 3 * number("quarter") - 2
        elif "week" in written:  # The first week is the one that holds 4 January.
            month = np.where(number("week") <= 53, 1, 0)
            seconds = _DAY * (3 - weekday(_days(year, 1, 4)) + 7 * (number("week") - 1))
        if "day" not in written:  # Codes such as 4711-03 have this shape too.
            day = np.where((year >= 1900) & (year < 2100), 1, 0)
        self._year[positions], self._month[positions], self._day[positions] = year, month, day
        self._seconds[positions] = seconds
        self._short_year[positions] = len(form["year"]) == 2
        if form.re is _YEAR_LAST:
            self._either_way[positions] = True
            self._dotted = form.string[form.end("day")] == "."


def parse_date(cell: str, day_first: bool) -> float:
    return float(Dates([cell]).days(day_first)[0])


def dates_from_numbers(numbers: ArrayLike) -> NDArray[np.float64]:
    """Spreadsheet serial numbers, 202401, 20240131, 20240131235959 and Unix times. NaN for other numbers."""
    values = np.asarray(numbers, np.float64)
    days = np.full(len(values), np.nan)

    def between(low: float, high: float) -> NDArray[np.bool_]:
        return (values >= low) & (values < high)

    serial = between(10_000, 80_000)
    days[serial] = values[serial] - _SPREADSHEET_EPOCH
    months = between(190_001, 210_000)
    days[months] = _from_digits(100 * values[months] + 1)
    whole_days = between(18_000_101, 22_001_232)
    days[whole_days] = _from_digits(values[whole_days])
    timed = between(1.9e13, 2.1e13)
    clock = values[timed] % 1e6
    seconds = 3600 * (clock // 10_000) + 60 * (clock // 100 % 100) + clock % 100
    days[timed] = _from_digits(values[timed] // 1e6) + seconds / _DAY
    for per_second in (1, 1e3, 1e6, 1e9):
        unix = between(1e8 * per_second, 5e9 * per_second)
        days[unix] = values[unix] / (_DAY * per_second)
    return days


def weekday(days: Array) -> Array:
    """Monday is 0."""
    return np.asarray((np.floor(days) + 3) % 7)


def spell_date(days: float) -> str:
    return (date(1970, 1, 1) + timedelta(math.floor(days))).isoformat()


@lru_cache(maxsize=2**10)
def _form_of(shape: str) -> re.Match[str] | None:
    for form in (_YEAR_LAST, *_OTHER_FORMS):
        found = form.fullmatch(shape)
        if found and ("name" not in form.groupindex or month_number(found["name"])):
            return found
    return None


def _from_digits(numbers: Array) -> NDArray[np.float64]:
    """From numbers such as 20240131."""
    whole = numbers.astype(np.int64)
    return _days(whole // 10_000, whole // 100 % 100, whole % 100)


def _days(year: Array, month: Array | int, day: Array | int) -> NDArray[np.float64]:
    """NaN where there is no such day."""
    months = 12 * (year - 1970) + month - 1
    first, following = (
        each.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) for each in (months, months + 1)
    )
    exists = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(exists, first + day - 1, np.nan)
