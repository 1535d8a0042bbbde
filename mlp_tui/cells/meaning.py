"""What the text of a cell means: a gap, a number, an amount with a unit, or one spelling of a word."""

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
SHORT_CLOCK = "h:mm"
_CLOCK_FORMS = {1: SHORT_CLOCK, 2: "h:mm:ss"}  # By their colons.
_TIME_OF_DAY = re.compile(r"(1[0-2]|0?\d)(:[0-5]\d(?::[0-5]\d)?) ?([ap])\.?m\.?", re.IGNORECASE)
_DAYS_AND_CLOCK = re.compile(r"(\d{1,6}) days?,? (\d\d?:\d\d:.+)")
_FEET_AND_INCHES = re.compile(r"""(\d) ?(?:['’′]|ft\.?) ?(1[01]|0?\d) ?(?:["”″]|''|in\.?)?""")
_MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
# A quick first test, which every number passes and dates, codes and sentences do not.
_NUMBER_LIKE = re.compile(
    r"\D{0,9}+\d[\d\s.,'’．，]*+(?:[eE][+−-]?\d+)?[^\da-z]{0,6}k?|\D{0,4}(?i:inf|infinity)"
)
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad]")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def trimmed(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    text = " ".join(cell.split()) if "  " in cell else cell.strip()
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" else text


def is_gap(cell: str, among_numbers: bool = True) -> bool:
    return cell.lower() in (_GAPS_AMONG_NUMBERS if among_numbers else _GAPS)


def parse_number(cell: str, decimal: str = ".") -> float | None:
    """The cell's value. `decimal` settles "1,234" and "1.234"; other spellings speak for themselves."""
    if not _NUMBER_LIKE.fullmatch(cell):
        return None
    text = _bare(cell)
    for mark in (decimal, "," if decimal == "." else "."):
        if _NUMBER[mark].fullmatch(text):
            for grouping in ("," if mark == "." else ".", " ", "'", "’"):
                text = text.replace(grouping, "")
            return float(text.replace(",", "."))
    return None


@lru_cache(maxsize=2**12)
def is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of the numbers prove to be the decimal one, if any does."""
    lead = sum(bool(_NUMBER["."].fullmatch(t)) - bool(_NUMBER[","].fullmatch(t)) for t in map(_bare, cells))
    return None if lead == 0 else "." if lead > 0 else ","


def amounts(cells: Sequence[str]) -> dict[int, float]:
    """By position, the values of cells such as "39.1 mm", "<0.5" (its bound), "1:30" (90) and 5'11" (71)."""
    texts = _measured(cells)
    values: dict[int, float] = {}
    for position, cell in enumerate(cells):
        if position in texts:
            continue
        if bound := _BOUND.fullmatch(cell):
            texts[position] = bound[1] or bound[2]
        elif height := _FEET_AND_INCHES.fullmatch(cell):
            values[position] = 12 * int(height[1]) + int(height[2])
        elif (time := _clock_value(cell)) is not None:
            values[position] = time
    decimal = decimal_mark(texts.values()) or "."
    numbers = {position: parse_number(text, decimal) for position, text in texts.items()}
    return values | {position: number for position, number in numbers.items() if number is not None}


def parse_abbreviated(cell: str) -> float | None:
    """The value of a cell such as "1.2K" or "€3M"."""
    number = parse_number(cell[:-1].rstrip()) if cell[-1:] in _MAGNITUDES else None
    return None if number is None else round(number * _MAGNITUDES[cell[-1]], 6)


def are_abbreviated(cells: Sequence[str]) -> bool:
    """Whether these are amounts such as "950", "1.2K" and "3M". One letter throughout is just a unit."""
    short = [cell for cell in cells if parse_abbreviated(cell) is not None]
    plain = sum(map(is_number, cells))
    if not short or len(cells) <= 10 or len(short) + plain < 0.9 * len(cells):
        return False
    if signs_on(short):
        return True
    letters = {cell[-1].upper() for cell in short}
    return len(letters) > 1 or (letters == {"K"} and plain > 0)


def is_bound(cell: str) -> bool:
    return bool(_BOUND.fullmatch(cell))


def is_clock(cell: str) -> bool:
    return _clock_value(cell) is not None


def clock_form(cells: Sequence[str]) -> str | None:
    """How all the times among these cells are written, if that is one way. It is their unit, in effect."""
    colons = {cell.count(":") for cell in cells if is_clock(cell)}
    return _CLOCK_FORMS[colons.pop()] if len(colons) == 1 else None


def spell_number(value: float) -> str:
    number = float(value)
    return str(int(value)) if number.is_integer() and abs(number) < 1e18 else repr(number)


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
    for cell in filter(_NUMBER_LIKE.fullmatch, cells):
        if found := _SIGN.search(unicodedata.normalize("NFKC", cell)):
            sign = _SAME_SIGN.get(found[0], found[0])
            if sign not in signs and is_number(cell.rstrip("kKMB")):
                signs.add(sign)
    return tuple(sorted(signs))


def _clock_value(cell: str) -> float | None:
    """A time, counted in the unit of its last field: "1:30" is 90, and "1:30 PM" is 810."""
    if ":" not in cell:
        return None
    days = 0
    if time := _TIME_OF_DAY.fullmatch(cell):
        cell = f"{int(time[1]) % 12 + (12 if time[3].lower() == 'p' else 0)}{time[2]}"
    elif duration := _DAYS_AND_CLOCK.fullmatch(cell):
        days, cell = int(duration[1]), duration[2]
    clock = _CLOCK.fullmatch(cell)
    if not clock:
        return None
    return 86_400 * days + 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3])


def _unit(match: re.Match[str]) -> str:
    """In lower case, and in the singular."""
    unit = match[2].lower()
    return unit[:-1] if len(unit) > 2 and unit[-1] == "s" and unit[-3:-1].isalpha() else unit


def _measured(cells: Sequence[str]) -> dict[int, str]:
    """By position, what stands before the usual unit."""
    usual = usual_unit(cells)
    matches = enumerate(map(_MEASURED.fullmatch, cells))
    return {position: match[1] for position, match in matches if match and _unit(match) == usual}


def _bare(cell: str) -> str:
    """Without a currency or percent sign, and with a minus for a debit's brackets."""
    if len(cell) > _LONGEST_NUMBER:
        return ""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").strip()
    if debit := _DEBIT.match(text):
        text = f"-{debit[1]}"
    return _ORNAMENT.sub("", text)
