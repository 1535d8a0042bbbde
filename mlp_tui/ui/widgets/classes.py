"""Classes of pictures: for each its name, how many it has, and as many thumbnails as fit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray
from rich.cells import cell_len

from mlp_tui.ui.paint.lines import Line, centred, fitted, linked, side_by_side, window
from mlp_tui.ui.paint.look import Look
from mlp_tui.ui.paint.pictures import filling, picture, to_levels

LEAST_ROWS, MOST_ROWS = 4, 14  # Of a thumbnail.
LEAST_ACROSS = 3
MOST_GAP = 4  # Rows between two classes.
LEAST_WIDTH = 26  # Of a column of classes.


class PictureClass(NamedTuple):
    name: str
    total: int
    pictures: Sequence[NDArray[Any]]  # Bytes, in rows. Those that matter most come first.
    lacking: int = 0  # So many more are wanted, and get an empty frame each.


def classes_that_fit(width: int, height: int) -> int:
    return max(1, height // LEAST_ROWS) * max(1, width // LEAST_WIDTH)


def class_rows(
    look: Look,
    classes: Sequence[PictureClass],
    width: int,
    height: int,
    chosen: int = 0,
    choose: Callable[[int], object] | None = None,
) -> list[Line]:
    """Those around the `chosen` one, which is marked if a click can `choose` another."""
    shown = window(len(classes), classes_that_fit(width, height), chosen)
    columns = -(-len(shown) // max(1, height // LEAST_ROWS))
    down, each_width = -(-len(shown) // columns), width // columns
    parts = (shown[start : start + down] for start in range(0, len(shown), down))
    blocks = [_column(look, classes, part, each_width, height // down, chosen, choose) for part in parts]
    return centred(side_by_side(blocks, each_width), 0, height)


def _column(
    look: Look,
    classes: Sequence[PictureClass],
    shown: range,
    width: int,
    each_height: int,
    chosen: int,
    choose: Callable[[int], object] | None,
) -> list[Line]:
    side = min(max(5, *(cell_len(each.name) for each in classes)) + 3, max(8, width // 5))
    wanted = LEAST_ACROSS if max(each.total for each in classes) <= LEAST_ACROSS else LEAST_ACROSS + 1
    widest = max(LEAST_ROWS, ((width - side - 1) // wanted - 1) // 2)
    rows = max(1, min(MOST_ROWS, each_height - (each_height > 7), widest))
    across = max(1, (width - side) // (2 * rows + 1))
    lines: list[Line] = []
    for number in shown:
        name, total, pictures, lacking = classes[number]
        role = "bold paper on accent" if choose and number == chosen else "bold bright"
        label: list[Line] = [
            [(fitted(f" {name}", side - 1), role), (" ", "text")],
            [(fitted(f" {total:,}" if total else "", side), "warn" if lacking else "dim")],
        ]
        tiles = [
            picture(look, to_levels(filling(pixels / 255, 2 * rows, rows))) for pixels in pictures[:across]
        ]
        tiles += [_empty_frame(rows)] * min(lacking, across - len(tiles))
        labels = [[(" " * side, "text")]] * ((rows - 2) // 2) + label + [[(" " * side, "text")]] * rows
        thumbnails = side_by_side(tiles, 2 * rows + 1) or [[]] * rows
        block = [[*left, *right] for left, right in zip(labels, thumbnails, strict=False)]
        lines += [linked(line, partial(choose, number)) if choose else line for line in block]
        if number != shown[-1]:
            lines += [[]] * min(each_height - rows, MOST_GAP)
    return lines


def _empty_frame(rows: int) -> list[Line]:
    inner = 2 * rows - 2
    return [
        [(text, "line")]
        for text in (f"╭{'╌' * inner}╮", *[f"┊{' ' * inner}┊"] * (rows - 2), f"╰{'╌' * inner}╯")
    ]
