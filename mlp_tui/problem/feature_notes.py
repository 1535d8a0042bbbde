"""An `Encoding` as it stands in a network file."""

from dataclasses import MISSING, fields
from itertools import pairwise
from typing import Any

from mlp_tui.errors import MlpError
from mlp_tui.notes import Notes, damaged, is_number, note, noted_list
from mlp_tui.problem.arithmetic import PARTS
from mlp_tui.problem.features import MAX_CATEGORIES, Category, Compound, Encoding, Feature, Number

_VERSION = 2  # Version 1 lacks only keys that have defaults.


def encoding_to_notes(encoding: Encoding) -> Notes:
    return {
        "version": _VERSION,
        "features": [_feature_to_notes(feature) for feature in encoding.features],
        "columns": list(encoding.columns),
        "target": encoding.target,
        "weight": encoding.weight,
        "missing": list(encoding.missing),
    }


def encoding_from_notes(stored: object) -> Encoding:
    """Unknown keys are ignored, so a later release can add some without a new version."""
    if not 1 <= note(stored, "version", int) <= _VERSION:
        raise MlpError("The network's input encoding comes from a newer mlp-tui. Upgrade to open it.")
    encoding = Encoding(
        tuple(map(_feature, note(stored, "features", list))),
        _distinct_texts(stored, "columns"),
        note(stored, "target", str),
        note(stored, "weight", str, None),
        _distinct_texts(stored, "missing"),
    )
    used = [encoding.target, *(feature.name for feature in encoding.features)]
    if len(used) < 2 or len(set(used) & set(encoding.columns)) < len(used):
        raise damaged("features")
    return encoding


def _feature_to_notes(feature: Feature) -> Notes:
    notes: Notes = {"kind": type(feature).__name__.lower()}
    for field in fields(feature):
        value = getattr(feature, field.name)
        if field.name == "parts":
            notes["parts"] = [_feature_to_notes(part) for part in value]
        elif field.default is MISSING or value != field.default:
            notes[field.name] = list(value) if isinstance(value, tuple) else value
    return notes


def _feature(stored: object) -> Feature:
    match note(stored, "kind", str):
        case "number":
            return _number(stored)
        case "category":
            return _category(stored)
        case "compound":
            return _compound(stored)
    raise damaged("kind")


def _number(stored: object) -> Number:
    fill, centre, scale = (note(stored, key, float) for key in ("fill", "centre", "scale"))
    unit, sign = (note(stored, key, str, None) for key in ("unit", "sign"))
    squashed, gaps = (note(stored, key, bool, False) for key in ("squashed", "gaps"))
    extent, knots, levels = (_numbers(stored, key) for key in ("extent", "knots", "levels"))
    if scale <= 0:
        raise damaged("scale")
    if len(extent) not in (0, 2):
        raise damaged("extent")
    if len(levels) != max(0, len(knots) - 1) or any(low >= high for low, high in pairwise(knots)):
        raise damaged("knots")
    return Number(
        note(stored, "name", str), fill, centre, scale, unit, sign, squashed, gaps, extent, knots, levels
    )


def _category(stored: object) -> Category:
    values = _distinct_texts(stored, "values")
    fill = note(stored, "fill", str, None)
    flag, gaps = (note(stored, key, bool, False) for key in ("flag", "gaps"))
    if not 0 < len(values) <= MAX_CATEGORIES or fill not in (None, *values) or (flag and len(values) != 2):
        raise damaged("values")
    return Category(note(stored, "name", str), values, fill, flag, gaps)


def _compound(stored: object) -> Compound:
    form = note(stored, "form", str)
    parts = tuple(map(_number, note(stored, "parts", list)))
    if not parts or not all(part.name in PARTS.get(form, ()) for part in parts):
        raise damaged("parts")
    return Compound(note(stored, "name", str), form, parts, note(stored, "day_first", bool, False))


def _numbers(stored: object, key: str) -> tuple[float, ...]:
    values: list[Any] = note(stored, key, list, [])
    if not all(map(is_number, values)):
        raise damaged(key)
    return tuple(map(float, values))


def _distinct_texts(stored: object, key: str) -> tuple[str, ...]:
    texts = noted_list(stored, key, str)
    if len(set(texts)) < len(texts):
        raise damaged(key)
    return texts
