"""Cutting a file into records, each with its width and the line that it starts on.

A record is a span of the file's bytes, so only the few that need a closer look ever become strings.
"""

import csv
import io
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlp_tui.cells.meaning import spelling_key, trimmed
from mlp_tui.cells.separator import find_separator
from mlp_tui.cells.wording import Warn, quoted
from mlp_tui.errors import MlpError
from mlp_tui.files import decode, guess_encoding, read_bytes

MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000

_COMMENT = re.compile(r"\n*[#%]+(?: (?!of ).*)?\n", re.IGNORECASE)
_QUOTED_LINE = re.compile(r'^"(?=.*[,;\t])((?:[^"\n]|"")*+)"$', re.MULTILINE)
_QUOTED_CELL = re.compile(r'(?<![^,;|\t\n])"(?:[^"]++|"")*+"(?![^,;|\t\n])')
_SAMPLE_RECORDS = 200
_SAMPLE_BYTES = 60_000
_BLOCK_BYTES = 2**18

csv.field_size_limit(2**31 - 1)  # The file's own limit is enough.


@dataclass(frozen=True, eq=False)
class Records:
    content: bytes  # UTF-8, with a line feed after every line.
    separator: str
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]  # Where each record's last line feed is.
    lines: NDArray[np.intp]
    widths: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.starts)

    def text(self, position: int) -> str:
        return self.content[self.starts[position] : self.ends[position]].decode()

    def cells(self, position: int) -> list[str]:
        cells = next(csv.reader([self.text(position)], delimiter=self.separator, skipinitialspace=True))
        return [trimmed(cell) for cell in cells]

    def sample_size(self) -> int:
        """How many records to judge the layout by: fewer if they are long."""
        fitting = int(np.searchsorted(self.starts, self.starts[0] + _SAMPLE_BYTES))
        return min(len(self), _SAMPLE_RECORDS, max(20, fitting))

    def holds(self, offsets: NDArray[np.intp], characters: str) -> NDArray[np.bool_]:
        """Whether each of these bytes of the content belongs to one of the characters."""
        wanted = np.zeros(256, bool)
        wanted[[*characters.encode()]] = True
        return wanted.take(np.frombuffer(self.content, np.uint8).take(offsets, mode="clip"))

    def only(self, kept: NDArray[np.bool_] | slice) -> "Records":
        if not isinstance(kept, slice) and kept.all():
            return self
        spans = (each[kept] for each in (self.starts, self.ends, self.lines, self.widths))
        return Records(self.content, self.separator, *spans)

    def as_file(self, rewritten: Mapping[int, str]) -> io.BytesIO:
        """A file that starts with these records, with other text for those on the `rewritten` lines."""
        changed = np.isin(self.lines, list(rewritten))
        breaks = np.flatnonzero((self.starts[1:] != self.ends[:-1] + 1) | changed[1:] | changed[:-1]) + 1
        if not (len(breaks) or rewritten):  # The usual case needs no copy.
            file = io.BytesIO(self.content)
            file.seek(self.starts[0])
            return file
        content = memoryview(self.content)
        pieces = (
            rewritten[int(self.lines[first])].encode()
            if changed[first]
            else content[self.starts[first] : self.ends[stop - 1]]
            for first, stop in pairwise([0, *breaks, len(self)])
        )
        return io.BytesIO(b"\n".join(pieces))


def find_records(text: str, path: Path, spaces_separate: bool = True, known: Collection[str] = ()) -> Records:
    """The records of a text whose separator is unknown. `known` are names that its columns may have."""
    text = _without_comments(text)
    if declared := re.match(r'"?sep=([,;|\t :])"?(?=\n)', text, re.IGNORECASE):  # Excel's own hint.
        separator, text = declared[1], text[declared.end() :]
    elif known and spelling_key("".join(_first_lines(text)[:1]).strip('"')) in map(spelling_key, known):
        separator = "\t"  # The file is one column, so its commas and spaces separate nothing.
    else:
        lines = _first_lines(text)
        # A spreadsheet that opened the file as one column saves each line as one quoted cell.
        if spaces_separate and all(map(_QUOTED_LINE.fullmatch, lines[1:] or [""])):
            text = _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)
            lines = _first_lines(text)
        separator = find_separator(lines, spaces_separate)
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return cut_records(text, separator, path)


def cut_records(text: str, separator: str, path: Path) -> Records:
    """The records, without the blank ones. Each line of the text ends with a line feed."""
    lines, unsure = _cut_lines(text.encode(), separator, path)
    records = _without_blanks(_with_quoted_cells(lines, unsure, path))
    if not len(records):
        raise MlpError(f"{path} is empty.")
    if records.widths.max() > MAX_COLUMNS or records.widths.sum() > MAX_CELLS:
        raise MlpError(f"{path} is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells.")
    return records


def read_text(path: Path, encoding: str | None, warn: Warn) -> str:
    """The file's text, with a line feed after every line."""
    content = read_bytes(path)
    chosen = encoding or guess_encoding(content)
    text = decode(content, path, chosen)
    if not encoding and not chosen.startswith(("ascii", "utf")):
        word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[: 20 * _SAMPLE_BYTES])
        example = f", which gives {quoted(word[0])}" if word else ""
        warn(f"{path.name} is not UTF-8, and was read as {chosen}{example}. --encoding overrules that.")
    if "\0" in text:
        text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.rstrip("\x1a")  # DOS programs close a file with Ctrl-Z.
    return text if text.endswith("\n") else text + "\n"


def _without_comments(text: str) -> str:
    """Blank the opening comments. The last is kept if numbers follow it: numpy writes its header so."""
    last = _COMMENT.match(text)
    if not last:
        return text
    while following := _COMMENT.match(text, last.end()):
        last = following
    end = last.end()
    if last[0].startswith(("# ", "% ")) and re.match(r"[^\n]*?(?<![^\s,;|])[-.]?\d", text[end : end + 200]):
        return "\n" * text.count("\n", 0, last.start()) + text[last.start() + 2 :]
    return "\n" * text.count("\n", 0, end) + text[end:]


def _first_lines(text: str) -> list[str]:
    start = text[: 20 * _SAMPLE_BYTES]
    if '"' in start:
        start = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), start)
    lines = re.finditer(r"(?m)^.*?\S.*", start)
    return [line[0] for line in islice(lines, _SAMPLE_RECORDS)]


def _cut_lines(content: bytes, separator: str, path: Path) -> tuple[Records, list[int]]:
    """A record for each line, and the positions of those whose quotes need a closer look."""
    data = np.frombuffer(content, np.uint8)
    found, counted, unsure = [], [], []
    start = lines = 0
    while start < len(content):  # In blocks that fit the cache.
        stop = content.index(b"\n", min(start + _BLOCK_BYTES, len(content) - 1)) + 1
        block = data[start:stop]
        feeds = np.flatnonzero(block == ord("\n"))
        separators = np.add.reduceat(block == ord(separator), np.append(0, feeds[:-1] + 1), dtype=np.int32)
        if content.find(b'"', start, stop) >= 0:
            in_quotes, irregular = _separators_in_quotes(block, feeds, separator)
            separators -= in_quotes
            unsure += (lines + np.flatnonzero(irregular)).tolist()
        found.append(start + feeds)
        counted.append(separators)
        start, lines = stop, lines + len(feeds)
        if lines > MAX_ROWS:
            raise MlpError(f"{path} has more than {MAX_ROWS:,} lines, the limit for a table.")
    ends = np.concatenate(found)
    widths = np.concatenate(counted).astype(np.intp) + 1
    return Records(
        content, separator, np.append(0, ends[:-1] + 1), ends, np.arange(lines) + 1, widths
    ), unsure


def _separators_in_quotes(
    block: NDArray[np.uint8], feeds: NDArray[np.intp], separator: str
) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """How many each line has, and which lines are irregular: not all their quotes enclose whole cells."""
    quotes = np.flatnonzero(block == ord('"'))
    lines = np.searchsorted(feeds, quotes)
    irregular = np.bincount(lines, minlength=len(feeds)) % 2 == 1
    quotes = quotes[~irregular[lines]]
    lines = lines[~irregular[lines]][::2]
    edges = [*f'{separator}\n"'.encode()]
    enclosing = np.isin(block[quotes[::2] - 1], edges) & np.isin(block[quotes[1::2] + 1], edges)
    irregular[lines[~enclosing]] = True
    enclosed = np.add.reduceat(block == ord(separator), quotes, dtype=np.int32)[::2]
    counts = np.bincount(lines, enclosed, len(feeds)).astype(np.int32)
    counts[irregular] = 0
    return counts, irregular


def _with_quoted_cells(records: Records, unsure: list[int], path: Path) -> Records:
    """Python's own reader settles the `unsure` lines, where a quoted cell may run over several."""
    if not unsure:
        return records
    ends = records.ends.copy()
    widths = records.widths.copy()
    kept = np.ones(len(records), bool)
    for first in unsure:
        if not kept[first]:
            continue
        onward = chain(map(records.text, range(first, len(records))), [""])
        reader = csv.reader(onward, delimiter=records.separator, skipinitialspace=True)
        widths[first] = len(next(reader))
        last = first + reader.line_num - 1
        if last > first:
            # Lines that would each make a full row were swallowed by a stray quote; they are not one cell.
            if last == len(records) or records.widths[[first, last]].min() >= widths[first]:
                raise MlpError(f'Line {first + 1} of {path} opens a quote (") and does not close it.')
            ends[first], kept[first + 1 : last + 1] = ends[last], False
    return replace(records, ends=ends, widths=widths).only(kept)


def _without_blanks(records: Records) -> Records:
    filler = f'{records.separator} \t"\xa0\n'
    kept = records.ends > records.starts
    for position in np.flatnonzero(
        kept & records.holds(records.starts, filler) & records.holds(records.ends - 1, filler)
    ):
        kept[position] = bool(records.text(int(position)).strip(filler))
    return records.only(kept)
