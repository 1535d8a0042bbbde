"""The history of runs: a table to choose from, and the curves of those that are ticked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from mlp_tui.runs.history import PastRun, list_runs
from mlp_tui.text import shortened, sparkline
from mlp_tui.ui.dialogs.run_curves import changes_of, run_curves
from mlp_tui.ui.dialogs.simple import Choice, Dialog, Prompt
from mlp_tui.ui.keys import declared, key
from mlp_tui.ui.paint.lines import Line, cut, message
from mlp_tui.ui.paint.look import RUN_ROLES, look_of
from mlp_tui.ui.state.background import Latest, say
from mlp_tui.ui.state.reporting import Reporter
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.widgets.bars import KeyBar, Offer
from mlp_tui.ui.widgets.canvas import Label

_NONE_YET = "No runs yet. Each one that you train is kept, and listed here with its curve."
_UNFINISHED = ("learning", "interrupted", "gave up")
_LOWER = str.maketrans("▃▄▅▆▇█", "▂▃▄▅▅▆")  # So that the bars of one row do not touch the next.


class Wanted(NamedTuple):
    path: Path
    to_continue: bool  # Else to test.


class RunsDialog(Dialog):
    """Gives what is `Wanted` of a run, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "tick", "tick", "Tick a run, to lay its curve over the others"),
        replace(key("enter", "test", "test", "Test the run's network"), priority=True),
        key("c", "go_on", "continue", "Go on training from its weights"),
        key("P", "report", "report", "Write a report on the ticked runs, or on this one"),
        key("r", "rename", "rename", "Rename it"),
        key("d,delete", "delete", "delete", "Delete it"),
        key("a", "swap_axis", "axis", "Error or accuracy"),
        key("H", "close", "close", "Close the runs", footer=False),
    ]

    def __init__(self, saver: Saver, reporter: Reporter) -> None:
        super().__init__()
        self._saver, self._reporter = saver, reporter
        self._runs: Sequence[PastRun] | None = None  # None while they are being read.
        self._ticked: list[Path] = []
        self._accuracy_first = False
        self.table: DataTable[Text] = DataTable(cursor_type="row", cursor_foreground_priority="renderable")
        self._chart, self._keys = Label(self._chart_lines), KeyBar()

    @property
    def chosen(self) -> PastRun | None:
        return next(iter((self._runs or ())[self.table.cursor_row :]), None)

    def compose(self) -> ComposeResult:
        self._keys.offer = Offer([binding for binding in declared(RunsDialog) if binding.show])
        yield self.sheet("Runs", "", self.table, self._chart, self._keys)

    def on_mount(self) -> None:
        self._queue = Latest(self, lambda error: say(self.app, str(error), "error"))
        self._after(lambda: None)

    def on_resize(self) -> None:
        self.call_after_refresh(self._fill)

    def on_data_table_row_highlighted(self) -> None:
        self._chart.refresh()

    def on_data_table_row_selected(self) -> None:
        """A second click on a row."""
        self.action_tick()

    def action_tick(self) -> None:
        if (run := self.chosen) is None:
            return
        before = set(self._ticked)
        if run.path in before:
            self._ticked.remove(run.path)
        else:
            self._ticked.append(run.path)
        for row, each in enumerate(self._runs or ()):
            if each is run or each.path in before:  # The colours go by the order of ticking.
                self.table.update_cell_at(Coordinate(row, 0), self._tick(each))
        self._chart.refresh()

    def action_swap_axis(self) -> None:
        self._accuracy_first = not self._accuracy_first
        self._chart.refresh()

    def action_test(self) -> None:
        if run := self.chosen:
            self.action_close(Wanted(run.path, to_continue=False))

    def action_go_on(self) -> None:
        if run := self.chosen:
            self.action_close(Wanted(run.path, to_continue=True))

    def action_report(self) -> None:
        if run := self.chosen:
            self._reporter.on_files(self._ticked or [run.path])

    def action_rename(self) -> None:
        def named(name: str | None) -> None:
            if run and name:
                self._after(partial(self._saver.store.rename, run.path.name, name))

        if run := self.chosen:
            self.app.push_screen(Prompt("Rename", run.name), named)

    def action_delete(self) -> None:
        def answered(index: int | None) -> None:
            if run and index == 1:
                self._after(partial(self._saver.store.delete, run.path.name))

        if (run := self.chosen) and self._is_learning(run):
            say(self.app, "It is still learning, and would be kept again. Stop it first.", "warning")
        elif run:
            choices = [("Keep it", ""), ("Delete it", "for good")]
            self.app.push_screen(Choice(f"Delete {run.name}?", choices), answered)

    def _after(self, change: Callable[[], object]) -> None:
        """List the runs, once this change and all saves so far are done."""

        def work() -> tuple[list[PastRun], list[str]]:
            self._saver.wait()
            change()
            return list_runs()

        self._queue.ask(work, self._list)

    def _list(self, found: tuple[list[PastRun], list[str]]) -> None:
        self._runs, faults = found
        present = {run.path for run in self._runs}
        self._ticked = [path for path in self._ticked if path in present]
        for fault in faults[:1]:
            say(self.app, fault, "warning")
        self._fill()

    def _fill(self) -> None:
        runs = self._runs or ()
        row = self.table.cursor_row
        look = look_of(self.app)
        table = [self._cells(run) for run in runs]
        self.table.clear(columns=True)
        if table:
            self.table.add_columns(" ", *table[0], "notes")
            taken = sum(2 + max(len(name), *(len(cells[name][0]) for cells in table)) for name in table[0])
            taken += 6  # The tick, the margins and the scroll bar.
            room = max(5, self.query_one(".sheet").content_size.width - taken)
            for run, cells in zip(runs, table, strict=True):
                notes = shortened(self._notes(run), room), "accent" if self._is_learning(run) else "warn"
                self.table.add_row(self._tick(run), *map(look.text, (*cells.values(), notes)))
        # A height of "auto" is measured when the table is next idle, which may be after the layout.
        self.table.styles.height = len(runs) + 1 if runs else 0
        self.table.move_cursor(row=row)
        self._chart.refresh()

    def _cells(self, run: PastRun) -> dict[str, tuple[str, str]]:
        """Under each heading, a text and its role."""
        wide, very_wide = self.size.width >= 110, self.size.width >= 140
        errors = [value for _, value in run.record.curve("train_loss")]
        cells = {
            "run": (shortened(run.name, 24 if very_wide else 14), "text"),
            "date": (f"{run.date:%b %d %H:%M}", "dim"),
            "data": (shortened(run.record.data, 16 if very_wide else 10), "text"),
            "layers": (shortened(run.shape, 20 if wide else 10), "accent"),
            "score": (run.score, "bold orange"),
            "error": (sparkline(errors, 12 if very_wide else 5).translate(_LOWER), "blue"),
        }
        if not wide:
            del cells["data"]
        return cells

    def _is_learning(self, run: PastRun) -> bool:
        return any(keeper.own_file == run.path for keeper in self._saver.learning)

    def _notes(self, run: PastRun) -> str:
        """Whether it is unfinished, and what was changed."""
        status = "learning" if self._is_learning(run) else run.record.status
        return ", ".join(filter(None, [status if status in _UNFINISHED else "", changes_of(run)]))

    def _role(self, run: PastRun) -> str:
        if run.path not in self._ticked:
            return "orange"
        return RUN_ROLES[self._ticked.index(run.path) % len(RUN_ROLES)]

    def _tick(self, run: PastRun) -> Text:
        return look_of(self.app).text(("■", self._role(run)) if run.path in self._ticked else ("·", "dim"))

    def _chart_lines(self, width: int, height: int) -> list[Line]:
        if (chosen := self.chosen) is None:
            return message("Reading…" if self._runs is None else _NONE_YET, width, height)
        runs = [run for run in self._runs or () if run.path in self._ticked] or [chosen]
        facts = ", ".join(filter(None, [chosen.record.data, chosen.shape, self._notes(chosen)]))
        rule: Line = [
            ("─", "line"),
            (f" {chosen.name} ", "bold text"),
            (f"{cut(facts, width - len(chosen.name) - 5)} ", "dim"),
            ("─" * width, "line"),
        ]
        roles = {run: self._role(run) for run in runs}
        return [rule, *run_curves(roles, self._accuracy_first, width, height - 1)]
