"""The arithmetic of an `Encoding`, for all its columns at once. It serves one row as it does a million."""

import math
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.cells.dates import parse_date, weekday
from mlp_tui.cells.meaning import parse_number
from mlp_tui.cells.pairs import parse_pair
from mlp_tui.problem.features import SQUASH_LIMIT, Category, Encoding, Feature, Number

Array = NDArray[Any]
Entries = list[tuple[float, ...]]
_FURTHEST = 1e6  # In scales. It keeps an absurd value finite in float32.
FEW_ROWS = 20  # So few may well all have a gap, in a column that had gaps in training.
_YEAR = 365.2425


def _wave(turns: Array) -> Array:
    return np.sin(2 * np.pi * turns).round(5)  # The last bits of a sine depend on the CPU.


# How each part comes from the days since 1970, or from a pair's two numbers.
PARTS: dict[str, dict[str, Callable[[Array], Array]]] = {
    "date": {
        "day": lambda days: days,
        "season sine": lambda days: _wave(days / _YEAR),
        "season cosine": lambda days: _wave(days / _YEAR + 0.25),
        "weekday": weekday,
        "weekend": lambda days: weekday(days) // 5,
        "hour sine": _wave,
        "hour cosine": lambda days: _wave(days + 0.25),
    },
    "pair": {"first": lambda pairs: pairs[..., 0], "second": lambda pairs: pairs[..., 1]},
}


def is_another_era(part: Number, values: Any) -> NDArray[np.bool_]:
    """Later dates are what a model is for, but a date decades away is more likely a slip or a placeholder."""
    far = np.abs(values - part.centre) > 5 * part.scale + 25 * _YEAR
    return np.asarray(far & (part.name == "day"))


class Arithmetic:
    """Turns sources into inputs. A source is a number, a compound's part, or a position among categories."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self._marks = {parse_number(mark) for mark in encoding.missing}
        # Each list has an entry for each input of its kind: the line it is made from, its own place among the
        # inputs, and the constants of its formula.
        scaled: Entries = []
        squashed: Entries = []
        missing: Entries = []
        ramps: Entries = []
        hot: Entries = []
        flags: Entries = []
        place = 0
        for source, piece in enumerate(encoding.pieces):
            if isinstance(piece, Number):
                line = len(scaled)  # The others are made from the scaled number.
                scaled.append((source, place, piece.fill, piece.centre, piece.scale))
                if piece.squashed:
                    squashed.append((line, place))
                if piece.gaps:
                    missing.append((line, place + 1))
                ramps += _ramp_entries(piece, line, place + 1 + piece.gaps)
            elif piece.flag:
                flags.append((source, place))
            else:
                hot += [(source, place + position, position) for position in range(len(piece.values))]
            place += len(piece.input_names)
        self._scaled = _arrays(scaled)
        self._squashed = _arrays(squashed)
        self._missing = _arrays(missing)
        self._ramps = _arrays(ramps, np.float32)
        self._hot = _arrays(hot)
        self._flags = _arrays(flags)

    def inputs(self, sources: Array) -> NDArray[np.float32]:
        """From (sources, rows) in float64 to (inputs, rows). A gap is NaN, or −1 among categories."""
        inputs = np.empty((self.encoding.width, sources.shape[1]), np.float32)
        if self._scaled:
            self._put_numbers(sources, inputs)
        if self._hot:
            lines, places, position = self._hot
            inputs[places] = sources[lines] == position
        if self._flags:
            lines, places = self._flags
            positions = sources[lines]
            inputs[places] = np.where(positions < 0, 0.5, positions)
        return inputs

    def _put_numbers(self, sources: Array, inputs: NDArray[np.float32]) -> None:
        lines, places, fill, centre, scale = self._scaled
        values = sources[lines]
        gaps = np.isnan(values)
        if gaps.any():
            values = np.where(gaps, fill, values)
        values -= centre
        with np.errstate(over="ignore"):
            values /= scale
            scaled = values.astype(np.float32)
        inputs[places] = scaled.clip(-_FURTHEST, _FURTHEST, out=scaled)
        if self._squashed:
            lines, places = self._squashed
            values = scaled[lines]
            inputs[places] = values / np.sqrt(1 + np.square(values / SQUASH_LIMIT))
        if self._missing:
            lines, places = self._missing
            inputs[places] = gaps[lines]
        if self._ramps:
            lines, places, start, slope, level = self._ramps
            values = scaled[lines]
            values -= start
            values *= slope
            inputs[places] = values.clip(0, 0.5, out=values) - level

    def plain_inputs(self, rows: Any) -> NDArray[np.float32] | None:
        """A shortcut for a few rows with names. None for others, or if a cell needs a closer look."""
        if isinstance(rows, dict):
            rows = [rows]
        elif hasattr(rows, "iloc") and rows.ndim == 2 and len(rows) < FEW_ROWS and rows.columns.is_unique:
            names = rows.columns.tolist()
            rows = [dict(zip(names, cells, strict=True)) for cells in rows.to_numpy(object).tolist()]
        if not isinstance(rows, list) or not 0 < len(rows) < FEW_ROWS:
            return None
        if not all(type(row) is dict for row in rows):
            return None
        sources = [self._plain_sources(row) for row in rows]
        if None in sources:
            return None
        return np.ascontiguousarray(self.inputs(np.array(sources, np.float64).T).T)

    def _plain_sources(self, row: Mapping[str, Any]) -> list[float] | None:
        sources: list[float] = []
        for feature in self.encoding.features:
            if feature.name not in row:
                return None
            values = self._plain_values(feature, row[feature.name])
            if values is None:
                return None
            sources += values
        return sources

    def _plain_values(self, feature: Feature, cell: Any) -> list[float] | None:
        """The sources of one cell, or None if it would have to be respelt or warned of."""
        is_gap = cell is None or (isinstance(cell, float) and math.isnan(cell))
        if isinstance(feature, Number):
            if is_gap:
                return [math.nan] if feature.gaps else None
            return [cell] if self._is_plain(cell, feature) and not feature.is_fraction(abs(cell)) else None
        if isinstance(feature, Category):
            if is_gap:
                return [feature.positions.get(feature.fill or "", -1)] if feature.gaps else None
            position = feature.positions.get(str(cell))
            return None if position is None else [position]
        text = str(cell)
        whole = np.array(parse_date(text, feature.day_first) if feature.form == "date" else parse_pair(text))
        parts = [float(PARTS[feature.form][part.name](whole)) for part in feature.parts]
        if is_another_era(feature.parts[0], parts[0]):
            return None
        return parts if all(map(self._is_plain, parts, feature.parts)) else None

    def _is_plain(self, cell: Any, number: Number) -> bool:
        if type(cell) not in (int, float, np.int64, np.float64) or cell in self._marks:
            return False
        low, high = number.plausible
        return bool(low <= cell <= high and abs(cell) < 1e150)


def _ramp_entries(number: Number, line: int, place: int) -> Entries:
    """A ramp rises by a half, and is centred on its mean."""
    knots = [min(max((knot - number.centre) / number.scale, -_FURTHEST), _FURTHEST) for knot in number.knots]
    return [
        (line, place + step, low, 0.5 / max(high - low, 1e-9), number.levels[step] / 2)
        for step, (low, high) in enumerate(pairwise(knots))
    ]


def _arrays(entries: Entries, kind: type = np.float64) -> list[Array]:
    """Two arrays of positions, and then a column for each constant."""
    columns = list(zip(*entries, strict=True))
    return [np.array(each) for each in columns[:2]] + [np.array(each, kind)[:, None] for each in columns[2:]]
