"""Backpropagation: forward, loss, backward, update.

    z = a_before · W      each neuron's weighted sum; the bias is a weight whose input is 1
    a = f(z)              its output
    δ = ∂E/∂z             its share of the blame for the error E

Each matrix has a row for every example of the batch. Online learning is a batch of one.
`load` and `store` move sixteen neighbouring neurons at a time.
"""

import math
from typing import Any

from mlp_engine.compiled import routine
from mlp_engine.layout import (
    BLOCK,
    LANES,
    RELU,
    SIGMOID,
    SOFTMAX,
    STEP,
    TANH,
    Floats,
    Indices,
    Rule,
    Scratch,
)
from mlp_engine.simd.products import add_outer, multiply, multiply_transposed, transpose
from mlp_engine.simd.vectors import Vector, exp, first_lanes, largest, load, store, total, where
from mlp_engine.simd.views import columns, window

Layer = Any  # A record of layout.LAYER.
LEAST_PROBABILITY = 1e-12  # Keeps the logarithm finite.
LEAST_SQUARE = 1e-36  # A velocity that fades below this would turn denormal, which is slow.


@routine
def activate(layer: Layer, z: Vector) -> Vector:
    """a = f(z)"""
    z = layer.steepness * z
    if layer.activation == RELU:
        return where(z < 0, 0, z)
    if layer.activation == SIGMOID:
        return 1 / (1 + exp(0 - z))
    if layer.activation == TANH:
        return 2 / (1 + exp(-2 * z)) - 1
    if layer.activation == STEP:
        return where(z > 0, 1, z - z)
    return z


@routine
def through_slope(layer: Layer, a: Vector, blame: Vector) -> Vector:
    """δ = ∂E/∂a · f'(z), with f' written in terms of a. A step's slope is taken as 1."""
    blame = layer.steepness * blame
    if layer.activation == RELU:
        return where(a > 0, blame, 0)
    if layer.activation == SIGMOID:
        return blame * a * (1 - a)
    if layer.activation == TANH:
        return blame * (1 - a * a)
    return blame


@routine
def forward(layer: Layer, before: Floats, weights: Floats, z: Floats, a: Floats, picks: Indices) -> None:
    """z = a_before · W, then a = f(z)."""
    for example in range(z.shape[0]):
        before[example, layer.inputs] = 1
    multiply(z, before, weights, 1.0, False, picks)
    for example in range(z.shape[0]):
        for j in range(0, layer.width, LANES):
            output = activate(layer, load(z, example, j))
            store(a, example, j, where(first_lanes(layer.size - j), output, 0))
        if layer.activation == SOFTMAX:
            softmax(layer, a, example)


@routine
def softmax(layer: Layer, a: Floats, example: int) -> None:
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


@routine
def surprise(chance: float) -> float:
    return 0 - math.log(LEAST_PROBABILITY if chance < LEAST_PROBABILITY else chance)


@routine
def loss(layer: Layer, a: Floats, example: int, targets: Floats, label: int, cross_entropy: bool) -> float:
    """Cross-entropy is −log of the chance given to the truth. Squared error is the mean of (a − y)²."""
    if cross_entropy and layer.activation == SOFTMAX:
        return surprise(a[example, label])
    error = 0.0
    if cross_entropy:
        for j in range(layer.size):
            error += surprise(a[example, j] if targets[label, j] else 1 - a[example, j])
        return error
    for j in range(0, layer.width, LANES):
        miss = load(a, example, j) - load(targets, label, j)
        error += total(miss * miss)
    return error / layer.size  # type: ignore[no-any-return]


@routine
def output_deltas(
    layer: Layer, a: Floats, delta: Floats, example: int, targets: Floats, label: int, cross_entropy: bool
) -> None:
    """δ = (a − y) · f'(z) for E = ½ Σ (a − y)². With cross-entropy the slope cancels: δ = a − y."""
    shared = 0.0  # A softmax output depends on all the sums, not only its own.
    if layer.activation == SOFTMAX and not cross_entropy:
        for j in range(0, layer.width, LANES):
            shared += total(load(a, example, j) * (load(a, example, j) - load(targets, label, j)))
    for j in range(0, layer.width, LANES):
        output = load(a, example, j)
        miss = output - load(targets, label, j)
        if cross_entropy:
            store(delta, example, j, layer.steepness * miss)
        elif layer.activation == SOFTMAX:
            store(delta, example, j, layer.steepness * output * (miss - shared))
        else:
            store(delta, example, j, through_slope(layer, output, miss))


@routine
def backward(
    layer: Layer,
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
    for example in range(a.shape[0]):
        for j in range(0, layer.width, LANES):
            blame = through_slope(layer, load(a, example, j), load(delta, example, j))
            store(delta, example, j, where(first_lanes(layer.size - j), blame, 0))


@routine
def update(
    layer: Layer,
    weights: Floats,
    velocity: Floats,
    before: Floats,
    delta: Floats,
    rate: float,
    rule: Rule,
    scratch: Scratch,
    picks: Indices,
    part: int,
    parts: int,
) -> None:
    """∂E/∂W = a_beforeᵀ · δ, averaged over the batch, and W −= rate · ∂E/∂W. Does one part of the rows."""
    batch, rows, width = delta.shape[0], layer.inputs + 1, layer.width
    plain = rule.momentum == 0 and rule.l2 == 0
    if plain and rule.batch_size == 1:  # Only the weights of non-zero inputs move.
        add_outer(weights, before, delta, -rate, picks)
        return
    for top in range(part * BLOCK, rows, parts * BLOCK):
        count = min(BLOCK, rows - top)
        transpose(scratch.inputs, columns(before, top, count))
        inputs = window(scratch.inputs, 0, count, 0, batch)
        block = window(weights, top, count, 0, width)
        # Plain descent adds the step straight to the weights, and never stores the gradient.
        result = block if plain else window(scratch.gradients, 0, count, 0, width)
        multiply(result, inputs, delta, (-rate if plain else 1.0) / batch, plain, scratch.users)
        if not plain:
            descend(block, window(velocity, top, count, 0, width), result, layer.inputs - top, rate, rule)


@routine
def descend(
    weights: Floats, velocity: Floats, gradient: Floats, biases_at: int, rate: float, rule: Rule
) -> None:
    """v = momentum·v − rate·(∂E/∂W + l2·W), then W += v. L2 spares the biases."""
    for i in range(weights.shape[0]):
        l2 = 0.0 if i == biases_at else rule.l2
        for j in range(0, weights.shape[1], LANES):
            w = load(weights, i, j)
            v = rule.momentum * load(velocity, i, j) - rate * (load(gradient, i, j) + l2 * w)
            v = where(v * v < LEAST_SQUARE, 0, v)
            store(velocity, i, j, v)
            store(weights, i, j, w + v)
