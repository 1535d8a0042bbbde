"""Tidy columns: each is either numbers or categorical text, with every kind of gap made NaN."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.dates import date_from_number, parse_date, proven_day_first
from mlp_tui.cells.meaning import (
    amounts,
    decimal_mark,
    is_gap,
    parse_number,
    parse_pair,
    spell_number,
    spelling_key,
    trimmed,
    usual_unit,
)
from mlp_tui.cells.wording import Warn, on_lines, quoted

_LARGEST = 1e150  # Beyond this a variance overflows.
_SAMPLE = 200
_USUAL_LABELS = (-1, 0, 1)


def tidy_frame(
    frame: pd.DataFrame, warn: Warn, decimal: str = ".", answers: Collection[str] = ()
) -> pd.DataFrame:
    """`decimal` is the mark of the table as a whole; `answers` are words that only look like gaps."""
    columns = {name: _tidy_column(column, warn, decimal, answers) for name, column in frame.items()}
    return pd.DataFrame(columns, index=frame.index, copy=False)


def with_gaps(
    cells: pd.DataFrame, missing: Collection[str], spared: Collection[str | None] = ()
) -> pd.DataFrame:
    """Apply the user's own marks for a gap. In the `spared` columns, -1, 0 and 1 are meant as they stand."""
    if not missing:
        return cells
    unusual = [mark for mark in missing if parse_number(mark) not in _USUAL_LABELS]
    columns = {
        name: _unmarked(column, unusual if name in spared else missing) for name, column in cells.items()
    }
    return pd.DataFrame(columns, index=cells.index, copy=False)


def gaps_outside(values: Collection[str], column: pd.Series) -> pd.Series:
    """A word like "NA" is a gap, unless it is one of the values that training met in this column."""
    if not is_text(column):
        return column
    words = column.cat.categories
    return column.mask(column.isin(words[_gaps(words, values)]))


def as_written(column: pd.Series, written: pd.Series) -> pd.Series:
    """A tidy column as text, spelt as in `written`. Whole numbers lose a ".0", which pandas adds unasked."""
    codes, distinct = pd.factorize(written.mask(column.isna()))
    words = [_spelt(cell) for cell in distinct]
    if all(re.fullmatch(r"-?\d+([.,]0+)?", word) for word in words) and not is_text(column):
        words = [re.sub(r"[.,]0\d?$", "", word) for word in words]
    return _text_column(column, codes, np.array(words, dtype=object))


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_numbers(column: pd.Series) -> NDArray[Any]:
    """A tidy column's values, with NaN for gaps and for words."""
    if not is_text(column):
        return column.to_numpy()
    words = list(column.cat.categories)
    values = np.array(pd.to_numeric(np.array(words, dtype=object), errors="coerce"), np.float64)
    for position, value in amounts(words).items():
        values[position] = value
    values = np.where(np.abs(values) <= _LARGEST, values, np.nan)
    numbers: NDArray[np.float64] = np.append(values, np.nan)[column.cat.codes.to_numpy()]
    return numbers


def as_dates(column: pd.Series, day_first: bool) -> NDArray[np.float64]:
    """Days since 1970, with NaN for anything else. `day_first` holds unless the column proves otherwise."""
    codes, words = as_words(column)
    return _days_of(tuple(words), day_first)[codes]


@lru_cache(maxsize=4)  # A long column of times is slow to parse, and is asked for at each step of reading.
def _days_of(words: tuple[str, ...], day_first: bool) -> NDArray[np.float64]:
    proven = proven_day_first(words)
    days = np.array([parse_date(word, day_first if proven is None else proven) for word in words] + [np.nan])
    for position in np.flatnonzero(np.isnan(days[:-1])):
        days[position] = date_from_number(parse_number(words[position]) or 0)
    return days


def as_pairs(column: pd.Series) -> NDArray[np.float64]:
    """Two numbers for each cell such as "120/80", and NaN twice for any other."""
    codes, words = as_words(column)
    pairs: NDArray[np.float64] = np.array([*map(parse_pair, words), (np.nan, np.nan)])[codes]
    return pairs


def unit_of(column: pd.Series) -> str | None:
    return usual_unit(list(column.cat.categories)) if is_text(column) else None


def as_words(column: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """A tidy column's distinct values as text, and each row's position among them: -1 for a gap."""
    codes, values = pd.factorize(column)
    return codes, list(values) if is_text(column) else [spell_number(value) for value in values]


def stray_words(column: pd.Series) -> NDArray[np.bool_]:
    """Which cells of a column of numbers hold something else."""
    if not is_text(column):
        return np.zeros(len(column), bool)
    worded = np.array([not is_gap(word) for word in column.cat.categories] + [False])
    strays: NDArray[np.bool_] = worded[column.cat.codes.to_numpy()] & np.isnan(as_numbers(column))
    return strays


def where(column: pd.Series, chosen: NDArray[np.bool_]) -> str:
    return on_lines(column.index[chosen], "line" if column.index.name == "line" else "row")


def _tidy_column(column: pd.Series, warn: Warn, decimal: str, answers: Collection[str]) -> pd.Series:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    elif column.dtype.kind not in "iuf":
        column = _from_text(column, decimal, answers)
    elif not isinstance(column.dtype, np.dtype):
        column = column.astype(np.float64)
    if column.dtype.kind == "f" and (endless := np.abs(column.to_numpy(np.float64)) > _LARGEST).any():
        warn(f"{quoted(column.name)} is infinite on {where(column, endless)}; that counts as a gap.")
        column = column.mask(endless)
    return column


def _unmarked(column: pd.Series, missing: Collection[str]) -> pd.Series:
    marked = np.isin(as_numbers(column), [n for n in map(parse_number, missing) if n is not None])
    if is_text(column):
        keys = {spelling_key(trimmed(mark)) for mark in missing}
        marked |= column.isin(
            [word for word in column.cat.categories if spelling_key(word) in keys]
        ).to_numpy()
    if not marked.any():
        return column
    column = column.mask(marked)
    # Without its marks a column of words may be one of numbers.
    return _from_text(column, ".", column.cat.categories) if is_text(column) else column


def _from_text(column: pd.Series, decimal: str, answers: Collection[str]) -> pd.Series:
    """Each distinct cell is looked at once, so a long column of few words costs little."""
    codes, distinct = pd.factorize(column)
    cells = np.asarray(distinct, dtype=object)
    words = [_spelt(cell) for cell in cells]
    typed = [word for word, cell in zip(words[:_SAMPLE], cells, strict=False) if isinstance(cell, str)]
    numbers = _parse(words, cells, decimal_mark(typed) or decimal)
    numeric = ~np.isnan(numbers)
    gaps = _gaps(words, answers)
    if numeric.any() and (numeric | gaps).all():
        values = np.append(numbers, np.nan)[codes]
        return pd.Series(values, column.index, name=column.name)

    if numeric.sum() > (~numeric & ~_gaps(words, ())).sum():
        words = [word if np.isnan(n) else spell_number(n) for word, n in zip(words, numbers, strict=True)]
    else:
        gaps &= np.array([is_gap(word, among_numbers=False) for word in words], bool)
        if _are_codes([word for word, gap in zip(words, gaps, strict=True) if not gap]):
            gaps &= np.array(words) != "NA"
    return _text_column(column, codes, np.where(gaps, np.array(None), np.array(words, dtype=object)))


def _spelt(cell: object) -> str:
    return spell_number(cell) if isinstance(cell, float) else trimmed(str(cell))


def _text_column(column: pd.Series, codes: NDArray[np.intp], words: NDArray[np.object_]) -> pd.Series:
    merged, categories = pd.factorize(words)
    text = pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(categories, dtype=object))
    return pd.Series(text, column.index, name=column.name)


def _gaps(words: Iterable[str], answers: Collection[str]) -> NDArray[np.bool_]:
    meant = {spelling_key(answer) for answer in answers if is_gap(answer)}
    return np.array([is_gap(word) and spelling_key(word) not in meant for word in words], bool)


def _parse(words: list[str], cells: NDArray[np.object_], decimal: str) -> NDArray[np.float64]:
    """pandas reads the plain spellings quickly; the others go one by one."""
    numbers = np.array(pd.to_numeric(np.array(words, dtype=object), errors="coerce"), np.float64)
    for position, word in enumerate(words):
        local = decimal == "," and "." in word and isinstance(cells[position], str)
        if local or np.isnan(numbers[position]):
            number = parse_number(word, decimal)
            numbers[position] = np.nan if number is None else number
    return numbers


def _are_codes(words: list[str]) -> bool:
    """Among EU, AS and SA, the cell NA is North America."""
    return len(words) > 1 and all(re.fullmatch("[A-Z]{2}", word) for word in words)
