"""Backpropagation: forward, loss, backward, update.

    z = a_before · W      each neuron's weighted sum; the bias is a weight whose input is 1
    a = f(z)              its output
    δ = ∂E/∂z             its share of the blame for the error E

Each matrix has a row for every example of the batch. Online learning is a batch of one.
`load` and `store` move sixteen neighbouring neurons at a time.
"""

import math

import numpy as np

from mlp_engine.compiled import routine, subroutine
from mlp_engine.layout import (
    LANES,
    RELU,
    SIGMOID,
    SILU,
    SOFTMAX,
    STEP,
    TANH,
    Floats,
    Indices,
    Layout,
    Rule,
    Scratch,
)
from mlp_engine.optimizers import Step, adam, descend, is_plain, shrink
from mlp_engine.random import mixed
from mlp_engine.simd.blocks import Block
from mlp_engine.simd.layers import by_activation
from mlp_engine.simd.products import Owed, multiply, multiply_online, multiply_transposed, sum_outer
from mlp_engine.simd.vectors import (
    Vector,
    draws,
    exp,
    first_lanes,
    largest,
    load,
    load_some,
    magnitude,
    multiply_add,
    store,
    total,
    where,
)

LEAST_PROBABILITY = 1e-12  # Keeps the logarithm finite.


@routine
def activate(layer: Layout, z: Vector) -> Vector:
    """a = f(z)"""
    z = layer.steepness * z
    if layer.activation == RELU:
        return where(z < 0, 0, z)
    if layer.activation == SIGMOID:
        return 1 / (1 + exp(0 - z))
    if layer.activation == SILU:
        return z / (1 + exp(0 - z))
    if layer.activation == TANH:
        return 2 / (1 + exp(-2 * z)) - 1
    if layer.activation == STEP:
        return where(z > 0, 1, z - z)
    return z


@routine
def through_slope(layer: Layout, z: Vector, a: Vector, blame: Vector) -> Vector:
    """δ = ∂E/∂a · f'(z), with f' written in terms of a. A step's slope is taken as 1."""
    blame = layer.steepness * blame
    if layer.activation == RELU:
        return where(a > 0, blame, 0)
    if layer.activation == SIGMOID:
        return blame * a * (1 - a)
    if layer.activation == SILU:
        z = layer.steepness * z
        sigmoid = where(magnitude(z) < 1e-18, 0.5, a / z)  # Since a = z · sigmoid(z).
        return blame * (sigmoid + a * (1 - sigmoid))
    if layer.activation == TANH:
        return blame * (1 - a * a)
    return blame


@routine
def forward(
    layer: Layout, before: Floats, weights: Floats, z: Floats, a: Floats, picks: Indices, owed: Owed | None
) -> None:
    """z = a_before · W, then a = f(z). Online, the last example's update is made on the way through W."""
    for example in range(z.shape[0]):
        before[example, layer.inputs] = 1
    if owed is None:
        multiply(z, before, weights, picks)
    else:
        multiply_online(z, before, weights, owed, picks, layer.sparse)
    by_activation(activate_all, layer, (z, a))
    if layer.activation == SOFTMAX:
        for example in range(z.shape[0]):
            softmax(layer, a, example)


@routine
def activate_all(layer: Layout, z: Floats, a: Floats) -> None:
    for example in range(z.shape[0]):
        for j in range(0, layer.width, LANES):
            output = activate(layer, load(z, example, j))
            store(a, example, j, where(first_lanes(layer.size - j), output, 0))


@routine
def softmax(layer: Layout, a: Floats, example: int) -> None:
    """a = e^z / Σ e^z. Taking the largest z from each first changes nothing, and cannot overflow."""
    peak = a[example, 0]
    for j in range(0, layer.width, LANES):
        peak = max(peak, largest(where(first_lanes(layer.size - j), load(a, example, j), peak)))
    whole = 0.0
    for j in range(0, layer.width, LANES):
        powers = where(first_lanes(layer.size - j), exp(load(a, example, j) - peak), 0)
        store(a, example, j, powers)
        whole += total(powers)
    for j in range(0, layer.width, LANES):
        store(a, example, j, load(a, example, j) / whole)


@subroutine
def drop(layer: Layout, values: Floats, first: int, share: float, seed: int) -> None:
    """Dropout: zero a share of the neurons, and raise the others so that the mean stays.

    Which ones depends only on the seed and the example's number, counted from `first`. So the
    same call drops a layer's outputs going forward and its blame going back.
    """
    gain = 1 / (1 - share)
    for example in range(values.shape[0]):
        key = mixed(mixed(np.uint64(seed)) + np.uint64(first + example))
        for j in range(0, layer.width, LANES):
            dropped = draws(key, layer.outputs_at + j, values) < share
            store(values, example, j, where(dropped, 0, gain * load(values, example, j)))


@routine
def surprise(chance: float) -> float:
    """In double precision. Left to numba, the precision would depend on the version of Python."""
    return 0 - math.log(LEAST_PROBABILITY if chance < LEAST_PROBABILITY else np.float64(chance))


@routine
def loss(layer: Layout, a: Floats, example: int, y: Floats, label: int, cross_entropy: bool) -> float:
    """Cross-entropy is −log of the chance given to the truth. Squared error is the mean of (a − y)²."""
    if cross_entropy and layer.activation == SOFTMAX:
        return surprise(a[example, label])
    error = 0.0
    if cross_entropy:
        for j in range(layer.size):
            error += surprise(a[example, j] if y[0, j] else 1 - a[example, j])
        return error
    for j in range(0, layer.width, LANES):
        miss = load(a, example, j) - load_some(y, 0, j, a)
        error += total(miss * miss)
    return error / layer.size


@routine
def output_deltas(
    layer: Layout, z: Floats, a: Floats, delta: Floats, example: int, y: Floats, weight: float, rule: Rule
) -> None:
    """δ = (a − y) · f'(z) for E = ½ Σ (a − y)². With cross-entropy the slope cancels: δ = a − y.

    The example's weight multiplies its error, and so all of its blame.
    """
    shared = 0.0  # A softmax output depends on all the sums, not only its own.
    if layer.activation == SOFTMAX and not rule.cross_entropy:
        for j in range(0, layer.width, LANES):
            shared += total(load(a, example, j) * (load(a, example, j) - load_some(y, 0, j, a)))
    for j in range(0, layer.width, LANES):
        output = load(a, example, j)
        miss = output - load_some(y, 0, j, a)
        if rule.cross_entropy:
            blame = layer.steepness * miss
        elif layer.activation == SOFTMAX:
            blame = layer.steepness * output * (miss - shared)
        else:
            blame = through_slope(layer, load(z, example, j), output, miss)
        store(delta, example, j, weight * blame)


@routine
def backward(
    layer: Layout,
    z: Floats,
    a: Floats,
    delta: Floats,
    weights_after: Floats,
    delta_after: Floats,
    rule: Rule,
    scratch: Scratch,
    picks: Indices,
) -> None:
    """δ = (δ_after · W_afterᵀ) · f'(z): blame flows back along the weights that carried the signal."""
    multiply_transposed(delta, delta_after, weights_after, rule.batch_size == 1, scratch.weights, picks)
    by_activation(through_all_slopes, layer, (z, a, delta, rule.dropout))


@routine
def through_all_slopes(layer: Layout, z: Floats, a: Floats, delta: Floats, dropout: float) -> None:
    for example in range(a.shape[0]):
        for j in range(0, layer.width, LANES):
            output = (1 - dropout) * load(a, example, j)  # As it was before `drop` raised it.
            blame = through_slope(layer, load(z, example, j), output, load(delta, example, j))
            store(delta, example, j, where(first_lanes(layer.size - j), blame, 0))


@routine
def update(block: Block, delta: Floats, step: Step, rule: Rule, scratch: Scratch) -> None:
    """∂E/∂W = a_beforeᵀ · δ, averaged over the batch. The optimiser moves W against it."""
    batch = delta.shape[0]
    if is_plain(rule):  # W −= rate · ∂E/∂W, without ever storing the gradient.
        sum_outer(block.weights, block.before, delta, -step.rate / batch, True, scratch)
        return
    sum_outer(block.gradient, block.before, delta, 1 / batch, False, scratch)
    if rule.adam:
        adam(block, step, rule)
    else:
        descend(block, step, rule)
    if rule.shrink and block.first_layer:
        shrink(block, step, rule)


@routine
def update_online(weights: Floats, owed: Owed) -> None:
    """W −= rate · a_beforeᵀ · δ for one example. Only the weights of inputs that are not 0 move."""
    for i in range(owed.before.shape[1]):
        if owed.before[0, i]:
            for j in range(0, weights.shape[1], LANES):
                step = -owed.rate * load(owed.delta, 0, j)
                store(weights, i, j, multiply_add(owed.before[0, i], step, load(weights, i, j)))
