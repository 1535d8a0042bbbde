"""Columns that only tell rows or subjects apart."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import name_words

_ID_WORDS = {"id", "uuid", "guid", "identifier"}
_SUBJECT = re.compile(
    r"(?:subject|subj|patient|participant|respondent|speaker)(?:id|no|nr|num|number|code|name)?"
    r"|(?:user|customer|client|student|employee|person|family|household|animal)(?:id|no|nr|number)"
)
_THING = re.compile(r"(?:record|order|item|case|sample)id|(?:tele)?phone")
_POSTCODE = re.compile(r"(?:zip|post|postal)code|zip")
_PLACE = re.compile(r"city|town|district|county|state|province|region|country")
_QUANTITY = re.compile(r"NO|(?i:.*(?:atomic|mass|chromosome|copy|octane|reynolds|total)[\W_]*number)")
_TELLING_TIES = 7  # So many are expected by chance, that none at all is a one-in-a-thousand event.


def is_named_subject(name: str) -> bool:
    return bool(_SUBJECT.fullmatch("".join(name_words(name))))


def is_named_place(name: str) -> bool:
    """New rows will come from the same places, so a place is no subject."""
    letters = "".join(name_words(name))
    return bool(_PLACE.fullmatch(letters) or _POSTCODE.fullmatch(letters))


def is_named_id(name: str) -> bool:
    words = name_words(name)
    if _ID_WORDS & {*words[:1], *words[-1:]}:
        return True
    return any(pattern.fullmatch("".join(words)) for pattern in (_THING, _SUBJECT, _POSTCODE))


def why_serial(values: NDArray[Any], name: str, first: bool) -> str | None:
    """Why these whole numbers only tell the rows apart, if that is all they do."""
    rows = len(values)
    span = float(values.max()) - float(values.min()) + 1
    years = values.min() >= 1700 and 1980 <= values.max() <= 2050
    if rows < 5 or span < rows / 4 or years:
        return None
    distinct, words = len(pd.unique(values)), name_words(name)
    nameless = words[:1] in (["column"], ["unnamed"], ["index"], ["row"]) or not re.search(r"[^\W\d]", name)
    counting = (np.diff(values) == 1).mean() >= 0.8
    if distinct == rows and (counting or (span == rows and (nameless or (first and rows >= 30)))):
        return "a row index"
    if rows < 20 or distinct < rows / 4:
        return None
    if (
        first
        and distinct == rows
        and (words[:1] in (["unnamed"], ["index"]) or (nameless and span < 3 * rows))
    ):
        return "a row index"
    if counting or (words[-1:] in (["code"], ["key"]) and distinct > 30):
        return "a serial number"
    # A count such as a visit's number repeats as often as chance has it. A serial number does not.
    if (
        words[-1:] in (["number"], ["no"], ["nr"])
        and distinct > 0.95 * rows
        and not _QUANTITY.fullmatch(name)
    ):
        return "a serial number"
    lower, middle, upper = np.percentile(values, (25, 50, 75))
    # Serial numbers are long and close together; measurements that large spread widely.
    long = middle >= (100_000 if first or nameless else 1_000_000)  # Air pressure in pascals has six digits.
    if distinct > 0.9 * rows and long and (upper - lower < middle / 20 or (first and nameless)):
        return "an id: long numbers that hardly repeat"
    steps = np.sign(np.diff(values))
    rising = abs(steps.mean()) >= 0.95
    even = upper - lower >= 0.4 * span
    ties_by_chance = (rows / 2) ** 2 / 2 / max(1, upper - lower)  # Within the middle half.
    if (
        distinct >= 0.99 * rows
        and rising
        and ((first and even) or ties_by_chance >= 2 + 3 * (rows - distinct))
    ):
        return "an id: it rises from row to row"
    if distinct == rows and ties_by_chance >= _TELLING_TIES:
        return "an id: whole numbers close together that never repeat"
    if distinct == rows and _evenly_spaced(values):
        return "an id: whole numbers that are spaced too evenly for measurements"
    return None


def _evenly_spaced(values: NDArray[Any]) -> bool:
    """Between sorted measurements, the gaps vary by as much as their mean. Those of a counter vary less.

    Gaps that hardly vary at all may be an experiment's doses.
    """
    gaps = np.diff(np.sort(values).astype(np.float64))
    return bool(0.2 < gaps.std() / gaps.mean() < min(0.8, 1 - 3.5 / len(gaps) ** 0.5))
