"""The data before training: some of its images, or how each of its columns is read."""

from rich.cells import cell_len
from textual import events

from mlp_tui.problem.dataset import Column, Dataset, Role
from mlp_tui.text import counted
from mlp_tui.ui.lines import Line, centred, fitted, message, side_by_side, window, wrapped
from mlp_tui.ui.pictures import picture, scaled_to_fit, to_levels
from mlp_tui.ui.screens.train.draft import Draft
from mlp_tui.ui.widgets.canvas import Canvas

_ROLES: dict[Role, str] = {
    "number": "blue",
    "category": "violet",
    "dropped": "dim",
    "weight": "warn",
    "target": "good",
}
_TURNS: tuple[Role, ...] = ("number", "category", "dropped", "weight")


class Preview(Canvas):
    def __init__(self, draft: Draft) -> None:
        super().__init__("Data")
        self._draft = draft
        self._shown = range(0)
        self._chosen = 0
        self.active = False  # Whether the keys choose columns.

    @property
    def column(self) -> Column | None:
        columns = self._draft.columns
        return columns[self._chosen % len(columns)] if columns else None

    def move(self, step: int) -> None:
        self._chosen = (self._chosen + step) % max(1, len(self._draft.columns))
        self.refresh()

    def turn(self, step: int) -> None:
        if column := self.column:
            at = _TURNS.index(column.role) if column.role in _TURNS else -(step > 0)
            self._draft.give_role(column.name, _TURNS[(at + step) % len(_TURNS)])

    def make_target(self) -> None:
        if column := self.column:
            self._draft.give_role(column.name, "target")

    def on_click(self, event: events.Click) -> None:
        if 0 <= (row := event.y - 2) < len(self._shown):
            self._chosen = self._shown[row]
            if not self.active:
                self.app.simulate_key("c")
            self.refresh()

    def draw(self, width: int, height: int) -> list[Line]:
        draft, dataset = self._draft, self._draft.dataset
        self.title, self._shown = dataset.name if dataset else "Data", range(0)
        self.frame_role = "accent" if self.active else "line"
        self.note = [(f"{len(dataset.train):,} train · {len(dataset.test):,} test", "dim")] if dataset else []
        if draft.columns:
            return self._columns(width, height)
        if draft.reading is None:
            return message(draft.progress or "Reading…", width, height)
        if dataset is None:
            return message(draft.reading.fault, width, height, "bad")
        if dataset.image_shape:
            return self._images(dataset, dataset.image_shape, width, height)
        return message(f"{dataset.features:,} inputs, {len(dataset.classes):,} classes.", width, height)

    def _images(self, dataset: Dataset, shape: tuple[int, int], width: int, height: int) -> list[Line]:
        side = 28 if width >= 58 and height >= 30 else 14
        across, down = max(1, width // (side + 1)), max(1, height // (side // 2 + 1))
        tiles: list[list[Line]] = [
            [
                *picture(self.look, to_levels(scaled_to_fit(pixels.reshape(shape), side, side // 2) / 255)),
                [(fitted(dataset.classes[label].center(side), side), "dim")],
            ]
            for pixels, label in zip(
                dataset.train.inputs[: across * down], dataset.train.labels, strict=False
            )
        ]
        lines = [
            line for row in range(down) for line in side_by_side(tiles[row * across :][:across], side + 1)
        ]
        return centred(lines, width + 1, height)

    def _columns(self, width: int, height: int) -> list[Line]:
        columns, reading, chosen = self._draft.columns, self._draft.reading, self.column
        notes: list[Line] = []
        if reading and reading.fault:
            notes.append([(reading.fault, "bad")])
        if self.active and chosen:
            notes.append(
                [(f"{chosen.name}: ", "bold text"), (f"{chosen.why}. ", "text"), (chosen.sample, "dim")]
            )
        if reading and reading.dataset:
            notes += [[(warning, "warn")] for warning in reading.dataset.warnings]
        foot = [line for note in notes for line in wrapped(note, width - 2)]
        foot = foot[: max(height // 3, height - len(columns) - 2)]
        self._shown = window(len(columns), height - 1 - len(foot), columns.index(chosen) if chosen else 0)
        side = min(max(6, *(cell_len(column.name) for column in columns)), max(10, width // 3 - 2))
        why = width - side - 14 if width < 90 else (width - side) // 2
        more = f" ({counted(len(columns), 'column')})" if len(self._shown) < len(columns) else ""
        lines: list[Line] = [[(f" {'column':<{side}}  {'role':<10}why{more}", "dim")]]
        for column in (columns[index] for index in self._shown):
            texts = (
                f" {fitted(column.name, side)}  ",
                f"{column.role:<10}",
                fitted(column.why, why),
                f" {column.sample}",
            )
            roles = [
                "dim" if column.role == "dropped" else "text",
                f"bold {_ROLES[column.role]}",
                "dim",
                "dim",
            ]
            if self.active and column is chosen:
                roles[:3] = ["bold paper on accent"] * 3
            lines.append(list(zip(texts[: 3 + (width >= 90)], roles, strict=False)))
        return lines + [[]] * (height - len(lines) - len(foot)) + [[(" ", "text"), *line] for line in foot]
