"""What the views of the test set share: the score above them, and the keys that go through the mistakes."""

from typing import ClassVar

import numpy as np
from textual.binding import BindingType
from textual.geometry import Region
from textual.widget import Widget

from mlp_tui.text import counted
from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import Line, cut, message, spread, width_of
from mlp_tui.ui.state.browser import Browser, Cell
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.views.base import View
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.scatter import RowClicked


class TestSetView(View[Exam]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("M", "m", "mistake", "mistake", "The mistake before; the next one", footer=False),
        *pair("comma", "full_stop", "browse", "browse", "The example before; the next one", footer=False),
    ]

    def __init__(self, exam: Exam, *panels: Widget) -> None:
        self.header = Label(self.header_lines)
        self.notice = Label(lambda width, height: message(exam.notice, width, height))
        super().__init__(exam, self.header, self.notice, *panels)

    @property
    def cell(self) -> Cell | None:
        """The cell of the confusion matrix whose examples are shown."""
        return self.state.browser and self.state.browser.cell

    def place_body(self, area: Region, browser: Browser) -> Places:
        raise NotImplementedError

    def show(self, browser: Browser) -> None:
        """Hand the example in view to the panels."""
        raise NotImplementedError

    def opened(self) -> None:
        self.state.source = None

    def place(self, area: Region) -> Places:
        if (browser := self.state.browser) is None:
            return {self.notice: area}
        header, body = rows(area, 2, 1.0)
        return {self.header: header, **self.place_body(body, browser)}

    def update(self, slow_too: bool) -> None:
        if self.state.browser:
            self.show(self.state.browser)
        self.redraw()

    def resized(self) -> None:
        self.state.changed()  # Some keys are offered only at some sizes.

    def go_to(self, row: int) -> None:
        if self.state.browser:
            self.state.browser.go_to(row)
            self.state.changed()

    def on_row_clicked(self, event: RowClicked) -> None:
        self.go_to(event.row)

    def action_mistake(self, step: int) -> None:
        if self.state.browser:
            self.state.browser.next_mistake(step)
            self.state.changed()

    def action_browse(self, step: int) -> None:
        if self.state.browser:
            self.state.browser.move(step)
            self.state.changed()

    def header_lines(self, width: int, height: int) -> list[Line]:
        if (browser := self.state.browser) is None:
            return []
        score, context = headline(browser)
        name: Line = [(f" {cut(browser.evaluation.name, max(16, width // 4))}  ", "bold bright")]
        room = width - width_of(name + score) - 1
        network = f"{self.state.label}, {browser.model.shape}"
        name.append((network if len(network) <= room else cut(self.state.label, room), "accent"))
        position = self._position(browser)
        while context and width_of(position + context) >= width:
            context.pop(0)
        return [spread(name, score, width), spread(position, context, width)]

    def _position(self, browser: Browser) -> Line:
        names, cell = browser.classes, self.cell
        if cell:
            found = browser.rows_in(cell)
            place = f"{np.searchsorted(found, browser.index) + 1:,} of " if cell is browser.cell else ""
            words = f" that are {cut(names[cell[0]], 16)}, answered {cut(names[cell[1]], 16)}"
            return [(f" {place}{len(found):,}", "bold text"), (words, "warn")]
        line: Line = [(f" #{browser.index}", "bold text"), (f" of {len(browser.part):,}", "dim")]
        for rank in (np.flatnonzero(browser.mistakes == browser.index) + 1).tolist():
            if names:
                line.append((f" · mistake {rank:,}{', surest first' if browser.surest_first else ''}", "bad"))
            else:
                line.append(
                    (f" · the {_ordinal(rank)} largest error" if rank > 1 else " · the largest error", "warn")
                )
        return line


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def headline(browser: Browser) -> tuple[Line, Line]:
    """The score, and what puts it in its place, with the least needed part first."""
    scores, spell = browser.scores, browser.model.target.spell
    low, high = scores["test_interval"]
    if browser.model.classes:
        score: Line = [(f"{scores['test_accuracy']:.2%}", "bold orange"), (" right", "dim")]
        score.append((f" · baseline {scores['baseline_accuracy']:.1%} ", "dim"))
        context = [
            f"{counted(len(browser.mistakes), 'mistake')} · ",
            f"95% interval {low:.1%} to {high:.1%} ",
        ]
        if scores.get("ams") is not None:
            score += [("· AMS ", "dim"), (f"{scores['ams']:.2f} ", "bold text")]
    else:
        score = [("RMSE ", "dim"), (spell(scores["test_rmse"]), "bold orange")]
        if scores["test_r2"] is not None:
            score += [(" · R² ", "dim"), (f"{scores['test_r2']:.3f}", "bold orange")]
        score.append((f" · baseline {spell(scores['baseline_rmse'])} ", "dim"))
        context = [f"MAE {spell(scores['test_mae'])} · ", f"95% interval {spell(low)} to {spell(high)} "]
    if not browser.evaluation.sampled:  # A gate's rows are all that there are.
        context = [context[0].removesuffix("· ")]
    return score, [(words, "dim") for words in context]
