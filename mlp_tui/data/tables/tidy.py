"""Tidy columns: each is either numbers or categorical text, with every kind of gap made NaN."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.data.tables.cells import decimal_mark, is_gap, measurements, parse_number, spell_number, trimmed
from mlp_tui.data.tables.wording import Warn, on_lines, quoted

_LARGEST = 1e150  # Beyond this a variance overflows.
_SAMPLE = 200


def tidy_frame(frame: pd.DataFrame, missing: Collection[str], warn: Warn, decimal: str = ".") -> pd.DataFrame:
    """`missing` are the user's own marks for a gap; `decimal` is the mark of the table as a whole."""
    columns = {name: tidy_column(column, missing, warn, decimal) for name, column in frame.items()}
    return pd.DataFrame(columns, index=frame.index, copy=False)


def tidy_column(column: pd.Series, missing: Collection[str], warn: Warn, decimal: str = ".") -> pd.Series:
    marks = [number for mark in missing if (number := parse_number(mark, decimal)) is not None]
    if column.dtype.kind not in "iuf":
        column = _from_text(column, {trimmed(mark).casefold() for mark in missing}, marks, decimal)
    elif not isinstance(column.dtype, np.dtype):
        column = column.astype(np.float64)
    if is_text(column):
        return column
    if marks and (marked := column.isin(marks)).any():
        column = column.mask(marked)
    if column.dtype.kind == "f" and (endless := np.abs(column.to_numpy(np.float64)) > _LARGEST).any():
        warn(f"{quoted(column.name)} is infinite on {where(column, endless)}; that counts as a gap.")
        column = column.mask(endless)
    return column


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_numbers(column: pd.Series) -> NDArray[Any]:
    """A tidy column's values, with NaN for gaps and for words."""
    if not is_text(column):
        return column.to_numpy()
    words = list(column.cat.categories)
    values = np.array(pd.to_numeric(np.array(words, dtype=object), errors="coerce"), np.float64)
    for position, value in measurements(words).items():
        values[position] = value
    values = np.where(np.abs(values) <= _LARGEST, values, np.nan)
    numbers: NDArray[np.float64] = np.append(values, np.nan)[column.cat.codes.to_numpy()]
    return numbers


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


def _from_text(column: pd.Series, marks: set[str], marked_numbers: list[float], decimal: str) -> pd.Series:
    """Each distinct cell is looked at once, so a long column of few words costs little."""
    codes, distinct = pd.factorize(column)
    cells = np.asarray(distinct, dtype=object)
    words = [spell_number(cell) if isinstance(cell, float) else trimmed(str(cell)) for cell in cells]
    typed = [word for word, cell in zip(words[:_SAMPLE], cells, strict=False) if isinstance(cell, str)]
    numbers = _parse(words, cells, decimal_mark(typed) or decimal)
    numeric = ~np.isnan(numbers)
    marked = np.array([word.casefold() in marks for word in words], bool) | np.isin(numbers, marked_numbers)
    gaps = marked | np.array([is_gap(word) for word in words], bool)
    if (numeric & ~marked).any() and (numeric | gaps).all():
        values = np.append(np.where(gaps, np.nan, numbers), np.nan)[codes]
        return pd.Series(values, column.index, name=column.name)

    if numeric.sum() > (~numeric & ~gaps).sum():
        words = [word if np.isnan(n) else spell_number(n) for word, n in zip(words, numbers, strict=True)]
    else:
        gaps = marked | np.array([is_gap(word, among_numbers=False) for word in words], bool)
        if _are_codes([word for word, gap in zip(words, gaps, strict=True) if not gap]):
            gaps &= marked | (np.array(words) != "NA")
    merged, categories = pd.factorize(np.where(gaps, np.array(None), np.array(words, dtype=object)))
    text = pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(categories, dtype=object))
    return pd.Series(text, column.index, name=column.name)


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
