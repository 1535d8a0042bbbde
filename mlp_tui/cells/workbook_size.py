"""Measuring a workbook before it is opened, since a few kilobytes can stand for gigabytes of cells.

The library sets memory aside for a sheet's whole rectangle, and copies a text for each cell that shows it.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError

MAX_SHEET_CELLS = 20_000_000  # From A1 to the furthest filled row and column.
MAX_WORKBOOK_BYTES = 2**30  # Unpacked.

_FILLED_CELL = re.compile(rb"""c (?:[^<>]*? )??r=["']([A-Z]+)(\d{1,9})["'][^<>/]*>""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>(\d{1,9})""")
_TEXT_END = re.compile(rb"</(?:\w+:)?si>")


def check_workbook(path: Path) -> None:
    _check_bytes(path.stat().st_size, path)
    if not zipfile.is_zipfile(path):  # An .xls file, which is not packed and has at most 17 million cells.
        return
    with zipfile.ZipFile(path) as archive:
        _check_bytes(sum(member.file_size for member in archive.infolist()), path)
        lengths = _shared_text_lengths(archive)
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                _check_excel_sheet(_blocks(archive, name), lengths, path)
            elif name == "content.xml":
                with archive.open(name) as content:
                    _OpenDocument(path).check(content)


def check_extent(rows: int, columns: int, path: Path) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise MlpError(
            f"A sheet of {path} reaches row {rows:,} and column {columns:,}, past the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Clear any stray cell far from the table, or save it as CSV."
        )


def _check_bytes(size: int, path: Path) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise MlpError(
            f"{path} unpacks to more than {MAX_WORKBOOK_BYTES // 2**20:,} MB, the limit for a workbook. "
            "Save it as CSV."
        )


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A member in pieces, each of which ends with a whole cell if it can."""
    rest = b""
    with archive.open(name) as member:
        while block := member.read(2**22):
            block = rest + block
            end = block.rfind(b"c>") + 2 if b"c>" in block else len(block)
            rest = block[end:]
            yield block[:end]
    yield rest


def _shared_text_lengths(archive: zipfile.ZipFile) -> NDArray[np.intp]:
    """Excel stores each text once, and its cells give that text's number."""
    ends, start = [0], 0
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            for block in _blocks(archive, name):
                ends += [start + found.end() for found in _TEXT_END.finditer(block)]
                start += len(block)
    return np.diff([*ends, start])


def _check_excel_sheet(blocks: Iterator[bytes], text_lengths: NDArray[np.intp], path: Path) -> None:
    rows = columns = cells = text = 0
    for block in blocks:
        if places := _FILLED_CELL.findall(block):
            rows = max(rows, *map(int, {row for _, row in places}))
            columns = max(columns, *map(_column_number, {letters for letters, _ in places}))
            check_extent(rows, columns, path)
        cells += block.count(b"</c>")  # A cell need not give its place.
        if cells > MAX_SHEET_CELLS:
            raise MlpError(
                f"A sheet of {path} is past the limit of {MAX_SHEET_CELLS:,} cells. Save it as CSV."
            )
        shown = np.array([*map(int, _SHARED_TEXT.findall(block))], np.intp)
        text += int(text_lengths.take(shown, mode="clip").sum())
        _check_bytes(text, path)


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters[:5]:
        number = 26 * number + letter - ord("A") + 1
    return number


class _OpenDocument:
    """Walks through an .ods file, where one element can stand for many equal rows or cells."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._row = self._column = self._widest = self._text = 0
        self._equal_rows = self._equal_cells = 1

    def check(self, content: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.CharacterDataHandler = self._count_text
        parser.ParseFile(content)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._row = self._widest = 0
        elif tag == "table:table-row":
            self._equal_rows = int(attributes.get("table:number-rows-repeated", 1))
            self._row, self._column = self._row + self._equal_rows, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            cells = int(attributes.get("table:number-columns-repeated", 1))
            self._column += cells
            self._equal_cells = 0
            if "office:value-type" in attributes:
                self._equal_cells = cells * self._equal_rows
                self._widest = max(self._widest, self._column)
                check_extent(self._row, self._widest, self._path)

    def _count_text(self, text: str) -> None:
        self._text += len(text.strip()) * self._equal_cells
        _check_bytes(self._text, self._path)
