"""Looking inside: what the kernels computed on the way, layer by layer."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlp_engine.examples import Examples, unlabelled
from mlp_engine.layout import Floats, Rule, Source, Span
from mlp_engine.network import Layer, Network
from mlp_engine.optimizers import BETA1_POWER, BETA2_POWER, EPSILON, EXAMPLES, UPDATES, Optimizer
from mlp_engine.probes import gradients
from mlp_engine.runner import NO_STEPS, Runner
from mlp_engine.settings import Settings

NUDGE = 1e-6


def layer_outputs(network: Network, inputs: ArrayLike) -> list[Floats]:
    """Every layer's outputs, a row for each row of inputs."""
    dtype = network.parameters.dtype
    source = unlabelled(inputs, network.shape, dtype)
    rows = len(source.order)
    runner = Runner(network.shape, network.parameters, rows)
    results = runner.room_for(rows)
    outputs = [np.empty((rows, size), dtype) for size in network.sizes[1:]]
    batches = runner.by_layer(runner.work.outputs)
    for start in range(0, rows, runner.rule.batch_size):
        stop = min(rows, start + runner.rule.batch_size)
        runner.run_alone(source, results, Span(start, stop, NO_STEPS, 0))
        for whole, batch in zip(outputs, batches, strict=True):
            whole[start:stop] = batch[: stop - start]
    return outputs


def input_slopes(network: Network, inputs: ArrayLike, blame: ArrayLike) -> Floats:
    """How fast each input moves the output layer's sums, each of which counts as much as its `blame`."""
    *hidden, head = network.layers
    probe = Network(network.inputs, [*hidden, Layer(head.size, "linear")], network.parameters.dtype)
    probe.parameters[:] = network.parameters
    runner = _send_back(probe, inputs, blame)
    return np.asarray(probe.matrix(0)[:-1] @ runner.by_layer(runner.work.deltas)[0][0])


def input_pushes(network: Network, inputs: Floats, output: int) -> Floats:
    """How far each input raises one output's sum above the mean of the others': input × slope."""
    outputs = network.sizes[-1]
    blame = np.where(np.arange(outputs) == output, 1, -1 / max(1, outputs - 1))
    values = inputs / np.float32(255) if inputs.dtype == np.uint8 else inputs
    return np.asarray(input_slopes(network, inputs, blame) * values)


class AdamTrace(NamedTuple):
    """Adam's part in an update. Lists have a matrix for each layer."""

    updates: int  # t, with this one.
    beta1: float
    beta2: float
    epsilon: float
    mean_share: float  # 1 − β₁ᵗ
    square_share: float  # 1 − β₂ᵗ
    means_before: list[Floats]
    squares_before: list[Floats]
    means: list[Floats]  # m
    squares: list[Floats]  # v

    def corrected(self, layer: int) -> tuple[Floats, Floats]:
        """m̂ and v̂."""
        return self.means[layer] / self.mean_share, self.squares[layer] / self.square_share


@dataclass(frozen=True, eq=False)
class Trace:
    """One online update, in float64. Lists have an entry for each layer; matrices end with the biases."""

    network: Network  # Before the update.
    settings: Settings
    classes: int | None
    label: float  # An int for a class.
    weight: float  # The row's. The error, the deltas and the gradients include it.
    rate: float
    inputs: Floats
    targets: Floats
    sums: list[Floats]
    activations: list[Floats]  # f(z)
    slopes: list[Floats]  # f'(z), steepness included. Ones for a softmax, which has no slope of its own.
    masks: list[Floats]  # Dropout: 0, or 1 / (1 − dropout) for a neuron that stays. Ones for the head.
    outputs: list[Floats]  # f(z) × mask
    error: float
    deltas: list[Floats]
    gradients: list[Floats]
    velocities: list[Floats]  # Before the update. With Adam, see `adam` instead.
    adam: AdamTrace | None
    updated: list[Floats]
    _source: Source = field(repr=False)
    _number: int = field(repr=False)

    def before(self, layer: int) -> Floats:
        """What a layer receives, ending with the 1 that its biases multiply."""
        return np.append(self.outputs[layer - 1] if layer else self.inputs, 1.0)

    def step(self, layer: int) -> Floats:
        """How far each weight moved."""
        return self.updated[layer] - self.network.matrix(layer)

    def finite_difference(self, layer: int, row: int, neuron: int) -> float:
        """∂E/∂w without any calculus: nudge the weight both ways and see how the error moves."""
        errors = []
        for nudge in (NUDGE, -NUDGE):
            nudged = self.network.copy()
            nudged.matrix(layer)[row, neuron] += nudge
            runner = _rehearsal(nudged, Rule.of(self.settings), self._number)
            errors.append(_error(runner, self._source, 0.0))
        return (errors[0] - errors[1]) / (2 * NUDGE)


def trace(
    network: Network, settings: Settings, examples: Examples, row: int, rate: float, optimizer: Optimizer
) -> Trace:
    """Let the kernels learn one row on copies of the network and optimiser, and keep all that they wrote."""
    before = network.copy(np.float64)
    after = network.copy(np.float64)
    one = Examples(examples.inputs[row : row + 1], examples.labels[row : row + 1], examples.classes)
    weight = 1.0 if examples.weights is None else float(examples.weights[row])
    source = one.source(network.shape, after.parameters.dtype)._replace(weights=np.array([weight]))
    rule, number = Rule.of(settings), int(optimizer.clock[EXAMPLES])
    moved = Optimizer(optimizer.name, after.parameters, optimizer)
    runner = Runner(network.shape, after.parameters, 1, rule, moved)
    error = _error(runner, source, rate)

    def matrices(flat: Floats) -> list[Floats]:
        return [network.matrix(layer, flat).astype(np.float64) for layer in range(len(network.layers))]

    adam = None
    if rule.adam:
        shares = 1 - float(moved.clock[BETA1_POWER]), 1 - float(moved.clock[BETA2_POWER])
        states = map(matrices, (*optimizer.state, *moved.state))
        adam = AdamTrace(int(moved.clock[UPDATES]), rule.momentum, rule.beta2, EPSILON, *shares, *states)
    sums, outputs, deltas = (_first_rows(runner, buffer) for buffer in runner.work[:3])
    responses = [response(layer, z) for layer, z in zip(network.layers, sums, strict=True)]
    return Trace(
        network=before,
        settings=settings,
        classes=examples.classes,
        label=one.labels[0].item(),
        weight=weight,
        rate=rate,
        inputs=runner.work.outputs[0, : network.inputs],
        targets=source.targets[source.labels[0]].copy(),
        sums=sums,
        activations=[activation for activation, _ in responses],
        slopes=[slope for _, slope in responses],
        masks=_masks(before, rule, source, number),
        outputs=outputs,
        error=error,
        deltas=deltas,
        gradients=gradients(before, rule, source, number),
        velocities=matrices(optimizer.state[0]),
        adam=adam,
        updated=matrices(after.parameters),
        _source=source,
        _number=number,
    )


def _rehearsal(network: Network, rule: Rule, number: int = 0) -> Runner:
    """A runner for example `number` at a rate of 0, which goes forward and back but moves no weight."""
    optimizer = Optimizer("sgd", network.parameters)
    optimizer.clock[EXAMPLES] = number
    plain = Rule(rule.cross_entropy, dropout=rule.dropout, seed=rule.seed)
    return Runner(network.shape, network.parameters, 1, plain, optimizer)


def _error(runner: Runner, source: Source, rate: float) -> float:
    """Learn one example. Returns the error that is differentiated."""
    loss = float(runner.learn_batch(source, rate).losses[0] * source.weights[0])
    return loss if runner.rule.cross_entropy else loss * runner.shape.sizes[-1] / 2


def _first_rows(runner: Runner, buffer: Floats) -> list[Floats]:
    return [values[0] for values in runner.by_layer(buffer)]


def _send_back(network: Network, inputs: ArrayLike, blame: ArrayLike) -> Runner:
    """With squared error ∂E/∂a = a − y, so the right targets send any wanted blame back from the outputs."""
    source = unlabelled(np.asarray(inputs)[None], network.shape, network.parameters.dtype)
    targets = (network.answer_source(source)[1] - np.asarray(blame)).astype(network.parameters.dtype)
    runner = _rehearsal(network, Rule())
    runner.learn_batch(source._replace(labels=source.order, targets=targets), 0.0)
    return runner


def response(layer: Layer, sums: Floats) -> tuple[Floats, Floats]:
    """f(z) and f'(z), from a lone layer whose biases are those sums."""
    lone = Network(1, [layer], sums.dtype)
    lone.matrix(0)[-1] = sums
    runner = _send_back(lone, [0.0], 1.0)
    (activations,) = _first_rows(runner, runner.work.outputs)
    (slopes,) = _first_rows(runner, runner.work.deltas)
    return activations, np.ones(layer.size) if layer.activation == "softmax" else slopes


def _masks(network: Network, rule: Rule, source: Source, number: int) -> list[Floats]:
    """The outputs of a network of the same sizes whose neurons all give 1."""
    ones = Network(network.inputs, [Layer(layer.size, "linear") for layer in network.layers], np.float64)
    for layer in range(len(ones.layers)):
        ones.matrix(layer)[-1] = 1
    runner = _rehearsal(ones, rule._replace(cross_entropy=False), number)
    runner.learn_batch(source, 0.0)
    return _first_rows(runner, runner.work.outputs)
