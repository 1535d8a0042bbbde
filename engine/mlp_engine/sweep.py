"""One compiled sweep through a list of examples, which predicts, scores or learns."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine
from mlp_engine.kernels import backward, forward, loss, output_deltas, update
from mlp_engine.layout import LANES, PARTS, Floats, Indices, Rule, Scratch, Workspace
from mlp_engine.simd.atomics import count_up, count_up_from, read_counter
from mlp_engine.simd.vectors import load_some, prefetch, store, total, zeros
from mlp_engine.simd.views import columns, weights_in, window

# Places in the counters that a sweep's threads share, a cache line apart.
CLAIMED, DONE, PATIENCE, NOT_FINITE, COUNTERS = 0, 8, 16, 17, 18


class Net(NamedTuple):
    layers: NDArray[np.void]
    parameters: Floats
    velocity: Floats


class Source(NamedTuple):
    """Examples are either pixels or values; the other array is empty. So both share one compilation."""

    pixels: NDArray[np.uint8]
    values: Floats
    order: Indices  # The rows to visit.
    labels: Indices  # For each visit. Empty to predict only.
    targets: Floats  # The outputs wanted for each label.
    rates: NDArray[np.float64]  # For each batch. Empty to leave the weights alone.


class Results(NamedTuple):
    """For each visit, from before the weights moved."""

    guesses: Indices
    losses: NDArray[np.float64]
    outputs: Floats  # Empty if not wanted.


@kernel
def sweep(
    net: Net,
    work: Workspace,
    scratch: Scratch,
    source: Source,
    results: Results,
    rule: Rule,
    counters: NDArray[np.int64],
) -> bool:
    """Each batch is propagated, then its weights are updated.

    With some PATIENCE, each of those stages is cut into PARTS tasks, and several threads may call
    this at once. Each takes the next task, and since no sum is shared between two tasks, it does not
    matter who does which. One that tires of waiting returns False; the others can finish without it.
    """
    shared, learning = counters[PATIENCE] > 0, len(source.rates) > 0
    task = -1
    while True:
        task = _claim(counters) if shared else task + 1
        if task < 0:
            return False
        stage, part = divmod(task, PARTS) if shared else (task, 0)
        batch, updating = divmod(stage, 2) if learning else (stage, 0)
        start = batch * rule.batch_size
        size = min(rule.batch_size, len(source.order) - start)
        if size <= 0:
            count_up(counters, DONE)
            return True
        room = _share(scratch, part if learning else 0)
        first, last = (size * part // PARTS, size * (part + 1) // PARTS) if shared else (0, size)
        if updating:
            _update(net, _rows(work, 0, size), room, source.rates[batch], rule, part, PARTS if shared else 1)
        elif first < last:
            rows = _rows(work, first, last - first)
            if not _fetch(source, start + first, rows.outputs):
                counters[NOT_FINITE] = 1
            _forward(net, rows)
            _judge(net.layers[len(net.layers) - 1], rows, source, results, rule, start + first)
            if learning:
                _backward(net, rows, room, rule)
        if shared:
            count_up(counters, DONE)


@routine
def _claim(counters: NDArray[np.int64]) -> int:
    """The next task, once all those of earlier stages are done, or -1 if that takes too long."""
    for _ in range(counters[PATIENCE]):
        task = read_counter(counters, CLAIMED)
        if read_counter(counters, DONE) >= task - task % PARTS and count_up_from(counters, CLAIMED, task):
            return task  # type: ignore[no-any-return]
    return -1


@routine
def _share(scratch: Scratch, part: int) -> Scratch:
    return Scratch(scratch.weights[part], scratch.inputs[part], scratch.users[part], scratch.gradients[part])


@routine
def _rows(work: Workspace, first: int, count: int) -> Workspace:
    width = work.sums.shape[1]
    return Workspace(
        window(work.sums, first, count, 0, width),
        window(work.outputs, first, count, 0, width),
        window(work.deltas, first, count, 0, width),
        window(work.picks, first, count, 0, width),
    )


@routine
def _fetch(source: Source, start: int, inputs: Floats) -> bool:
    """Copy examples into the workspace, and have memory start on later ones. Says if all are finite."""
    pixels, values = source.pixels, source.values
    features = max(pixels.shape[1], values.shape[1])
    ahead = 2 if features > 8 * LANES else 16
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
def _forward(net: Net, work: Workspace) -> None:
    for index in range(len(net.layers)):
        layer = net.layers[index]
        before = columns(work.outputs, layer.inputs_at, layer.inputs + 1)
        picks = columns(work.picks, layer.inputs_at, layer.rows + LANES)
        z = columns(work.sums, layer.outputs_at, layer.width)
        a = columns(work.outputs, layer.outputs_at, layer.width)
        forward(layer, before, weights_in(net.parameters, layer), z, a, picks)


@routine
def _judge(head: Any, work: Workspace, source: Source, results: Results, rule: Rule, start: int) -> None:
    a = columns(work.outputs, head.outputs_at, head.width)
    delta = columns(work.deltas, head.outputs_at, head.width)
    for example in range(a.shape[0]):
        visit = start + example
        results.guesses[visit] = _guess(a, example, head.size, source.targets.shape[0])
        for j in range(results.outputs.shape[1]):
            results.outputs[visit, j] = a[example, j]
        if len(source.labels):
            label = source.labels[visit]
            results.losses[visit] = loss(head, a, example, source.targets, label, rule.cross_entropy)
            output_deltas(head, a, delta, example, source.targets, label, rule.cross_entropy)


@routine
def _backward(net: Net, work: Workspace, scratch: Scratch, rule: Rule) -> None:
    for index in range(len(net.layers) - 1, 0, -1):
        layer, after = net.layers[index - 1], net.layers[index]
        a = columns(work.outputs, layer.outputs_at, layer.width)
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        delta_after = columns(work.deltas, after.outputs_at, after.size)
        picks = columns(work.picks, after.outputs_at, after.width + LANES)
        backward(layer, a, delta, weights_in(net.parameters, after), delta_after, rule, scratch, picks)


@routine
def _update(
    net: Net, work: Workspace, scratch: Scratch, rate: float, rule: Rule, part: int, parts: int
) -> None:
    for index in range(len(net.layers) - 1, -1, -1):  # The last layers are still in the cache.
        layer = net.layers[index]
        before = columns(work.outputs, layer.inputs_at, layer.inputs + 1)
        picks = columns(work.picks, layer.inputs_at, layer.rows + LANES)
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        weights, velocity = weights_in(net.parameters, layer), weights_in(net.velocity, layer)
        update(layer, weights, velocity, before, delta, rate, rule, scratch, picks, part, parts)


@routine
def _guess(a: Any, example: int, outputs: int, classes: int) -> int:
    """The largest output wins. With fewer outputs than classes, they are the bits of the class's number."""
    guess, best = 0, a[example, 0]
    for j in range(outputs):
        output = a[example, j]
        if outputs < classes:
            guess = 2 * guess + (output > 0.5)
        elif output > best:
            guess, best = j, output
    return guess
