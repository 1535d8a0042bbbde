"""The test curves of kept runs, laid over each other where they share an axis."""

from collections.abc import Mapping
from typing import NamedTuple

from mlp_tui.runs.history import PastRun
from mlp_tui.text import counted
from mlp_tui.ui.paint.curves import ScaleKind, Series, curves, legend
from mlp_tui.ui.paint.lines import Line, message, prose
from mlp_tui.ui.widgets.status import spelled_changes


class Axis(NamedTuple):
    """Curves are laid over each other only if theirs are equal."""

    name: str
    key: str
    kind: ScaleKind
    data: str = ""  # Where the unit is the data's own.


def axes_of(run: PastRun) -> list[Axis]:
    """What its curves can be drawn against, the error first."""
    record = run.record
    if not record.curve("test_accuracy") and record.history:
        target = record.options.target if record.options else None
        return [Axis("test RMSE", "test_rmse", "linear", f"{record.data} {target}")]
    outputs = f"{record.settings.get('head') == 'step'} {run.layers[-1]}"  # A squared error is their mean.
    error = Axis(f"test {record.loss} error", "test_loss", "log", outputs if record.loss == "squared" else "")
    return [error, Axis("test accuracy", "test_accuracy", "percent")] if record.history else []


def run_curves(roles: Mapping[PastRun, str], accuracy_first: bool, width: int, height: int) -> list[Line]:
    """Each run is drawn in its role, on the axis that most of them share."""
    axes = [axis for run in roles for axis in (axes_of(run)[::-1] if accuracy_first else axes_of(run))]
    if not axes:
        return message("This file holds no curves.", width, height)
    axis = max(axes, key=axes.count)
    series = [
        Series(f"{run.name} {changes_of(run)}".strip(), role, _after_start(run, axis))
        for run, role in roles.items()
        if axis in axes_of(run)
    ]
    if all(len(each.points) < 2 for each in series):
        return message("A curve starts once the first epoch is over.", width, height)
    keys: Line = [(f"↑ {axis.name}   ", "text"), *legend(series, 3 * width)]
    if left_out := len(roles) - len(series):
        keys.append((f"   {counted(left_out, 'run')} left out: another measure", "warn"))
    heading = prose([keys], width)
    last_epoch = max(each.points[-1][0] for each in series if each.points)
    return heading + curves(series, axis.kind, last_epoch, width, height - len(heading))


def _after_start(run: PastRun, axis: Axis) -> list[tuple[float, float]]:
    """Epoch 0 is a blind guess, which would flatten everything after it."""
    points = run.record.curve(axis.key)
    return points[1:] if len(points) > 2 else points


def changes_of(run: PastRun) -> str:
    recipe = run.record.options.recipe if run.record.options else None
    return ", ".join(filter(None, [recipe, spelled_changes(dict(run.record.changes))]))
