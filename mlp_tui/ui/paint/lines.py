"""Lines of styled text, as panels draw them. No markup is ever parsed, so users' text stays text."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.style import Style

from mlp_tui.text import printable


class Link(NamedTuple):
    """Stands in a span without text, and makes the next `width` cells answer a click."""

    width: int
    action: Callable[[], object]
    offset: int = 0  # Cells to skip first.


Span = tuple[str, str | Style | Link]  # Text, and its roles for `Look.style` or a ready style.
Line = list[Span]
_EIGHTHS = " ▏▎▍▌▋▊▉"


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def fitted(text: str, width: int, right: bool = False) -> str:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    text = printable(text)
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def cut(text: str, width: int) -> str:
    """At most `width` cells."""
    return fitted(text, width).rstrip()


def linked(line: Line, action: Callable[[], object]) -> Line:
    """The link goes wherever the line is put, so nobody has to work out where a click fell."""
    return [("", Link(width_of(line), action)), *line]


def link_at(line: Line, column: int) -> Link | None:
    start = 0
    for text, role in line:
        if isinstance(role, Link) and 0 <= column - start - role.offset < role.width:
            return role
        start += cell_len(text)
    return None


def figure(value: float, digits: int = 4) -> str:
    """So many significant digits, but never an exponent where the whole number is as short."""
    if 10**digits <= abs(value) < 1e7:
        return f"{value:,.0f}".replace("-", "−")
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def distinctive(names: Sequence[str]) -> Sequence[str]:
    """Without the long start that they all share, as in Iris-setosa, so that cutting leaves them apart."""
    shared = re.match(r".{3,}[-_ .:]", os.path.commonprefix(list(names)))  # noqa: RUF071
    return [f"…{name[shared.end() :]}" for name in names] if shared else names


def padded(line: Line, width: int, role: str = "text") -> Line:
    return [*line, (" " * (width - width_of(line)), role)]


def spread(left: Line, right: Line, width: int, role: str = "text") -> Line:
    """One at each end. The right one gives way if both do not fit."""
    room = width - width_of(right)
    return [*padded(left, room, role), *right] if width_of(left) < room else padded(left, width, role)


def centred(lines: Sequence[Line], width: int, height: int = 0) -> list[Line]:
    """The lines as one block, in the middle."""
    indent = " " * ((width - max(map(width_of, lines), default=0)) // 2)
    return [[] for _ in range((height - len(lines)) // 2)] + [[(indent, "text"), *line] for line in lines]


def side_by_side(blocks: Iterable[Sequence[Line]], width: int) -> list[Line]:
    """Blocks of lines, each given `width` cells."""
    rows = zip_longest(*blocks)
    return [[span for line in row for span in padded(line or [], width)] for row in rows]


def tiled(tiles: Sequence[Sequence[Line]], width: int, across: int) -> list[Line]:
    """Blocks of lines in rows of `across`, each given `width` cells."""
    starts = range(0, len(tiles), across)
    return [line for start in starts for line in side_by_side(tiles[start : start + across], width)]


def indented(lines: Iterable[Line]) -> list[Line]:
    return [[(" ", "text"), *line] for line in lines]


def prose(paragraphs: Iterable[Line], width: int) -> list[Line]:
    """Wrapped, with a margin of one cell on each side."""
    return indented(line for paragraph in paragraphs for line in wrapped(paragraph, width - 2))


def airy(lines: Sequence[Line], height: int) -> list[Line]:
    """With blank lines between them, if there is room."""
    gap = min(2, height // max(1, len(lines)) - 1)
    spaced: list[Line] = []
    for line in lines:
        spaced += [[]] * gap + [line] if spaced else [line]
    return spaced


def wrapped(line: Line, width: int) -> list[Line]:
    lines: list[Line] = [[]]
    used, width = 0, max(2, width)
    for text, role in line:
        for word in re.findall(r"[^ ]+ *| +", printable(text)):
            for piece in chop_cells(word, width) if cell_len(word.rstrip()) > width else [word]:
                if used and used + cell_len(piece.rstrip()) > width:
                    lines.append([])
                    used = 0
                lines[-1].append((piece, role))
                used += cell_len(piece)
    return lines


def message(text: str, width: int, height: int, role: str = "dim") -> list[Line]:
    """A few words in the middle of an otherwise empty panel."""
    return centred(wrapped([(text, role)], min(width - 2, 64)), width, height)


def bar(share: float, width: int, role: str) -> Line:
    """A bar to an eighth of a cell, on a dotted track."""
    whole, part = divmod(round(8 * width * min(share, 1)) if share > 0 else 0, 8)
    filled = "█" * whole + _EIGHTHS[part].strip()
    return [(filled, role), ("·" * (width - len(filled)), "line")]


def chips(labels: Sequence[str], chosen: int, choose: Callable[[int], object], room: int) -> Line:
    """A row of choices to click: as many as fit around the chosen one, with arrows where there are more."""
    for count in range(len(labels), 0, -1):
        shown = window(len(labels), count, chosen)
        line: Line = [("‹" if shown.start else " ", "accent")]
        for index in shown:
            role = "bold paper on warn" if index == chosen else "dim"
            line += linked([(f" {labels[index]} ", role)], partial(choose, index))
        line.append(("›" if shown.stop < len(labels) else "", "accent"))
        if width_of(line) < room:
            break
    return line


def window(count: int, room: int, chosen: int) -> range:
    """Which of `count` items to show in `room` places, so that the chosen one is among them."""
    first = max(0, min(chosen - room // 2, count - room))
    return range(first, min(count, first + max(0, room)))
