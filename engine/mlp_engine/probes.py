"""Asking a network about its error and its gradients, without changing it."""

import math

import numpy as np

from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples
from mlp_engine.layout import Floats, Rule, Source, Span
from mlp_engine.network import Network
from mlp_engine.optimizers import EXAMPLES, Optimizer
from mlp_engine.runner import NO_STEPS, SCORING_CELLS, Runner
from mlp_engine.settings import Settings

SAMPLE_ROWS = 256


def gradients(network: Network, rule: Rule, source: Source, number: int = 0) -> list[Floats]:
    """Each layer's ∂E/∂W, averaged over the source's rows. `number` is the first one's, for dropout."""
    copy, rows = network.copy(), len(source.order)
    optimizer = Optimizer("sgd", copy.parameters)
    optimizer.clock[EXAMPLES] = number
    # From rest and at a rate of −1, the velocity is the gradient itself, however small.
    rule = Rule(rule.cross_entropy, rows, momentum=0.5, dropout=rule.dropout, seed=rule.seed)
    Runner(copy.shape, copy.parameters, rows, rule, optimizer).learn_batch(source, -1.0)
    return [copy.matrix(layer, optimizer.state[0]) for layer in range(len(copy.layers))]


def gradient_sizes(network: Network, settings: Settings, examples: Examples) -> list[float]:
    """The root mean square of each layer's gradient, on evenly spaced rows and without dropout."""
    most = max(1, min(SAMPLE_ROWS, SCORING_CELLS // network.shape.columns))
    source = _sample(network, examples, most)
    layers = gradients(network, Rule.of(settings)._replace(dropout=0.0), source)
    return [math.sqrt(np.square(gradient, dtype=np.float64).mean()) for gradient in layers]


class LossProbe:
    """The loss that other weights would have, on at most `rows` evenly spaced examples.

    It has a `network` of its own, whose weights may be changed between calls of `loss`.
    """

    def __init__(
        self, network: Network, settings: Settings, examples: Examples, rows: int = SAMPLE_ROWS
    ) -> None:
        self.network = network.copy()
        self._source = _sample(network, examples, rows)
        rows, weights = len(self._source.order), self._source.weights
        self._runner = Runner(network.shape, self.network.parameters, rows, Rule.of(settings))
        self._results = self._runner.room_for(rows)
        self._span = Span(0, rows, NO_STEPS, 0)
        self._shares = weights / rows if len(weights) else np.full(rows, 1 / rows)

    def loss(self, parameters: Floats | None = None) -> float:
        """`parameters`, which are laid out like a network's, first replace those of `network`."""
        if parameters is not None:
            self.network.parameters[:] = parameters
        self._runner.run(self._source, self._results, self._span)
        return float(self._results.losses @ self._shares)


def _sample(network: Network, examples: Examples, most: int) -> Source:
    counted = np.arange(len(examples)) if examples.weights is None else np.flatnonzero(examples.weights)
    if not len(counted):
        raise MlpError("There are no examples to measure the error on.")
    count = min(most, len(counted))
    rows = counted[np.arange(count) * len(counted) // count]
    weights = None if examples.weights is None else examples.weights[rows]
    sample = Examples(examples.inputs[rows], examples.labels[rows], examples.classes, weights)
    return sample.source(network.shape, network.parameters.dtype)
