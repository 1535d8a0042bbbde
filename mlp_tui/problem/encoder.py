"""Fitting an `Encoding` to training rows, and applying it to any rows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.header import unnamed
from mlp_tui.cells.meaning import usual_unit
from mlp_tui.cells.spelling import learn_vocabulary, positions_in
from mlp_tui.cells.table import Table, match_name, table_in_memory
from mlp_tui.cells.tidy import as_numbers, gaps_outside, is_text, stray_words, where, with_gaps
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.problem.features import MAX_CATEGORIES, Category, Encoding, Feature, Number

MAX_INPUT_VALUES = 1_000_000_000  # Rows times inputs: 4 GB of float32.
_FURTHEST = 1e6  # In deviations. It keeps an absurd value finite in float32.
_BLOCK_VALUES = 200_000

Rows = NDArray[np.intp] | slice
ALL = slice(None)


def fit_number(column: pd.Series, rows: Rows, fill: float | None = None, keep_flags: bool = True) -> Number:
    """Standardise on these rows. A flag stays 0 or 1, or a rare one would become an input of hundreds."""
    values = as_numbers(column)[rows]
    if values.dtype.kind == "f":
        values, gaps = values.astype(np.float64), np.isnan(values)
        values = values[~gaps] if fill is None else np.where(gaps, fill, values)
    if not len(values):
        return Number(str(column.name), 0.0, 0.0, 1.0)
    mean = float(values.mean())
    fill = mean if fill is None else fill
    if keep_flags and ((values == 0) | (values == 1)).all():
        return Number(str(column.name), fill, 0.0, 1.0, _unit_of(column))
    deviation = float(values.std())
    return Number(
        str(column.name), fill, mean, deviation if deviation > 1e-14 * abs(mean) else 1.0, _unit_of(column)
    )


def fit_category(column: pd.Series, rows: Rows, fill: str | None = None) -> Category:
    values = learn_vocabulary(column.iloc[rows]).values
    if len(values) > MAX_CATEGORIES:
        raise MlpError(
            f"{quoted(column.name)} has {len(values):,} different values, and the limit is "
            f"{MAX_CATEGORIES:,} categories. Leave it out with --drop."
        )
    if fill is None and "None" in values and column.iloc[rows].notna().all():
        fill = "None"  # pandas.read_csv turns this answer into a gap, and must not change the prediction.
    return Category(str(column.name), values, fill)


def check_numbers(column: pd.Series, warn: Warn) -> None:
    """A few words among numbers are gaps, and are named. A column of words is the wrong column."""
    strays = stray_words(column)
    if strays.any():
        words = listed(column[strays].unique().tolist(), most=3)
        problem = f"{quoted(column.name)} should hold numbers, but has {words} on {where(column, strays)}"
        if strays.sum() > column.notna().sum() / 2:
            raise MlpError(f"{problem}.")
        warn(f"{problem}; that counts as a gap.")


def matched_cells(encoding: Encoding, table: Table, warn: Warn) -> pd.DataFrame:
    """The table under the names that the encoding knows. Anything the network has not met is reported."""
    cells = table.cells.set_axis(_known_names(encoding, table), axis=1)
    if absent := [feature.name for feature in encoding.features if feature.name not in cells]:
        raise MlpError(
            f"{table.source} lacks the column{'s' * (len(absent) > 1)} {listed(absent)}, which the network "
            f"needs. It has {listed(table.names, most=20)}."
        )
    others = set(cells.columns) - {feature.name for feature in encoding.features}
    cells = with_gaps(cells, encoding.missing, spared=others)
    for feature in encoding.features:
        column = cells[feature.name]
        if isinstance(feature, Number):
            check_numbers(column, warn)
            if feature.unit and (unit := _unit_of(column)) not in (None, feature.unit):
                learned = f"the network learned it in {quoted(feature.unit)}"
                raise MlpError(
                    f"{quoted(feature.name)} is in {quoted(unit)}, but {learned}. Convert it first."
                )
            continue
        cells[feature.name] = column = gaps_outside(feature.values, column)
        if (unseen := (positions_in(feature.values, column) < 0) & column.notna().to_numpy()).any():
            values = listed(column[unseen].unique().tolist(), most=3)
            warn(f"{quoted(feature.name)} has {values} on {where(column, unseen)}, unseen in training.")
    return cells


def encode_rows(encoding: Encoding, rows: Any, warn: Warn) -> NDArray[np.float32]:
    """Inputs for rows in memory."""
    flat = isinstance(rows, list | tuple | np.ndarray) and any(map(np.isscalar, rows[:1]))
    if flat and len(encoding.features) > 1:
        rows = [rows]
    return encode_cells(encoding, matched_cells(encoding, table_in_memory(rows, warn, encoding.words), warn))


def encode_cells(encoding: Encoding, cells: pd.DataFrame, rows: Rows = ALL) -> NDArray[np.float32]:
    chosen, width = np.arange(len(cells))[rows], encoding.width
    if len(chosen) * width > MAX_INPUT_VALUES:
        raise MlpError(
            f"{len(chosen):,} rows of {width:,} inputs are past the limit of {MAX_INPUT_VALUES:,} values. "
            "Use fewer rows, or --drop the columns with most categories."
        )
    sources = [_source(feature, cells[feature.name]) for feature in encoding.features]
    inputs = np.empty((len(chosen), width), np.float32)
    # Columns go in and rows come out, so a block that fits the cache is turned at a time.
    step = max(1024, _BLOCK_VALUES // width)
    for start in range(0, len(chosen), step):
        taken = chosen[start : start + step]
        block, line = np.empty((width, len(taken)), np.float32), 0
        for feature, source in zip(encoding.features, sources, strict=True):
            encoded = _encode(feature, source[taken])
            block[line : line + len(encoded)] = encoded
            line += len(encoded)
        inputs[start : start + step] = block.T
    return inputs


def _unit_of(column: pd.Series) -> str | None:
    return usual_unit(list(column.cat.categories)) if is_text(column) else None


def _source(feature: Feature, column: pd.Series) -> NDArray[Any]:
    if isinstance(feature, Number):
        return as_numbers(column)
    positions = positions_in(feature.values, column)
    if feature.fill is not None:
        positions[column.isna().to_numpy()] = feature.values.index(feature.fill)
    return positions


def _encode(feature: Feature, values: NDArray[Any]) -> NDArray[Any]:
    """A line for each of the feature's inputs."""
    if isinstance(feature, Category):
        return np.asarray(np.arange(len(feature.values))[:, None] == values)
    if values.dtype.kind == "f":
        values = np.where(np.isnan(values), feature.fill, values.astype(np.float64))
    elif (feature.centre, feature.scale) == (0, 1):
        return values[None]
    with np.errstate(over="ignore"):
        scaled: NDArray[Any] = (values - feature.centre) / feature.scale
    return scaled.clip(-_FURTHEST, _FURTHEST)[None]


def _known_names(encoding: Encoding, table: Table) -> list[str]:
    """Match by name. Where either side has no names, the number of columns says which ones are there."""
    needed = [feature.name for feature in encoding.features]
    nameless = {unnamed(position) for position in range(len(encoding.columns))}
    if table.has_header and (set(needed) <= set(table.names) or not set(needed) <= nameless):
        spare = set(table.names) - set(encoding.columns)
        renamed = {match_name(name, spare): name for name in encoding.columns if name not in table.cells}
        return [renamed.get(name, name) for name in table.names]
    layouts = (
        list(encoding.columns),
        [name for name in encoding.columns if name != encoding.target],
        needed,
        [name for name in encoding.columns if name in {*needed, encoding.target}],
    )
    for layout in layouts:
        if len(layout) == len(table.names):
            return layout
    raise MlpError(
        f"{table.source} has {len(table.names)} columns that cannot be matched by name, and the network "
        f"needs {len(needed)}: {listed(needed, most=20)}."
    )
