"""The test score after each of the latest epochs."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from textual.reactive import reactive

from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.targets import Quantity
from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_engine.frames import Epoch


def test_score(snapshot: Snapshot, epoch: Epoch) -> str:
    """Accuracy, or RMSE in the target's units."""
    target = snapshot.dataset.target
    if epoch.test is None:
        return "–"
    if isinstance(target, Quantity):
        return target.spell(target.rmse(epoch.test.loss))
    return "100%" if epoch.test.accuracy == 1 else f"{epoch.test.accuracy:.2%}"


@lru_cache(maxsize=1)
def _baseline(dataset: Dataset) -> str:
    labels, target = dataset.test.labels, dataset.target
    if isinstance(target, Quantity):
        return target.spell(math.sqrt(((labels - target.usual) ** 2).mean()))
    return f"{np.bincount(labels).max() / len(labels):.1%}"


class EpochScores(Canvas):
    snapshot: reactive[Snapshot | None] = reactive(None)

    def draw(self, width: int, height: int) -> list[Line]:
        if (snapshot := self.snapshot) is None or not len(snapshot.dataset.test):
            return []
        frame, dataset = snapshot.frame, snapshot.dataset
        self.title = f"Test {'accuracy' if dataset.classes else 'RMSE'} by epoch"
        self.note = [(f"baseline {_baseline(dataset)} · {len(dataset.test):,} examples", "dim")]
        if isinstance(dataset.target, Quantity) and frame.kept.test and (spread := dataset.test.labels.var()):
            explained = 1 - dataset.target.rmse(frame.kept.test.loss) ** 2 / spread
            self.legend = [("R² ", "dim"), (f"{explained:.3f}", "bold orange")]
        else:
            self.legend = []
        each = max(7, 1 + len(test_score(snapshot, frame.history[0])))
        shown = [epoch for epoch in frame.history if epoch.test][-max(1, (width - 1) // each) :]
        at = next((at for at, epoch in enumerate(shown) if epoch.number == frame.kept.number), 0)
        shown[at : at + 1] = [frame.kept]  # Always shown, and with the score of the weights that are kept.
        numbers: Line = []
        scores: Line = []
        for epoch in shown:
            is_best = frame.best is not None and epoch.number == frame.best.number
            numbers.append(
                (f"◆{epoch.number}".rjust(each), "good") if is_best else (f"{epoch.number:>{each}}", "dim")
            )
            role = "bold orange" if epoch.number == frame.kept.number else "text"
            scores.append((test_score(snapshot, epoch).rjust(each), role))
        return [numbers, scores]
