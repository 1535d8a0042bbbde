"""Excel and OpenDocument workbooks. A sheet becomes CSV, so titles and totals are found as in any file."""

from __future__ import annotations

import csv
import io
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.parsers.expat import ExpatError

from mlp_tui.cells.meaning import decimal_mark, spell_number
from mlp_tui.cells.table import match_name, match_names
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.cells.workbook_size import check_extent, check_workbook
from mlp_tui.errors import MlpError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError, RuntimeError, ValueError)
_HEADING_ROWS = 30


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _OLD_EXCEL))


def sheet_as_csv(path: Path, wanted: str | None, sought: Collection[str], warn: Warn) -> tuple[str, str]:
    """The `wanted` sheet, or else the one that names most `sought` columns; and its decimal mark."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        check_workbook(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            name = _likely_sheet(book, sought, path, warn) if wanted is None else _find(book, wanted, path)
            rows = _rows(book, name, path)
    except PasswordError as error:
        raise MlpError(f"{path} is locked with a password. Save a copy without one.") from error
    except MlpError:
        raise
    except (CalamineError, *_DAMAGE) as error:
        raise MlpError(f"{path} is damaged, or is no workbook. Save it again as .xlsx or CSV.") from error
    # Numbers that were typed as text may have decimal commas. The real ones are then spelt to match.
    decimal = decimal_mark(cell for row in rows[:200] for cell in row[:200] if isinstance(cell, str)) or "."
    filled = [position for position in range(len(rows[0])) if any(_text(row[position]) for row in rows)]
    text = io.StringIO()
    lines = ([_text(row[position], decimal) for position in filled] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue(), decimal


def _find(book: CalamineWorkbook, wanted: str, path: Path) -> str:
    names = book.sheet_names
    if name := match_name(wanted, names):
        return name
    if wanted in map(str, range(1, len(names) + 1)):
        return names[int(wanted) - 1]
    raise MlpError(f"{path} has no sheet {quoted(wanted)}. Its sheets are {listed(names, most=30)}.")


def _likely_sheet(book: CalamineWorkbook, sought: Collection[str], path: Path, warn: Warn) -> str:
    """Notes and summaries share a workbook with the data, and are smaller."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    shown = [
        about.name
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    if len(shown) == 1:
        return shown[0]
    merits = {}
    for name in shown:
        sheet = _open_sheet(book, name, path)
        if sheet.height:
            top = sheet.to_python(nrows=_HEADING_ROWS)
            # A sheet of notes may name the columns too, but not side by side.
            named = max(len(match_names(sought, [_text(cell) for cell in row])) for row in top)
            merits[name] = (named, sheet.height * sheet.width)
    if not merits:
        raise MlpError(f"{path} is empty.")
    best = max(merits, key=lambda name: merits[name])
    if others := [name for name in merits if name != best]:
        warn(f"Read the sheet {quoted(best)} of {path.name}. --sheet chooses another: {listed(others)}.")
    return best


def _open_sheet(book: CalamineWorkbook, name: str, path: Path, merges: bool = False) -> CalamineSheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    if sheet.end:
        check_extent(sheet.end[0] + 1, sheet.end[1] + 1, path)
    return sheet


def _rows(book: CalamineWorkbook, name: str, path: Path) -> list[list[Any]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = _open_sheet(book, name, path, merges=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = _open_sheet(book, name, path), []
    if not sheet.height:
        raise MlpError(f"The sheet {quoted(name)} of {path} is empty.")
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in merged:
        if left == right < len(rows[0]):  # A cell that is merged downwards holds for each of its rows.
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _text(cell: object, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return spell_number(cell).replace(".", decimal)
    return " ".join(str(cell).replace("\0", "").split())
