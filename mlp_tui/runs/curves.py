"""A run's scores after each epoch, as plain numbers for reports and records."""

import numpy as np

from mlp_engine.history import NUMBER, RATE, TEST, TRAIN, VALIDATION, History
from mlp_tui.problem.targets import Quantity, Target
from mlp_tui.runs.record import Curves

_PARTS = {"train": TRAIN, "validation": VALIDATION, "test": TEST}


def curves_of(history: History, target: Target) -> Curves:
    table = history.table
    columns = {"rate": table[:, RATE]}
    for part, column in _PARTS.items():
        columns[f"{part}_loss"] = table[:, column]
        columns[f"{part}_accuracy"] = table[:, column + 1]
        if isinstance(target, Quantity):
            columns[f"{part}_rmse"] = target.scale * np.sqrt(table[:, column])
    curves = {"epoch": table[:, NUMBER].astype(int).tolist()}
    for key, values in columns.items():
        curves[key] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return curves
