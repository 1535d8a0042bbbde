"""The names of the months, in English and in other languages."""

from collections import defaultdict
from functools import cache

_ENGLISH = "january february march april may june july august september october november december"
# Croatian is left out: its "listopad" is October, where that of Polish and Czech is November.
_LANGUAGES = "bg ca cs da de de_AT el es et fi fr hu id it nb nl pl pt ro ru sk sl sv tr uk"


def month_number(name: str) -> int | None:
    """From 1 to 12, for a month's name or its abbreviation."""
    key = _key(name)
    for number, month in enumerate(_ENGLISH.split(), 1):
        if len(key) >= 3 and month.startswith(key):
            return number
    return _foreign_months().get(key)


@cache
def _foreign_months() -> dict[str, int]:
    from babel.dates import get_month_names

    meanings = defaultdict(set, mrz={3})  # German Excel's own abbreviation.
    for language in _LANGUAGES.split():
        for context in ("format", "stand-alone"):  # Many languages inflect a month within a date.
            for width in ("wide", "abbreviated"):
                for number, name in get_month_names(width, context, language).items():
                    meanings[_key(name)].add(number)
    return {name: numbers.pop() for name, numbers in meanings.items() if len(numbers) == 1}


def _key(name: str) -> str:
    return name.casefold().removeprefix("de ").removeprefix("d’").removesuffix(".")
