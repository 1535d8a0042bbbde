"""Looking inside: what the kernels computed on the way, layer by layer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlp_engine.examples import checked_inputs
from mlp_engine.layout import Floats, Rule, aligned_zeros
from mlp_engine.network import Layer, Network
from mlp_engine.runner import Runner
from mlp_engine.settings import Settings

NUDGE = 1e-6
_FIRST = np.zeros(1, np.int32)


def layer_outputs(network: Network, inputs: ArrayLike) -> list[Floats]:
    """Every layer's outputs, a row for each row of inputs."""
    rows = checked_inputs(inputs, network.inputs, network.parameters.dtype)
    runner = Runner(network, max(2, network.sizes[-1]), len(rows), Rule(False, len(rows), 0.0, 0.0))
    runner.run(rows, np.arange(len(rows), dtype=np.int32))
    return _by_layer(network, runner.work.outputs)


def input_pushes(network: Network, inputs: Floats, output: int) -> Floats:
    """How far each input raises one output's sum above the mean of the others': input × slope."""
    others = max(1, network.sizes[-1] - 1)
    *hidden, head = network.layers
    probe = Network(network.inputs, [*hidden, Layer(head.size, "linear")], network.parameters.dtype)
    probe.parameters[:] = network.parameters
    row = checked_inputs([inputs], probe.inputs, probe.parameters.dtype)
    runner = Runner(probe, max(2, head.size), 1, Rule(False, 1, 0.0, 0.0))
    runner.prepare_to_learn(probe.parameters)
    # With squared error δ = a − y, so these targets send exactly the wanted blame back.
    blame = np.where(np.arange(head.size) == output, 1, -1 / others)
    runner.targets = runner.targets.copy()
    runner.targets[0, : head.size] = probe.predict(row)[0] - blame
    runner.run(row, _FIRST, _FIRST, np.zeros(1))
    slopes = probe.matrix(0)[:-1] @ _by_layer(probe, runner.work.deltas)[0][0]
    return np.asarray(slopes * runner.work.outputs[0, : probe.inputs])


@dataclass(frozen=True, eq=False)
class Trace:
    """One online update, in float64. Lists have an entry for each layer; matrices end with the biases."""

    network: Network  # Before the update.
    settings: Settings
    classes: int
    label: int
    rate: float
    inputs: Floats
    targets: Floats
    sums: list[Floats]
    outputs: list[Floats]
    error: float
    deltas: list[Floats]
    gradients: list[Floats]
    velocities: list[Floats]  # Before the update.
    updated: list[Floats]

    def before(self, layer: int) -> Floats:
        """What a layer receives, ending with the 1 that its biases multiply."""
        return np.append(self.outputs[layer - 1] if layer else self.inputs, 1.0)

    def finite_difference(self, layer: int, row: int, neuron: int) -> float:
        """∂E/∂w without any calculus: nudge the weight both ways and see how the error moves."""
        errors = []
        for nudge in (NUDGE, -NUDGE):
            nudged = self.network.copy()
            nudged.matrix(layer)[row, neuron] += nudge
            errors.append(_visit(nudged, self.settings, self.classes, self.inputs, self.label)[1])
        return (errors[0] - errors[1]) / (2 * NUDGE)


def trace(
    network: Network,
    settings: Settings,
    classes: int,
    inputs: Floats,
    label: int,
    rate: float,
    velocity: Floats,
) -> Trace:
    """Let the kernels learn one example on copies of the network, and keep all that they wrote."""
    before, after, descended = (network.copy(np.float64) for _ in range(3))
    moving = aligned_zeros(velocity.shape, after.parameters.dtype)
    moving[:] = velocity
    runner, error = _visit(after, settings, classes, inputs, label, rate, moving)
    # A plain step at rate 1 moves each weight by exactly its gradient.
    _visit(descended, Settings(loss=settings.loss, head=settings.head), classes, inputs, label, 1.0)
    layers, work = range(len(network.layers)), runner.work
    sums, outputs, deltas = (
        [values[0] for values in _by_layer(network, buffer)]
        for buffer in (work.sums, work.outputs, work.deltas)
    )
    return Trace(
        before,
        settings,
        classes,
        label,
        rate,
        work.outputs[0, : network.inputs],
        runner.targets[label, : network.sizes[-1]],
        sums,
        outputs,
        error,
        deltas,
        [before.matrix(layer) - descended.matrix(layer) for layer in layers],
        [network.matrix(layer, velocity).copy() for layer in layers],
        [after.matrix(layer) for layer in layers],
    )


def _visit(
    network: Network,
    settings: Settings,
    classes: int,
    inputs: Floats,
    label: int,
    rate: float | None = None,
    velocity: Floats | None = None,
) -> tuple[Runner, float]:
    """Score one example, and learn it if there is a rate. Returns the error that is differentiated."""
    runner = Runner(network, classes, 1, Rule.of(settings))
    runner.prepare_to_learn(network.parameters if velocity is None else velocity)
    row = checked_inputs([inputs], network.inputs, network.parameters.dtype)
    rates = np.array([] if rate is None else [rate], np.float64)
    loss = float(runner.run(row, _FIRST, np.array([label], np.int32), rates).losses[0])
    return runner, loss if runner.rule.cross_entropy else loss * network.sizes[-1] / 2


def _by_layer(network: Network, buffer: Floats) -> list[Floats]:
    return [buffer[:, layer["outputs_at"] : layer["outputs_at"] + layer["size"]] for layer in network.table]
