"""Every run's curves in one table: a row for each epoch of each run."""

import csv
import io
from collections.abc import Sequence

from mlp_tui.cells.predictions import inert
from mlp_tui.report.subjects import Subject

_MEASURES = [
    f"{part}_{measure}"
    for measure in ("loss", "accuracy", "rmse")
    for part in ("train", "validation", "test")
]


def history_csv(subjects: Sequence[Subject]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["run", "data", "loss", "epoch", "rate", *_MEASURES])
    for subject in subjects:
        record = subject.model.record
        about = [inert(cell) for cell in (subject.name, subject.data, record.loss or "")]
        writer.writerows([*about, *map(entry.get, ("epoch", "rate", *_MEASURES))] for entry in record.history)
    return text.getvalue()
