"""What every reader produces."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from mlp_tui.problem.features import Encoding

Kind = Literal["gate", "points", "images", "table"]
Role = Literal["number", "category", "target", "weight", "dropped"]


@dataclass(frozen=True, eq=False)
class Part:
    """The training or the test examples."""

    inputs: NDArray[Any]  # (examples, features): float32, or uint8 pixels that the engine divides by 255.
    labels: NDArray[np.int32]  # Positions in the dataset's classes.
    weights: NDArray[np.float64] | None = None  # Event weights. They score a run (AMS) and never steer it.
    rows: pd.DataFrame | None = None  # A table's test rows before encoding, indexed by their line.

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def fingerprint(self) -> int:
        """Tells whether these are still the rows that a saved network never saw."""
        return zlib.crc32(self.inputs.tobytes())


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
    classes: tuple[str, ...]
    train: Part
    test: Part
    recipe: str  # The one used when none is asked for.
    image_shape: tuple[int, int] | None = None
    encoding: Encoding | None = None
    columns: tuple[Column, ...] = ()
    warnings: tuple[str, ...] = ()
    extra_inputs: tuple[str, ...] = ()  # Functions of two features, already appended to the inputs.

    @property
    def features(self) -> int:
        return int(self.train.inputs.shape[1])


@dataclass(frozen=True)
class TableOptions:
    """The user's word on how to read a table. A column is a name, or a number from 1."""

    target: str | None = None
    drop: tuple[str, ...] = ()
    number: tuple[str, ...] = ()  # Use as numbers, whatever was guessed.
    category: tuple[str, ...] = ()  # Use as categories, whatever was guessed.
    weight: str | None = None
    missing: tuple[str, ...] = ()
    header: bool | None = None
    test: str | None = None
    labels: str | None = None
    test_labels: str | None = None
    balanced: bool = False  # A named dataset's published class-balanced subset.
