"""What every reader produces."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.problem.ams import rescaled
from mlp_tui.problem.extras import expand
from mlp_tui.problem.features import Encoding
from mlp_tui.problem.inputs import Columns, Inputs, Numbers
from mlp_tui.problem.splits import GIVEN, Split
from mlp_tui.problem.targets import Target

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["gate", "points", "curve", "images", "table"]
Role = Literal["number", "category", "date", "pair", "target", "weight", "dropped"]


@dataclass(frozen=True, eq=False)
class Part:
    """The training or the test examples."""

    inputs: NDArray[Any]  # (examples, features): float32, or uint8 pixels that the engine divides by 255.
    labels: NDArray[Any]  # int32 positions among the classes, or float64 values of the quantity.
    weights: NDArray[np.float64] | None = None  # Event weights. They score a run (AMS) and never steer it.
    row_weights: NDArray[np.float64] | None = None  # How much each row counts in training.
    groups: NDArray[Any] | None = None  # Rows with the same number belong together, as one patient's do.
    times: NDArray[np.float64] | None = None  # If the rows are in time order, the later the higher.
    cells: pd.DataFrame | None = None  # The whole table that these rows come from, indexed by line,
    positions: NDArray[np.intp] | None = None  # and where in it they are.
    files: NDArray[np.object_] | None = None  # The path of each picture from a folder.
    group_column: str | None = None  # The one that names the `groups`, if any does.
    drifting: bool = False  # Whether the table changes with time, so that later rows may score otherwise.

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def rows(self) -> pd.DataFrame | None:
        """A table's rows before encoding."""
        return None if self.cells is None or self.positions is None else self.cells.iloc[self.positions]

    def take(self, rows: NDArray[Any] | slice) -> Part:
        """Some of the examples. Their event weights grow, to stand for the whole experiment still."""
        taken = {
            name: getattr(self, name)
            for name in ("inputs", "labels", "row_weights", "groups", "times", "positions", "files")
        }
        part = replace(self, **{name: values[rows] for name, values in taken.items() if values is not None})
        if self.weights is None:
            return part
        totals = np.bincount(self.labels, self.weights)
        return replace(part, weights=rescaled(self.weights[rows], part.labels, totals))


@dataclass(frozen=True)
class Column:
    """How one column of a table was read."""

    name: str
    role: Role
    why: str
    sample: str = ""  # A few of its values.


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    kind: Kind
    inputs: Inputs
    target: Target
    train: Part
    test: Part  # The very same as `train` where nothing is held out, as for a gate.
    recipe: str  # The one used when none is asked for.
    split: Split = GIVEN
    columns: tuple[Column, ...] = ()
    warnings: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)  # The reader's values for options not given.

    @property
    def features(self) -> int:
        return int(self.train.inputs.shape[1])

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for a quantity."""
        return self.target.names

    @property
    def encoding(self) -> Encoding | None:
        return self.inputs.encoding if isinstance(self.inputs, Columns) else None

    def with_extra_inputs(self, extras: Sequence[str]) -> Dataset:
        if not extras:
            return self
        if self.features != 2 or not isinstance(self.inputs, Columns | Numbers):
            raise MlpError(
                f"Extra inputs need data with two features, and {self.name} has {self.features:,}."
            )
        train, test = (replace(part, inputs=expand(part.inputs, extras)) for part in (self.train, self.test))
        inputs = replace(self.inputs, extras=tuple(extras))
        return replace(self, inputs=inputs, train=train, test=train if self.test is self.train else test)

    def with_class_weight(self, rule: str | None) -> Dataset:
        """With "balanced", the training rows of each class weigh as much together as those of any other."""
        if rule != "balanced":
            return self
        if not self.classes:
            raise MlpError(f"--class-weight is for classes, and the target of {self.name} is a quantity.")
        train = self.train
        weights = np.ones(len(train)) if train.row_weights is None else train.row_weights
        balanced = replace(train, row_weights=rescaled(weights, train.labels, np.ones(len(self.classes))))
        return replace(self, train=balanced, test=balanced if self.test is train else self.test)

    def limited(self, count: int | None) -> Dataset:
        """Fewer training examples: the first images, but rows from all over a table, which may be sorted."""
        if count is None or count >= len(self.train):
            return self
        rows = np.arange(count) * len(self.train) // count if self.kind == "table" else slice(count)
        return replace(self, train=self.train.take(rows))
