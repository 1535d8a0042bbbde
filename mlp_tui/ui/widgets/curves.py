"""A run's error or accuracy, epoch by epoch."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from textual.reactive import reactive

from mlp_tui.problem.targets import Quantity
from mlp_tui.ui.paint.axes import round_up
from mlp_tui.ui.paint.curves import Points, ScaleKind, Series, curves, legend
from mlp_tui.ui.paint.lines import Line, cut, message, spread
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_engine.frames import Frame, Score

FEW_EPOCHS = 100  # Up to here the axis spans the whole run from the start.
SMOOTHING = 8  # A member's curve is averaged over an eighth of its length.
ROWS_FOR_MEMBERS = 10  # In a lower chart they would only be noise.
_REMARKS = {"log": ", log scale", "count": ", while its line moves"}


class Measure(NamedTuple):
    """What an axis shows. Curves share one only if their measures have the same name."""

    name: str
    kind: ScaleKind
    of: Callable[[Score], float]


def accuracy_of(snapshot: Snapshot) -> Measure:
    return Measure("Accuracy", "percent", lambda score: score.accuracy or 0)


def error_of(snapshot: Snapshot) -> Measure:
    frame, target = snapshot.frame, snapshot.dataset.target
    if isinstance(target, Quantity):
        return Measure(f"RMSE of {target.name}", "linear", lambda score: target.rmse(score.loss))
    if frame.settings.head == "step":  # Counted while the line moves, so it can exceed the mistakes left.
        return Measure(
            "Corrections per epoch", "count", lambda score: (1 - (score.accuracy or 0)) * frame.epoch_size
        )
    if frame.settings.loss == "cross-entropy":
        # On a log scale, a training loss that plunges would hide the slow rise of a held-out one.
        return Measure("Cross-entropy error", "linear", lambda score: score.loss)
    return Measure("Squared error", "log", lambda score: score.loss)


class Curves(Canvas):
    snapshot: reactive[Snapshot | None] = reactive(None)
    ghost: reactive[Snapshot | None] = reactive(None)  # The run before this one.

    def __init__(self, measure: Callable[[Snapshot], Measure] = error_of, framed: bool = True) -> None:
        super().__init__("Curves" if framed else None)
        self._measure = measure

    def draw(self, width: int, height: int) -> list[Line]:
        if (snapshot := self.snapshot) is None:
            return []
        measure, settings = self._measure(snapshot), snapshot.frame.settings
        series = self._series(snapshot, measure, with_members=height >= ROWS_FOR_MEMBERS)
        name = measure.name + (_REMARKS.get(measure.kind, "") if width > 50 else "")
        heading: list[Line] = []
        if self.title is None:
            name = cut(f"↑ {name.lower() if name[1].islower() else name}", width)
            heading = [spread([(name, "text")], legend(series, width - len(name) - 2), width)]
        else:
            self.title, self.legend = name, legend(series, width - 3)
        reached = max((each.points[-1][0] for each in series if each.points), default=0)
        if not reached:
            return message("The curve starts with the first examples.", width, height)
        whole_run = settings.epochs <= FEW_EPOCHS and settings.patience is None
        x_end = min(settings.epochs if whole_run else round_up(max(10, reached)), settings.epochs)
        return heading + curves(series, measure.kind, max(x_end, reached), width - 1, height - len(heading))

    def _series(self, snapshot: Snapshot, measure: Measure, with_members: bool) -> list[Series]:
        frame, series = snapshot.frame, []
        if (ghost := self.ghost) and (its := self._measure(ghost)).name == measure.name:
            series.append(
                Series("before", "dim", _held_out(ghost, its) or _train(ghost.frame, its), thin=True)
            )
        for member in frame.members if with_members else ():
            points = _held_out(replace(snapshot, frame=member), measure) or _train(member, measure)
            name = "members, smoothed" if member is frame.members[0] else ""
            series.append(Series(name, "faint", _smoothed(points), thin=True))
        series.append(Series("train", "blue", _train(frame, measure)))
        held = "validation" if frame.kept.validation else "test"
        series.append(
            Series(held, "orange", _held_out(snapshot, measure), mark="*" if self.look.hueless else "")
        )
        if frame.best and frame.best.validation:
            series.append(
                Series("best", "good", [(frame.best.number, measure.of(frame.best.validation))], mark="◆")
            )
        return series


def _smoothed(points: Points) -> Points:
    """A running mean. Eight members' raw curves would be a thicket that hides the run's own."""
    if len(points) < 2 * SMOOTHING:
        return points
    windows = sliding_window_view(np.array(points), len(points) // SMOOTHING, axis=0)
    return [tuple(point) for point in windows[:: len(windows) // 50 + 1].mean(axis=2)]


def _train(frame: Frame, measure: Measure) -> Points:
    return [(point.epoch, measure.of(point.score)) for point in frame.curve]


def _held_out(snapshot: Snapshot, measure: Measure) -> Points:
    if measure.kind == "count":  # Only the examples that it learns from are corrected.
        return []
    has_test = snapshot.dataset.test is not snapshot.dataset.train
    scores = ((e.number, e.validation or (e.test if has_test else None)) for e in snapshot.frame.history)
    # Epoch 0 is a blind guess, which would flatten everything after it.
    return [(number, measure.of(score)) for number, score in scores if score and number]
