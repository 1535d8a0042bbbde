"""A few rows of a table, as lines of text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from mlp_tui.ui.paint.lines import Line, fitted, padded, width_of

WIDEST_CELL = 18
LEAST_GUTTER, MOST_GUTTER = 2, 12


def table_lines(
    starts: Sequence[Line], columns: Iterable[Sequence[str]], roles: Sequence[str], width: int
) -> list[Line]:
    """Each line has its start and its role. A column is a heading and then a text for each further line.

    Columns are taken while they fit whole, since a number that is cut short would be another number.
    """
    start_side = max(map(width_of, starts))
    widest_heading = WIDEST_CELL if width > 70 else 10
    shown, spare = [], width - start_side - 1
    for column in columns:
        widest_text = max(map(cell_len, column[1:]), default=0)
        side = max(min(widest_text, WIDEST_CELL), min(cell_len(column[0]), widest_heading))
        if LEAST_GUTTER + side > spare:
            break
        shown.append([fitted(text, side, right=True) for text in column])
        spare -= LEAST_GUTTER + side
    gutter = " " * min(MOST_GUTTER, LEAST_GUTTER + spare // max(1, len(shown)))
    return [
        [*padded(start, start_side), ("".join(gutter + column[row] for column in shown), role)]
        for row, (start, role) in enumerate(zip(starts, roles, strict=True))
    ]
