"""Which records are examples, which are notes, and which are malformed."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlp_tui.cells.header import Header
from mlp_tui.cells.meaning import is_number, is_word, spelling_key
from mlp_tui.cells.records import Records
from mlp_tui.cells.wording import Warn, on_lines
from mlp_tui.errors import MlpError

_CLOSING_ROWS = 3
_MOST_MALFORMED = 0.2  # Past this share, the rows that are left would misrepresent the table.
_SUMMARY = re.compile(r"(grand )?totals?:?|(sum|summe|mean|average):?", re.IGNORECASE)
_NAME = re.compile(r"\w[\w-]*")


class Rows(NamedTuple):
    examples: Records
    mended: dict[int, str]  # By line, the text of those that had spare separators.
    malformed: tuple[int, ...]  # Lines that were left out.


def usual_width(records: Records) -> int:
    counts = Counter({width: int(count) for width, count in enumerate(np.bincount(records.widths)) if count})
    if len(counts) > 1 and counts[1] < 0.7 * counts.total():
        del counts[1]  # Titles and notes can outnumber the rows of a short table.
    usual = max(counts, key=lambda width: (counts[width], width))
    if records.separator != "\t":
        return usual
    # Tabs that only line the columns up come in runs, and leave every row with equally many filled cells.
    sample = [records.cells(position) for position in range(records.sample_size())]
    filled = {sum(map(bool, row)) for row in sample if len(row) > 1}
    return filled.pop() if len(filled) == 1 and len(counts) > 1 else usual


def data_rows(records: Records, heading: Header, path: Path, warn: Warn, answers: Collection[str]) -> Rows:
    """A row that starts with one of the `answers` is an example, however much it looks like a note."""
    values = set(map(spelling_key, answers))
    width, start = len(heading.numeric), heading.data_start
    notes = [int(records.lines[position]) for position in range(start) if position != heading.position]
    malformed, mended = [], {}
    for position in _suspects(records, heading):
        cells = records.cells(position)
        line = int(records.lines[position])
        known = len(cells) == width and spelling_key(next(filter(None, cells), "")) in values
        aside = not known and (_is_note(cells, heading.numeric) or _closes(records, position, heading))
        if aside or _repeats(cells, heading.cells):
            notes.append(line)
        elif records.widths[position] != width:
            if text := _without_spare_separators(cells, heading.numeric, records.separator):
                mended[line] = text
            else:
                malformed.append(line)
    kept = records.only((np.arange(len(records)) >= start) & ~np.isin(records.lines, notes + malformed))
    if notes:
        warn(f"Not data, so skipped: {on_lines(notes)} of {path.name}.")
    if malformed:
        problem = f"The rows of {path.name} have {width} cells, except on {on_lines(malformed)}"
        if len(malformed) > max(2, _MOST_MALFORMED * (len(kept) + len(malformed))):
            raise MlpError(f"{problem}. Mend those, and put quotes around cells that hold the separator.")
        warn(f"{problem}: left out.")
    if not len(kept):
        raise MlpError(f"{path} has a header but no rows.")
    return Rows(kept, mended, tuple(malformed))


def _suspects(records: Records, heading: Header) -> list[int]:
    """The few records that need a closer look, by signs that are cheap to test."""
    width = len(heading.numeric)
    suspect = records.widths != width
    suspect[-_CLOSING_ROWS:] = suspect[heading.data_start : heading.data_start + 1] = True
    padded = np.flatnonzero(records.holds(records.ends - 1, records.separator))
    for back in (2, max(1, width // 2), max(1, width - 1)):
        padded = padded[records.holds(records.ends[padded] - back, records.separator)]
    suspect[padded] = True
    if heading.position is not None and any(map(is_word, heading.cells)):
        text = records.text(heading.position)
        edges = [(records.starts + at, letter) for at, letter in enumerate(text[:3]) if text[:3].isascii()]
        edges.append((records.ends - 1, text[-1]))
        suspect |= np.all(
            [records.holds(at, letter.lower() + letter.upper()) for at, letter in edges], axis=0
        )
    suspect[: heading.data_start] = False
    return np.flatnonzero(suspect).tolist()


def _repeats(cells: list[str], header: list[str]) -> bool:
    return list(map(str.casefold, cells)) == list(map(str.casefold, header)) and any(map(is_word, header))


def _is_note(cells: list[str], numeric: list[bool]) -> bool:
    width = len(numeric)
    if len(cells) == width and not numeric[0] and _NAME.fullmatch(cells[0]):
        return False  # One word among words is a name or a category, whose row has only gaps.
    lone = is_word(cells[0]) and not any(cells[1:]) and (width > 2 or len(cells) < width)
    ruled = width > 1 and not "".join(cells).strip("-–—=:+ ")
    return lone or ruled or (len(cells) != width and cells[0].startswith("#"))


def _closes(records: Records, position: int, heading: Header) -> bool:
    """A footnote below a blank line, or a row that starts with a word like "Total" that no other holds."""
    if position < len(records) - _CLOSING_ROWS:
        return False
    cells = records.cells(position)
    apart = position > heading.data_start and records.lines[position] > records.lines[position - 1] + 1
    if apart and heading.numeric[0] and is_word(cells[0]):
        return True
    first = next(filter(None, cells), "")
    if not _SUMMARY.fullmatch(first) or position == heading.data_start:
        return False
    words = [cell for cell, numeric in zip(cells, heading.numeric, strict=False) if not numeric]
    if len(words) > 1 and first in words and all(map(is_word, words)):
        return False  # Words have no sum, so a summary leaves their columns empty.
    return first.encode() not in records.content[records.ends[0] : records.starts[position]]


def _without_spare_separators(cells: list[str], numeric: list[bool], separator: str) -> str:
    """The row rewritten at the table's width, or nothing if that would take a guess."""
    width, filled = len(numeric), [cell for cell in cells if cell]
    if separator == "\t" and len(filled) == width:
        cells = filled
    elif len(cells) < width or any(cells[width:]) or not cells[width - 1]:
        return ""
    kinds = zip(cells, numeric, strict=False)
    if any(is_word(cell) if holds_numbers else is_number(cell) for cell, holds_numbers in kinds):
        return ""  # The cells have shifted.
    return separator.join('"' + cell.replace('"', '""') + '"' for cell in cells[:width])
