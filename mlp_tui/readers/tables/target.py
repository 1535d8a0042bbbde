"""Choosing the column to predict, and telling classes from a quantity."""

import difflib
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.meaning import is_number, name_words, spelling_key
from mlp_tui.cells.spelling import learn_vocabulary, positions_in
from mlp_tui.cells.table import Table
from mlp_tui.cells.tidy import as_numbers, as_words, where
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.problem.encoder import check_numbers
from mlp_tui.problem.features import MAX_CATEGORIES
from mlp_tui.text import counted

_TELLING_NAMES = (["label"], ["labels"], ["target"], ["class", "label"])
# A passenger's class or a y coordinate is a feature, so these names count only in the last column.
_TELLING_LAST_NAMES = (["class"], ["classes"], ["y"], ["outcome"])
_CLASS_WORDS = {"class", "classes", "label", "labels", "category", "type", "code", "id"}
_FEW_ROWS = 3


class DoubtfulTarget(MlpError):
    """The table does not say which column to predict."""

    def __init__(self, message: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


def guess_target(table: Table, excluded: Collection[str]) -> tuple[str, str]:
    """The target and the reason, where there can be no doubt."""
    names = [name for name in table.names if name not in excluded and table.cells[name].notna().any()]
    quantities = [name for name in names if is_continuous(table.cells[name])]
    candidates = [name for name in names if name not in quantities and objection(table.cells[name]) is None]
    telling = [name for name in names if name_words(name) in _TELLING_NAMES]
    if not telling and names and name_words(names[-1]) in _TELLING_LAST_NAMES:
        # Beside a column of classes, a last column of numbers called y is more likely a coordinate.
        telling = names[-1:] if names[-1] in (candidates or quantities) else []
    if len(telling) == 1:
        return telling[0], "its name marks it as the target"
    if not candidates and not quantities:
        reason = f": the last, {quoted(names[-1])}, {objection(table.cells[names[-1]])}" if names else ""
        raise DoubtfulTarget(f"No column holds classes or a quantity to predict{reason}.")
    alone = candidates == names[-1:] or (candidates == names[:1] and not table.has_header)
    if alone and not (as_numbers(table.cells[candidates[0]]) % 1 > 0).any():
        return candidates[0], "the only column that holds classes"
    choices = [
        f"{quoted(name) if table.has_header else table.names.index(name) + 1}"
        f" ({'a quantity' if name in quantities else f'{table.cells[name].nunique()} classes'})"
        for name in candidates + quantities
    ]
    shown = choices if len(choices) <= 20 else [*choices[:10], "…", *choices[-10:]]
    raise DoubtfulTarget(
        f"Say which column to predict, with --target. Candidates: {', '.join(shown)}.",
        tuple(candidates + quantities),
    )


def is_continuous(column: pd.Series) -> bool:
    """Whether the column holds too many different numbers for each to be a class."""
    counts = column.value_counts()
    counts = counts[counts > 0]
    numbers = as_numbers(pd.Series(counts.index))
    known, distinct = ~np.isnan(numbers), len(counts)
    numbers, sizes = numbers[known], counts.to_numpy()[known]
    if distinct < 2 or len(numbers) <= distinct / 2:
        return False
    if distinct > max(counts.sum() / 2, 4):
        return True
    if distinct <= 10 or (numbers != np.round(numbers)).any():
        return distinct > 10
    # Classes numbered from 0 or 1 are about equally common, where counts and ages thin out.
    if numbers.min() in (0, 1) and numbers.max() <= distinct and counts.min() >= counts.max() / 20:
        return False
    return distinct > 30 or (
        not _CLASS_WORDS & set(name_words(str(column.name))) and _is_count(numbers, sizes)
    )


def _is_count(numbers: NDArray[np.float64], sizes: NDArray[np.intp]) -> bool:
    """Whether these whole numbers lie close together, and grow rarer on either side of one peak."""
    order = np.argsort(numbers)
    heights = np.sqrt(sizes[order])  # So that chance moves each by about a half.
    peak = heights.argmax()
    rises = [(side - np.minimum.accumulate(side)).max() for side in (heights[peak:], heights[peak::-1])]
    thins_out = sizes.min() <= sizes.max() / 8
    return bool(np.median(np.diff(numbers[order])) == 1 and thins_out and max(rises) <= 2.5)


def quantity_values(column: pd.Series, warn: Warn) -> NDArray[np.float64]:
    """A target's numbers, with NaN for a gap or a stray word."""
    check_numbers(column, warn)
    return as_numbers(column).astype(np.float64)


def objection(column: pd.Series, insisted: bool = False) -> str | None:
    """Why the column cannot hold the classes, as the rest of a sentence about it."""
    counts = column.value_counts()
    counts = counts[counts > 0]
    distinct, rows = len(counts), int(counts.sum())
    if distinct < 2:
        return (
            f"has only one class, {quoted(as_words(column)[1][0])}, and it takes two"
            if distinct
            else "is empty"
        )
    if distinct > MAX_CATEGORIES:
        return f"has {distinct:,} different values, and the limit is {MAX_CATEGORIES:,} classes"
    if distinct > max(rows / 2, 4) and not insisted:
        return f"has {distinct:,} different values in {rows:,} rows, so they are names and not classes"
    return None


def learn_classes(column: pd.Series, insisted: bool, warn: Warn) -> tuple[str, ...]:
    """The classes of a target without gaps. Whatever was merged or looks mistyped is reported."""
    name = quoted(column.name)
    if problem := objection(column, insisted):
        raise MlpError(f"The target {name} {problem}.")
    vocabulary = learn_vocabulary(column)
    classes = vocabulary.values
    if len(classes) < 2:
        raise MlpError(f"The target {name} has only one class, {quoted(classes[0])}, and it takes two.")
    for spelling, usual in vocabulary.respelt.items():
        lines = where(column, (column == spelling).to_numpy())
        warn(f"The label {quoted(spelling)} on {lines} was read as {quoted(usual)}.")
    keys = Counter(map(spelling_key, classes))
    if twins := [label for label in classes if keys[spelling_key(label)] > 1 and not is_number(label)]:
        warn(f"The labels {listed(twins)} differ only in case or spacing, but are all common: kept apart.")
    labels = positions_in(classes, column)
    counts = np.bincount(labels, minlength=len(classes))
    common = [label for label, count in zip(classes, counts, strict=True) if count >= _FEW_ROWS]
    for position in np.flatnonzero(counts < max(_FEW_ROWS, counts.max() / 20))[:20]:
        label = classes[position]
        alike = difflib.get_close_matches(label, [other for other in common if other != label], 1, 0.8)
        if alike or counts[position] < _FEW_ROWS:
            rows = f"{counted(counts[position], 'row')} ({where(column, labels == position)})"
            advice = f"If it means {quoted(alike[0])}, correct it." if alike else "That is too few to learn."
            warn(f"The class {quoted(label)} has only {rows}. {advice}")
    return classes
