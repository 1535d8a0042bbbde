"""How a gradient g = ∂E/∂W moves the weights. Decay and shrinking spare the biases."""

import math
from typing import NamedTuple

import numpy as np

from mlp_engine.compiled import routine
from mlp_engine.errors import MlpError
from mlp_engine.layout import LANES, Floats, Numbers, Rule, aligned_zeros
from mlp_engine.simd.blocks import Block
from mlp_engine.simd.vectors import Vector, load, magnitude, sqrt, store, total, where, zeros

EPSILON = 1e-8  # Keeps Adam from dividing by 0.
NEGLIGIBLE = 1e-18  # What fades below this becomes 0. It would go on to turn denormal, which is slow.
UPDATES, EXAMPLES, BETA1_POWER, BETA2_POWER = range(4)  # Places in an optimiser's clock.


class Optimizer:
    """What an optimiser remembers from one update to the next."""

    def __init__(self, name: str, parameters: Floats, earlier: "Optimizer | None" = None) -> None:
        """It goes on from a copy of what `earlier` remembers, if that is of the same kind."""
        self.name = name
        # SGD has a velocity for each weight. Adam has the running means of g and of g².
        self.state: Floats = aligned_zeros((2 if name == "adam" else 1, len(parameters)), parameters.dtype)
        self.clock: Numbers = np.array([0.0, 0.0, 1.0, 1.0])
        if earlier is not None and earlier.name == name:
            if earlier.state.shape != self.state.shape:
                raise MlpError("That optimizer belongs to a network of another shape.")
            self.state[:], self.clock[:] = earlier.state, earlier.clock


class Step(NamedTuple):
    """What differs from one update to the next."""

    rate: float
    mean_share: float  # 1 − β₁ᵗ. Adam's means start from 0, so they are only this share of the truth.
    square_share: float  # 1 − β₂ᵗ


@routine
def tick(clock: Numbers, rule: Rule, rate: float) -> Step:
    """Count an update."""
    clock[UPDATES] += 1
    if rule.adam:
        clock[BETA1_POWER] = max(clock[BETA1_POWER] * rule.momentum, NEGLIGIBLE)
        clock[BETA2_POWER] = max(clock[BETA2_POWER] * rule.beta2, NEGLIGIBLE)
    return Step(rate, 1 - clock[BETA1_POWER], 1 - clock[BETA2_POWER])


@routine
def is_plain(rule: Rule) -> bool:
    """Whether an update is just W −= rate·g."""
    return not rule.adam and rule.momentum == 0 and rule.l2 == 0 and rule.shrink == 0


@routine
def descend(block: Block, step: Step, rule: Rule) -> None:
    """v = momentum·v − rate·(g + l2·W), then W += v."""
    for i in range(block.weights.shape[0]):
        l2 = rule.l2 if i < block.inputs else 0.0
        for j in range(0, block.weights.shape[1], LANES):
            w, g = load(block.weights, i, j), load(block.gradient, i, j)
            v = _faded(rule.momentum * load(block.mean, i, j) - step.rate * (g + l2 * w))
            store(block.mean, i, j, v)
            store(block.weights, i, j, w + v)


@routine
def adam(block: Block, step: Step, rule: Rule) -> None:
    """m = β₁·m + (1 − β₁)·g and v = β₂·v + (1 − β₂)·g², then W −= rate·(m̂ / (√v̂ + ε) + l2·W).

    m̂ and v̂ are m and v, divided by their shares.
    """
    beta1, beta2 = rule.momentum, rule.beta2
    for i in range(block.weights.shape[0]):
        l2 = rule.l2 if i < block.inputs else 0.0
        for j in range(0, block.weights.shape[1], LANES):
            w, g = load(block.weights, i, j), load(block.gradient, i, j)
            m = _faded(beta1 * load(block.mean, i, j) + (1 - beta1) * g)
            v = beta2 * load(block.square, i, j) + (1 - beta2) * (g * g)
            v = where(v < NEGLIGIBLE * NEGLIGIBLE, 0, v)
            direction = m * (1 / step.mean_share) / (sqrt(v * (1 / step.square_share)) + EPSILON)
            store(block.mean, i, j, m)
            store(block.square, i, j, v)
            store(block.weights, i, j, _faded(w - step.rate * (direction + l2 * w)))


@routine
def shrink(block: Block, step: Step, rule: Rule) -> None:
    """Take rate·shrink off the root mean square of each input's weights, so that useless ones fall to 0."""
    cut = step.rate * rule.shrink * math.sqrt(block.neurons)
    for i in range(block.inputs):
        squares = zeros(block.weights)
        for j in range(0, block.weights.shape[1], LANES):
            squares += load(block.weights, i, j) * load(block.weights, i, j)
        length = math.sqrt(total(squares))
        left = 0.0 if length <= cut else 1 - cut / length
        for j in range(0, block.weights.shape[1], LANES):
            store(block.weights, i, j, left * load(block.weights, i, j))


@routine
def _faded(x: Vector) -> Vector:
    return where(magnitude(x) < NEGLIGIBLE, 0, x)
