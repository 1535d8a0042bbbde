"""Cutting a file into records, each with the line it starts on, and finding what separates their cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, compress, count
from pathlib import Path

from mlp_tui.data.tables.cells import is_number, trimmed
from mlp_tui.errors import MlpError
from mlp_tui.files import decode, read_bytes

MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000

_SEPARATORS = ("\t", ";", "|", ",", " ")  # A tie goes to the one least likely to be part of a cell.
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".numbers", ".parquet", ".zip", ".json", ".jsonl")
_SAMPLE_RECORDS = 200
_SAMPLE_CHARACTERS = 60_000


@dataclass(frozen=True)
class Records:
    """The file's non-blank records, as three parallel lists."""

    separator: str
    texts: list[str]
    lines: list[int]
    widths: list[int]

    def cells(self, position: int) -> list[str]:
        return _split(self.texts[position], self.separator)

    def sample_size(self) -> int:
        return len(_sample(self.texts))


def read_records(path: Path, spaces_separate: bool = True) -> Records:
    lines = _read_lines(path)
    if declared := re.fullmatch(r'"?sep=([^"])"?', lines[0], re.IGNORECASE):  # Excel's own hint.
        separator, lines[0] = declared[1], ""
    else:
        separator = _find_separator(_sample(lines), spaces_separate)
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    widths = [line.count(separator) + 1 for line in lines]
    _join_quoted(lines, widths, separator, path)
    filler = f'{separator} \t"\xa0'
    filled = [bool(line.lstrip(filler)) for line in lines]
    records = Records(
        separator,
        list(compress(lines, filled)),
        list(compress(count(1), filled)),
        list(compress(widths, filled)),
    )
    if not records.texts:
        raise MlpError(f"{path} is empty.")
    if max(records.widths) > MAX_COLUMNS or sum(records.widths) > MAX_CELLS:
        raise MlpError(f"{path} is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells.")
    return records


def _read_lines(path: Path) -> list[str]:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise MlpError(f"{path} is not a plain-text table. Save or unpack it as CSV first.")
    text = decode(read_bytes(path), path).replace("\0", "").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n", MAX_ROWS + 1)
    if len(lines) > MAX_ROWS + 1 and lines[-1]:
        raise MlpError(f"{path} has more than {MAX_ROWS:,} lines, the limit for a table.")
    lines[0] = lines[0].removeprefix("# ")  # numpy.savetxt writes its header as a comment.
    return lines


def _sample(lines: list[str]) -> list[str]:
    sample: list[str] = []
    size = 0
    for line in filter(str.strip, lines):
        if len(sample) >= _SAMPLE_RECORDS or (size > _SAMPLE_CHARACTERS and len(sample) >= 20):
            break
        sample.append(line[: 50 * MAX_COLUMNS])
        size += len(line)
    return sample


def _split(text: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = text.split(separator)
    return [trimmed(cell) for cell in cells[: MAX_COLUMNS + 1]]


def _find_separator(sample: list[str], spaces_separate: bool) -> str:
    """The separator that cuts most lines into equally many cells, and leaves the most numbers whole."""
    lines = [re.sub(r'"[^"]*"', "quoted", line).strip(" ") for line in sample]
    cuts = {separator: _even_rows(lines, separator) for separator in _SEPARATORS}
    cuts = {separator: rows for separator, rows in cuts.items() if rows and len(rows) >= 0.3 * len(lines)}
    if "\t" in cuts or not (spaces_separate or all(map(_starts_with_index, cuts.get(" ", [])[1:]))):
        cuts.pop(" ", None)
    if "," in cuts and any(_commas_are_decimal(cuts[","], other) for other in cuts if other != ","):
        del cuts[","]

    def score(separator: str) -> float:
        cells = [cell for row in cuts[separator][-20:] for cell in row[:100]]
        # Words hold spaces too, so any other separator needs less evidence.
        bonus = -0.1 if separator == " " else sum(map(is_number, cells)) / len(cells) / 2
        return len(cuts[separator]) / len(lines) + bonus

    return max(cuts, key=score, default=",")


def _even_rows(lines: list[str], separator: str) -> list[list[str]]:
    """The lines that the separator cuts into the commonest number of cells."""
    rows = [line.split(None if separator == " " else separator) for line in lines if separator in line]
    if separator == "\t" and len(rows) > 0.8 * len(lines):  # Tabs may come in runs.
        return rows
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    return [row for row in rows if len(row) == usual]


def _starts_with_index(row: list[str]) -> bool:
    return row[0].isdigit() or row[0] == "quoted"


def _commas_are_decimal(rows: list[list[str]], separator: str) -> bool:
    cells = (cell for row in rows for cell in ",".join(row).split(separator))
    return all(is_number(cell) for cell in cells if "," in cell)


def _join_quoted(lines: list[str], widths: list[int], separator: str, path: Path) -> None:
    """Correct the widths of lines with quotes. A cell over several lines moves up, and leaves them blank."""
    for start in [position for position, line in enumerate(lines) if '"' in line]:
        onward = (lines[position] for position in range(start, len(lines)))
        reader = csv.reader(chain(onward, [""]), delimiter=separator, skipinitialspace=True)
        try:
            width = len(next(reader))
        except csv.Error:  # The cell is absurdly long.
            width = 0
        end = start + reader.line_num
        if end > start + 1:
            # Lines that would each make a full row were swallowed by a stray quote; they are not one cell.
            if end > len(lines) or min(widths[start], widths[end - 1]) >= width:
                raise MlpError(f'Line {start + 1} of {path} opens a quote (") and does not close it.')
            lines[start:end] = ["\n".join(lines[start:end])] + [""] * (end - start - 1)
        widths[start] = width
