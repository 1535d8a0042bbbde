"""What a tidy column holds. Such a column is either numbers or categorical text, and its gaps are NaN."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.dates import Dates, dates_from_numbers
from mlp_tui.cells.meaning import amounts, clock_form, is_gap, spell_number, usual_unit
from mlp_tui.cells.pairs import parse_pair
from mlp_tui.cells.wording import on_lines

LARGEST = 1e150  # Beyond this a variance overflows.
Reading = TypeVar("Reading")


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_numbers(column: pd.Series) -> NDArray[Any]:
    """The values, with NaN for gaps and for words."""
    return _by_row(column, _numbers(column)) if is_text(column) else column.to_numpy()


def as_dates(column: pd.Series, day_first: bool) -> NDArray[np.float64]:
    """Days since 1970, with NaN for anything else. `day_first` holds unless the column proves otherwise."""
    if not is_text(column):
        return dates_from_numbers(column.to_numpy())
    proven = dates_in(column).proven_day_first()
    days = dates_in(column).days(day_first if proven is None else proven)
    unread = np.isnan(days)  # A spreadsheet may have left some of the dates as serial numbers.
    days[unread] = dates_from_numbers(
        pd.to_numeric(column.cat.categories.to_numpy()[unread], errors="coerce")
    )
    return _by_row(column, days)


def as_pairs(column: pd.Series) -> NDArray[np.float64]:
    """Two numbers for each cell such as "120/80", and NaN twice for any other."""
    return _by_row(column, _pairs(column)) if is_text(column) else np.full((len(column), 2), np.nan)


def as_words(column: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's position among the distinct values, with -1 for a gap; and those values as text."""
    codes, values = pd.factorize(column)
    return codes, values.tolist() if is_text(column) else [spell_number(value) for value in values]


def unit_of(column: pd.Series) -> str | None:
    if not is_text(column):
        return None
    words = column.cat.categories.tolist()
    return usual_unit(words) or clock_form(words)


def stray_words(column: pd.Series) -> NDArray[np.bool_]:
    """Which cells of a column of numbers hold something else."""
    if not is_text(column):
        return np.zeros(len(column), bool)
    strays = [word for word in column.cat.categories[np.isnan(_numbers(column))] if not is_gap(word)]
    return column.isin(strays).to_numpy()


def where(column: pd.Series, chosen: NDArray[np.bool_]) -> str:
    """Such as "lines 4, 7"."""
    return on_lines(column.index[chosen], "line" if column.index.name == "line" else "row")


def _remembered(read: Callable[[list[str]], Reading]) -> Callable[[pd.Series], Reading]:
    """Reading a column's distinct words is slow, and every step asks for it. So the reading is kept for
    as long as those words are, which all selections of the column's rows share."""
    readings: dict[int, Reading] = {}

    @wraps(read)
    def reading_of(column: pd.Series) -> Reading:
        words = column.cat.categories
        if id(words) not in readings:
            readings[id(words)] = read(words.tolist())
            weakref.finalize(words, readings.pop, id(words), None)
        return readings[id(words)]

    return reading_of


@_remembered
def dates_in(words: list[str]) -> Dates:
    return Dates(words)


@_remembered
def _numbers(words: list[str]) -> NDArray[np.float64]:
    values = np.array(pd.to_numeric(np.array(words, dtype=object), errors="coerce"), np.float64)
    worded = np.flatnonzero(np.isnan(values)).tolist()
    for position, value in amounts([words[position] for position in worded]).items():
        values[worded[position]] = value
    return np.where(np.abs(values) <= LARGEST, values, np.nan)


@_remembered
def _pairs(words: list[str]) -> NDArray[np.float64]:
    return np.array([*map(parse_pair, words)]).reshape(-1, 2)


def _by_row(column: pd.Series, by_word: NDArray[np.float64]) -> NDArray[np.float64]:
    """A gap's code is -1, which picks the NaN that is put last."""
    gap = np.full((1, *by_word.shape[1:]), np.nan)
    values: NDArray[np.float64] = np.concatenate([by_word, gap])[column.cat.codes.to_numpy()]
    return values
