"""Guessing what each column is for, with a reason that the user can check."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import is_bound, is_clock, name_words, spell_number
from mlp_tui.cells.spelling import learn_vocabulary
from mlp_tui.cells.tidy import as_numbers, is_text
from mlp_tui.problem.dataset import Column, Role
from mlp_tui.problem.features import MAX_CATEGORIES
from mlp_tui.text import counted

_ID_WORDS = {"id", "uuid", "guid", "identifier"}
_SERIAL_WORDS = {"number", "no", "nr", "code", "key"}
_ID_NAME = re.compile(
    r"(?:user|customer|client|student|employee|person|record|order|item|case|sample|family)id"
    r"|(?:subject|patient|participant|respondent)(?:id)?|(?:zip|post|postal)code|zip|(?:tele)?phone"
)
_QUANTITY = re.compile(r"NO|(?i:.*(?:atomic|mass|chromosome|copy|octane|reynolds|total)[\W_]*number)")
_NOTE_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "description"}
_TIME_WORDS = {"date", "datetime", "timestamp"}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})(?:[T ,].*)?|\d\d?:\d\d:\d\d.*",
    re.IGNORECASE,
)
_FEW_VALUES = 10
_SAMPLE_ROWS = 5_000


def guess_role(column: pd.Series, first: bool) -> tuple[Role, str]:
    if not is_text(column):
        return _guess_numbers(column.to_numpy(), str(column.name), first)
    counts = column.value_counts()
    counts = counts[counts > 0]
    if not _are_numbers(counts):
        return _guess_words(column, counts)
    numbers = as_numbers(column)
    if is_clock(counts.index[0]) and (np.diff(numbers) > 0).mean() > 0.9:
        return "dropped", "times, in the order of the rows"
    return _guess_numbers(numbers, str(column.name), first)


def describe(column: pd.Series, role: Role, why: str) -> Column:
    values = column.iloc[:200].dropna().unique()[:4]
    sample = ", ".join(value[:40] if is_text(column) else spell_number(value) for value in values)
    gaps = np.isnan(as_numbers(column)).sum() if role == "number" else column.isna().sum()
    if gaps and role in ("number", "category"):
        why += f"; {gaps:,} missing"
    return Column(str(column.name), role, why, sample)


def repeats_label(column: pd.Series, labels: NDArray[np.int32], classes: int) -> bool:
    """Whether the column is the label under other names, give or take a few slips and gaps."""
    if column.iloc[:_SAMPLE_ROWS].nunique() > 2 * classes + 2 or len(labels) < _FEW_VALUES:
        return False
    for step in (1 + len(labels) // _SAMPLE_ROWS, 1):  # Most columns fail on a sample, at little cost.
        codes, values = pd.factorize(column.iloc[::step])
        if not 0 < len(values) <= 2 * classes + 2:
            return False
        pairs = labels[::step].astype(np.int64) * (len(values) + 1) + codes + 1
        table = np.bincount(pairs, minlength=classes * (len(values) + 1)).reshape(classes, -1)
        # A gap can stand for one class, as in a column that holds "x" or nothing.
        if not (_one_to_one(table) or ((codes >= 0).mean() > 0.5 and _one_to_one(table[:, 1:]))):
            return False
    return True


def decides_label(numbers: NDArray[Any], labels: NDArray[np.int32]) -> bool:
    """Whether each class has a range of this column to itself, in too many rows for chance."""
    if len(labels) < 200:
        return False
    for step in (1 + len(labels) // _SAMPLE_ROWS, 1):
        values, classes = numbers[::step].astype(np.float64), labels[::step]
        lows, highs = np.full((2, classes.max() + 1), np.nan)
        np.fmin.at(lows, classes, values)
        np.fmax.at(highs, classes, values)
        present = np.bincount(classes) > 0
        if present.sum() > 1 and not (np.sort(highs[present])[:-1] < np.sort(lows[present])[1:]).all():
            return False
    return True


def category_decides_label(column: pd.Series, labels: NDArray[np.int32]) -> bool:
    """Whether each category belongs to one class, in too many rows for chance."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    usual = np.zeros(len(values), labels.dtype)
    usual[codes] = labels
    return len(labels) >= max(50, 5 * len(values)) and bool((usual[codes] == labels).all())


def _are_numbers(counts: pd.Series) -> bool:
    """Whether a column with these counts of its values is one of numbers, whatever words it holds."""
    # Bounds are read among numbers, but do not make a column one of numbers: "<50" and ">50" are categories.
    numeric = ~np.isnan(as_numbers(pd.Series(counts.index))) & ~np.array([*map(is_bound, counts.index)], bool)
    share = counts[numeric].sum() / max(1, counts.sum())
    if numeric.sum() <= _FEW_VALUES:
        return bool(share >= 0.97)
    return bool(share >= (0.5 if (~numeric).sum() <= 3 else 0.8))


def _is_named_id(words: list[str]) -> bool:
    return bool(_ID_WORDS & {*words[:1], *words[-1:]} or _ID_NAME.fullmatch("".join(words)))


def _one_to_one(table: NDArray[np.intp]) -> bool:
    table = table[table.sum(axis=1) >= 3]  # A mistyped label proves nothing either way.
    usual = table.argmax(axis=1)
    return len(set(usual)) == len(table) > 1 and bool((table.max(axis=1) >= 0.97 * table.sum(axis=1)).all())


def _guess_numbers(numbers: NDArray[Any], name: str, first: bool) -> tuple[Role, str]:
    values = numbers[~np.isnan(numbers)] if numbers.dtype.kind == "f" else numbers
    if not len(values):
        return "dropped", "empty"
    low, high = values.min(), values.max()
    if low == high:
        return _guess_constant(len(values), len(numbers))
    words = name_words(name)
    if numbers.dtype.kind != "f" or (values == np.round(values)).all():
        if _is_named_id(words):
            distinct = len(pd.unique(values))
            if distinct <= min(max(2, len(values) / 10), 30):
                return "category", f"{distinct} codes, by its name"
            return "dropped", "an id, by its name"
        if reason := _why_serial(values, name, first):
            return "dropped", reason
    if _TIME_WORDS & set(words[:1] + words[-1:]) and low > 10_000:
        return "dropped", "dates"
    return "number", f"numbers from {low:.6g} to {high:.6g}"


def _why_serial(values: NDArray[Any], name: str, first: bool) -> str | None:
    """Why these whole numbers only tell the rows apart, if that is all they do."""
    rows, span = len(values), float(values.max()) - float(values.min()) + 1
    if rows < 5 or span < rows / 4:
        return None
    distinct, words = len(pd.unique(values)), name_words(name)
    nameless = words[:1] in ([], ["column"], ["unnamed"], ["index"], ["row"]) or words[0].isdigit()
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
    if counting or (_SERIAL_WORDS & set(words[-1:]) and distinct > 30 and not _QUANTITY.fullmatch(name)):
        return "a serial number"
    lower, middle, upper = np.percentile(values, (25, 50, 75))
    # Serial numbers are long and close together; measurements that large spread widely.
    long = middle >= (100_000 if first or nameless else 1_000_000)  # Air pressure in pascals has six digits.
    if distinct > 0.9 * rows and long and (upper - lower < middle / 20 or (first and nameless)):
        return "an id: long numbers that hardly repeat"
    return None


def _guess_words(column: pd.Series, counts: pd.Series) -> tuple[Role, str]:
    distinct, filled, words = len(counts), int(counts.sum()), name_words(str(column.name))
    if not distinct:
        return "dropped", "empty"
    sample = [str(value) for value in counts.index[:200]]
    if sum(bool(_DATE.fullmatch(value)) for value in sample) > 0.8 * len(sample):
        return "dropped", "dates"
    rare = (counts <= 2).mean() >= 0.3
    sentences = distinct > 4 and rare and np.mean([len(value.split()) for value in sample]) >= 4
    if sentences or (_NOTE_WORDS & set(words[-1:]) and (rare or filled < len(column) / 2)):
        return "dropped", "free text"
    if distinct > max(filled / 2, _FEW_VALUES) or distinct == filled > 4:
        return "dropped", f"names or ids: {distinct:,} different values in {counted(filled, 'row')}"
    if _is_named_id(words) and distinct > 30:
        return "dropped", "an id, by its name"
    if distinct > MAX_CATEGORIES:
        return "dropped", f"{distinct:,} different values, past the limit of {MAX_CATEGORIES:,} categories"
    distinct = len(learn_vocabulary(column).values)
    return _guess_constant(filled, len(column)) if distinct == 1 else ("category", f"{distinct} categories")


def _guess_constant(filled: int, rows: int) -> tuple[Role, str]:
    if min(filled, rows - filled) >= max(3, rows / 20):
        return "category", "a mark that is there or not"
    return "dropped", "constant"
