"""The test set: one example, its answer, and how the whole set went."""

from collections.abc import Callable, Sequence

import numpy as np
from rich.cells import cell_len
from textual.geometry import Region

from mlp_tui.readers.names import input_names
from mlp_tui.text import counted
from mlp_tui.ui.lines import Line, centred, distinctive, fitted, message, side_by_side, spread, width_of
from mlp_tui.ui.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.screens.testing.browser import Browser
from mlp_tui.ui.screens.testing.matrix import Matrix, class_share
from mlp_tui.ui.screens.testing.view import ARROWS, BACK
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.chrome import Hint
from mlp_tui.ui.widgets.example import Bars, Image, ImageView, verdict


class Browsing:
    def __init__(self, changed: Callable[[], object]) -> None:
        self.browser: Browser | None = None
        self._changed = changed
        self.header, self.bars = Label(self._header), Bars("Outputs")
        self.image, self.row = ImageView("Image"), Label(self._row, "Row")
        self.matrix, self.shares = Matrix(self._clicked), Label(self._shares, "Right, by class")
        self.gallery = Label(self._gallery, "Next mistakes")
        self.all = [self.header, self.bars, self.image, self.row, self.matrix, self.shares, self.gallery]
        self._first_cell = 0  # Of a row too long for its panel.

    def place(self, area: Region) -> Places:
        header, body = rows(area, 2, 1.0)
        pictures = bool(self.browser and self.browser.evaluation.model.image_shape)
        scale = 2 if body.height >= 42 and body.width >= 150 else 1
        example, side = (self.image, 28 * scale + 2) if pictures else (self.row, max(30, body.width // 3))
        places: Places = {self.header: header}
        if body.width >= 110:
            top, gallery = rows(
                body, 14 * scale + 2 if body.height >= 26 else 1.0, 1.0 if body.height >= 26 else 0
            )
            first, bars, matrix = columns(
                top, side, 1.0, max(61, (body.width - side) * 3 // 5) if pictures else 1.4
            )
            return places | {example: first, self.bars: bars, self.matrix: matrix, self.gallery: gallery}
        if self.matrix.cursor:
            top, gallery = rows(body, 1.0, body.height - 16 if body.height >= 26 else 0)
            first, matrix = columns(top, min(30, body.width - 61) if body.width >= 77 else 0, 1.0)
            return places | {example: first, self.matrix: matrix, self.gallery: gallery}
        tall = body.height >= 26
        top, shares, gallery = rows(
            body, 16 if tall else 1.0, 4 * (body.height >= (30 if tall else 20)), 1.0 if tall else 0
        )
        first, bars = columns(top, side, 1.0)
        return places | {example: first, self.bars: bars, self.shares: shares, self.gallery: gallery}

    def hints(self) -> Sequence[Hint]:
        if self.matrix.cursor:
            return [Hint("←→↑↓", "cell", "right"), Hint("enter", "browse these"), BACK]
        return [
            Hint("←→", "browse", "right"),
            Hint("esc", "all", "escape")
            if self.browser and self.browser.cell
            else Hint("↑↓", "mistakes", "down"),
            Hint("d", "my digits"),
            Hint("e", "draw"),
            Hint("c", "matrix"),
            Hint("n", "inside"),
            Hint("l", "load"),
            Hint("o", "surest first"),
            Hint("r", "random"),
        ]

    def press(self, key: str) -> bool:
        if (browser := self.browser) is None:
            return False
        cursor, count = self.matrix.cursor, len(browser.evaluation.model.classes)
        if key == "c":
            answer = browser.answer(browser.index)
            self.matrix.cursor = None if cursor else (answer.truth or 0, answer.guess)
        elif cursor and key in ARROWS:
            self.matrix.cursor = (cursor[0] + ARROWS[key][1]) % count, (cursor[1] + ARROWS[key][0]) % count
        elif cursor and key == "enter":
            self.matrix.cursor = None if browser.choose_cell(cursor) else cursor
        elif key == "escape":
            self.matrix.cursor, browser.cell = None, browser.cell if cursor else None
        elif key == "tab":
            self._first_cell += max(1, self.row.outer_size.height - 2)
        elif browser.press(key):
            self.matrix.cursor = None
        else:
            return False
        return True

    def sync(self) -> None:
        self.matrix.browser = self.browser
        row = self._shown_row()
        pixels = self.browser.pixels(row) if self.browser and row is not None else None
        self.image.image, self.image.placeholder = (
            None if pixels is None else Image(pixels),
            "None like this.",
        )
        self.bars.answer = self.browser.answer(row) if self.browser and row is not None else None
        self.image.note = self.row.note = verdict(self.bars.answer) if self.bars.answer else []

    def _shown_row(self) -> int | None:
        """While a cell is being chosen, its first example."""
        if self.browser is None:
            return None
        found = self.browser.rows_in(self.matrix.cursor) if self.matrix.cursor else [self.browser.index]
        return int(found[0]) if len(found) else None

    def _clicked(self, cell: tuple[int, int]) -> None:
        if self.browser and self.browser.choose_cell(cell):
            self.matrix.cursor = None
            self._changed()

    def _header(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None:
            return []
        evaluation = browser.evaluation
        score: Line = [
            (f"{evaluation.accuracy:.2%}", "bold orange"),
            (f" right · baseline {evaluation.baseline:.1%} ", "dim"),
        ]
        if browser.ams is not None:
            score += [("· AMS ", "dim"), (f"{browser.ams:.2f} ", "bold text")]
        name: Line = [(f" {fitted(browser.data, max(24, width // 3)).rstrip()}  ", "bold bright")]
        name.append((fitted(browser.label, width - width_of(name + score) - 1), "accent"))
        title: Line = [*name, (" ", "text"), *score]
        if browser.off:
            was = f"{counted(len(browser.off), 'neuron')} off in a copy; was {browser.whole.accuracy:.2%} "
            return [title, spread(self._position(browser, brief=True), [(was, "warn")], width)]
        wrong: Line = [(f"{counted(len(evaluation.mistakes), 'mistake')} ", "dim")]
        return [title, spread(self._position(browser, brief=False), wrong, width)]

    def _position(self, browser: Browser, brief: bool) -> Line:
        names, cell = browser.evaluation.model.classes, self.matrix.cursor or browser.cell
        if cell:
            found = browser.rows_in(cell)
            place = "" if self.matrix.cursor else f"{np.searchsorted(found, browser.index) + 1:,} of "
            return [
                (f" {place}{len(found):,}", "bold text"),
                (f" that are {names[cell[0]]}, answered {names[cell[1]]}", "warn"),
            ]
        line: Line = [
            (f" #{browser.index}", "bold text"),
            (f" of {len(browser.evaluation.part):,}", "dim"),
        ]
        if len(rank := np.flatnonzero(browser.mistakes == browser.index)) and not brief:
            line.append((f" · mistake {rank[0] + 1:,}{', surest first' * browser.surest_first}", "bad"))
        return line

    def _row(self, width: int, height: int) -> list[Line]:
        if self.browser is None or (row := self._shown_row()) is None:
            return message("None like this.", width, height)
        table = self.browser.evaluation.part.rows
        cells = row_cells(self.browser, row)
        self._first_cell *= self._first_cell < len(cells)
        self.row.title = f"Line {table.index[row]}" if table is not None else "Inputs"
        self.row.title += " · tab for more" * (len(cells) > height)
        side = min(max(cell_len(name) for name, _, _ in cells), width * 3 // 5)
        lines: list[Line] = [
            [
                (f" {fitted(name, side)} ", "dim"),
                (fitted(text, width - side - 3, right=True), "bright" if used else "dim"),
            ]
            for name, text, used in cells[self._first_cell :][:height]
        ]
        return centred(lines, 0, height)

    def _shares(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None:
            return []
        names = distinctive(browser.evaluation.model.classes)
        each = max(7 if width >= 70 else 6, min(14, width // len(names)))
        shown = range(min(len(names), width // each))
        self.shares.note = [("c for the confusion matrix", "dim")]
        blocks: list[list[Line]] = [
            [
                [(fitted(names[i], each - 1, right=True), "dim")],
                [(class_share(browser, i).rjust(each - 1), "text")],
            ]
            for i in shown
        ]
        return centred(side_by_side(blocks, each), width)

    def _gallery(self, width: int, height: int) -> list[Line]:
        if (browser := self.browser) is None:
            return []
        cell = self.matrix.cursor or browser.cell
        found = browser.rows_in(cell) if cell else browser.following_mistakes()
        self.gallery.title = "In this cell" if cell else "Next mistakes"
        if not len(found):
            return message("None.", width, height)
        if browser.evaluation.model.image_shape is None:
            return [self._summary(browser, row) for row in found[:height]]
        across, down = max(1, width // 15), max(1, height // 8)
        tiles: list[list[Line]] = []
        for row in found[: across * down]:
            thumbnail = to_levels(scaled_to_fit(np.asarray(browser.pixels(row)), 14, 7))
            tiles.append(
                [
                    *picture(self.gallery.look, thumbnail),
                    *centred([_clipped(verdict(browser.answer(row)))], 14),
                ]
            )
        lines = [
            line
            for start in range(0, len(tiles), across)
            for line in side_by_side(tiles[start:][:across], 15)
        ]
        return centred(lines, width + 1, height)

    def _summary(self, browser: Browser, row: int) -> Line:
        values = "  ".join(text for _, text, used in row_cells(browser, row)[:20] if used)
        return [(f" #{row:<7}", "dim"), *verdict(browser.answer(row)), (f"   {values}", "dim")]


def _clipped(line: Line) -> Line:
    return line if width_of(line) <= 14 else [(fitted(line[0][0], 14), line[0][1])]


def row_cells(browser: Browser, row: int) -> list[tuple[str, str, bool]]:
    """Each value's name and text, and whether the network is given it. Those that it is given come first."""
    model, part = browser.evaluation.model, browser.evaluation.part
    if part.rows is None or model.encoding is None:
        names = input_names(model.network.inputs, model.extra_inputs)
        return [(name, f"{value:.4g}", True) for name, value in zip(names, part.inputs[row], strict=True)]
    used, values = (
        {feature.name for feature in model.encoding.features},
        part.rows.iloc[[row]].astype(object).iloc[0],
    )
    cells = [
        (str(name), "–" if gap else f"{value:.7g}" if isinstance(value, float) else str(value), name in used)
        for (name, value), gap in zip(values.items(), values.isna(), strict=True)
    ]
    return sorted(cells, key=lambda cell: not cell[2])
