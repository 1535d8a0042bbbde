"""How each column of a table is read, and changing that."""

from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Region
from textual.widgets import DataTable

from mlp_tui.problem.dataset import Column, Dataset
from mlp_tui.text import shortened
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, fitted, prose, width_of
from mlp_tui.ui.paint.look import look_of
from mlp_tui.ui.state.dials import onward
from mlp_tui.ui.state.rows import cells_of
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.base import View
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.panel import Panel

_HUES = {"number": "blue", "category": "violet", "dropped": "dim", "target": "good"}
_TURNS = ("number", "category", "dropped", "weight")


def role_style(role: str) -> str:
    return f"bold {_HUES.get(role, 'warn')}"


def sizes_note(dataset: Dataset | None) -> Line:
    return [(f"{len(dataset.train):,} train · {len(dataset.test):,} test", "dim")] if dataset else []


def start_note(dataset: Dataset | None) -> Line:
    return [("enter", "bold accent"), (" starts learning", "text")] if dataset else []


def split_note(dataset: Dataset) -> Line:
    return [(f"Split, {dataset.split.kind}: ", "bold text"), (f"{dataset.split.why.rstrip('.')}.", "dim")]


def data_notes(workshop: Workshop) -> list[Line]:
    loaded, dataset = workshop.loaded, workshop.dataset
    if loaded and loaded.fault:
        return [[(loaded.fault, "bad")]]
    if dataset is None:
        return []
    warnings: list[Line] = [[(warning, "warn")] for warning in dataset.warnings]
    return [split_note(dataset), *warnings]


def first_rows(dataset: Dataset | None, width: int, height: int) -> list[Line]:
    """The table itself, for a terminal with room to spare."""
    if dataset is None or dataset.train.cells is None or height < 5:
        return []
    rows = [
        cells_of(dataset.inputs, dataset.train, row) for row in range(min(height - 2, len(dataset.train)))
    ]
    lines: list[Line] = [[] for _ in range(len(rows) + 1)]
    for column in zip(*rows, strict=True):
        side = min(18, max(cell_len(text) for text in (column[0].name, *(cell.text for cell in column))))
        if width_of(lines[0]) + side + 2 > width:
            break
        lines[0].append((f" {fitted(column[0].name, side, right=True)} ", "underline dim"))
        for line, cell in zip(lines[1:], column, strict=True):
            line.append((f" {fitted(cell.text, side, right=True)} ", "text" if cell.used else "dim"))
    return [[], *lines]


class ColumnList(Panel):
    def __init__(self, workshop: Workshop) -> None:
        self.table: DataTable[Text] = DataTable(cursor_type="row", cursor_foreground_priority="renderable")
        self.table.can_focus = False
        self._notes = Label(self._below)
        super().__init__("Columns", self.table, self._notes)
        self._workshop = workshop
        self._listed: object = None

    @property
    def column(self) -> Column | None:
        return next(iter(self._workshop.columns[self.table.cursor_row :]), None)

    def place_inside(self, area: Region) -> Places:
        spare = area.height - len(self._workshop.columns) - 2
        table, _, notes = rows(
            area, 1.0, 1, max(spare, min(area.height // 3, len(self._note_lines(area.width))))
        )
        return {self.table: table, self._notes: notes}

    def resized(self) -> None:
        self.redraw()

    def on_data_table_row_highlighted(self) -> None:
        super().redraw()

    def redraw(self) -> None:
        columns, dataset, look = self._workshop.columns, self._workshop.dataset, look_of(self.app)
        self.label(dataset.name if dataset else "Columns", sizes_note(dataset), start_note(dataset))
        if self.outer_size and self._listed != (columns, look):
            self._listed, row = (columns, look), self.table.cursor_row
            self.table.clear(columns=True).add_columns("column", "role", "why", "values")
            for column in columns:
                self.table.add_row(
                    look.text((shortened(column.name, 28), "dim" if column.role == "dropped" else "text")),
                    look.text((column.role, role_style(column.role))),
                    look.text((shortened(column.why, 60), "dim")),
                    look.text((shortened(column.sample, 60), "dim")),
                )
            self.table.move_cursor(row=row)
        super().redraw()

    def _below(self, width: int, height: int) -> list[Line]:
        notes = self._note_lines(width)
        return notes + first_rows(self._workshop.dataset, width, height - len(notes))

    def _note_lines(self, width: int) -> list[Line]:
        notes = data_notes(self._workshop)
        if column := self.column:
            chosen: Line = [
                (f"{column.name}: ", "bold text"),
                (f"{column.why}. ", "text"),
                (column.sample, "dim"),
            ]
            notes.insert(int(self._workshop.dataset is None), chosen)
        return prose(notes, width) if notes else [[(" Reading…", "dim")]]


class TableColumns(View[Workshop]):
    NAME, KEY, ABOUT = "columns", "c", "A table's columns: how each is read, and which is predicted"
    RETURNS = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "make_target", "target", "Predict the chosen column"),
        *pair("up", "down", "choose", "choose", "Choose a column"),
        *pair("left", "right", "turn", "role", "Use it as a number, a category or row weights, or drop it"),
    ]

    def __init__(self, workshop: Workshop) -> None:
        self.list = ColumnList(workshop)
        super().__init__(workshop, self.list)

    @classmethod
    def objection(cls, state: Workshop) -> str | None:
        return (
            None
            if state.columns or state.loaded is None
            else "Only a table has columns. Press f to choose one."
        )

    def place(self, area: Region) -> Places:
        return {self.list: area}

    def action_choose(self, step: int) -> None:
        table = self.list.table
        table.move_cursor(row=(table.cursor_row + step) % max(1, table.row_count))

    def action_turn(self, step: int) -> None:
        if column := self.list.column:
            self.state.give_role(column.name, onward(column.role, _TURNS, step, ordered=False)[0])

    def action_make_target(self) -> None:
        if column := self.list.column:
            self.state.give_role(column.name, "target")
