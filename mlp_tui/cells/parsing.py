"""From records to a `Table`: the header, the rows, the decimal mark, and then pandas' parser."""

import re
from collections.abc import Callable, Collection, Hashable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import tidy_frame
from mlp_tui.cells.header import Header, column_names, find_header
from mlp_tui.cells.meaning import decimal_mark, is_gap, is_word
from mlp_tui.cells.records import Records
from mlp_tui.cells.rows import data_rows, usual_width
from mlp_tui.cells.table import Table, signs_in
from mlp_tui.cells.wording import Warn
from mlp_tui.errors import MlpError

Arrays = dict[Hashable, NDArray[Any]]  # By the column's name.
Chunk = TypeVar("Chunk")
_CHUNK_CELLS = 1_000_000
_SMALL = 2**14  # Differences of such numbers fit 16 bits too.
_USUAL_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "NULL", "null")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_WHOLE_BELOW_THOUSAND = re.compile(r"[1-9]\d\d")


def parse_records(
    records: Records,
    path: Path,
    warn: Warn,
    header: bool | None,
    known: Collection[str],
    answers: Collection[str],
    decimal: str | None = None,
    proven: str | None = None,
) -> Table:
    """`decimal` is the mark to assume in doubt, and `proven` one that the format has settled."""
    width = usual_width(records)
    heading = find_header(records, width, path, header, known, answers)
    rows = data_rows(records, heading, path, warn, answers)
    names = column_names(heading.cells, width)
    sample = _first_cells(records, heading)
    proven = proven or decimal_mark(sample)
    doubts = {} if proven else _doubts(sample, records.separator)
    decimal = proven or ((decimal or _likely_decimal(doubts, rows.examples, path)) if doubts else ".")

    spaced = b" " in records.content

    def parse(examples: Records, **options: Any) -> pd.DataFrame:
        cells: pd.DataFrame = pd.read_csv(
            examples.as_file(rows.mended),
            nrows=len(examples),
            low_memory=False,
            sep=records.separator,
            names=names,
            index_col=False,
            skipinitialspace=spaced,  # It slows the parser by a quarter.
            skip_blank_lines=False,
            keep_default_na=False,
            **options,
        )
        return cells

    def written(columns: list[int], lines: pd.Index) -> pd.DataFrame:
        examples = rows.examples.only(np.isin(rows.examples.lines, lines))
        chunks = _in_chunks(
            lambda chunk: parse(chunk, usecols=columns, dtype=object, na_filter=False), examples
        )
        return pd.concat(chunks).set_axis(lines)

    as_text = {position: object for position, numeric in enumerate(heading.numeric) if not numeric}
    # Only for speed: tidying finds every gap, but pays for each distinct cell, and fractions hardly repeat.
    marks = list({*_USUAL_GAPS, *filter(is_gap, sample)} - {*answers})
    if "+" in sample and "-" in marks:  # Then both are answers.
        marks.remove("-")
    gaps = {position: marks for position, numeric in enumerate(heading.numeric) if numeric}
    whole = all(cell.lstrip("-").isdigit() or is_word(cell) for cell in sample)
    options = {"dtype": as_text, "decimal": decimal, "na_values": gaps, "na_filter": not whole}
    chunks = _in_chunks(lambda chunk: _narrowed(parse(chunk, **options)), rows.examples)
    parsed = _gathered(chunks, pd.Index(rows.examples.lines, name="line"))
    return Table(
        str(path),
        tidy_frame(parsed, warn, decimal, answers),
        heading.position is not None,
        written,
        signs_in(parsed),
        malformed=rows.malformed,
        doubtful=bool(doubts),
    )


def _in_chunks(read: Callable[[Records], Chunk], records: Records) -> list[Chunk]:
    """A large table is read a million cells at a time, on every core."""
    step = max(1000, _CHUNK_CELLS // int(records.widths[0]))
    if len(records) <= step:
        return [read(records)]
    from mlp_engine.threads import map_jobs

    return map_jobs(
        read, [records.only(slice(start, start + step)) for start in range(0, len(records), step)]
    )


def _narrowed(chunk: pd.DataFrame) -> Arrays:
    """Small whole numbers take 16 bits: memory costs a large table as much as parsing."""
    arrays = {name: column.to_numpy() for name, column in chunk.items()}
    for name, values in arrays.items():
        if values.dtype.kind == "i" and values.min() > -_SMALL and values.max() < _SMALL:
            arrays[name] = values.astype(np.int16)
    return arrays


def _gathered(chunks: list[Arrays], lines: pd.Index) -> pd.DataFrame:
    columns = {name: np.concatenate([chunk.pop(name) for chunk in chunks]) for name in list(chunks[0])}
    # pandas would copy text into a type of its own.
    text = {
        name: pd.Series(values, lines, object) for name, values in columns.items() if values.dtype == object
    }
    return pd.DataFrame({**columns, **text}, lines, copy=False)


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
