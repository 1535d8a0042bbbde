"""Applying an `Encoding` to a table's cells, and naming whatever the network has not met."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import gaps_outside, in_full, with_gaps, without_seconds
from mlp_tui.cells.header import unnamed
from mlp_tui.cells.meaning import SHORT_CLOCK
from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.table import Table, match_names, table_in_memory
from mlp_tui.cells.tidy import as_dates, as_numbers, as_pairs, is_text, stray_words, unit_of, where
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.problem.arithmetic import FEW_ROWS, PARTS, Arithmetic, is_another_era
from mlp_tui.problem.features import Category, Compound, Encoding, Feature, Number
from mlp_tui.problem.fitting import Rows

MAX_INPUT_VALUES = 1_000_000_000  # Rows times inputs: 4 GB of float32.
ALL = slice(None)
_BLOCK_VALUES = 300_000


def encode_rows(encoding: Encoding, rows: Any, warn: Warn) -> NDArray[np.float32]:
    """Inputs for rows in memory."""
    flat = isinstance(rows, list | tuple | np.ndarray) and any(map(np.isscalar, rows[:1]))
    if flat and len(encoding.features) > 1:
        rows = [rows]
    return encode_cells(
        encoding, matched_table(encoding, table_in_memory(rows, warn, encoding.words), warn).cells
    )


def encode_cells(encoding: Encoding, cells: pd.DataFrame, rows: Rows = ALL) -> NDArray[np.float32]:
    chosen = np.arange(len(cells))[rows]
    check_size(len(chosen), encoding.width)
    arithmetic = Arithmetic(encoding)
    sources = [source for feature in encoding.features for source in sources_of(feature, cells[feature.name])]
    inputs = np.empty((len(chosen), encoding.width), np.float32)
    # Columns go in and rows come out, so a block that fits the cache is turned at a time.
    step = max(1000, _BLOCK_VALUES // encoding.width) | 1  # A power of two would halve the cache's use.
    for start in range(0, len(chosen), step):
        taken = chosen[start : start + step]
        unbroken = (np.diff(taken) == 1).all()
        picked = slice(taken[0], taken[-1] + 1) if unbroken else taken  # A slice needs no copy.
        block = np.array([source[picked] for source in sources], np.float64)
        inputs[start : start + step] = arithmetic.inputs(block).T
    return inputs


def check_size(rows: int, inputs: int) -> None:
    if rows * inputs > MAX_INPUT_VALUES:
        raise MlpError(
            f"{rows:,} rows of {inputs:,} inputs are past the limit of {MAX_INPUT_VALUES:,} values. "
            "Use fewer rows, or --drop the columns with most categories."
        )


def sources_of(feature: Feature, column: pd.Series) -> list[NDArray[Any]]:
    """What `Arithmetic` takes for this feature."""
    if isinstance(feature, Number):
        return [as_numbers(column)]
    if isinstance(feature, Compound):
        whole = as_dates(column, feature.day_first) if feature.form == "date" else as_pairs(column)
        return [PARTS[feature.form][part.name](whole) for part in feature.parts]
    positions = positions_in(feature.values, column)
    if feature.fill is not None:
        positions[column.isna().to_numpy()] = feature.positions[feature.fill]
    return [positions]


def check_numbers(column: pd.Series, warn: Warn) -> None:
    """A few words among numbers are gaps, and are named. A column of words is the wrong column."""
    _check_strays(column, stray_words(column), "numbers", warn)


def check_compound(feature: Compound, column: pd.Series, warn: Warn) -> None:
    strays = np.isnan(sources_of(feature, column)[0]) & column.notna().to_numpy()
    _check_strays(column, strays, "dates" if feature.form == "date" else "pairs such as 120/80", warn)


def matched_table(encoding: Encoding, table: Table, warn: Warn) -> Table:
    """The table under the names that the encoding knows."""
    named = replace(table, cells=table.cells.set_axis(_known_names(encoding, table), axis=1))
    positions = {name: position for position, name in enumerate(named.names)}
    if absent := [feature.name for feature in encoding.features if feature.name not in positions]:
        raise MlpError(
            f"{table.source} lacks the column{'s' * (len(absent) > 1)} {listed(absent)}, which the network "
            f"needs. It has {listed(table.names, most=20)}."
        )
    others = set(positions) - {feature.name for feature in encoding.features}
    named = replace(named, cells=with_gaps(named.cells, encoding.missing, spared=others))
    categories = [feature.name for feature in encoding.features if isinstance(feature, Category)]
    cells = named.with_labels_in(categories).cells.copy(deep=False)
    for feature in encoding.features:
        column = cells[feature.name]
        if is_text(column):
            column = cells[feature.name] = _as_learned(feature, column)
        _check_column(feature, column, table.signs.get(positions[feature.name], ()), warn)
    return replace(named, cells=cells)


def _as_learned(feature: Feature, text: pd.Series) -> pd.Series:
    """A column of text, respelt where that brings it to the form of the training rows."""
    if isinstance(feature, Category):
        return gaps_outside(feature.values, text)
    if isinstance(feature, Number) and feature.unit is None:
        return in_full(text)
    if isinstance(feature, Number) and feature.unit == SHORT_CLOCK:
        return without_seconds(text)
    return text


def _check_column(feature: Feature, column: pd.Series, signs: tuple[str, ...], warn: Warn) -> None:
    if not len(column):
        return
    if column.isna().all():
        usual = (feature.gaps and len(column) < FEW_ROWS) or (isinstance(feature, Category) and feature.fill)
        if not usual:
            warn(f"{quoted(feature.name)} is empty, so these answers are made without it.")
    elif isinstance(feature, Category):
        if (unseen := (positions_in(feature.values, column) < 0) & column.notna().to_numpy()).any():
            values = listed(column[unseen].unique().tolist(), most=3)
            warn(f"{quoted(feature.name)} has {values} on {where(column, unseen)}, unseen in training.")
    elif isinstance(feature, Number):
        check_numbers(column, warn)
        _check_unit(feature, column, signs, warn)
        _check_range(feature, column, as_numbers(column), warn)
    else:
        check_compound(feature, column, warn)
        for part, source in zip(feature.parts, sources_of(feature, column), strict=True):
            _check_range(part, column, source, warn)
            if (far := is_another_era(part, source)).any():
                warn(
                    f"{quoted(column.name)} is {quoted(column[far].iloc[0])} on {where(column, far)}, "
                    "decades from its training dates, so the answers there are guesses."
                )


def _check_strays(column: pd.Series, strays: NDArray[np.bool_], expected: str, warn: Warn) -> None:
    if strays.any():
        words = listed(column[strays].unique().tolist(), most=3)
        problem = f"{quoted(column.name)} should hold {expected}, but has {words} on {where(column, strays)}"
        if strays.sum() > column.notna().sum() / 2:
            raise MlpError(f"{problem}.")
        warn(f"{problem}; that counts as a gap.")


def _check_unit(number: Number, column: pd.Series, signs: tuple[str, ...], warn: Warn) -> None:
    name = quoted(number.name)
    for learned, met in ((number.unit, unit_of(column)), *((number.sign, sign) for sign in signs)):
        if learned and met and met != learned:
            raise MlpError(
                f"{name} is in {quoted(met)}, but the network learned it in {quoted(learned)}. "
                "Convert it first."
            )
    if not signs and number.is_fraction(np.fmax.reduce(np.abs(as_numbers(column)))):
        warn(f"{name} was learned in percent, and holds only fractions here. If 0.5 means 50%, write 50.")


def _check_range(number: Number, column: pd.Series, values: NDArray[Any], warn: Warn) -> None:
    floor, ceiling = number.plausible
    if (far := (values < floor) | (values > ceiling)).any():
        low, high = number.extent
        warn(
            f"{quoted(column.name)} is {values[far][0]:.6g} on {where(column, far)}, far outside its "
            f"training range of {low:.6g} to {high:.6g}, so the answers there are guesses."
        )


def _known_names(encoding: Encoding, table: Table) -> list[str]:
    """Match by name. Where either side has no names, the number of columns says which ones are there."""
    needed = [feature.name for feature in encoding.features]
    nameless = {unnamed(position) for position in range(len(encoding.columns))}
    if table.has_header and (set(needed) <= set(table.names) or not set(needed) <= nameless):
        known, given = set(encoding.columns), set(table.names)
        renamed = {theirs: ours for ours, theirs in match_names(sorted(known - given), given - known).items()}
        return [renamed.get(name, name) for name in table.names]
    used = {*needed, encoding.target}
    layouts = (
        list(encoding.columns),
        [name for name in encoding.columns if name != encoding.target],
        needed,
        [name for name in encoding.columns if name in used],
    )
    for layout in layouts:
        if len(layout) == len(table.names):
            return layout
    raise MlpError(
        f"{table.source} has {len(table.names)} columns that cannot be matched by name, and the network "
        f"needs {len(needed)}: {listed(needed, most=20)}."
    )
