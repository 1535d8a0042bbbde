"""One compiled sweep through a list of examples, which predicts, scores or learns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine, subroutine
from mlp_engine.kernels import backward, drop, forward, loss, output_deltas, update, update_online
from mlp_engine.layout import LANES, Floats, Numbers, Record, Results, Rule, Scratch, Source, Workspace
from mlp_engine.optimizers import Step, is_plain
from mlp_engine.simd.atomics import count_up, count_up_from, read_counter
from mlp_engine.simd.blocks import block_count, block_of
from mlp_engine.simd.vectors import load_some, prefetch, store, total, zeros
from mlp_engine.simd.views import columns, weights_in, window

# Places in the counters that a sweep's threads share, a cache line apart.
CLAIMED, DONE, PARTS, PATIENCE, NOT_FINITE, COUNTERS = 0, 8, 16, 17, 18, 19


class Net(NamedTuple):
    layers: NDArray[np.void]
    parameters: Floats
    state: Floats  # The optimiser's: rows that are laid out like the parameters.


class Span(NamedTuple):
    """Which visits of the source's order to make."""

    start: int
    stop: int
    steps: Numbers  # A row with the fields of a Step for each batch. Empty to leave the weights alone.
    number: int  # Of the first of these examples, among all that were learned.


@kernel
def sweep(
    net: Net,
    work: Workspace,
    scratch: Scratch,
    rule: Rule,
    counters: NDArray[np.int64],
    source: Source,
    results: Results,
    span: Span,
) -> bool:
    """Each batch is propagated, then its weights are updated.

    With several PARTS, each of those stages is cut into that many tasks, and several threads may call
    this at once. Each takes the next task, and since no sum is shared between two tasks, it does not
    matter who does which. One that tires of waiting returns False; the others can finish without it.
    """
    parts, learning = max(1, counters[PARTS]), len(span.steps) > 0
    shared, task = parts > 1, -1
    while True:
        task = _claim(counters) if shared else task + 1
        if task < 0:
            return False
        stage, part = divmod(task, parts) if shared else (task, 0)
        batch, updating = divmod(stage, 2) if learning else (stage, 0)
        start = span.start + batch * rule.batch_size
        size = min(rule.batch_size, span.stop - start)
        if size <= 0:
            if shared:
                count_up(counters, DONE)
            return True
        room = Scratch(
            scratch.weights[part], scratch.inputs[part], scratch.picks[part], scratch.gradients[part]
        )
        first, last = (size * part // parts, size * (part + 1) // parts) if shared else (0, size)
        if updating:
            step = Step(span.steps[batch, 0], span.steps[batch, 1], span.steps[batch, 2])
            if rule.batch_size == 1 and is_plain(rule):
                _update_online(net, work, step.rate)
            else:
                _update(net, _rows(work, 0, size), room, step, rule, part, parts)
        elif first < last:
            rows, number = _rows(work, first, last - first), span.number + batch * rule.batch_size + first
            if not _fetch(source, start + first, rows.outputs):
                counters[NOT_FINITE] = 1
            _forward(net, rows, rule.dropout if learning else 0.0, rule.seed, number)
            head = net.layers[len(net.layers) - 1]
            a = columns(rows.outputs, head.outputs_at, head.width)
            judge(head, a, source, results, rule.cross_entropy, start + first)
            if learning:
                _blame(head, rows, source, rule, start + first)
                _backward(net, rows, room, rule, number)
        if shared:
            count_up(counters, DONE)


@routine
def _claim(counters: NDArray[np.int64]) -> int:
    """The next task, once all those of earlier stages are done, or -1 if that takes too long."""
    for _ in range(counters[PATIENCE]):
        task = read_counter(counters, CLAIMED)
        ready = read_counter(counters, DONE) >= task - task % counters[PARTS]
        if ready and count_up_from(counters, CLAIMED, task):
            return task  # type: ignore[no-any-return]
    return -1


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
def _forward(net: Net, work: Workspace, dropout: float, seed: int, number: int) -> None:
    for index in range(len(net.layers)):
        layer = net.layers[index]
        before = columns(work.outputs, layer.inputs_at, layer.inputs + 1)
        picks = columns(work.picks, layer.inputs_at, layer.rows + LANES)
        z = columns(work.sums, layer.outputs_at, layer.width)
        a = columns(work.outputs, layer.outputs_at, layer.width)
        forward(layer, before, weights_in(net.parameters, layer), z, a, picks)
        if dropout and index < len(net.layers) - 1:
            drop(layer, a, number, dropout, seed)


@routine
def judge(head: Record, a: Floats, source: Source, results: Results, cross_entropy: bool, start: int) -> None:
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
def _blame(head: Record, work: Workspace, source: Source, rule: Rule, start: int) -> None:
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
def _backward(net: Net, work: Workspace, scratch: Scratch, rule: Rule, number: int) -> None:
    for index in range(len(net.layers) - 1, 0, -1):
        layer, after = net.layers[index - 1], net.layers[index]
        z = columns(work.sums, layer.outputs_at, layer.width)
        a = columns(work.outputs, layer.outputs_at, layer.width)
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        delta_after = columns(work.deltas, after.outputs_at, after.size)
        picks = columns(work.picks, after.outputs_at, after.width + LANES)
        backward(layer, z, a, delta, weights_in(net.parameters, after), delta_after, rule, scratch, picks)
        if rule.dropout:
            drop(layer, delta, number, rule.dropout, rule.seed)


@subroutine
def _update(
    net: Net, work: Workspace, scratch: Scratch, step: Step, rule: Rule, part: int, parts: int
) -> None:
    for index in range(len(net.layers) - 1, -1, -1):  # The last layers are still in the cache.
        layer = net.layers[index]
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        for number in range(part, block_count(layer), parts):
            block = block_of(layer, number, net.parameters, net.state, work.outputs, scratch.gradients)
            update(block, delta, step, rule, scratch)


@routine
def _update_online(net: Net, work: Workspace, rate: float) -> None:
    for index in range(len(net.layers) - 1, -1, -1):
        layer = net.layers[index]
        before = columns(work.outputs, layer.inputs_at, layer.inputs + 1)
        picks = columns(work.picks, layer.inputs_at, layer.rows + LANES)
        delta = columns(work.deltas, layer.outputs_at, layer.width)
        update_online(weights_in(net.parameters, layer), before, delta, rate, picks)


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
