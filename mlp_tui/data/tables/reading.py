"""From a file, or from rows in memory, to a `Table`."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlp_tui.data.tables.cells import decimal_mark, is_number, is_word, spelling_key, trimmed
from mlp_tui.data.tables.header import Header, column_names, find_header
from mlp_tui.data.tables.records import Records, read_records
from mlp_tui.data.tables.tidy import tidy_frame
from mlp_tui.data.tables.wording import Warn, listed, on_lines, quoted
from mlp_tui.errors import MlpError

_MOST_MALFORMED = 0.2  # Past this share, the rows that are left would misrepresent the table.
_SUMMARY = re.compile(r"(grand )?totals?:?|(sum|summe|mean|average):?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # What messages call it.
    cells: pd.DataFrame  # Tidy columns, indexed by line.
    has_header: bool
    malformed: tuple[int, ...] = ()  # Lines that were left out.
    verbatim: pd.DataFrame | None = None  # The same cells as they were written, when asked for.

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
    key = spelling_key(wanted)
    alike = [name for name in names if spelling_key(name) == key]
    return alike[0] if len(alike) == 1 else None


def read_table(
    path: Path,
    warn: Warn,
    *,
    missing: Collection[str] = (),
    header: bool | None = None,
    known: Collection[str] = (),
    spaces_separate: bool = True,
    verbatim: bool = False,
) -> Table:
    """`known` are column names that help to recognise the header of a very short file."""
    records = read_records(path, spaces_separate)
    width = _usual_width(records)
    heading = find_header(records, width, path, header, known)
    texts, lines, malformed = _data_rows(records, width, heading, path, warn)
    decimal, separator = _decimal(records, heading, path), records.separator
    content = "\n".join(texts).encode()
    del records, texts  # A large table's lines weigh more than the table.

    def parse(**options: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(content),
                sep=separator,
                names=column_names(heading.cells, width),
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                **options,
            )
        return frame.set_axis(pd.Index(np.array(lines), name="line"))

    as_text = {position: object for position, numeric in enumerate(heading.numeric) if not numeric}
    cells = tidy_frame(parse(dtype=as_text, decimal=decimal, na_values=[""]), missing, warn, decimal)
    written = parse(dtype=object) if verbatim else None
    return Table(str(path), cells, heading.position is not None, tuple(malformed), written)


def table_in_memory(rows: Any, warn: Warn, missing: Collection[str] = (), source: str = "The table") -> Table:
    """From a DataFrame, a list of dicts, a dict of lists, one dict or Series, or a 2-D array."""
    if isinstance(rows, pd.Series) or (isinstance(rows, Mapping) and not any(map(np.ndim, rows.values()))):
        rows = [dict(rows)]
    try:
        frame = pd.DataFrame(rows)
        has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
        names = column_names([trimmed(str(name)) for name in frame.columns if has_header], frame.shape[1])
        return Table(source, tidy_frame(frame.set_axis(names, axis=1), missing, warn), has_header)
    except (ValueError, TypeError) as error:
        raise MlpError(
            f"Give the rows as a DataFrame, a list of dicts, a dict of lists or a 2-D array ({error})."
        ) from error


def _usual_width(records: Records) -> int:
    counts = Counter(records.widths)
    if len(counts) > 1 and counts[1] < 0.7 * counts.total():
        del counts[1]  # Titles and notes can outnumber the rows of a short table.
    usual = max(counts, key=lambda width: (counts[width], width))
    if records.separator != "\t":
        return usual
    # Tabs that only line the columns up come in runs, and leave every row with equally many filled cells.
    sample = [records.cells(position) for position in range(records.sample_size())]
    filled = {sum(map(bool, row)) for row in sample if len(row) > 1}
    return filled.pop() if len(filled) == 1 and len(counts) > 1 else usual


def _data_rows(
    records: Records, width: int, heading: Header, path: Path, warn: Warn
) -> tuple[list[str], list[int], list[int]]:
    """The examples' texts and lines, and the lines of the malformed rows."""
    texts, lines, malformed = [], [], []
    notes = [records.lines[p] for p in range(heading.data_start) if p != heading.position]
    names = [cell.casefold() for cell in heading.cells if is_word(cell)]
    # Cheap signs of the few records that need a closer look.
    opening = "\n" if heading.position is None or not names else records.texts[heading.position][:4].lower()
    padding = records.separator * max(2, width - 1)
    ending = len(records.texts) - 3
    for position in range(heading.data_start, len(records.texts)):
        text, line = records.texts[position], records.lines[position]
        fits = records.widths[position] == width
        if not fits or position >= ending or text.endswith(padding) or text[:4].lower() == opening:
            cells = records.cells(position)
            repeats_header = bool(names) and [cell.casefold() for cell in cells if is_word(cell)] == names
            if (
                repeats_header
                or _is_note(cells, width)
                or (position >= ending and _sums_up(records, position))
            ):
                notes.append(line)
                continue
            if not fits and not (
                text := _without_spare_separators(cells, heading.numeric, records.separator)
            ):
                malformed.append(line)
                continue
        texts.append(text)
        lines.append(line)
    if notes:
        warn(f"Not data, so skipped: {on_lines(notes)} of {path.name}.")
    if malformed:
        problem = f"The rows of {path.name} have {width} cells, except on {on_lines(malformed)}"
        if len(malformed) > max(2, _MOST_MALFORMED * (len(lines) + len(malformed))):
            raise MlpError(f"{problem}. Mend those, and put quotes around cells that hold the separator.")
        warn(f"{problem}: left out.")
    if not texts:
        raise MlpError(f"{path} has a header but no rows.")
    return texts, lines, malformed


def _is_note(cells: list[str], width: int) -> bool:
    lone = is_word(cells[0]) and not any(cells[1:]) and (width > 2 or len(cells) < width)
    return lone or (len(cells) != width and cells[0].startswith("#"))


def _sums_up(records: Records, position: int) -> bool:
    """A closing row that starts with "Total" or the like, unless other rows hold that word too."""
    first = next(filter(None, records.cells(position)), "")
    if not _SUMMARY.fullmatch(first):
        return False
    return not any(first.lower() in text.lower() for text in records.texts[1:position])


def _without_spare_separators(cells: list[str], numeric: list[bool], separator: str) -> str:
    """The row rewritten at the table's width, or nothing if that would take a guess."""
    width, filled = len(numeric), [cell for cell in cells if cell]
    if separator == "\t" and len(filled) == width:
        cells = filled
    elif len(cells) < width or any(cells[width:]) or not cells[width - 1]:
        return ""
    if any(
        is_word(cell) if numbers else is_number(cell) for cell, numbers in zip(cells, numeric, strict=False)
    ):
        return ""  # The cells have shifted.
    return separator.join('"' + cell.replace('"', '""') + '"' for cell in cells[:width])


def _decimal(records: Records, heading: Header, path: Path) -> str:
    positions = range(heading.data_start, min(heading.data_start + records.sample_size(), len(records.texts)))
    cells = {cell: records.lines[p] for p in reversed(positions) for cell in records.cells(p)}
    if mark := decimal_mark(cells):
        return mark
    doubtful = next(filter(_THOUSANDS_OR_DECIMALS.fullmatch, reversed(cells)), None)
    if doubtful is None or records.separator == ",":
        return "."
    if records.separator == ";":
        return ","
    raise MlpError(
        f"On line {cells[doubtful]} of {path}, the comma in {doubtful} could mark thousands or decimals. "
        "Save the file without thousands separators, or with decimal points."
    )
