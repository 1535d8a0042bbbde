"""How a table's columns become a network's inputs. This is saved with the model, and needs no pandas."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from mlp_tui.errors import MlpError

MAX_CATEGORIES = 1_000
_VERSION = 1


@dataclass(frozen=True)
class Number:
    """One input: (value - centre) / scale, with `fill` standing in for a gap."""

    name: str
    fill: float
    centre: float
    scale: float
    unit: str | None = field(default=None, compare=False)  # If the cells named one. It alters no input.

    @property
    def input_names(self) -> tuple[str, ...]:
        return (self.name,)

    def raw(self, encoded: Any) -> Any:
        """The value, or array of values, in the column's own units."""
        return encoded * self.scale + self.centre


@dataclass(frozen=True)
class Category:
    """An input per value; the row's own is 1. An unseen value, or a gap without a `fill`, sets none."""

    name: str
    values: tuple[str, ...]
    fill: str | None = None

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={value}" for value in self.values)


Feature = Number | Category


@dataclass(frozen=True)
class Encoding:
    features: tuple[Feature, ...]
    columns: tuple[str, ...]  # All of the training table's, in order: they name a file that has no header.
    target: str
    weight: str | None = None  # The column of event weights.
    missing: tuple[str, ...] = ()  # The user's own marks for a gap.

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each of the network's inputs."""
        return tuple(name for feature in self.features for name in feature.input_names)

    @property
    def width(self) -> int:
        return len(self.feature_names)

    @property
    def places(self) -> dict[str, list[int]]:
        """For each column, the positions of the inputs that are made from it."""
        places: dict[str, list[int]] = {}
        owners = (feature.name for feature in self.features for _ in feature.input_names)
        for position, name in enumerate(owners):
            places.setdefault(name, []).append(position)
        return places

    @property
    def plain_inputs(self) -> list[int]:
        """The positions of the inputs that a linear model would be given."""
        return list(range(self.width))

    @property
    def words(self) -> set[str]:
        """The values of all its categories."""
        return {value for each in self.features if isinstance(each, Category) for value in each.values}

    @property
    def plane(self) -> tuple[Number, Number] | None:
        """The two axes of a table that has two numbers and nothing else."""
        match self.features:
            case (Number() as across, Number() as up):
                return across, up
        return None

    def to_json(self) -> dict[str, Any]:
        return {
            "version": _VERSION,
            "features": [_feature_to_json(feature) for feature in self.features],
            "columns": list(self.columns),
            "target": self.target,
            "weight": self.weight,
            "missing": list(self.missing),
        }

    @classmethod
    def from_json(cls, stored: object) -> Encoding:
        """Unknown keys are ignored, so a later release can add some without a new version."""
        if _field(stored, "version", int) != _VERSION:
            raise MlpError("The network's input encoding comes from a newer mlp-tui. Upgrade to open it.")
        encoding = cls(
            tuple(map(_feature_from_json, _field(stored, "features", list))),
            _texts(stored, "columns"),
            _field(stored, "target", str),
            _field(stored, "weight", str, type(None)),
            _texts(stored, "missing"),
        )
        used = [encoding.target, *(feature.name for feature in encoding.features)]
        if len(used) < 2 or len(set(used) & set(encoding.columns)) < len(used):
            raise _damaged("features")
        return encoding


def _feature_to_json(feature: Feature) -> dict[str, Any]:
    if isinstance(feature, Number):
        return {
            "kind": "number",
            **{key: value for key, value in asdict(feature).items() if value is not None},
        }
    return {"kind": "category", **asdict(feature), "values": list(feature.values)}


def _feature_from_json(stored: object) -> Feature:
    kind, name = _field(stored, "kind", str), _field(stored, "name", str)
    if kind == "number":
        fill, centre, scale = (_finite(stored, key) for key in ("fill", "centre", "scale"))
        number = Number(name, fill, centre, scale, _field(stored, "unit", str, type(None)))
        if number.scale <= 0:
            raise _damaged("scale")
        return number
    if kind != "category":
        raise _damaged("kind")
    values, usual = _texts(stored, "values"), _field(stored, "fill", str, type(None))
    if not 0 < len(values) <= MAX_CATEGORIES or usual not in (None, *values):
        raise _damaged("values")
    return Category(name, values, usual)


def _field(stored: object, key: str, *kinds: type) -> Any:
    if not isinstance(stored, dict) or type(stored.get(key)) not in kinds:
        raise _damaged(key)
    return stored.get(key)


def _finite(stored: object, key: str) -> float:
    value = _field(stored, key, int, float)
    if abs(value) > 1e300 or math.isnan(value):
        raise _damaged(key)
    return float(value)


def _texts(stored: object, key: str) -> tuple[str, ...]:
    texts = _field(stored, key, list)
    if not all(isinstance(text, str) for text in texts) or len(set(texts)) < len(texts):
        raise _damaged(key)
    return tuple(texts)


def _damaged(key: str) -> MlpError:
    return MlpError(f"The network's input encoding is damaged at {key!r}. Get a fresh copy of the file.")
