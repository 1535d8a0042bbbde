"""The playground's data: shapes of points in the plane, and curves of one input."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mlp_engine.random import Random
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.extras import portable
from mlp_tui.problem.features import Encoding, Number
from mlp_tui.problem.inputs import Columns, Numbers
from mlp_tui.problem.splits import UNSPLIT, Split
from mlp_tui.problem.targets import Classes, Quantity

Plane = NDArray[np.float64]
CLASSES = ("blue", "orange")
SHAPE_DEFAULTS = {"noise": 0.05, "points": 300}
CURVE_DEFAULTS = {"noise": 0.1, "points": 100}
TEST_POINTS = 200
REACH = 2.5  # Shapes and curves lie within this distance of the centre.
_FIRST_POINTS = 300  # Drawn together with the test points. Any more have a seed of their own.
_SEED, _LATER_SEED = 271828, 314159265
_GOLDEN = (5**0.5 - 1) / 2
_FRESH = Split("given", f"{TEST_POINTS} more points from the same source")


def _polar(radius: Plane, turns: Plane) -> Plane:
    return np.stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)], axis=1)


# Each shape places its points by their class, `side`, and two random numbers from 0 to 1.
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
CURVE_FORMULAS: dict[str, Callable[[Plane], Plane]] = {
    "sine": lambda x: 1.5 * np.sin(2 * x),
    "bump": lambda x: 3 * np.exp(-2 * (x - 0.4) ** 2) - 1.2,
    "steps": lambda x: np.array([-1.5, 0.5, -0.5, 1.5])[np.digitize(x, (-1.25, 0, 1.25))],
}


def make_shape(name: str, noise: float | None = None, points: int | None = None) -> Dataset:
    """The same points for everyone. `noise` is the standard deviation of their scatter."""
    scatter, count = _or_defaults(noise, points, SHAPE_DEFAULTS)

    def drawn(count: int, seed: int) -> Part:
        random = Random(seed)
        labels = (np.arange(count) % 2).astype(np.int32)
        places = _SHAPES[name](labels.astype(float), random.uniform(count), random.uniform(count))
        return Part(portable(places + scatter * random.normal(2 * count).reshape(count, 2)), labels)

    first = drawn(_FIRST_POINTS + TEST_POINTS, _SEED)
    train = first.take(slice(min(count, _FIRST_POINTS)))
    test = first.take(slice(_FIRST_POINTS, None))
    if count > _FIRST_POINTS:
        more = drawn(count - _FIRST_POINTS, _LATER_SEED)
        train = Part(np.vstack([train.inputs, more.inputs]), np.append(train.labels, more.labels))
    target = Classes(CLASSES)
    return Dataset(
        name, "points", Numbers(2), target, train, test, "playground", _FRESH, defaults=SHAPE_DEFAULTS
    )


def make_curve(name: str, noise: float | None = None, points: int | None = None) -> Dataset:
    """Noisy points on a curve. Steps of the golden ratio spread any number of them over its whole length."""
    scatter, count = _or_defaults(noise, points, CURVE_DEFAULTS)

    def drawn(count: int, start: float, seed: int) -> Part:
        x = portable(REACH * (2 * ((start + _GOLDEN * np.arange(count)) % 1) - 1))
        y = CURVE_FORMULAS[name](x.astype(np.float64)) + scatter * Random(seed).normal(count)
        return Part(x[:, None], y.round(5))

    train = drawn(count, 0.03, _SEED)
    test = drawn(TEST_POINTS, 0.5, _LATER_SEED)
    # Unscaled, so that the numbers in the stepper and on the neurons are those of the picture.
    target = Quantity("y", usual=float(train.labels.mean()))
    return Dataset(
        name, "curve", Numbers(1), target, train, test, "playground", _FRESH, defaults=CURVE_DEFAULTS
    )


def placed_points(points: Sequence[tuple[float, float, int]]) -> Dataset:
    """Points put down by hand, as (x, y, class). None is held out."""
    table = np.array(points, np.float32).reshape(-1, 3)
    part = Part(np.ascontiguousarray(table[:, :2]), table[:, 2].astype(np.int32))
    # As they are, so that the saved network can be used on the table that they are saved as.
    axes = tuple(Number(name, 0.0, 0.0, 1.0) for name in ("x1", "x2"))
    inputs = Columns(Encoding(axes, ("x1", "x2", "label"), "label"))
    return Dataset("my points", "points", inputs, Classes(CLASSES), part, part, "playground", UNSPLIT)


def _or_defaults(noise: float | None, points: int | None, defaults: dict[str, float]) -> tuple[float, int]:
    return defaults["noise"] if noise is None else noise, points or int(defaults["points"])
