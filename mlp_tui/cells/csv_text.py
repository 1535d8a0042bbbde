"""Writing CSV in which users' text stays text."""

import re
from collections.abc import Iterable

from mlp_tui.cells.meaning import is_number
from mlp_tui.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")
_HARMLESS = re.compile(r"\w[\w .:/-]*|-\d+(\.\d+)?")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """None is an empty cell."""
    return joined([field("" if cell is None else str(cell)) for cell in row] for row in rows)


def joined(rows: Iterable[Iterable[str]]) -> str:
    """Rows whose cells have each been through `field`."""
    return "\n".join([*map(",".join, rows), ""])


def field(cell: str) -> str:
    """The cell as it stands between the commas."""
    if _HARMLESS.fullmatch(cell):  # Only for speed.
        return cell
    text = inert(cell)
    return '"' + text.replace('"', '""') + '"' if re.search('[,"\n]', text) else text


def inert(cell: str) -> str:
    """The cell as text that neither a spreadsheet nor a terminal will obey. Numbers stay numbers."""
    text = "\n".join("\t".join(map(printable, line.split("\t"))) for line in cell.split("\n"))
    bare = text.strip()
    is_formula = bare.startswith(_FORMULA_STARTS) and len(bare) > 1 and not is_number(bare)
    return f"'{text}" if is_formula else text
