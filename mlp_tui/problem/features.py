"""How a table's columns become a network's inputs. This is saved with the model, and needs no pandas."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

MAX_CATEGORIES = 1_000
SQUASH_LIMIT = 3.0  # A squashed input stays within this, however wild the value.


@dataclass(frozen=True)
class Number:
    """One input, (value − centre) / scale, with `fill` standing in for a gap. Others may follow it."""

    name: str
    fill: float
    centre: float
    scale: float
    unit: str | None = field(default=None, compare=False)  # If the cells named one. It alters no input.
    sign: str | None = field(default=None, compare=False)  # The same for a currency or percent sign.
    squashed: bool = False
    gaps: bool = False  # Whether training met gaps. If so, a second input says that the value is missing.
    extent: tuple[float, ...] = ()  # The lowest and highest training value, outliers aside.
    knots: tuple[float, ...] = ()  # A ramp rises from each of these values to the next,
    levels: tuple[float, ...] = ()  # and this is its mean over the training rows.

    @property
    def input_names(self) -> tuple[str, ...]:
        missing = [f"{self.name} is missing"] if self.gaps else []
        ramps = [f"{self.name} above {knot:.6g}" for knot in self.knots[:-1]]
        return (self.name, *missing, *ramps)

    @cached_property
    def plausible(self) -> tuple[float, float]:
        """A value beyond these bounds is far outside what was learned."""
        if not self.extent:
            return -math.inf, math.inf
        low, high = self.extent
        span = high - low
        # Among masses of 3,000 to 6,000 g, a 4 is in another unit, although it is only one span away.
        clear_of_zero = low > span / 20 and low > min(span, 3)
        return (max(low - span, low / 10) if clear_of_zero else low - span), high + span

    def is_fraction(self, largest: float) -> bool:
        """Whether values up to this one look like 0.55 in a column that was learned as 55%."""
        return self.sign == "%" and 0 < largest <= 1 and self.centre > 5

    def encoded(self, raw: Any) -> Any:
        """The first input for a value, or for an array of values."""
        value = (raw - self.centre) / self.scale
        return value / (1 + (value / SQUASH_LIMIT) ** 2) ** 0.5 if self.squashed else value

    def raw(self, encoded: Any) -> Any:
        """The first input's value, or array of values, in the column's own units."""
        if self.squashed:
            room = 1 - (encoded / SQUASH_LIMIT) ** 2
            encoded = encoded / ((room + abs(room)) / 2 + 1e-12) ** 0.5
        return encoded * self.scale + self.centre


@dataclass(frozen=True)
class Category:
    """An input per value; the row's own is 1. An unseen value, or a gap without a `fill`, sets none.

    A `flag` has two values and one input: 0 for the first, 1 for the second, and a half for anything else.
    """

    name: str
    values: tuple[str, ...]
    fill: str | None = None
    flag: bool = False
    gaps: bool = False  # Whether training met gaps.

    @property
    def input_names(self) -> tuple[str, ...]:
        shown = self.values[1:] if self.flag else self.values
        return tuple(f"{self.name}={value}" for value in shown)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {value: position for position, value in enumerate(self.values)}


@dataclass(frozen=True)
class Compound:
    """A date, or a pair such as 120/80. Each of its `parts` is a number, named as in `PARTS`."""

    name: str
    form: str  # date or pair.
    parts: tuple[Number, ...]
    day_first: bool = False

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(f"{self.name}: {name}" for part in self.parts for name in part.input_names)

    @property
    def gaps(self) -> bool:
        return self.parts[0].gaps


Feature = Number | Category | Compound


@dataclass(frozen=True)
class Encoding:
    features: tuple[Feature, ...]  # One for each column that is used.
    columns: tuple[str, ...]  # All of the training table's, in order: they name a file that has no header.
    target: str
    weight: str | None = None  # The column of event weights.
    missing: tuple[str, ...] = ()  # The user's own marks for a gap.

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each of the network's inputs."""
        return tuple(name for feature in self.features for name in feature.input_names)

    @property
    def width(self) -> int:
        return len(self.feature_names)

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """For each column, the positions of the inputs that are made from it."""
        positions = count()
        return {each.name: [next(positions) for _ in each.input_names] for each in self.features}

    @property
    def plain_inputs(self) -> list[int]:
        """The positions of the inputs that a linear model would be given: all but the ramps."""
        is_plain: list[bool] = []
        for each in self.pieces:
            ramps = len(each.levels) if isinstance(each, Number) else 0
            is_plain += [True] * (len(each.input_names) - ramps) + [False] * ramps
        return [position for position, plain in enumerate(is_plain) if plain]

    @property
    def pieces(self) -> list[Number | Category]:
        """The features, with each compound's parts in its place."""
        pieces: list[Number | Category] = []
        for feature in self.features:
            pieces += feature.parts if isinstance(feature, Compound) else [feature]
        return pieces

    @cached_property
    def words(self) -> set[str]:
        """The values of all its categories."""
        return {value for each in self.features if isinstance(each, Category) for value in each.values}

    @property
    def plane(self) -> tuple[Number, Number] | None:
        """The two axes of a table whose inputs are two numbers and nothing else."""
        match self.features:
            case (Number() as across, Number() as up) if self.width == 2:
                return across, up
        return None
