"""Judging a set of answers. The keys are those of `--json`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Scores = dict[str, Any]
Z = 1.959964  # 95% of a normal distribution lies within this many deviations.
# If a table changes with time, the next rows stray further than the test rows do, and more often for the
# worse, since the network ages. With these factors, the intervals of made-up series hold over 9 times in 10.
_LATER_BETTER, _LATER_WORSE = 2.0, 3.5

_FOR_CLASSES = (
    *("classes", "test_accuracy", "baseline_accuracy", "test_balanced_accuracy", "test_auc"),
    *("test_precision", "test_recall", "confusion"),
)
_FOR_A_NUMBER = ("test_rmse", "test_mae", "test_r2", "baseline_rmse")


def class_scores(
    names: Sequence[str],
    labels: Array,
    guesses: Array,
    chances: Array,
    groups: Array | None,
    drifting: bool = False,
) -> Scores:
    count = len(names)
    confusion = np.bincount(labels.astype(np.int64) * count + guesses, minlength=count**2).reshape(
        count, count
    )
    right = confusion.diagonal()
    truths = confusion.sum(axis=1)
    claims = confusion.sum(axis=0)
    hits = labels == guesses
    return {
        "task": "classes",
        "classes": list(names),
        "test_examples": len(labels),
        "test_accuracy": float(hits.mean()),
        "test_interval": accuracy_interval(hits, groups, drifting),
        "baseline_accuracy": float(truths.max() / len(labels)),
        "test_balanced_accuracy": float((right[truths > 0] / truths[truths > 0]).mean()),
        "test_auc": mean_auc(labels, chances),
        "test_precision": _shares(right, claims),
        "test_recall": _shares(right, truths),
        "confusion": confusion.tolist(),
        **dict.fromkeys(_FOR_A_NUMBER),
    }


def quantity_scores(
    values: Array, guesses: Array, usual: float, groups: Array | None, drifting: bool = False
) -> Scores:
    """The baseline always answers `usual`, the mean of the training rows."""
    squares, spread = (guesses - values) ** 2, float(values.var())
    return {
        "task": "number",
        "test_examples": len(values),
        "test_rmse": math.sqrt(squares.mean()),
        "test_interval": rmse_interval(squares, groups, drifting),
        "test_mae": float(np.abs(guesses - values).mean()),
        "test_r2": 1 - float(squares.mean()) / spread if spread else None,
        "baseline_rmse": math.sqrt(((values - usual) ** 2).mean()),
        **dict.fromkeys(_FOR_CLASSES),
    }


def accuracy_interval(hits: Array, groups: Array | None, drifting: bool = False) -> list[float]:
    """Wilson's, which holds near 100% and for few rows."""
    share = float(hits.mean())
    rows = _independent_rows(hits.astype(float), groups)
    if drifting and share == 1:  # The widening alone allows for the stretches to come.
        rows = len(hits)
    z = _standard_errors(groups)
    low, high = _wilson(share, rows, -z), _wilson(share, rows, z)
    if drifting:  # A larger z overshoots near 100%, and a longer reach does near 50%, so the nearer is taken.
        low = max(_wilson(share, rows, -_LATER_WORSE * z), share - _LATER_WORSE * (share - low))
        high = min(_wilson(share, rows, _LATER_BETTER * z), share + _LATER_BETTER * (high - share))
    return [max(0.0, min(share, low)), min(1.0, max(share, high))]


def _wilson(share: float, rows: float, z: float) -> float:
    """The true share that lies `z` of its own standard errors above the one that was seen."""
    reach = z * math.sqrt(share * (1 - share) / rows + z**2 / (4 * rows**2))
    return (share + z**2 / (2 * rows) + reach) / (1 + z**2 / rows)


def rmse_interval(squares: Array, groups: Array | None, drifting: bool = False) -> list[float]:
    """Taken on a log scale, since a few large errors skew a mean of squares."""
    mean = float(squares.mean())
    if not 0 < mean < math.inf:
        return [math.sqrt(mean)] * 2
    offsets = squares / mean - 1
    rows = _independent_rows(squares / mean, groups)
    # Normal errors give squares that vary by √2 times their mean. A handful of rows cannot prove less.
    deviation = max(float(offsets.std()), math.sqrt(2) if rows < 30 else 0) / math.sqrt(rows)
    better = worse = _standard_errors(groups)
    if drifting:
        better, worse = _LATER_BETTER * better, _LATER_WORSE * worse
    if offsets.any():  # The more a few errors stand out, the likelier that new rows hold larger ones yet.
        worse += 3 * max(0, (offsets**3).sum() / (offsets**2).sum() ** 1.5)
    return [math.sqrt(mean * math.exp(reach * deviation)) for reach in (-better, worse)]


def _standard_errors(groups: Array | None) -> float:
    """How many an interval spans on each side. With few groups, the standard error is itself a guess."""
    if groups is None:
        return Z
    freedom = max(2, len(np.unique(groups)) - 1)  # Student's t, by a series that is right to 1%.
    return Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3 + 1.590 / freedom**4


def _independent_rows(values: Array, groups: Array | None) -> float:
    """How many unrelated rows would say as much. Twenty rows of one patient say little more than one."""
    if groups is None:
        return len(values)
    _, numbers = np.unique(groups, return_inverse=True)
    count, offsets = int(numbers.max()) + 1, values - values.mean()
    between = float((np.bincount(numbers, offsets) ** 2).sum()) * count / max(1, count - 1)
    if not between:
        return count
    return float(np.clip(len(values) * (offsets**2).sum() / between, count, len(values)))


def mean_auc(labels: Array, chances: Array) -> float | None:
    """Each class against the rest, averaged over the classes that are there."""
    present = np.flatnonzero(np.bincount(labels))
    if len(present) < 2:
        return None
    if chances.shape[1] == 2:
        return auc(labels == 1, chances[:, 1])
    return float(np.mean([auc(labels == label, chances[:, label]) for label in present]))


def auc(members: Array, chances: Array) -> float:
    """How often a member of the class is given a higher chance than another row. A tie counts half."""
    ours = np.sort(chances[members])
    others = np.sort(chances[~members])
    beaten = np.searchsorted(others, ours, "left") + np.searchsorted(others, ours, "right")
    return float(beaten.sum() / (2 * len(ours) * len(others)))


def _shares(parts: Array, wholes: Array) -> list[float | None]:
    return [
        part / whole if whole else None for part, whole in zip(parts.tolist(), wholes.tolist(), strict=True)
    ]
