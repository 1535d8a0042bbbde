"""A page for a colleague and figures for slides, from one run or several."""

from collections.abc import Sequence
from pathlib import Path

from mlp_tui.report.folder import check_folder, fresh_folder, write_files
from mlp_tui.report.history import history_csv
from mlp_tui.report.page import page
from mlp_tui.report.subjects import Subject, subjects_of

__all__ = ["Subject", "fresh_folder", "subjects_of", "write_report"]


def write_report(subjects: Sequence[Subject], folder: Path) -> list[Path]:
    """The files written, the page first. Nothing but an earlier report's files is replaced."""
    check_folder(folder)
    from mlp_tui.report.figures import draw_all

    shared, own = draw_all(subjects)
    files = {f"{figure.name}.svg": figure.svg for figures in (shared, *own) for figure in figures}
    files["history.csv"] = history_csv(subjects).encode("utf-8-sig")  # Without the mark, Excel misreads it.
    return write_files(folder, page(subjects, shared, own), files)
