"""Before a run: the form, and a look at the data."""

from pathlib import Path

from rich.cells import cell_len
from textual.geometry import Region

from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.inputs import Pixels
from mlp_tui.text import counted
from mlp_tui.ui.paint.lines import Line, fitted, linked, message, prose
from mlp_tui.ui.paint.pictures import filling, picture, to_levels
from mlp_tui.ui.state.dials import Dial, onward, option_dials
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.base import OpenView
from mlp_tui.ui.views.form import FormView
from mlp_tui.ui.views.train.notes import data_notes, first_rows, role_style, sizes_note, start_note
from mlp_tui.ui.views.train.pictures import classes_of, is_own_pictures
from mlp_tui.ui.widgets.board import Places, columns
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.classes import class_rows, classes_that_fit
from mlp_tui.ui.widgets.form import Form
from mlp_tui.ui.widgets.tiles import Tiling


class Preview(Canvas):
    def __init__(self, workshop: Workshop) -> None:
        super().__init__("Data")
        self._workshop = workshop

    def draw(self, width: int, height: int) -> list[Line]:
        workshop, dataset = self._workshop, self._workshop.dataset
        self.title = dataset.name if dataset else "Data"
        self.note = sizes_note(dataset)
        self.legend = start_note(dataset)
        if workshop.columns:
            return self._columns(width, height)
        if workshop.loaded is None:
            return message(workshop.progress or "Reading…", width, height)
        if dataset is None:
            return message(workshop.loaded.fault, width, height, "bad")
        if is_own_pictures(dataset):
            notes = prose(data_notes(workshop), width)[: height // 3]
            classes, room = classes_of(dataset), height - len(notes)
            if (shown := classes_that_fit(width, room)) < len(classes):
                self.note = [(f"{shown} of {len(classes):,} classes", "dim")]
            return class_rows(self.look, classes, width, room) + notes
        if isinstance(dataset.inputs, Pixels):
            return self._images(dataset, dataset.inputs.shape, width, height)
        return message(f"From {dataset.inputs.describe()}; {dataset.target.describe()}.", width, height)

    def _images(self, dataset: Dataset, shape: tuple[int, int], width: int, height: int) -> list[Line]:
        tiling = Tiling.largest((28, 18, 14), 12, width, height)
        first, side = dataset.train.take(slice(tiling.places)), tiling.side
        tiles: list[list[Line]] = [
            [
                *picture(self.look, to_levels(filling(pixels.reshape(shape) / 255, side, side // 2))),
                [(fitted(dataset.target.spell(label).center(side), side), "dim")],
            ]
            for pixels, label in zip(first.inputs, first.labels, strict=True)
        ]
        return tiling.lines(tiles, width, height)

    def _columns(self, width: int, height: int) -> list[Line]:
        table = self._workshop.columns
        notes = prose(data_notes(self._workshop), width)[: height // 2]
        room = height - len(notes) - 1
        shown = table if len(table) <= room else table[: room - 1]
        side = min(max(cell_len(column.name) for column in table), width // 3)
        lines: list[Line] = [
            [
                (f" {fitted(column.name, side)}  ", "dim" if column.role == "dropped" else "text"),
                (f"{column.role:<10}", role_style(column.role)),
                (fitted(column.why if column.role == "dropped" else column.sample, width - side - 14), "dim"),
            ]
            for column in shown
        ]
        if len(shown) < len(table):
            lines.append([(f" and {counted(len(table) - len(shown), 'more column')}; c shows all", "dim")])
        opening = [linked(line, lambda: self.post_message(OpenView("columns"))) for line in lines]
        above = [*opening, [], *notes]
        sheet, spare = self._workshop.sheet, height - len(above) - 1
        if sheet is None or spare < 4:
            return above
        return [*above, [], *first_rows(sheet, [column.name for column in table], width, spare)]


class Setup(FormView[Workshop]):
    NAME = "options"
    KEY = "o"
    ABOUT = "Options for the next run: data, recipe, layers, rate and the rest"

    def __init__(self, workshop: Workshop) -> None:
        self.form = Form("New run", self._dials, workshop.complain)
        self.preview = Preview(workshop)
        super().__init__(workshop, self.form, self.preview)

    def place(self, area: Region) -> Places:
        form, preview = columns(area, min(52, max(34, area.width * 2 // 5)), 1.0)
        return {self.form: form, self.preview: preview}

    def _dials(self) -> list[Dial]:
        workshop, source = self.state, self.state.options.data

        def turn(step: int) -> None:
            for other in onward(source, workshop.sources, step, ordered=False)[:1]:
                workshop.choose(Options(other))

        about = "Press f for more datasets or a file of your own, or drop one here."
        return [Dial("Data", Path(source).name or source, about, turn), *option_dials(workshop)]
