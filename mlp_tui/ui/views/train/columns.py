"""How each column of a table is read, and changing that."""

from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Region
from textual.widgets import DataTable

from mlp_tui.problem.dataset import Column
from mlp_tui.text import shortened
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, prose
from mlp_tui.ui.paint.look import Look, look_of
from mlp_tui.ui.state.dials import onward
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.base import View
from mlp_tui.ui.views.train.notes import data_notes, first_rows, role_style, sizes_note, start_note
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.column import ColumnChart, Labelled
from mlp_tui.ui.widgets.panel import Panel

_TURNS = ("number", "category", "dropped", "weight")
_LEAST_CHART = 8  # Rows.


class ColumnList(Panel):
    def __init__(self, workshop: Workshop) -> None:
        self.table: DataTable[Text] = DataTable(cursor_type="row", cursor_foreground_priority="renderable")
        self.table.can_focus = False
        self._notes = Label(lambda width, height: self._note_lines(width))
        super().__init__("Columns", self.table, self._notes)
        self._workshop = workshop
        self._listed: object = None

    @property
    def column(self) -> Column | None:
        return next(iter(self._workshop.columns[self.table.cursor_row :]), None)

    def place_inside(self, area: Region) -> Places:
        for_notes = min(area.height // 3, len(self._note_lines(area.width)))
        for_table = min(len(self._workshop.columns) + 1, area.height - for_notes - 1)
        table, _, notes = rows(area, for_table, 1, 1.0)
        return {self.table: table, self._notes: notes}

    def resized(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        workshop, dataset, look = self._workshop, self._workshop.dataset, look_of(self.app)
        self.label(
            dataset.name if dataset else Path(workshop.options.data).name,
            sizes_note(dataset),
            start_note(dataset),
        )
        width = self.outer_size.width
        if width and self._listed != (workshop.columns, look, width):
            self._listed, row = (workshop.columns, look, width), self.table.cursor_row
            self._fill(look, width)
            self.table.move_cursor(row=row)
        super().redraw()

    def _fill(self, look: Look, width: int) -> None:
        """The values get what room the rest leaves, so that nothing runs off the edge."""
        listed = self._workshop.columns
        name_side = min(width // 4, max([6, *(len(column.name) for column in listed)]))
        room = width - name_side - 19
        why_side = min(
            room if room < 70 else room * 3 // 5, max([3, *(len(column.why) for column in listed)])
        )
        values_side = room - why_side
        count = 4 if values_side >= 10 else 3
        self.table.clear(columns=True).add_columns(*("column", "role", "why", "values")[:count])
        for column in listed:
            cells = [
                (shortened(column.name, name_side), "dim" if column.role == "dropped" else "text"),
                (column.role, role_style(column.role)),
                (shortened(column.why, why_side), "dim"),
                (shortened(column.sample, values_side), "dim"),
            ]
            self.table.add_row(*map(look.text, cells[:count]))

    def _note_lines(self, width: int) -> list[Line]:
        """What is wrong comes first, and then what the list may have cut short."""
        notes = data_notes(self._workshop)
        if column := self.column:
            chosen: Line = [(f"{column.name}: ", "bold text"), (f"{column.why}.", "text")]
            notes.insert(0 if self._workshop.dataset else 1, chosen)
        return prose(notes, width) if notes else [[(" Reading…", "dim")]]


class TableColumns(View[Workshop]):
    NAME = "columns"
    KEY = "c"
    ABOUT = "A table's columns: how each is read, and which is predicted"
    RETURNS = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "first_target", "predict this", "While no column is predicted: predict the chosen one"),
        key("space", "make_target", "target", "Predict the chosen column"),
        *pair("up", "down", "choose", "choose", "Choose a column"),
        *pair("left", "right", "turn", "role", "Use it as a number, a category or row weights, or drop it"),
    ]

    def __init__(self, workshop: Workshop) -> None:
        self.list, self.chart = ColumnList(workshop), ColumnChart()
        self.rows = Label(self._row_lines, "The first rows")
        super().__init__(workshop, self.list, self.chart, self.rows)

    @classmethod
    def objection(cls, state: Workshop) -> str | None:
        if state.columns or state.loaded is None:
            return None
        return "Only a table has columns. Press f to choose one."

    def place(self, area: Region) -> Places:
        if self.state.sheet is None:
            return {self.list: area}
        needed = len(self.state.columns) + len(data_notes(self.state)) + 5
        height = min(needed, area.height * 3 // 5 if area.height >= 30 else area.height)
        top, below = rows(area, height, 1.0) if area.height - height >= _LEAST_CHART else rows(area, 1.0, 0)
        chart, first = columns(below, 1.0, area.width // 2 if area.width >= 110 else 0)
        return {self.list: top, self.chart: chart, self.rows: first}

    def update(self, slow_too: bool) -> None:
        dataset, column = self.state.dataset, self.list.column
        if slow_too:
            self.chart.sheet, self.chart.column = self.state.sheet, column.name if column else ""
            self.chart.labelled = Labelled(dataset.target, dataset.train.labels) if dataset else None
        super().update(slow_too)

    def on_data_table_row_highlighted(self) -> None:
        self.update(slow_too=True)

    def _row_lines(self, width: int, height: int) -> list[Line]:
        """From the chosen column on, so that each can be seen."""
        if (sheet := self.state.sheet) is None:
            return []
        names, at = [column.name for column in self.state.columns], self.list.table.cursor_row
        return first_rows(sheet, names[at:] + names[:at], width, height)

    def action_choose(self, step: int) -> None:
        table = self.list.table
        table.move_cursor(row=(table.cursor_row + step) % max(1, table.row_count))

    def action_turn(self, step: int) -> None:
        if column := self.list.column:
            self.state.give_role(column.name, onward(column.role, _TURNS, step, ordered=False)[0])

    def action_make_target(self) -> None:
        if column := self.list.column:
            self.state.give_role(column.name, "target")

    def may_first_target(self) -> bool:
        return self.state.needs_target

    action_first_target = action_make_target
