"""One compiled sweep through a list of examples, which predicts, scores or learns."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine
from mlp_engine.kernels import backward, forward, loss, output_deltas, update
from mlp_engine.layout import LANES, Floats, Indices, Rule, Workspace
from mlp_engine.simd.atomics import count_up, count_up_from, read_counter
from mlp_engine.simd.vectors import load, load_bytes, prefetch, store
from mlp_engine.simd.views import weights_in, window

CLAIMED, DONE, PATIENCE = 0, 8, 16  # Of `tasks`, a cache line apart.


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
    source: Source,
    results: Results,
    rule: Rule,
    parts: int,
    tasks: NDArray[np.int64],
) -> bool:
    """Each batch is propagated in `parts` tasks, then its weights are updated in as many.

    Any number of threads may call this at once. Each takes the next task, and since no sum is
    shared between two tasks, it does not matter who does which. Returns False on growing
    tired of waiting for another thread, which can finish alone.
    """
    visits = len(source.order)
    phases = 2 if len(source.rates) else 1
    task = -1
    while True:
        task = _claim(tasks, parts) if parts > 1 else task + 1
        if task < 0:
            return False
        stage, part = task // parts, task % parts
        batch = stage // phases
        start = batch * rule.batch_size
        size = min(rule.batch_size, visits - start)
        if size <= 0:
            count_up(tasks, DONE)
            return True
        if stage % phases:
            for index in range(len(net.layers)):
                layer = net.layers[index]
                before = window(work.outputs, 0, size, layer.inputs_at, layer.inputs + 1)
                delta = window(work.deltas, 0, size, layer.outputs_at, layer.width)
                weights, velocity = weights_in(net.parameters, layer), weights_in(net.velocity, layer)
                update(layer, weights, velocity, before, delta, source.rates[batch], rule, work, part, parts)
        else:
            first = size * part // parts
            count = size * (part + 1) // parts - first
            if count:
                _fetch(source, start + first, window(work.outputs, first, count, 0, net.layers[0].outputs_at))
                _propagate(net, work, source, results, rule, start + first, first, count)
        if parts > 1:
            count_up(tasks, DONE)


@routine
def _claim(tasks: NDArray[np.int64], parts: int) -> int:
    """The next task, once all those of earlier stages are done, or -1 if that takes too long."""
    for _ in range(tasks[PATIENCE]):
        task = read_counter(tasks, CLAIMED)
        if read_counter(tasks, DONE) >= task & -parts and count_up_from(tasks, CLAIMED, task):
            return task  # type: ignore[no-any-return]
    return -1


@routine
def _fetch(source: Source, start: int, inputs: Floats) -> None:
    """Copy examples into the workspace, and have memory start on those that come next."""
    pixels, values = source.pixels, source.values
    features = max(pixels.shape[1], values.shape[1])
    whole = features // LANES * LANES
    shade = inputs.dtype.type(1 / 255)
    for example in range(inputs.shape[0]):
        row = source.order[start + example]
        soon = source.order[min(start + example + 2, len(source.order) - 1)]
        if pixels.shape[1]:
            for i in range(0, whole, LANES):
                prefetch(pixels, soon, i)
                store(inputs, example, i, load_bytes(pixels, row, i, inputs) * shade)
        else:
            for i in range(0, whole, LANES):
                prefetch(values, soon, i)
                store(inputs, example, i, load(values, row, i))
            prefetch(values, soon, features - 1)
        for i in range(whole, features):
            inputs[example, i] = pixels[row, i] * shade if pixels.shape[1] else values[row, i]


@routine
def _propagate(
    net: Net,
    work: Workspace,
    source: Source,
    results: Results,
    rule: Rule,
    start: int,
    first: int,
    count: int,
) -> None:
    """Forward through the layers and, when learning, the blame back again."""
    for index in range(len(net.layers)):
        layer = net.layers[index]
        before = window(work.outputs, first, count, layer.inputs_at, layer.inputs + 1)
        picks = window(work.picks, first, count, layer.inputs_at, layer.outputs_at - layer.inputs_at)
        z = window(work.sums, first, count, layer.outputs_at, layer.width)
        a = window(work.outputs, first, count, layer.outputs_at, layer.width)
        forward(layer, before, weights_in(net.parameters, layer), z, a, picks)

    delta = window(work.deltas, first, count, layer.outputs_at, layer.width)
    for example in range(count):
        visit = start + example
        results.guesses[visit] = _guess(a, example, layer.size, source.targets.shape[0])
        for j in range(results.outputs.shape[1]):
            results.outputs[visit, j] = a[example, j]
        if len(source.labels):
            label = source.labels[visit]
            results.losses[visit] = loss(layer, a, example, source.targets, label, rule.cross_entropy)
            output_deltas(layer, a, delta, example, source.targets, label, rule.cross_entropy)

    for index in range(len(net.layers) - 1 if len(source.rates) else 0, 0, -1):
        layer, weights_after, delta_after = net.layers[index - 1], weights_in(net.parameters, layer), delta
        a = window(work.outputs, first, count, layer.outputs_at, layer.width)
        delta = window(work.deltas, first, count, layer.outputs_at, layer.width)
        backward(layer, a, delta, weights_after, delta_after)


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
