"""The examples as each layer sees them, on a plane: exactly for two neurons, and projected for more.

A projection is chosen on training examples. The examples shown are held out, so a layer with many neurons
cannot look better than it is.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlp_engine.network import Network
from mlp_engine.trace import layer_outputs
from mlp_tui.problem.dataset import Dataset, Part

Array = NDArray[Any]
Method = Literal["exact", "one neuron", "widest", "fitted", "ring"]

MOST_FITTED, MOST_SHOWN = 1500, 700
MOST_CELLS = 20_000_000  # Of all layers' outputs together.
MOST_DIRECTIONS = 256  # A wider layer is first mixed down to so many, at random but always alike.
FEW_EXAMPLES = 50  # A fit can pull fewer than this apart, whatever the layer does.
RIDGE = 0.01  # Of the mean variance.
HUGE = 1e15  # Its square still fits a float32.


@dataclass(frozen=True, eq=False)
class Space:
    layer: int  # 0 for the inputs.
    size: int
    method: Method
    points: Array  # A row of two numbers for each example shown.
    mesh: Array  # The same for the further inputs that were asked about.
    score: float | None  # Of a least-squares fit on this layer: the share right or, for a quantity, R².


class Projector:
    """For one run. Each projection starts from the last, so the picture neither spins nor flips."""

    def __init__(self, dataset: Dataset, network: Network, mesh: Array | None = None) -> None:
        room = max(FEW_EXAMPLES, MOST_CELLS // sum(network.sizes) // 2)
        self._fitted = _sample(dataset.train, min(room, MOST_FITTED))
        self.shown = _sample(dataset.test if len(dataset.test) else dataset.train, min(room, MOST_SHOWN))
        self.can_fit = len(self._fitted) >= FEW_EXAMPLES
        self._classes = len(dataset.classes)
        self._inputs = np.vstack([self._fitted.inputs, self.shown.inputs, *([] if mesh is None else [mesh])])
        self._bases: dict[tuple[int, int], Array] = {}
        self._of_inputs: dict[bool, Space] = {}

    def spaces(self, network: Network, layers: Iterable[int], fit: bool = True) -> dict[int, Space]:
        """A layer whose numbers have overflowed is left out."""
        if fit not in self._of_inputs:
            inputs = self._inputs / np.float32(255) if self._inputs.dtype == np.uint8 else self._inputs
            self._of_inputs[fit] = self._space(0, inputs.clip(-HUGE, HUGE), fit)
        outputs = layer_outputs(network, self._inputs)
        spaces = {0: self._of_inputs[fit]}
        for layer in layers:
            if layer and np.abs(outputs[layer - 1]).max() < HUGE:
                spaces[layer] = self._space(layer, outputs[layer - 1], fit)
        return spaces

    def _space(self, layer: int, values: Array, fit: bool) -> Space:
        size = values.shape[1]
        fitted = len(self._fitted)
        shown = len(self.shown)
        centred = values @ _mixing(size) if size > MOST_DIRECTIONS else values
        centred = centred - centred[:fitted].mean(axis=0)
        spread = (centred[:fitted].T @ centred[:fitted]).astype(float) / fitted
        weights, usual = self._least_squares(centred[:fitted], spread)
        readings = centred @ weights + usual
        method: Method
        if size == 2:
            method, points = "exact", values
        elif size == 1:
            method = "one neuron"
            points = np.column_stack([values, np.arange(len(values)) * 0.618 % 1])
        elif not (fit and self.can_fit):
            method, points = "widest", centred @ self._widest(layer, spread, 2)
        elif self._classes > 2:
            # No flat shadow keeps ten classes apart, so each class pulls the examples towards its own place.
            pulls = np.exp((2 + np.log(self._classes)) * (readings - readings.max(axis=1, keepdims=True)))
            method = "ring"
            points = pulls @ ring(self._classes) / pulls.sum(axis=1, keepdims=True)
        else:
            # Upwards goes the widest direction of what the fit leaves unexplained.
            shared = spread @ weights[:, -1]
            explained = np.outer(shared, shared) / (weights[:, -1] @ shared or 1)
            up = self._widest(layer, spread - explained, 1)
            method, points = "fitted", np.column_stack([readings[:, -1], centred @ up])
        score = self._score(readings[fitted : fitted + shown]) if self.can_fit else None
        return Space(layer, size, method, points[fitted : fitted + shown], points[fitted + shown :], score)

    def _least_squares(self, centred: Array, spread: Array) -> tuple[Array, Array]:
        labels = self._fitted.labels
        wanted = (labels[:, None] == np.arange(self._classes)) if self._classes else labels[:, None]
        usual = wanted.mean(axis=0)
        ridge = (RIDGE * spread.diagonal().mean() + 1e-20) * np.eye(len(spread))
        return np.linalg.solve(spread + ridge, centred.T @ (wanted - usual) / len(labels)), usual

    def _score(self, readings: Array) -> float:
        labels = self.shown.labels
        if self._classes:
            return float((readings.argmax(axis=1) == labels).mean())
        return float(1 - ((readings[:, 0] - labels) ** 2).mean() / (labels.var() or 1))

    def _widest(self, layer: int, spread: Array, count: int) -> Array:
        """Principal components by power iteration, which stays with the directions that it had."""
        basis = self._bases.get((layer, count))
        if basis is None:
            basis = np.linalg.eigh(spread)[1][:, ::-1][:, :count]
        nudged = spread + (1e-6 * abs(spread.trace()) + 1e-30) * np.eye(len(spread))
        for _ in range(8):
            left, _, right = np.linalg.svd(nudged @ basis, full_matrices=False)
            basis = left @ right
        self._bases[layer, count] = basis
        return np.asarray(basis)


def ring(classes: int) -> Array:
    """A place for each class, clockwise from the top."""
    angles = 2 * np.pi * np.arange(classes) / classes
    return np.column_stack([np.sin(angles), np.cos(angles)])


def layers_after(network: Network, layer: int) -> Network:
    """The part of the network that is fed by that layer's outputs."""
    rest = Network(network.sizes[layer], network.layers[layer:], network.parameters.dtype)
    for index in range(len(rest.layers)):
        rest.matrix(index)[:] = network.matrix(layer + index)
    return rest


def _sample(part: Part, most: int) -> Part:
    """Random rows. Evenly spaced ones could fall into step with classes that take turns."""
    rows = np.random.default_rng(0).permutation(len(part))[:most]
    return Part(part.inputs[rows], part.labels[rows])


@lru_cache(maxsize=4)
def _mixing(size: int) -> Array:
    normal = np.random.default_rng(0).standard_normal((size, MOST_DIRECTIONS), np.float32)
    return np.asarray(normal / MOST_DIRECTIONS**0.5)
