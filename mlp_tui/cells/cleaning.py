"""Making columns tidy: either numbers or categorical text, with every kind of gap made NaN."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import (
    are_abbreviated,
    decimal_mark,
    is_gap,
    parse_abbreviated,
    parse_number,
    spell_number,
    spelling_key,
    trimmed,
)
from mlp_tui.cells.tidy import LARGEST, as_numbers, is_text, where
from mlp_tui.cells.wording import Warn, quoted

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


def unabbreviated(cells: pd.DataFrame, spared: Collection[str]) -> pd.DataFrame:
    """With columns of amounts such as "€1.2M" and "€500K" written out."""
    cells = cells.copy(deep=False)
    for name in cells.select_dtypes("category"):
        if name not in spared and are_abbreviated(cells[name].cat.categories[:500].tolist()):
            cells[name] = in_full(cells[name])
    return cells


def in_full(column: pd.Series) -> pd.Series:
    """A tidy column with 1200 for a cell such as "1.2K"."""
    if not is_text(column):
        return column
    numbers = {word: parse_abbreviated(word) for word in column.cat.categories}
    words = [word if number is None else spell_number(number) for word, number in numbers.items()]
    return _text_column(column, column.cat.codes.to_numpy(), np.array(words, dtype=object))


def without_seconds(column: pd.Series) -> pd.Series:
    """A tidy column with 10:14 for "10:14:00", which is how a workbook gives that time."""
    if not is_text(column):
        return column
    words = [re.sub(r"^(\d+:\d\d):00\b", r"\1", word) for word in column.cat.categories]
    return _text_column(column, column.cat.codes.to_numpy(), np.array(words, dtype=object))


def _tidy_column(column: pd.Series, warn: Warn, decimal: str, answers: Collection[str]) -> pd.Series:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    elif column.dtype.kind not in "iuf":
        column = _from_text(column, decimal, answers)
    elif not isinstance(column.dtype, np.dtype):
        column = column.astype(np.float64)
    if column.dtype.kind == "f" and (endless := np.abs(column.to_numpy(np.float64)) > LARGEST).any():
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
    codes, cells = distinct_cells(column)
    words = [_spelt(cell) for cell in cells]
    typed = [word for word, cell in zip(words[:_SAMPLE], cells, strict=False) if isinstance(cell, str)]
    numbers = _parse(words, cells, decimal_mark(typed) or decimal)
    numeric = ~np.isnan(numbers)
    gap_like = np.array([*map(is_gap, words)], bool)
    gaps = gap_like.copy()
    gaps[gap_like] = _gaps([words[position] for position in np.flatnonzero(gap_like)], answers)
    if numeric.any() and (numeric | gaps).all():
        values = np.append(numbers, np.nan)[codes]
        return pd.Series(values, column.index, name=column.name)

    if numeric.sum() > (~numeric & ~gap_like).sum():
        words = [word if np.isnan(n) else spell_number(n) for word, n in zip(words, numbers, strict=True)]
    else:
        for position in np.flatnonzero(gaps):
            gaps[position] = is_gap(words[position], among_numbers=False)
        if "NA" in words and _are_codes([word for word, gap in zip(words, gaps, strict=True) if not gap]):
            gaps &= np.array(words) != "NA"
    return _text_column(column, codes, np.where(gaps, np.array(None), np.array(words, dtype=object)))


def distinct_cells(column: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.object_]]:
    """Each row's position among the column's distinct cells, and those cells."""
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):  # Lists and dicts, which can only count as their text.
        codes, distinct = pd.factorize(column.map(str, na_action="ignore"))
    if isinstance(distinct, pd.DatetimeIndex) and not distinct.is_normalized:
        distinct = distinct.tz_localize(None).astype(str)  # Much faster than spelling each time alone.
    return codes, np.asarray(distinct, dtype=object)


def _spelt(cell: object) -> str:
    return spell_number(cell) if isinstance(cell, float) else trimmed(str(cell))


def _text_column(column: pd.Series, codes: NDArray[Any], words: NDArray[np.object_]) -> pd.Series:
    merged, categories = pd.factorize(words)
    text = pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(categories, dtype=object))
    return pd.Series(text, column.index, name=column.name)


def _gaps(words: Iterable[str], answers: Collection[str]) -> NDArray[np.bool_]:
    meant = {spelling_key(answer) for answer in answers if is_gap(answer)}
    return np.array([is_gap(word) and spelling_key(word) not in meant for word in words], bool)


def _parse(words: list[str], cells: NDArray[np.object_], decimal: str) -> NDArray[np.float64]:
    """pandas reads the plain spellings quickly; the others go one by one."""
    numbers = np.array(pd.to_numeric(np.array(words, dtype=object), errors="coerce"), np.float64)
    unread = np.isnan(numbers)
    if decimal == ",":  # pandas took the point of 1.200 for a decimal one.
        unread |= np.array([isinstance(cell, str) and "." in cell for cell in cells], bool)
    slow = [parse_number(words[position], decimal) for position in np.flatnonzero(unread).tolist()]
    numbers[unread] = np.array(slow, np.float64)
    return numbers


def _are_codes(words: list[str]) -> bool:
    """Among EU, AS and SA, the cell NA is North America."""
    return len(words) > 1 and all(re.fullmatch("[A-Z]{2}", word) for word in words)
