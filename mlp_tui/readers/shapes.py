"""The playground's data: shapes of points in the plane, and extra inputs made from two features."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.random import Random
from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.features import Encoding, Number
from mlp_tui.readers.names import DEFAULT_NOISE, EXTRA_INPUTS

Plane = NDArray[np.float64]
CLASSES = ("blue", "orange")
TRAIN_POINTS, TEST_POINTS = 300, 200
REACH = 2.5  # Shapes lie within this distance of the centre.
_SEED = 271828


def _polar(radius: Plane, turns: Plane) -> Plane:
    return np.stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)], axis=1)


def _circle(side: Plane, along: Plane, across: Plane) -> Plane:
    return _polar(np.where(side, np.sqrt(across), 1.6 + 0.7 * across), along)


def _moons(side: Plane, along: Plane, across: Plane) -> Plane:
    return (_polar(1.35 + 0.3 * across, along / 2) - [0.75, 0.4]) * (1 - 2 * side)[:, None]


def _blobs(side: Plane, along: Plane, across: Plane) -> Plane:
    return _polar(1.2 * across**0.7, along) + (2.2 * side - 1.1)[:, None]


def _spiral(side: Plane, along: Plane, across: Plane) -> Plane:
    out = along**0.7  # Outer turns are longer, so they get more points.
    return _polar(0.3 + 2.05 * out, 1.5 * out + side / 2)


_SHAPES: dict[str, Callable[[Plane, Plane, Plane], Plane]] = {
    "circle": _circle,
    "moons": _moons,
    "blobs": _blobs,
    "spiral": _spiral,
}


def make_shape(name: str, noise: float | None = None) -> Dataset:
    """The same points for everyone. `noise` is the standard deviation of their scatter."""
    noise = DEFAULT_NOISE if noise is None else noise
    if not 0 <= noise <= 10:
        raise MlpError(f"Noise must be from 0 to 10, not {noise}.")
    count, random = TRAIN_POINTS + TEST_POINTS, Random(_SEED)
    labels = (np.arange(count) % 2).astype(np.int32)
    points = _SHAPES[name](labels.astype(float), random.uniform(count), random.uniform(count))
    inputs = _rounded(points + noise * random.normal(2 * count).reshape(count, 2))
    train, test = (
        Part(inputs[rows], labels[rows]) for rows in (slice(TRAIN_POINTS), slice(TRAIN_POINTS, None))
    )
    return Dataset(name, "points", CLASSES, train, test, "playground")


def placed_points(points: Sequence[tuple[float, float, int]]) -> Dataset:
    """Points put down by hand, as (x, y, class). None is held out."""
    table = np.array(points, np.float32).reshape(-1, 3)
    part = Part(np.ascontiguousarray(table[:, :2]), table[:, 2].astype(np.int32))
    # As they are, so that the saved network can be used on the table that they are saved as.
    axes = tuple(Number(name, 0.0, 0.0, 1.0) for name in ("x1", "x2"))
    encoding = Encoding(axes, ("x1", "x2", "label"), "label")
    return Dataset("my points", "points", CLASSES, part, part, "playground", encoding=encoding)


def expand(inputs: NDArray[Any], extras: Sequence[str]) -> NDArray[Any]:
    """Two features, followed by the extra inputs made from them."""
    if not extras:
        return inputs
    plane = inputs.astype(np.float64)
    made = {"squares": plane**2, "product": plane[:, :1] * plane[:, 1:], "sines": np.sin(2 * plane)}
    return np.hstack([inputs, *(_rounded(made[extra]) for extra in extras)])


def with_extra_inputs(dataset: Dataset, extras: Sequence[str]) -> Dataset:
    if not extras:
        return dataset
    if unknown := [extra for extra in extras if extra not in EXTRA_INPUTS]:
        raise MlpError(f"There is no extra input {unknown[0]!r}. Choose from {', '.join(EXTRA_INPUTS)}.")
    if dataset.features != 2:
        raise MlpError(
            f"Extra inputs need data with two features, and {dataset.name} has {dataset.features:,}."
        )
    chosen = tuple(extra for extra in EXTRA_INPUTS if extra in extras)
    train, test = (
        replace(part, inputs=expand(part.inputs, chosen)) for part in (dataset.train, dataset.test)
    )
    return replace(
        dataset, train=train, test=train if dataset.test is dataset.train else test, extra_inputs=chosen
    )


def _rounded(values: Plane) -> NDArray[np.float32]:
    """The last bits of a sine depend on the CPU, and a seed must give the same run everywhere."""
    return values.round(5).astype(np.float32)
