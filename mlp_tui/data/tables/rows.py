"""Which records are examples, which are notes, and which are malformed."""

import re
from collections import Counter
from itertools import compress
from pathlib import Path

from mlp_tui.data.tables.cells import is_number, is_word
from mlp_tui.data.tables.header import Header
from mlp_tui.data.tables.records import Records
from mlp_tui.data.tables.wording import Warn, on_lines
from mlp_tui.errors import MlpError

_CLOSING_ROWS = 3
_MOST_MALFORMED = 0.2  # Past this share, the rows that are left would misrepresent the table.
_SUMMARY = re.compile(r"(grand )?totals?:?|(sum|summe|mean|average):?", re.IGNORECASE)


def usual_width(records: Records) -> int:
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


def data_rows(
    records: Records, heading: Header, path: Path, warn: Warn
) -> tuple[list[str], list[int], list[int]]:
    """The examples' texts and lines, and the lines of the malformed rows."""
    width, start = len(heading.numeric), heading.data_start
    texts, malformed = records.texts.copy(), []
    notes = [records.lines[position] for position in range(start) if position != heading.position]
    texts[:start] = [""] * start
    for position in _suspects(records, heading):
        cells = records.cells(position)
        if _repeats(cells, heading.cells) or _is_note(cells, width) or _sums_up(records, position):
            texts[position] = ""
            notes.append(records.lines[position])
        elif records.widths[position] != width:
            texts[position] = _without_spare_separators(cells, heading.numeric, records.separator)
            if not texts[position]:
                malformed.append(records.lines[position])
    lines = list(compress(records.lines, texts))
    if notes:
        warn(f"Not data, so skipped: {on_lines(notes)} of {path.name}.")
    if malformed:
        problem = f"The rows of {path.name} have {width} cells, except on {on_lines(malformed)}"
        if len(malformed) > max(2, _MOST_MALFORMED * (len(lines) + len(malformed))):
            raise MlpError(f"{problem}. Mend those, and put quotes around cells that hold the separator.")
        warn(f"{problem}: left out.")
    if not lines:
        raise MlpError(f"{path} has a header but no rows.")
    return list(filter(None, texts)), lines, malformed


def _suspects(records: Records, heading: Header) -> list[int]:
    """The few records that need a closer look, by signs that are cheap to test."""
    texts, width = records.texts, len(heading.numeric)
    padding = records.separator * max(2, width - 1)
    found = set(range(len(texts) - _CLOSING_ROWS, len(texts)))
    found.update(p for p, text in enumerate(texts) if records.widths[p] != width or text.endswith(padding))
    if heading.position is not None:
        opening = texts[heading.position][:4].lower()
        found.update(position for position, text in enumerate(texts) if text[:4].lower() == opening)
    return sorted(position for position in found if position >= heading.data_start)


def _repeats(cells: list[str], header: list[str]) -> bool:
    return [cell.casefold() for cell in cells] == [name.casefold() for name in header] and any(
        map(is_word, header)
    )


def _is_note(cells: list[str], width: int) -> bool:
    lone = is_word(cells[0]) and not any(cells[1:]) and (width > 2 or len(cells) < width)
    return lone or (len(cells) != width and cells[0].startswith("#"))


def _sums_up(records: Records, position: int) -> bool:
    """A closing row that starts with "Total" or the like, unless other rows hold that word too."""
    if position < len(records.texts) - _CLOSING_ROWS:
        return False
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
