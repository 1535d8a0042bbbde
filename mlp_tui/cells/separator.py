"""Finding what separates a table's cells."""

import re
from collections import Counter

from mlp_tui.cells.meaning import is_number

_SEPARATORS = ("\t", ";", "|", ",", " ")  # A tie goes to the one least likely to be part of a cell.


def find_separator(sample: list[str], spaces_separate: bool) -> str:
    """The separator that cuts most lines into equally many cells, and leaves the most numbers whole."""
    lines = [re.sub(r'"[^"]*"', "quoted", line).strip(" ") for line in sample]
    cuts = {separator: _even_rows(lines, separator) for separator in _SEPARATORS}
    cuts = {separator: rows for separator, rows in cuts.items() if rows and len(rows) >= 0.3 * len(lines)}
    if " " in cuts and any(_is_several_numbers(cell) for row in cuts.get("\t", [])[-1:] for cell in row):
        del cuts["\t"]  # Tabs and spaces are mixed.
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


def _is_several_numbers(cell: str) -> bool:
    return len(cell.split()) > 1 and all(map(is_number, cell.split())) and not is_number(cell)


def _starts_with_index(row: list[str]) -> bool:
    return row[0].isdigit() or row[0] == "quoted"


def _commas_are_decimal(rows: list[list[str]], separator: str) -> bool:
    cells = (cell for row in rows for cell in ",".join(row).split(separator))
    return all(is_number(cell) for cell in cells if "," in cell)
