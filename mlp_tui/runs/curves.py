"""A run's scores after each epoch, as plain numbers for reports and records."""

import math
from collections.abc import Iterable

from mlp_engine.frames import Epoch, Score
from mlp_tui.problem.targets import Quantity, Target
from mlp_tui.runs.record import HistoryEntry


def history_entries(epochs: Iterable[Epoch], target: Target) -> list[HistoryEntry]:
    entries = []
    for epoch in epochs:
        entry: HistoryEntry = {"epoch": epoch.number, "rate": epoch.rate}
        entry["train_loss"], entry["train_accuracy"] = _plain(epoch.train)
        entry["validation_loss"], entry["validation_accuracy"] = _plain(epoch.validation)
        entry["test_loss"], entry["test_accuracy"] = _plain(epoch.test)
        if isinstance(target, Quantity):
            for part in ("train", "validation", "test"):
                loss = entry[f"{part}_loss"]
                entry[f"{part}_rmse"] = None if loss is None else target.rmse(loss)
        entries.append(entry)
    return entries


def _plain(score: Score | None) -> tuple[float | None, float | None]:
    if score is None:
        return None, None
    return score.loss if math.isfinite(score.loss) else None, score.accuracy
