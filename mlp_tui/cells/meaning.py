"""What the text of one cell means: a gap, a number, or one spelling of a word."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

_GAPS = frozenset(
    {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# Among words these can be answers ("None", the "-" beside a "+"), so only among numbers are they gaps.
_DASHES = {"-", "--", "---", "–", "—"}
_GAPS_AMONG_NUMBERS = _GAPS | _DASHES | {".", "..", "*", "none", "nil", "missing", "unknown"}

_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|{lakhs}|\d+)"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?|[+-]?(?i:inf|infinity)",
        re.ASCII,
    )
    for mark, group, lakhs in ((".", ",", r"[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", "(?!)"))
}
_CURRENCIES = "USD|EUR|GBP|CHF|INR|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|SGD|HKD"
_ORNAMENT = re.compile(rf"(?:[A-Z]{{0,2}}\$|[€£¥₹₩₱₦₽₺]|^(?:{_CURRENCIES}|Rs\.?|kr\.?)) ?| ?[€%]$")
_SIGN = re.compile(rf"[A-Z]{{0,2}}\$|[€£¥₹₩₱₦₽₺%]|{_CURRENCIES}|Rs|kr")
_SAME_SIGN = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "Rs": "₹", "JPY": "¥"}
_LONGEST_NUMBER = 400  # Longer cells are never tried, since some patterns take quadratic time.
_DEBIT = re.compile(r"^\((?=.*[$€£.,])(.*\d.*)\)$")  # A bare (1) is more likely a code.
_MEASURED = re.compile(r"([+-]?[\d.,]*\d) ?((?:[^\W\d]|[°/]){1,10}|sq\.? ?(?:ft|m)\.?|years? old)")
_BOUND = re.compile(r"(?:[<>]=?|[≤≥~]) ?(.+)|(.+)\+")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d(?:\.\d+)?)", re.ASCII)
_PAIR = re.compile(r"(\d{1,9}(?:[.,]\d+)?) ?[/x×] ?(\d{1,9}(?:[.,]\d+)?)(?: ?[^\W\d]{1,10})?", re.ASCII)
_DATE_OR_TIME = re.compile(r"\d[-/:]\d")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad"))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def trimmed(cell: str) -> str:
    if cell.isascii() and cell.isalnum():  # Only for speed.
        return cell
    text = " ".join(unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).split())
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" else text


def is_gap(cell: str, among_numbers: bool = True) -> bool:
    return cell.lower() in (_GAPS_AMONG_NUMBERS if among_numbers else _GAPS)


@lru_cache(maxsize=2**12)
def parse_number(cell: str, decimal: str = ".") -> float | None:
    """The cell's value. `decimal` settles "1,234" and "1.234"; other spellings speak for themselves."""
    if _DATE_OR_TIME.search(cell):  # Only for speed: these hardly repeat.
        return None
    text = _bare(cell)
    for mark in (decimal, "," if decimal == "." else "."):
        if _NUMBER[mark].fullmatch(text):
            grouping = "[, '’]" if mark == "." else "[. '’]"
            return float(re.sub(grouping, "", text).replace(",", "."))
    return None


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of the numbers prove to be the decimal one, if any does."""
    lead = sum(bool(_NUMBER["."].fullmatch(t)) - bool(_NUMBER[","].fullmatch(t)) for t in map(_bare, cells))
    return None if lead == 0 else "." if lead > 0 else ","


def amounts(cells: Sequence[str]) -> dict[int, float]:
    """By position, the values of cells such as "39.1 mm", "<0.5" (its bound) and "1:30" (90)."""
    texts = _measured(cells)
    texts |= {at: bound[1] or bound[2] for at, cell in enumerate(cells) if (bound := _BOUND.fullmatch(cell))}
    decimal = decimal_mark(texts.values()) or "."
    values = {at: value for at, text in texts.items() if (value := parse_number(text, decimal)) is not None}
    for position, cell in enumerate(cells):
        if clock := _CLOCK.fullmatch(cell):
            values[position] = 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3])
    return values


def parse_pair(cell: str) -> tuple[float, float]:
    """The two numbers of a cell such as "120/80" or "1920x1080", or else NaN twice."""
    pair = _PAIR.fullmatch(cell)
    if not pair:
        return math.nan, math.nan
    return float(pair[1].replace(",", ".")), float(pair[2].replace(",", "."))


def is_bound(cell: str) -> bool:
    return bool(_BOUND.fullmatch(cell))


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.fullmatch(cell))


def spell_number(value: float) -> str:
    return str(int(value)) if abs(float(value)) < 1e18 and value == int(value) else repr(float(value))


@lru_cache(maxsize=2**15)
def spelling_key(cell: str) -> str:
    """What all the spellings of one value or name share, whatever their case and spacing."""
    number = parse_number(cell)
    if number is not None:
        return spell_number(number)
    folded = unicodedata.normalize("NFKC", cell).casefold()
    return re.sub(r"[\s_]+|\.$", "", folded) or folded


def natural_order(cell: str) -> tuple[bool, float, str, str]:
    """Numbers by value, then words alphabetically; a change of case moves nothing."""
    number = parse_number(cell)
    return number is None, number or 0.0, spelling_key(cell), cell


def name_words(name: str) -> list[str]:
    """The lower-case words of a column name: "PassengerId" holds "passenger" and "id"."""
    return [word.lower() for word in _WORD.findall(name)]


def usual_unit(cells: Sequence[str]) -> str | None:
    """The unit of most cells that have one."""
    units = [_unit(match) for cell in cells if (match := _MEASURED.fullmatch(cell))]
    return next((unit for unit, count in Counter(units).most_common(1) if count >= 0.8 * len(units)), None)


def mixed_units(cells: Sequence[str]) -> tuple[str, ...]:
    """The few units of cells such as "70 kg" and "154 lb", if there are several. "12A" is a seat."""
    matches = [match for cell in cells if (match := _MEASURED.fullmatch(cell)) and not cell[-2].isdigit()]
    units = {*map(_unit, matches), *signs_on(cells)}
    valued = len(matches) + sum(map(is_number, cells))
    many = valued >= 0.9 * len(cells) and len({match[1] for match in matches}) > 20
    return tuple(sorted(units)) if many and 2 <= len(units) <= 5 else ()


def signs_on(cells: Iterable[str]) -> tuple[str, ...]:
    """The currency and percent signs that the numbers among these cells carry."""
    signs: set[str] = set()
    for cell in cells:
        if found := _SIGN.search(unicodedata.normalize("NFKC", cell)):
            sign = _SAME_SIGN.get(found[0], found[0])
            if sign not in signs and is_number(cell):
                signs.add(sign)
    return tuple(sorted(signs))


def _unit(match: re.Match[str]) -> str:
    return re.sub(r"(?<=\w\w)s$", "", match[2].lower())


def _measured(cells: Sequence[str]) -> dict[int, str]:
    """By position, what stands before the usual unit."""
    usual, matches = usual_unit(cells), enumerate(map(_MEASURED.fullmatch, cells))
    return {position: match[1] for position, match in matches if match and _unit(match) == usual}


def _bare(cell: str) -> str:
    if len(cell) > _LONGEST_NUMBER:
        return ""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").strip()
    return _ORNAMENT.sub("", _DEBIT.sub(r"-\1", text))
