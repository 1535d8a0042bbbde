"""From a file of any format to a `Table`."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mlp_tui.cells.arff import arff_as_csv, is_arff
from mlp_tui.cells.parquet import is_parquet, read_parquet
from mlp_tui.cells.parsing import parse_records
from mlp_tui.cells.records import cut_records, find_records, read_text
from mlp_tui.cells.rows import usual_width
from mlp_tui.cells.table import Table, table_in_memory
from mlp_tui.cells.wording import Warn
from mlp_tui.cells.workbook import is_workbook, sheet_as_csv
from mlp_tui.errors import MlpError
from mlp_tui.files import first_bytes

_OTHER_FORMATS = (".numbers", ".xlsb", ".zip", ".json", ".jsonl")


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
        return table_in_memory(read_parquet(path), warn, answers, source=str(path))
    text = read_text(path, encoding, warn)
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
