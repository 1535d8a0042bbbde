"""From a file, or from rows in memory, to a `Table`."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.header import Header, column_names, find_header
from mlp_tui.cells.meaning import decimal_mark, is_gap, is_word, spelling_key, trimmed
from mlp_tui.cells.records import Records, read_records
from mlp_tui.cells.rows import data_rows, usual_width
from mlp_tui.cells.tidy import tidy_frame
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError

_CHUNK_CELLS = 1_000_000
_SMALL = 2**14  # Differences of such numbers fit 16 bits too.
_USUAL_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "NULL", "null")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_WHOLE_BELOW_THOUSAND = re.compile(r"[1-9]\d\d")


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # What messages call it.
    cells: pd.DataFrame  # Tidy columns, indexed by line.
    has_header: bool
    malformed: tuple[int, ...] = ()  # Lines that were left out.
    verbatim: pd.DataFrame | None = None  # The same cells as they were written, when asked for.
    doubtful: bool = False  # Whether a number such as 1.200 could be read in two ways.

    @property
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
        return [self.find(entry) for entries in lists for entry in entries if entry.strip()]


def match_name(wanted: str, names: Collection[str]) -> str | None:
    if wanted in names:
        return wanted
    keys = {spelling_key(wanted), spelling_key(re.sub(r"\W", ".", wanted))}  # R turns punctuation into dots.
    alike = [name for name in names if spelling_key(name) in keys]
    return alike[0] if len(alike) == 1 else None


def read_table(
    path: Path,
    warn: Warn,
    *,
    header: bool | None = None,
    known: Collection[str] = (),
    answers: Collection[str] = (),
    decimal: str | None = None,
    spaces_separate: bool = True,
    verbatim: bool = False,
) -> Table:
    """A short file shows little of its own form, so a model can lend what it learned.

    `known` are column names, `answers` are values even if they look like gaps, and `decimal` settles a doubt.
    """
    records = read_records(path, spaces_separate, known)
    width = usual_width(records)
    heading = find_header(records, width, path, header, known, answers)
    rows = data_rows(records, heading, path, warn)
    sample = _first_cells(records, heading)
    proven = decimal_mark(sample)
    doubts = {} if proven else _doubts(sample, records.separator)
    decimal = proven or ((decimal or _likely_decimal(doubts, rows.examples, path)) if doubts else ".")

    def parse(**options: Any) -> pd.DataFrame:
        chunks = pd.read_csv(
            rows.examples.as_file(rows.mended),
            nrows=len(rows.examples),
            chunksize=max(1000, _CHUNK_CELLS // width),
            low_memory=False,
            sep=records.separator,
            names=column_names(heading.cells, width),
            index_col=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            **options,
        )
        return _gathered(chunks, pd.Index(rows.examples.lines, name="line"))

    as_text = {position: object for position, numeric in enumerate(heading.numeric) if not numeric}
    # Only for speed: tidying finds every gap, but pays for each distinct cell, and fractions hardly repeat.
    marks = list({*_USUAL_GAPS, *filter(is_gap, sample)} - {*answers})
    gaps = {position: marks for position, numeric in enumerate(heading.numeric) if numeric}
    whole = all(cell.lstrip("-").isdigit() or is_word(cell) for cell in sample)
    parsed = parse(dtype=as_text, decimal=decimal, na_values=gaps, na_filter=not whole)
    cells = tidy_frame(parsed, warn, decimal, answers)
    written = parse(dtype=object, na_filter=False) if verbatim else None
    return Table(str(path), cells, heading.position is not None, rows.malformed, written, bool(doubts))


def table_in_memory(rows: Any, warn: Warn, answers: Collection[str] = ()) -> Table:
    """From a DataFrame, a list of dicts, a dict of lists, one dict or Series, or a 2-D array."""
    if isinstance(rows, pd.Series) or (isinstance(rows, Mapping) and not any(map(np.ndim, rows.values()))):
        rows = [dict(rows)]
    try:
        frame = pd.DataFrame(rows)
        has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
        names = column_names([trimmed(str(name)) for name in frame.columns if has_header], frame.shape[1])
        return Table("The table", tidy_frame(frame.set_axis(names, axis=1), warn, ".", answers), has_header)
    except (ValueError, TypeError) as error:
        raise MlpError(
            f"Give the rows as a DataFrame, a list of dicts, a dict of lists or a 2-D array ({error})."
        ) from error


def _gathered(chunks: Iterable[pd.DataFrame], lines: pd.Index) -> pd.DataFrame:
    """Small whole numbers are narrowed as they arrive: memory costs a large table as much as parsing."""
    pieces: dict[Hashable, list[NDArray[Any]]] = defaultdict(list)
    for chunk in chunks:
        for name, column in chunk.items():
            values = column.to_numpy()
            small = values.dtype.kind == "i" and values.min() > -_SMALL and values.max() < _SMALL
            pieces[name].append(values.astype(np.int16) if small else values)
    columns = {name: np.concatenate(pieces.pop(name)) for name in list(pieces)}
    series = {name: pd.Series(values, lines, values.dtype, copy=False) for name, values in columns.items()}
    return pd.DataFrame(series, copy=False)


def _first_cells(records: Records, heading: Header) -> dict[str, int]:
    """The distinct cells of the first examples, each with a line that holds it."""
    positions = range(heading.data_start, min(heading.data_start + records.sample_size(), len(records)))
    return {cell: int(records.lines[position]) for position in positions for cell in records.cells(position)}


def _doubts(cells: dict[str, int], separator: str) -> dict[str, int]:
    """The cells whose mark could be for thousands or decimals. Between commas, a point is a decimal one."""
    doubts = filter(_THOUSANDS_OR_DECIMALS.fullmatch, cells)
    return {cell: cells[cell] for cell in doubts if separator != "," or "," in cell}


def _likely_decimal(doubts: dict[str, int], records: Records, path: Path) -> str:
    if records.separator == ",":
        return "."
    if comma := next((cell for cell in doubts if "," in cell), None):
        if records.separator == ";":
            return ","
        raise MlpError(
            f"On line {doubts[comma]} of {path}, the comma in {comma} could mark thousands or decimals. "
            "Save the file without thousands separators, or with decimal points."
        )
    # Decimals written to three places throughout have no bare 950 among them, but thousands do.
    for column in zip(*map(records.cells, range(records.sample_size())), strict=False):
        if len(doubts.keys() & column) >= 5 and any(map(_WHOLE_BELOW_THOUSAND.fullmatch, column)):
            return ","
    return "."
