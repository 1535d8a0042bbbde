"""A run's scores. Compiled code writes them into tables, and objects are made of the rows that are read."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self, TypeVar, overload

import numpy as np

from mlp_engine.layout import Numbers

Item = TypeVar("Item")
CURVE_POINTS = 512

# The columns of a history. A score takes two, the loss and the accuracy, and NaN stands for None.
NUMBER, TRAIN, VALIDATION, TEST, RATE, HISTORY_COLUMNS = 0, 1, 3, 5, 7, 8
CURVE_COLUMNS = 3  # The first three of those.


class Score(NamedTuple):
    loss: float
    accuracy: float | None  # None for a quantity.


class Epoch(NamedTuple):
    number: int
    train: Score | None  # From each example's answer before it was learned, so none for epoch 0.
    validation: Score | None
    test: Score | None
    rate: float


class Point(NamedTuple):
    """The training score over a stretch of an epoch."""

    epoch: float
    score: Score


class _Rows(Sequence[Item]):
    def __init__(self, table: Numbers) -> None:
        self.table = table

    @staticmethod
    @abstractmethod
    def item(row: list[float]) -> Item: ...

    @cached_property
    def _items(self) -> list[Item]:
        return [self.item(row) for row in self.table.tolist()]

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Item | Self:
        if isinstance(index, slice):
            return type(self)(self.table[index])
        return self.item(self.table[index].tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(self._items)

    def thinned(self) -> Self:
        """Evenly spaced rows and the last. The spacing only doubles, so a growing curve holds still."""
        spacing = 1 << (len(self) // CURVE_POINTS).bit_length()
        return type(self)(np.concatenate([self.table[:-1:spacing], self.table[-1:]]))


class History(_Rows[Epoch]):
    @staticmethod
    def item(row: list[float]) -> Epoch:
        return Epoch(
            int(row[NUMBER]), _score(row, TRAIN), _score(row, VALIDATION), _score(row, TEST), row[RATE]
        )


class Curve(_Rows[Point]):
    @staticmethod
    def item(row: list[float]) -> Point:
        return Point(row[NUMBER], _score(row, TRAIN) or Score(math.nan, None))


def _score(row: list[float], column: int) -> Score | None:
    loss, accuracy = row[column], row[column + 1]
    if math.isnan(loss):
        return None
    return Score(loss, None if math.isnan(accuracy) else accuracy)


def mean_curve(curves: Sequence[Curve]) -> Curve:
    """At the points of the longest. Runs on other numbers of rows have theirs in slightly other places."""
    drawn = [curve.table for curve in curves if len(curve)]
    if not drawn:
        return curves[0]
    mean = max(drawn, key=lambda table: table[-1, NUMBER]).copy()
    for column in (TRAIN, TRAIN + 1):
        each = [np.interp(mean[:, NUMBER], table[:, NUMBER], table[:, column]) for table in drawn]
        mean[:, column] = np.mean(each, axis=0)
    return Curve(mean)
