"""Telling the header from the titles above it, the units below it, and the first example."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from mlp_tui.cells.meaning import is_gap, is_number, is_word, parse_number, spelling_key
from mlp_tui.cells.records import Records
from mlp_tui.errors import MlpError

Row = list[str]
_MOST_HEADINGS = 30


@dataclass(frozen=True)
class Header:
    position: int | None  # Among the records; None when the table has no header.
    cells: Row
    data_start: int
    numeric: list[bool]  # For each column, whether its first rows hold numbers.


def find_header(
    records: Records,
    width: int,
    path: Path,
    wanted: bool | None,
    known: Collection[str],
    answers: Collection[str],
) -> Header:
    """`wanted` is the user's word on whether there is one. A row of `known` names is one, and a row
    that holds `answers`, the values that a model has learned, is not."""
    rows = [records.cells(position) for position in range(records.sample_size())]
    full = [position for position, row in enumerate(rows) if len(row) == width]
    if not full:
        raise MlpError(f"{path} has no row of {width} cells near its start. Remove what is above the table.")
    # The later rows are surely examples, so they show what each column holds.
    doubtful = min((len(full) + 1) // 2, len(full) - 1, _MOST_HEADINGS)
    body = [rows[position] for position in full[doubtful:]]
    numeric = [_holds_numbers(column) for column in zip(*body, strict=True)]
    untitled = (p for p in full if not _is_title(rows[p]) and not _is_note(rows[p], numeric, body))
    first = next(untitled, full[0])
    if wanted is False:
        return Header(None, [], first, numeric)

    keys = set(map(spelling_key, known))
    values = set(map(spelling_key, filter(is_word, answers)))
    start = _first_example(rows, [p for p in full if p >= first], numeric, bool(wanted), keys, values - keys)
    headings = {p: _fitted(rows[p], width, body) for p in range(start) if not _is_title(rows[p])}
    fitting = {p: row for p, row in headings.items() if len(row) == width and not all(map(is_gap, row))}
    fitting = {
        p: row for p, row in fitting.items() if p in full or (p == start - 1 and _may_name(row, numeric))
    }
    if fitting:
        # Group names above and units below repeat themselves or leave cells empty; names do neither.
        best = max(fitting, key=lambda p: (p in full, len(set(fitting[p]) - {""})))
        return Header(best, fitting[best], start, numeric)
    above = headings.get(start - 1, [])
    if records.separator != " " and len(above) > max(2, width / 2) and all(map(is_word, above)):
        raise MlpError(
            f"Line {records.lines[start - 1]} of {path} names {len(above)} columns, but most rows have "
            f"{width} cells. Give every row a cell for each name."
        )
    return Header(None, [], start, numeric)


def _first_example(
    rows: list[Row], full: list[int], numeric: list[bool], wanted: bool, known: set[str], values: set[str]
) -> int:
    """Where the headings end. `full` are the positions of the rows that have the table's width."""
    first, *later = full
    examples = (
        position
        for position in full
        if not _is_heading(rows[position], numeric) or _is_spoilt_example(rows, position, full, numeric)
    )
    start = next(examples, full[-1] + 1)
    if start == first:
        row, below = rows[first], [rows[position] for position in later]
        alone = not below and not known and all(map(is_word, row))
        example = not values.isdisjoint(map(spelling_key, row))
        if wanted or alone or _names(row, known) or (not example and _stands_out(row, below, numeric, known)):
            return first + 1
    # A malformed first row is still a row, to be mended or named.
    while start and start - 1 not in full and sum(map(is_number, rows[start - 1])) > sum(numeric) / 2 > 0:
        start -= 1
    return start


def column_names(cells: Row, width: int) -> list[str]:
    """A different name for every column."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells or [""] * width):
        name = cell or unnamed(position)
        while name in names:
            name += f" ({position + 1})"
        names[name] = None
    return list(names)


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def _holds_numbers(column: tuple[str, ...]) -> bool:
    filled = [cell for cell in column if not is_gap(cell)]
    return sum(map(is_number, filled)) > len(filled) / 2


def _is_title(row: Row) -> bool:
    """A spreadsheet pads a title to the table's width."""
    return len(row) > 2 and is_word(row[0]) and not any(row[1:])


def _is_note(row: Row, numeric: list[bool], body: list[Row]) -> bool:
    """A padded note such as "Exported:,2024-05-01,,,", above rows that are fuller."""
    if len(row) < 3 or not is_word(row[0]) or any(row[2:]):
        return False
    fuller = sum(any(cells[2:]) for cells in body) > len(body) / 2
    return row[0].endswith(":") or (fuller and not (numeric[1] and is_number(row[1])))


def _is_heading(row: Row, numeric: list[bool]) -> bool:
    """Words where the table has numbers."""
    cells = [cell for cell, holds_numbers in zip(row, numeric, strict=True) if holds_numbers]
    return sum(map(is_word, cells)) > sum(map(is_number, cells))


def _is_spoilt_example(rows: list[Row], position: int, full: list[int], numeric: list[bool]) -> bool:
    """Whether a row with words where the table has numbers is an example all the same. Unlike a row of units,
    it stands below a whole header and shares its categories with later rows, or holds some numbers."""
    row = rows[position]
    above = [rows[other] for other in full if other < position]
    if row in above or not any(all(cells[1:]) and len(set(cells)) == len(cells) for cells in above):
        return False
    below = [rows[other] for other in full if other > position and rows[other] != row]
    shared = []
    for cell, column, holds_numbers in zip(row, zip(*below, strict=True), numeric, strict=False):
        if not holds_numbers and any(column) and len(set(column)) <= len(column) / 2:
            shared.append(is_word(cell) and cell in column)
    if shared:
        return sum(shared) > len(shared) / 2
    return any(is_number(cell) and cell != "1" for cell in row)  # 1 is the unit of a pure number.


def _names(row: Row, keys: set[str]) -> bool:
    """A year can be a name, but a small number is more likely a value."""
    named = {spelling_key(cell) for cell in row if is_word(cell) or len(cell) > 2}
    return len(named & keys) > min(len(row), len(keys)) / 2


def _may_name(row: Row, numeric: list[bool]) -> bool:
    """Whether a line of another width is the header all the same."""
    return _is_heading(row, numeric) or not any(map(is_number, row))


def _fitted(row: Row, width: int, body: list[Row]) -> Row:
    """Allow for separators that trail only the header or only the rows, and for R's row names."""
    if len(row) > width and not any(row[width:]):
        return row[:width]
    if len(row) < width and not any(any(cells[len(row) :]) for cells in body):
        return row + [""] * (width - len(row))
    firsts = [cells[0] for cells in body]
    if len(row) == width - 1 > 1 and len(set(firsts)) == len(firsts) and not any("." in c for c in firsts):
        return ["", *row]
    return row


def _stands_out(row: Row, below: list[Row], numeric: list[bool], known: set[str]) -> bool:
    """Whether a first row is a header although it has no words above numbers."""
    if len(row) > 1 and below.count(row) <= 1 + len(below) // 20:  # Joined files repeat their header.
        below = [cells for cells in below if cells != row]
    columns = list(zip(*below, strict=True))
    if not columns:
        return False
    if _tops_index(row, columns[0]) or _counts_columns(row, columns):
        return True
    if _is_scale(row) and not any(map(_is_scale, below)):
        return True
    # A category's name is not among its values.
    novel = [
        is_word(cell) and spelling_key(cell) not in set(map(spelling_key, set(column)))
        for cell, column, holds_numbers in zip(row, columns, numeric, strict=True)
        if not holds_numbers and any(column) and len(set(column)) <= len(column) / 2
    ]
    if not any(numeric):
        return sum(novel) > len(novel) / 2 if novel else not known
    numbers = [number for number in map(parse_number, row) if number is not None]
    if words := sum(is_word(cell) for cell, holds_numbers in zip(row, numeric, strict=True) if holds_numbers):
        return all(novel) and (bool(novel) or words >= len(numbers) or is_word(row[-1]))
    if not all(novel):
        return False
    if not numbers:
        return bool(novel)
    # Years or wavelengths can be names: they rise from left to right, far from the values below them.
    rising = len(numbers) >= (2 if novel else 4) and all(a < b for a, b in pairwise(numbers))
    return rising and all(
        _is_far(cell, column) for cell, column in zip(row, columns, strict=True) if is_number(cell)
    )


def _is_scale(row: Row) -> bool:
    """Whether the row's numbers rise in even steps, as years do."""
    numbers = [number for number in map(parse_number, row) if number is not None]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return len(numbers) >= 4 and numbers[0] >= 100 and len(steps) == 1 and min(steps) > 0


def _tops_index(row: Row, first_column: tuple[str, ...]) -> bool:
    """R and pandas leave the corner above their row names empty."""
    distinct = {cell for cell in first_column if cell and "." not in cell and "," not in cell}
    return row[0] == "" and all(row[1:]) and len(distinct) == len(first_column) > 5


def _is_far(cell: str, column: tuple[str, ...], spans: float = 1) -> bool:
    """Whether a number lies outside the column's range, by more than so many times that range."""
    number, *values = (value for value in map(parse_number, (cell, *column)) if value is not None)
    if len(values) < 10:
        return False
    margin = spans * (max(values) - min(values))
    return not min(values) - margin <= number <= max(values) + margin


def _counts_columns(row: Row, columns: list[tuple[str, ...]]) -> bool:
    """pandas names columns 0, 1, 2..., perhaps after an index and before an appended label."""
    names = row if is_number(row[0]) else row[1:]
    if len(names) > 2 and (names[-1] == "0" or is_word(names[-1])):
        names = names[:-1]
    if not any(names == [str(start + n) for n in range(len(names))] for start in (-1, 0, 1)) or len(row) < 2:
        return False
    if row[0] == "" or len(names) >= 5:
        return True
    # So short a run could be an example, unless it is unlike the rest of some column.
    return any(
        not any(text.lstrip("-").isdigit() for text in column)
        or ((cell == "-1" or len(row) > 2) and _is_far(cell, column, spans=0))
        for cell, column in zip(names, columns[not is_number(row[0]) :], strict=False)
    )
