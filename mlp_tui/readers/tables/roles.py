"""Guessing what each column is for, with a reason that the user can check."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.dates import Dates, dates_from_numbers, spell_date
from mlp_tui.cells.meaning import is_bound, is_clock, name_words, spell_number
from mlp_tui.cells.pairs import are_pairs
from mlp_tui.cells.spelling import learn_vocabulary
from mlp_tui.cells.tidy import as_dates, as_numbers, dates_in, is_text
from mlp_tui.problem.dataset import Column, Role
from mlp_tui.problem.features import MAX_CATEGORIES
from mlp_tui.readers.tables.identifiers import is_named_id, why_serial
from mlp_tui.text import counted

CLOCK_TIMES = "times, in the order of the rows"
AMOUNTS = "amounts in"
FEATURE_ROLES = ("number", "category", "date", "pair")
_NOTE_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "description"}
_DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha", "dob"}
_TIME_WORDS = {"time", "day", "when", "created", "updated", "ts"}
_MONEY_WORDS = {"salary", "income", "price", "pay", "wage", "cost", "amount", "revenue", "sales"}
_YEAR_1995, _YEAR_2010, _YEAR_2035 = 9_131, 14_610, 23_741  # In days since 1970.
_FEW_VALUES = 10
_ENOUGH_VALUES = 5_000


def guess_role(column: pd.Series, first: bool) -> tuple[Role, str]:
    if not is_text(column):
        return _guess_numbers(column.to_numpy(), str(column.name), first)
    counts = column.value_counts()
    counts = counts[counts > 0]
    if not _are_numbers(counts, column):
        return _guess_words(column, counts)
    numbers = as_numbers(column)
    if is_clock(counts.index[0]) and (np.diff(numbers) > 0).mean() > 0.9:
        return "dropped", CLOCK_TIMES
    return _guess_numbers(numbers, str(column.name), first)


def describe(column: pd.Series, role: Role, why: str) -> Column:
    if is_text(column):
        sample = ", ".join(value[:40] for value in column.dropna().unique()[:4])
    else:
        values = pd.unique(column.to_numpy()[:200])
        sample = ", ".join(map(spell_number, values[~np.isnan(values)][:4]))
    gaps = np.count_nonzero(pd.isna(as_numbers(column) if role == "number" else column))
    if gaps and role in FEATURE_ROLES:
        why += f"; {gaps:,} missing"
    return Column(str(column.name), role, why, sample)


def _are_numbers(counts: pd.Series, column: pd.Series) -> bool:
    """Whether a column with these counts of its values is one of numbers, whatever words it holds."""
    if len(counts) > _ENOUGH_VALUES:
        sample = column.dropna().sample(_ENOUGH_VALUES, random_state=0)
        counts = sample.cat.remove_unused_categories().value_counts()
    # Bounds are read among numbers, but do not make a column one of numbers: "<50" and ">50" are categories.
    numeric = ~np.isnan(as_numbers(pd.Series(counts.index))) & ~np.array([*map(is_bound, counts.index)], bool)
    share = counts[numeric].sum() / max(1, counts.sum())
    if numeric.sum() <= _FEW_VALUES:
        return bool(share >= 0.97)
    return bool(share >= (0.5 if (~numeric).sum() <= 3 else 0.8))


def _guess_numbers(numbers: NDArray[Any], name: str, first: bool) -> tuple[Role, str]:
    values = numbers[~np.isnan(numbers)] if numbers.dtype.kind == "f" else numbers
    if not len(values):
        return "dropped", "empty"
    low, high = values.min(), values.max()
    if low == high:
        return _guess_constant(len(values), len(numbers))
    if _are_numbered_dates(values, name):
        return "date", _between(*dates_from_numbers([low, high]))
    if numbers.dtype.kind != "f" or (values == np.round(values)).all():
        if is_named_id(name):
            distinct = len(pd.unique(values))
            if distinct <= min(max(2, len(values) / 10), 30):
                return "category", f"{distinct} codes, by its name"
            return "dropped", "an id, by its name"
        if reason := why_serial(values, name, first):
            return "dropped", reason
    return "number", f"numbers from {low:.6g} to {high:.6g}"


def _are_numbered_dates(values: NDArray[Any], name: str) -> bool:
    """Dates that a program wrote as numbers. Without a telling name, they must hardly be anything else."""
    low, high = dates_from_numbers([values.min(), values.max()])
    if not high - low < 50_000:
        return False
    sample = values[:: 1 + len(values) // 200].astype(np.float64)
    if np.isnan(dates_from_numbers(sample)).any():
        return False
    words, serial = set(name_words(name)), values.max() < 80_000
    if _DATE_WORDS & words or (_TIME_WORDS & words and low > _YEAR_1995):
        return True
    recent = low > _YEAR_1995 and high < _YEAR_2035 and len(set(sample)) >= 20 and not is_named_id(name)
    if not recent or (sample % 10 == 0).mean() > 0.5 or _MONEY_WORDS & words:
        return False
    if serial:  # A rising id could lie in the same range, but a salary's spread is wider.
        whole = not (sample % 1).any()
        return bool(whole and low > _YEAR_2010 and high - low < 3_700 and (np.diff(values) <= 0).any())
    # Any large number could be a Unix time, but few have the digits of 20240131 or 20240131235959.
    return bool((values.max() < 1e8 or 1e13 < values.max() < 1e14) and high - low > 60)


def _guess_words(column: pd.Series, counts: pd.Series) -> tuple[Role, str]:
    distinct = len(counts)
    filled = int(counts.sum())
    words = name_words(str(column.name))
    if not distinct:
        return "dropped", "empty"
    sample = [str(value) for value in counts.index[:200]]
    if _are_dates(sample):
        days = as_dates(column, dates_in(column).likely_day_first()[0])
        return "date", _between(np.nanmin(days), np.nanmax(days))
    if are_pairs(sample, repeating=distinct < 0.9 * filled) and not is_named_id(str(column.name)):
        return "pair", "two numbers in each cell"
    rare = (counts <= 2).mean() >= 0.3
    sentences = distinct > 4 and rare and np.mean([len(value.split()) for value in sample]) >= 4
    if sentences or (_NOTE_WORDS & set(words[-1:]) and (rare or filled < len(column) / 2)):
        return "dropped", "free text"
    if distinct > max(filled / 2, _FEW_VALUES) or distinct == filled > 4:
        return "dropped", f"names or ids: {distinct:,} different values in {counted(filled, 'row')}"
    if is_named_id(str(column.name)) and distinct > 30:
        return "dropped", "an id, by its name"
    if distinct > MAX_CATEGORIES:
        return "dropped", f"{distinct:,} different values, past the limit of {MAX_CATEGORIES:,} categories"
    distinct = len(learn_vocabulary(column).values)
    return _guess_constant(filled, len(column)) if distinct == 1 else ("category", f"{distinct} categories")


def _are_dates(sample: list[str]) -> bool:
    # Set-10, Set-11 and Set-12 are no Septembers.
    if len(sample) < 2 or len({re.sub(r"(?<=[^\W\d]{3})-\d\d$", "", cell) for cell in sample}) == 1:
        return False
    dates = Dates(sample)
    return bool(
        (np.isfinite(dates.days(day_first=True)) | np.isfinite(dates.days(day_first=False))).mean() > 0.8
    )


def _between(first: float, last: float) -> str:
    return f"dates from {spell_date(first)} to {spell_date(last)}"


def _guess_constant(filled: int, rows: int) -> tuple[Role, str]:
    if min(filled, rows - filled) >= max(3, rows / 20):
        return "category", "a mark that is there or not"
    return "dropped", "constant"
