"""Every run's curves in one table: a row for each epoch of each run."""

from collections.abc import Sequence

from mlp_tui.cells.csv_text import csv_text
from mlp_tui.report.subjects import Subject

_KEYS = (
    *("epoch", "rate", "train_loss", "validation_loss", "test_loss"),
    *("train_accuracy", "validation_accuracy", "test_accuracy", "train_rmse", "validation_rmse", "test_rmse"),
)


def history_csv(subjects: Sequence[Subject]) -> str:
    rows: list[Sequence[object]] = [("run", "data", "loss", *_KEYS)]
    for subject in subjects:
        record = subject.model.record
        rows += [
            (subject.name, subject.data, record.loss, *map(entry.get, _KEYS)) for entry in record.history
        ]
    return csv_text(rows)
