"""The stages of a batch, each through all the layers."""

from mlp_engine.compiled import routine
from mlp_engine.kernels import backward, drop, forward, loss, output_deltas, update, update_online
from mlp_engine.layout import LANES, Floats, Layout, Net, Results, Rule, Scratch, Source, Workspace
from mlp_engine.optimizers import Step
from mlp_engine.simd.blocks import block_count, block_of
from mlp_engine.simd.layers import layer_at
from mlp_engine.simd.products import Owed
from mlp_engine.simd.vectors import load_some, prefetch, store, total, zeros
from mlp_engine.simd.views import columns, weights_in, window

PREFETCH_INPUTS = 2048  # How far memory is asked to run ahead of the example in hand.


@routine
def fetch(source: Source, start: int, inputs: Floats) -> bool:
    """Copy examples into the workspace, and have memory start on later ones. Says if all are finite."""
    pixels, values = source.pixels, source.values
    features = max(pixels.shape[1], values.shape[1])
    ahead = max(2, min(16, PREFETCH_INPUTS // features))
    nothing = zeros(inputs)
    for example in range(inputs.shape[0]):
        row = source.order[start + example]
        soon = source.order[min(start + example + ahead, len(source.order) - 1)]
        if pixels.shape[1]:
            for i in range(0, features, LANES):
                store(inputs, example, i, load_some(pixels, row, i, inputs) * (1 / 255))
            prefetch(pixels, soon)
        else:
            for i in range(0, features, LANES):
                numbers = load_some(values, row, i, inputs)
                store(inputs, example, i, numbers)
                nothing += numbers - numbers
            prefetch(values, soon)
    return total(nothing) == 0  # type: ignore[no-any-return]


@routine
def forward_all(net: Net, work: Workspace, dropout: float, seed: int, number: int, owed: Owed | None) -> None:
    for index in range(len(net.layers)):
        layer = layer_at(net.layers, index)
        before = columns(work.outputs, layer.inputs_at, layer.inputs + 1)
        picks = columns(work.picks, layer.inputs_at, layer.rows + LANES)
        z = columns(work.sums, layer.outputs_at, layer.width)
        a = columns(work.outputs, layer.outputs_at, layer.width)
        forward(
            layer,
            before,
            weights_in(net.parameters, layer),
            z,
            a,
            picks,
            None if owed is None else _owed_to(layer, owed),
        )
        if dropout and index < len(net.layers) - 1:
            drop(layer, a, number, dropout, seed)


@routine
def judge(head: Layout, a: Floats, source: Source, results: Results, cross_entropy: bool, start: int) -> None:
    """Note the answer that each row of outputs gives, and its loss."""
    for example in range(a.shape[0]):
        visit = start + example
        results.guesses[visit] = _guess(a, example, head.size, source.bits)
        for j in range(results.outputs.shape[1]):
            results.outputs[visit, j] = a[example, j]
        if len(source.labels):
            label = source.labels[source.order[visit]]
            y = window(source.targets, label, 1, 0, head.size)
            results.losses[visit] = loss(head, a, example, y, label, cross_entropy)


@routine
def blame_outputs(head: Layout, work: Workspace, source: Source, rule: Rule, start: int) -> None:
    z = columns(work.sums, head.outputs_at, head.width)
    a = columns(work.outputs, head.outputs_at, head.width)
    delta = columns(work.deltas, head.outputs_at, head.width)
    for example in range(a.shape[0]):
        row = source.order[start + example]
        y = window(source.targets, source.labels[row], 1, 0, head.size)
        output_deltas(
            head, z, a, delta, example, y, source.weights[row] if len(source.weights) else 1.0, rule
        )


@routine
def backward_all(net: Net, work: Workspace, scratch: Scratch, rule: Rule, number: int) -> None:
    for index in range(len(net.layers) - 1, 0, -1):
        layer = layer_at(net.layers, index - 1)
        after = layer_at(net.layers, index)
        z = columns(work.sums, layer.outputs_at, layer.width)
        a = columns(work.outputs, layer.outputs_at, layer.width)
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        delta_after = columns(work.deltas, after.outputs_at, after.size)
        picks = columns(work.picks, after.outputs_at, after.width + LANES)
        backward(layer, z, a, delta, weights_in(net.parameters, after), delta_after, rule, scratch, picks)
        if rule.dropout:
            drop(layer, delta, number, rule.dropout, rule.seed)


@routine
def update_all(
    net: Net, work: Workspace, scratch: Scratch, step: Step, rule: Rule, part: int, parts: int
) -> None:
    for index in range(len(net.layers) - 1, -1, -1):  # The last layers are still in the cache.
        layer = layer_at(net.layers, index)
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        for number in range(part, block_count(layer), parts):
            block = block_of(layer, number, net.parameters, net.state, work.outputs, scratch.gradients)
            update(block, delta, step, rule, scratch)


@routine
def update_all_online(net: Net, owed: Owed) -> None:
    for index in range(len(net.layers)):
        layer = layer_at(net.layers, index)
        update_online(weights_in(net.parameters, layer), _owed_to(layer, owed))


@routine
def _owed_to(layer: Layout, owed: Owed) -> Owed:
    """One layer's part of the update that a network is owed."""
    before = columns(owed.before, layer.inputs_at, layer.inputs + 1)
    return Owed(before, columns(owed.delta, layer.outputs_at, layer.width), owed.rate)


@routine
def _guess(a: Floats, example: int, outputs: int, bits: bool) -> int:
    """The largest output wins, unless they are the bits of the class's number."""
    guess, best = 0, a[example, 0]
    for j in range(outputs):
        output = a[example, j]
        if bits:
            guess = 2 * guess + (output > 0.5)
        elif output > best:
            guess, best = j, output
    return guess
