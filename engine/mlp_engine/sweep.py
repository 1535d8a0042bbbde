"""One compiled sweep through a list of examples, which predicts, scores or learns."""

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine, subroutine
from mlp_engine.layout import LANES, Kit, Results, Rule, Scratch, Source, Span, Workspace
from mlp_engine.optimizers import Step, is_plain
from mlp_engine.simd.atomics import count_up, count_up_from, read_counter
from mlp_engine.simd.calls import Reference, call_at, follow, refer_to
from mlp_engine.simd.layers import layer_at
from mlp_engine.simd.picks import pick_all
from mlp_engine.simd.products import Owed
from mlp_engine.simd.views import columns, replacing, window
from mlp_engine.stages import (
    backward_all,
    blame_outputs,
    fetch,
    forward_all,
    judge,
    update_all,
    update_all_online,
)

# Places in the counters that a sweep's threads share, a cache line apart.
CLAIMED, DONE, PARTS, PATIENCE, NOT_FINITE, COUNTERS = 0, 8, 16, 17, 18, 19

_with_batch_size = replacing(Rule, "batch_size")
_with_rule = replacing(Kit, "rule")


@kernel
def launch(kit: Kit, source: Source, results: Results, span: Span) -> bool:
    """The sweep, for Python to call."""
    return call_at(kit.address, refer_to(kit), refer_to(source), results, span)


@kernel
def sweep(kit: Reference, source: Reference, results: Results, span: Span) -> bool:
    """Each batch is propagated, then its weights are updated. Returns False if this thread gave up."""
    rule = follow(kit).rule
    if len(span.steps) and rule.batch_size == 1 and is_plain(rule):
        _one_by_one(kit, source, results, span)
        return True
    return _in_batches(kit, source, results, span)


@routine
def _propagate(
    kit: Kit,
    rows: Workspace,
    scratch: Scratch,
    source: Source,
    results: Results,
    span: Span,
    start: int,
    owed: Owed | None,
) -> None:
    """Take the visits from `start` forward and, if learning, their blame back."""
    net, rule, learning = kit.net, kit.rule, len(span.steps) > 0
    number = span.number + start - span.start
    head = layer_at(net.layers, len(net.layers) - 1)
    if not fetch(source, start, rows.outputs):
        kit.counters[NOT_FINITE] = 1
    forward_all(net, rows, rule.dropout if learning else 0.0, rule.seed, number, owed)
    judge(
        head, columns(rows.outputs, head.outputs_at, head.width), source, results, rule.cross_entropy, start
    )
    if learning:
        blame_outputs(head, rows, source, rule, start)
        backward_all(net, rows, scratch, rule, number)


@subroutine
def _in_batches(kit_at: Reference, source_at: Reference, results: Results, span: Span) -> bool:
    """With several PARTS, each stage is cut into that many tasks, and several threads may call this at once.

    Each takes the next task, and since no sum is shared between two tasks, it does not matter who
    does which. One that tires of waiting returns False; the others can finish without it.
    """
    kit, source = follow(kit_at), follow(source_at)
    counters, batch_size = kit.counters, kit.rule.batch_size
    parts, learning = max(1, counters[PARTS]), len(span.steps) > 0
    shared, task = parts > 1, -1
    while True:
        task = _claim(counters) if shared else task + 1
        if task < 0:
            return False
        stage, part = divmod(task, parts) if shared else (task, 0)
        batch, updating = divmod(stage, 2) if learning else (stage, 0)
        start = span.start + batch * batch_size
        size = min(batch_size, span.stop - start)
        if size <= 0:
            if shared:
                count_up(counters, DONE)
            return True
        scratch = _share(kit.scratch, part)
        first, last = (size * part // parts, size * (part + 1) // parts) if shared else (0, size)
        if updating:
            step = Step(span.steps[batch, 0], span.steps[batch, 1], span.steps[batch, 2])
            update_all(kit.net, _rows(kit.work, 0, size), scratch, step, kit.rule, part, parts)
        elif first < last:
            _propagate(
                kit, _rows(kit.work, first, last - first), scratch, source, results, span, start + first, None
            )
        if shared:
            count_up(counters, DONE)


@subroutine
def _one_by_one(kit_at: Reference, source_at: Reference, results: Results, span: Span) -> None:
    """Plain online learning has a copy of the kernels that is compiled for exactly one row.

    Its time goes on fetching weights, so each update waits for the next example, whose sums need many
    of the same ones. The two examples have a row of the workspace each, and the last gets row 0.
    """
    kit, source = follow(kit_at), follow(source_at)
    kit = _with_rule(kit, _with_batch_size(kit.rule, 1))
    scratch = _share(kit.scratch, 0)
    last = _rows(kit.work, 0, 1)
    rate = 0.0
    for index in range(len(kit.net.layers)):
        layer = layer_at(kit.net.layers, index)
        if not layer.sparse:
            pick_all(columns(last.picks, layer.inputs_at, layer.rows + LANES), layer.inputs + 1)
    for visit in range(span.start, span.stop):
        slot = (span.stop - 1 - visit) % 2
        own = _rows(kit.work, slot, 1)
        earlier = _rows(kit.work, 1 - slot, 1)
        row = Workspace(own.sums, own.outputs, own.deltas, last.picks)
        _propagate(
            kit, row, scratch, source, results, span, visit, Owed(earlier.outputs, earlier.deltas, rate)
        )
        rate = span.steps[visit - span.start, 0]
    update_all_online(kit.net, Owed(last.outputs, last.deltas, rate))


@routine
def _share(scratch: Scratch, part: int) -> Scratch:
    return Scratch(scratch.weights[part], scratch.inputs[part], scratch.picks[part], scratch.gradients[part])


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
