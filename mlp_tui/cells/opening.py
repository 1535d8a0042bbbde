"""From a file of any format to a `Table`."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mlp_tui.cells.arff import arff_as_csv, is_arff
from mlp_tui.cells.parquet import is_parquet, read_parquet
from mlp_tui.cells.parsing import parse_records
from mlp_tui.cells.records import cut_records, find_records, read_text
from mlp_tui.cells.rows import usual_width
from mlp_tui.cells.table import Table
from mlp_tui.cells.wording import Warn
from mlp_tui.cells.workbook import is_workbook, sheet_as_csv
from mlp_tui.errors import MlpError
from mlp_tui.files import first_bytes

_OTHER_FORMATS = (
    *(".numbers", ".xlsb", ".json", ".jsonl", ".html", ".xml", ".pdf", ".docx"),
    *(".zip", ".7z", ".bz2", ".xz", ".zst"),
    *(".feather", ".pkl", ".h5", ".sqlite", ".dta", ".sav", ".sas7bdat", ".rds", ".rdata", ".mat"),
)
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|table|meta)\b", re.IGNORECASE)


def read_table(
    path: Path,
    warn: Warn,
    *,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    target: str | None = None,
    known: Collection[str] = (),
    answers: Collection[str] = (),
    decimal: str | None = None,
    spaces_separate: bool = True,
) -> Table:
    """A short file shows little of its own form, so a model can lend what it learned.

    `known` are column names, `answers` are values even if they look like gaps, and `decimal` settles a doubt.
    The names and the `target` also help to choose among a workbook's sheets.
    """
    if path.suffix.lower() in _OTHER_FORMATS:
        raise MlpError(f"{path} is in a format that is not read. Save or unpack it as CSV or .xlsx first.")
    start = first_bytes(path) if path.is_file() else b""  # A pipe can be read only once.
    if is_workbook(start):
        text, mark = sheet_as_csv(path, sheet, [target] if target else known, warn)
        return parse_records(cut_records(text, ",", path), path, warn, header, known, answers, proven=mark)
    if sheet is not None:
        raise MlpError(f"--sheet is for workbooks, and {path} is not one.")
    if is_parquet(start):
        return read_parquet(path, warn, answers)
    text = read_text(path, encoding, warn)
    if _MARKUP.match(text):  # Many programs export such a page under the name of a workbook.
        raise MlpError(f"{path} is a web page or XML. Open it in a spreadsheet, and save it as CSV or .xlsx.")
    if is_arff(text):
        text, nominal = arff_as_csv(text, path)
        records = cut_records(text, ",", path)
        if records.widths[0] != usual_width(records):
            raise MlpError(f"{path} declares {records.widths[0]} columns, but most rows have another number.")
        table = parse_records(records, path, warn, True, known, answers, proven=".")
        return replace(table, categories=nominal)
    records = find_records(text, path, spaces_separate, known)
    del text  # The records have their own copy.
    return parse_records(records, path, warn, header, known, answers, decimal)
