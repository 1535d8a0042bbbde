"""Words about the data that the form, the columns and the run all show."""

from collections.abc import Sequence

from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.state.rows import Sheet
from mlp_tui.ui.state.workshop import CHOOSE_A_TARGET, Workshop
from mlp_tui.ui.widgets.table import table_lines

_HUES = {"number": "blue", "category": "violet", "dropped": "dim", "target": "good"}


def role_style(role: str) -> str:
    return f"bold {_HUES.get(role, 'warn')}"


def sizes_note(dataset: Dataset | None) -> Line:
    return [(f"{len(dataset.train):,} train · {len(dataset.test):,} test", "dim")] if dataset else []


def start_note(dataset: Dataset | None) -> Line:
    return [("enter", "bold accent"), (" starts learning", "text")] if dataset else []


def split_note(dataset: Dataset) -> Line:
    kind = "Held out" if dataset.split.kind in ("random", "given") else f"Split by {dataset.split.kind}"
    return [(f"{kind}: ", "bold text"), (f"{dataset.split.why.rstrip('.')}.", "dim")]


def data_notes(workshop: Workshop) -> list[Line]:
    loaded, dataset = workshop.loaded, workshop.dataset
    if workshop.needs_target:
        return [[(CHOOSE_A_TARGET, "bold warn")]]
    if loaded and loaded.fault:
        return [[(loaded.fault, "bad")]]
    if dataset is None:
        return []
    warnings: list[Line] = [[(warning, "warn")] for warning in dataset.warnings]
    return [split_note(dataset), *warnings]


def first_rows(sheet: Sheet, names: Sequence[str], width: int, height: int) -> list[Line]:
    """The table itself, with as many of these columns as fit."""
    rows = range(min(height - 1, len(sheet)))
    columns = ([name, *sheet.texts(name, rows)] for name in names if name in sheet.names)
    return table_lines([[]] * (len(rows) + 1), columns, ["dim", *["text"] * len(rows)], width)
