"""Small changes that make a model answer otherwise.

Slopes only suggest where to look. Each change that is returned was put to the model itself, and flipped it.
Nothing proves that there is no smaller one.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.examples import target_rows
from mlp_engine.trace import input_slopes
from mlp_tui.insight.evidence import places_of
from mlp_tui.problem.extras import expand
from mlp_tui.runs.model import Model

Array = NDArray[Any]

RIVALS = 9  # The likeliest other classes, each of which is aimed at in turn.
ROUNDS = 8
LENGTHS = np.geomspace(2, 30_000, 16)  # In grey levels, at the pixel that changes most, before clipping.
MOST_VALUES = 200  # That are tried for one column.


@dataclass(frozen=True, eq=False)
class PixelFlip:
    pixels: NDArray[np.uint8]
    change: NDArray[np.int16]  # In grey levels.
    guess: int

    @property
    def size(self) -> float:
        """The root mean square of the change, as a share of the range from black to white."""
        return float(np.sqrt(np.square(self.change / 255).mean()))


def smallest_flip(
    model: Model, pixels: NDArray[np.uint8], wanted: Callable[[], bool] = lambda: True
) -> PixelFlip | None:
    """The smallest that is found, if any is. The search ends early once it is no longer `wanted`."""
    outputs = model.outputs(pixels[None])
    guess = int(model.target.guesses(outputs)[0])
    ranked = np.argsort(-model.probabilities(outputs)[0], kind="stable").tolist()
    best: PixelFlip | None = None
    for rival in [label for label in ranked if label != guess][:RIVALS]:
        for flip in _towards(model, pixels, guess, rival):
            if not wanted():
                return best
            if flip and (best is None or flip.size < best.size):
                best = flip
    return best


def _towards(model: Model, pixels: Array, guess: int, rival: int) -> Iterator[PixelFlip | None]:
    """The shortest way to a border meets it squarely, so the direction turns towards the slope there."""
    targets = target_rows(len(model.classes), model.network.sizes[-1], np.dtype(np.float32))
    direction, at = np.zeros(len(pixels)), pixels
    for turn in range(ROUNDS):
        slopes = sum(input_slopes(each, at, targets[rival] - targets[guess]) for each in model.networks)
        direction += (slopes / (np.linalg.norm(slopes) or 1) - direction) * 2 / (turn + 2)
        if not np.abs(direction).max() > 0:
            return
        unit = direction / np.abs(direction).max()
        flip = _first_flip(model, pixels, guess, unit)
        at = flip.pixels if flip else _moved(pixels, unit, np.array([128 * (turn + 1)]))[0]
        yield flip


def _first_flip(model: Model, pixels: Array, guess: int, direction: Array) -> PixelFlip | None:
    """Along one direction: first in long strides, then in short ones within the stride that flipped it."""
    lengths, flip = LENGTHS, None
    for _ in range(2):
        tried = _moved(pixels, direction, lengths)
        guesses = model.target.guesses(model.outputs(tried))
        if not (guesses != guess).any():
            break
        first = int((guesses != guess).argmax())
        flip = PixelFlip(tried[first], tried[first].astype(np.int16) - pixels, int(guesses[first]))
        lengths = np.linspace(lengths[first - 1] if first else 0, lengths[first], len(LENGTHS))
    return flip


def _moved(pixels: Array, direction: Array, lengths: Array) -> NDArray[np.uint8]:
    return np.asarray(np.rint(pixels + lengths[:, None] * direction).clip(0, 255), np.uint8)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One column is given other values, while the rest of the row stays as it is."""

    donors: NDArray[np.intp]  # The row that each value is from, the lowest value first.
    guesses: Array  # The answer with each.
    own: int  # The place of the value that is nearest to the row's own.
    flip: int | None  # The place of the nearest value that changes the class.


def column_sweeps(
    model: Model, row: Array, donors: Array, columns: Iterable[str], wanted: Callable[[], bool] = lambda: True
) -> dict[str, Sweep]:
    """Values are taken from other rows, so each is one that really occurs, and is encoded as it should be."""
    guess = model.target.guesses(model.outputs(row[None]))[0]
    sample = np.arange(0, len(donors), len(donors) // (10 * MOST_VALUES) + 1)
    all_places, sweeps = places_of(model.inputs), {}
    for column in columns:
        if not wanted():
            break
        places = all_places[column]
        values, firsts = np.unique(donors[sample[:, None], places], axis=0, return_index=True)
        kept = np.linspace(0, len(values) - 1, min(MOST_VALUES, len(values))).astype(int)
        tried = np.tile(row, (len(kept), 1))
        tried[:, places] = values[kept]
        if model.inputs.extras:
            tried = expand(tried[:, :2], model.inputs.extras)
        guesses = model.target.guesses(model.outputs(tried))
        distances = np.linalg.norm(values[kept] - row[places], axis=1)
        flipped = np.flatnonzero(guesses != guess)
        flip = int(flipped[distances[flipped].argmin()]) if model.classes and len(flipped) else None
        sweeps[column] = Sweep(sample[firsts[kept]], guesses, int(distances.argmin()), flip)
    return sweeps
