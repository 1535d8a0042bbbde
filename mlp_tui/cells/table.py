"""A `Table` of tidy cells, and finding its columns by name."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlp_tui.cells.cleaning import as_written, distinct_cells, tidy_frame
from mlp_tui.cells.header import column_names
from mlp_tui.cells.meaning import is_number, signs_on, spelling_key, trimmed
from mlp_tui.cells.tidy import as_words, is_text
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # What messages call it.
    cells: pd.DataFrame  # Tidy columns, indexed by line.
    has_header: bool
    written: Callable[[list[int], pd.Index], pd.DataFrame]  # Untidied cells, by rising position and line.
    signs: Mapping[int, tuple[str, ...]]  # By position, the currency or percent signs on a column's numbers.
    categories: frozenset[str] = frozenset()  # Columns that the file itself declares to be categories.
    malformed: tuple[int, ...] = ()  # Lines that were left out.
    doubtful: bool = False  # Whether a number such as 1.200 could be read in two ways.

    @cached_property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, wanted: str) -> str:
        """The column with this name, in any case, or else with this number from 1."""
        names, text = self.names, trimmed(str(wanted))
        if name := match_name(text, names):
            return name
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(names):
            return names[int(text) - 1]
        choices = f"Its columns are {listed(names, most=30)}" if self.has_header else "It has no header"
        raise MlpError(
            f"{self.source} has no column {quoted(wanted)}. {choices}; numbers from 1 to {len(names)} work."
        )

    def find_all(self, wanted: Iterable[str]) -> list[str]:
        """An entry that is no column's name may list several, with commas between them."""
        lists = ([entry] if match_name(entry, self.names) else entry.split(",") for entry in wanted)
        entries = [entry for entries in lists for entry in entries if entry.strip()]
        found = match_names(entries, self.names)
        return [found.get(entry) or self.find(entry) for entry in entries]

    def with_labels_in(self, names: Collection[str]) -> "Table":
        """These columns hold labels or categories, so 007 and 1.10 are text there, as it was written."""
        wanted = set(names)
        positions = [at for at, name in enumerate(self.names) if name in wanted and self._may_be_respelt(at)]
        if not positions:
            return self
        cells = self.cells.copy(deep=False)
        for position, (_, written) in zip(
            positions, self.written(positions, cells.index).items(), strict=True
        ):
            name = self.names[position]
            cells[name] = as_written(cells[name], written)
        return replace(self, cells=cells)

    def _may_be_respelt(self, position: int) -> bool:
        """Reading a column again takes half as long as reading the file, so a long one is sampled first."""
        column = self.cells[self.names[position]]
        if is_text(column):
            return any(map(is_number, column.cat.categories))
        if column.dtype.kind == "f" or len(column) < 50_000:
            return True
        firsts = column.drop_duplicates()
        written = self.written([position], firsts.index).iloc[:, 0]
        return list(map(str, written)) != as_words(firsts)[1]


def match_names(wanted: Iterable[str], names: Collection[str]) -> dict[str, str]:
    """For each wanted name, the same one among `names`, or else the only one that is spelt like it."""
    exact, alike = set(names), defaultdict(set)
    for name in names:
        alike[spelling_key(name)].add(name)
    found = {}
    for name in wanted:
        dotted = re.sub(r"\W", ".", name)  # R turns punctuation into dots.
        matches = {name} if name in exact else alike[spelling_key(name)] | alike[spelling_key(dotted)]
        if len(matches) == 1:
            found[name] = matches.pop()
    return found


def match_name(wanted: str, names: Collection[str]) -> str | None:
    return wanted if wanted in names else match_names([wanted], names).get(wanted)


def signs_in(frame: pd.DataFrame) -> dict[int, tuple[str, ...]]:
    texts = {at: frame.iloc[:, at] for at, dtype in enumerate(frame.dtypes) if dtype.kind == "O"}
    signs = {at: signs_on(_distinct_texts(column)) for at, column in texts.items()}
    return {position: found for position, found in signs.items() if found}


def _distinct_texts(column: pd.Series) -> set[str]:
    return {cell for cell in distinct_cells(column)[1] if isinstance(cell, str)}


def table_in_memory(rows: Any, warn: Warn, answers: Collection[str] = (), source: str = "The table") -> Table:
    """From a DataFrame, a list of dicts, a dict of lists, one dict or Series, or a 2-D array."""
    if isinstance(rows, str | os.PathLike):
        raise MlpError(f"Give the rows themselves, not {quoted(rows)}: pandas.read_csv reads a file.")
    if isinstance(rows, pd.Series) or (isinstance(rows, Mapping) and not any(map(np.ndim, rows.values()))):
        rows = [dict(rows)]
    try:
        frame = pd.DataFrame(rows)
        has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
        names = column_names([trimmed(str(name)) for name in frame.columns if has_header], frame.shape[1])
        frame = frame.set_axis(names, axis=1)
        if not frame.index.is_unique:  # As after pandas.concat.
            frame = frame.reset_index(drop=True)
        cells = tidy_frame(frame, warn, ".", answers)
    except (ValueError, TypeError) as error:
        raise MlpError(
            f"Give the rows as a DataFrame, a list of dicts, a dict of lists or a 2-D array ({error})."
        ) from error

    def written(columns: list[int], lines: pd.Index) -> pd.DataFrame:
        return frame.iloc[:, columns].loc[lines]

    declared = frozenset(name for name, dtype in zip(names, frame.dtypes, strict=True) if dtype == "category")
    return Table(source, cells, has_header, written, signs_in(frame), declared)
