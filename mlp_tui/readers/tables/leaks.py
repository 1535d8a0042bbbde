"""Columns that give the answer away. They earn a perfect score and teach nothing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import name_words
from mlp_tui.cells.tidy import as_numbers
from mlp_tui.cells.wording import Warn, quoted
from mlp_tui.problem.dataset import Column, Role
from mlp_tui.readers.tables.roles import FEATURE_ROLES

Array = NDArray[Any]
REPEATS = "repeats the label"
WEIGHS = "is a weight that gives the label away"
_FEW_ROWS, _SAMPLE_ROWS = 60, 5_000
_ADVICE = "If it is known only after the answer, leave it out with --drop."


def unless_leaking(
    column: pd.Series, guess: tuple[Role, str], labels: Array, classes: int
) -> tuple[Role, str]:
    """The role, given the labels. `classes` is 0 for a quantity."""
    role = guess[0]
    if role not in ("number", "category"):
        return guess
    if not classes:
        return ("dropped", REPEATS) if role == "number" and _equals_quantity(column, labels) else guess
    if repeats_label(column, labels, classes):
        return "dropped", REPEATS
    if role == "number" and _counts_through_classes(as_numbers(column), labels):
        return "dropped", "an id: it rises from row to row, and the classes follow one another"
    if (
        role == "number"
        and "weight" in name_words(str(column.name))
        and decides_label(as_numbers(column), labels)
    ):
        return "dropped", WEIGHS
    return guess


def name_near_leaks(
    cells: pd.DataFrame, columns: Iterable[Column], labels: Array, classes: int, warn: Warn
) -> None:
    """Name the features that decide the target alone, unless most do: then the task is simply easy."""
    features = [column for column in columns if column.role in FEATURE_ROLES]
    giveaways = {column: _giveaway(cells[column.name], column.role, labels, classes) for column in features}
    deciding = [column for column in features if giveaways[column]]
    measurements = [column for column in deciding if column.role == "number" and _varies(cells[column.name])]
    easy = len(measurements) >= max(2, len(features) / 2)
    for column in deciding:
        if not (easy and column in measurements) and not column.why.startswith("as asked"):
            warn(f"{quoted(column.name)} alone {giveaways[column]}. {_ADVICE}")


def _varies(column: pd.Series) -> bool:
    """Unlike a refund, which is 0 or missing for a whole class."""
    return bool(column.iloc[:_SAMPLE_ROWS].value_counts(normalize=True, dropna=False).max() < 0.35)


def _giveaway(column: pd.Series, role: Role, labels: Array, classes: int) -> str | None:
    """What the column alone does to the target, if that is suspicious."""
    if role in ("date", "pair"):  # A date of cancelling gives the answer away by being there.
        column, role = column.isna(), "category"
    if classes and role == "number" and decides_label(as_numbers(column), labels):
        return "decides the class"
    if classes and role == "category" and category_decides_label(column, labels):
        return "decides the class"
    if len(labels) < _FEW_ROWS:
        return None
    step = 1 + len(labels) // _SAMPLE_ROWS
    bins, labels = _bins(column.iloc[::step], role), labels[::step]
    if not classes:
        return "all but decides the target" if _nearly_fixes(bins, labels) else None
    right = _share_decided(bins, labels, classes)
    baseline = np.bincount(labels).max() / len(labels)
    # An honest measurement may well be right in 19 rows of 20. An honest flag seldom is.
    if right < 0.93 or (right < 0.965 and role == "number" and _varies(column)):
        return None
    beats_baseline = 1 - right <= (1 - baseline) / 5 and (1 - baseline) * len(labels) >= 10
    return f"decides the class in {int(100 * right)}% of the rows" if beats_baseline else None


def repeats_label(column: pd.Series, labels: NDArray[np.int32], classes: int) -> bool:
    """Whether the column is the label under other names, give or take a few slips and gaps."""
    if len(labels) < 10:
        return False
    for step in (1 + len(labels) // _SAMPLE_ROWS, 1):  # Most columns fail on a sample, at little cost.
        codes, values = pd.factorize(column.iloc[::step])
        if not max(1, classes // 2) <= len(values) <= 2 * classes + 2:
            return False
        pairs = labels[::step].astype(np.int64) * (len(values) + 1) + codes + 1
        table = np.bincount(pairs, minlength=classes * (len(values) + 1)).reshape(classes, -1)
        # A gap can stand for one class, as in a column that holds "x" or nothing.
        if not (_one_to_one(table) or ((codes >= 0).mean() > 0.5 and _one_to_one(table[:, 1:]))):
            return False
    return True


def decides_label(numbers: NDArray[Any], labels: NDArray[np.int32]) -> bool:
    """Whether each class has a range of this column to itself, in too many rows for chance."""
    if len(labels) < 200:
        return False
    for step in (1 + len(labels) // _SAMPLE_ROWS, 1):
        values = numbers[::step].astype(np.float64)
        classes = labels[::step]
        lows, highs = np.full((2, classes.max() + 1), np.nan)
        np.fmin.at(lows, classes, values)
        np.fmax.at(highs, classes, values)
        present = np.bincount(classes) > 0
        if present.sum() > 1 and not (np.sort(highs[present])[:-1] < np.sort(lows[present])[1:]).all():
            return False
    return True


def category_decides_label(column: pd.Series, labels: NDArray[np.int32]) -> bool:
    """Whether each category belongs to one class, in too many rows for chance."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    usual = np.zeros(len(values), labels.dtype)
    usual[codes] = labels
    return len(labels) >= max(50, 5 * len(values)) and bool((usual[codes] == labels).all())


def _counts_through_classes(numbers: Array, labels: Array) -> bool:
    """Whether these are rising whole numbers, in a table that is sorted by class."""
    if len(labels) < 30 or np.count_nonzero(np.diff(labels[:_SAMPLE_ROWS])) > labels.max():
        return False
    steps = np.diff(numbers.astype(np.float64))
    steady = (steps > 0).all() or (steps < 0).all()
    return bool(steady and not (steps % 1).any() and np.count_nonzero(np.diff(labels)) <= labels.max())


def _one_to_one(table: NDArray[np.intp]) -> bool:
    table = table[table.sum(axis=1) >= 3]  # A mistyped label proves nothing either way.
    usual = table.argmax(axis=1)
    return len(set(usual)) == len(table) > 1 and bool((table.max(axis=1) >= 0.97 * table.sum(axis=1)).all())


def _equals_quantity(column: pd.Series, labels: Array) -> bool:
    step = 1 + len(labels) // _SAMPLE_ROWS
    pairs = np.array([as_numbers(column.iloc[::step]), labels[::step]], np.float64)
    pairs = pairs[:, ~np.isnan(pairs[0])]
    return pairs.shape[1] >= 20 and bool((pairs[0] == pairs[1]).mean() >= 0.97)


def _bins(column: pd.Series, role: Role) -> Array:
    """A number from 0 for each row. Gaps have a bin of their own, and so has any common value."""
    if role == "category":
        return np.asarray(pd.factorize(column)[0] + 1)
    values = as_numbers(column).astype(np.float64)
    ordered = np.sort(values[~np.isnan(values)])
    edges = np.unique(ordered[:: max(10, len(ordered) // 100)])
    bins = np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")
    common = np.bincount(bins)[bins] >= 5
    return np.where(np.isnan(values), 0, np.where(common, bins, bins + bins % 2))


def _share_decided(bins: Array, labels: Array, classes: int) -> float:
    """The share of the rows whose class is the commonest among the other rows of their bin."""
    counts = np.bincount(bins * classes + labels, minlength=(bins.max() + 1) * classes).reshape(-1, classes)
    second, most = np.sort(counts, axis=1)[:, -2:].T
    return float(most[most - 1 > second].sum() / len(labels))


def _nearly_fixes(bins: Array, labels: Array) -> bool:
    """Whether a row's bin explains 98% of the variance of the quantity's ranks."""
    ranks = pd.Series(labels).rank().to_numpy()
    sizes = np.bincount(bins)
    spare = len(labels) - np.count_nonzero(sizes)
    misses = ranks - (np.bincount(bins, ranks) / sizes.clip(1))[bins]
    return bool(spare > len(labels) / 2 and np.square(misses).sum() / spare < 0.02 * ranks.var())
