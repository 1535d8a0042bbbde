"""Examples that are no pictures, in the user's own words and units."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Columns, Inputs

if TYPE_CHECKING:
    import pandas as pd

GAP = "–"
SAMPLED_ROWS = 2000  # Enough for a histogram.
FEW_NUMBERS = 12  # A column with no more different numbers gets a bin for each.
Rows = Sequence[int] | NDArray[np.intp]


class Sheet:
    """Some rows of a table. Only the cells that are asked for are looked up, since a table may be huge."""

    def __init__(
        self, table: pd.DataFrame | dict[str, NDArray[Any]], positions: NDArray[np.intp], used: Sequence[str]
    ) -> None:
        self._table, self._positions = table, positions
        self.used = frozenset(used)  # The columns that the network is given.
        self.names: list[str] = sorted(map(str, table), key=lambda name: name not in self.used)
        self.sample = np.arange(0, len(positions), len(positions) // SAMPLED_ROWS + 1)
        self._bins: dict[tuple[str, int], Bins] = {}

    @classmethod
    def of(cls, inputs: Inputs, part: Part) -> Sheet:
        if part.cells is None or part.positions is None or not isinstance(inputs, Columns):
            return cls(
                dict(zip(inputs.names, part.inputs.T, strict=True)), np.arange(len(part)), inputs.names
            )
        return cls(part.cells, part.positions, [feature.name for feature in inputs.encoding.features])

    def __len__(self) -> int:
        return len(self._positions)

    def line_of(self, row: int) -> int | None:
        """In the table's file."""
        return None if isinstance(self._table, dict) else self._table.index[self._positions[row]]

    def values(self, name: str, rows: Rows) -> NDArray[Any]:
        """Numbers, with NaN for a gap, or else words."""
        column = self._table[name]
        positions = self._positions[np.asarray(rows, np.intp)]
        if isinstance(column, np.ndarray):
            return np.asarray(column[positions])
        if column.dtype.kind in "fiu":
            return np.asarray(column.to_numpy()[positions])
        cells = column.array[positions]
        return np.where(cells.isna(), GAP, np.asarray(cells, object).astype(str))

    def bins(self, name: str, most: int) -> Bins:
        """Of the column's values in the rows of `sample`."""
        if (name, most) not in self._bins:
            self._bins[name, most] = Bins(self.values(name, self.sample), most)
        return self._bins[name, most]

    def texts(self, name: str, rows: Rows) -> list[str]:
        values = self.values(name, rows)
        if values.dtype.kind != "f":
            return [str(value) for value in values]
        digits = 4 if isinstance(self._table, dict) else 7  # A shape's points were never typed by anyone.
        return [GAP if np.isnan(value) else f"{value:.{digits}g}" for value in values]


class Bins:
    """Sorts a column's values for a histogram: numbers into equal steps, words by how common they are."""

    def __init__(self, values: NDArray[Any], most: int) -> None:
        self.levels: list[Any] = []  # The value that each bin stands for. Empty if the bins are steps.
        self.low = self.high = 0.0  # Where the steps begin and end.
        is_number = values.dtype.kind in "fiu"
        known = values[np.isfinite(values)] if is_number else values
        levels, counts = np.unique(known, return_counts=True)
        if not is_number:
            self.levels = levels[np.argsort(-counts, kind="stable")][:most].tolist()
        elif len(levels) <= min(most, FEW_NUMBERS):
            self.levels = levels.tolist()
        else:
            # One wild value would squeeze all the others into a single bin.
            self.low, self.high = np.quantile(known, [0.002, 0.998]).tolist()
            if self.low == self.high:
                self.low, self.high = float(levels[0]), float(levels[-1])
        steps = min(most, len(levels), 2 * int(len(known) ** 0.5))
        self._count = max(1, len(self.levels) or steps)
        self.counts = self.tally(values)

    def tally(self, values: NDArray[Any]) -> NDArray[np.intp]:
        """How many of these fall in each bin."""
        return np.bincount(self.of(values) + 1, minlength=self._count + 1)[1:]

    def of(self, values: NDArray[Any]) -> NDArray[np.intp]:
        """The bin of each value, or -1 for one that has none."""
        if self.low == self.high:
            places = {level: place for place, level in enumerate(self.levels)}
            return np.array([places.get(value, -1) for value in values.tolist()], np.intp)
        steps = ((values - self.low) / (self.high - self.low) * self._count).clip(0, self._count - 1)
        return np.asarray(np.nan_to_num(steps, nan=-1), np.intp)
