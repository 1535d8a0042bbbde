"""The Python side of a sweep: its buffers and its threads."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import typeof

from mlp_engine import threads
from mlp_engine.compiled import address_of, entry_point
from mlp_engine.errors import MlpError
from mlp_engine.examples import check_finite, empty_source
from mlp_engine.layout import (
    BLOCK,
    LANES,
    LAYOUT,
    PANEL,
    Floats,
    Indices,
    Kit,
    Net,
    Results,
    Rule,
    Scratch,
    Shape,
    Source,
    Span,
    Workspace,
    aligned_zeros,
    padded,
    stride_for,
)
from mlp_engine.optimizers import EXAMPLES, Optimizer, Step, tick
from mlp_engine.simd.calls import reference_type
from mlp_engine.sweep import COUNTERS, NOT_FINITE, PARTS, PATIENCE, launch, sweep

SCORING_BATCH = 192
MAX_BATCH_CELLS = 2**27
SCORING_CELLS = 2**22  # A very wide network is scored in smaller batches.
# What is worth a thread: multiplications of a sweep, and the multiplications and examples of each batch.
THREAD_SWEEP, THREAD_BATCH, THREAD_EXAMPLES = 15_000_000, 750_000, 8

NO_STEPS = np.empty((0, len(Step._fields)))
_ANSWERING = Rule()
_ONE_VISIT = Span(0, 1, NO_STEPS, 0)
_NO_LOSSES = np.empty(0)


class Runner:
    """Sweeps one network over sources, in batches of at most `rows`. It learns if it has an optimiser."""

    def __init__(
        self,
        shape: Shape,
        parameters: Floats,
        rows: int,
        rule: Rule = _ANSWERING,
        optimizer: Optimizer | None = None,
    ) -> None:
        most = rule.batch_size if optimizer else min(SCORING_BATCH, SCORING_CELLS // shape.columns)
        batch, dtype = max(1, min(most, rows)), parameters.dtype
        if batch * shape.columns > MAX_BATCH_CELLS:
            raise MlpError(
                f"A batch of {batch:,} is too large here. Use {MAX_BATCH_CELLS // shape.columns:,} or less."
            )
        self.shape = shape
        self._outputs = shape.sizes[-1]
        self._dtype = dtype
        self._optimizer = optimizer
        self._launch, empty = _compiled_for(dtype)
        self._no_floats = empty.net.state
        rows = max(2, batch) if optimizer else batch  # Online learning keeps the example before, too.
        sums, outputs, deltas = aligned_zeros((3, rows, shape.columns), dtype)
        self.work = Workspace(sums, outputs, deltas, np.empty((rows, shape.columns), np.int32))
        self.kit = Kit(
            empty.address,
            Net(shape.table, parameters, optimizer.state if optimizer else self._no_floats),
            rule._replace(batch_size=batch),
            self.work,
            self._scratch_for(1, batch) if optimizer else empty.scratch,
            np.zeros(COUNTERS, np.int64),
        )

    @property
    def rule(self) -> Rule:
        return self.kit.rule

    @property
    def most_sharers(self) -> int:
        """Over how many threads it would pay to spread a batch that is learned."""
        batch = self.rule.batch_size
        return min(self.shape.weight_count * batch // THREAD_BATCH, batch // THREAD_EXAMPLES)

    def follow(self, rule: Rule) -> None:
        """Learn by another rule, in batches of the same size."""
        self.kit = self.kit._replace(rule=rule._replace(batch_size=self.rule.batch_size))

    def answer(self, source: Source) -> tuple[Indices, Floats]:
        """The class chosen for each of the source's rows, and the outputs."""
        visits = len(source.order)
        guesses = np.empty(visits, np.int32)
        outputs = np.empty((visits, self._outputs), self._dtype)
        results = Results(guesses, np.empty(visits) if len(source.labels) else _NO_LOSSES, outputs)
        if visits == 1:  # A small network takes less time than the lines that this leaves out.
            self.run_alone(source, results, _ONE_VISIT)
        else:
            self.run(source, results, Span(0, visits, NO_STEPS, 0))
        return guesses, outputs

    def learn_batch(self, source: Source, rate: float) -> Results:
        """One update from all of the source's rows, which must fit a batch."""
        assert self._optimizer is not None and len(source.order) <= self.rule.batch_size
        results, clock = self.room_for(len(source.order)), self._optimizer.clock
        steps = np.array([tick(clock, self.rule, rate)], np.float64)
        self.run(source, results, Span(0, len(source.order), steps, int(clock[EXAMPLES])))
        clock[EXAMPLES] += len(source.order)
        return results

    def room_for(self, visits: int) -> Results:
        """Results without the outputs."""
        return Results(np.empty(visits, np.int32), np.empty(visits), self._no_floats)

    def by_layer(self, buffer: Floats) -> list[Floats]:
        """Each layer's columns of a buffer of the workspace."""
        return [
            buffer[:, layer["outputs_at"] : layer["outputs_at"] + layer["size"]] for layer in self.shape.table
        ]

    def run(self, source: Source, results: Results, span: Span) -> None:
        """Make the visits of `span`, on as many threads as pay."""
        parts = self.shape.weight_count * (span.stop - span.start) // THREAD_SWEEP
        if parts < 2:
            self.run_alone(source, results, span)
        elif len(span.steps):
            self._share_batches(source, results, span, min(parts, threads.available()))
        else:
            self._share_rows(source, results, span, min(parts, threads.available()))

    def run_alone(self, source: Source, results: Results, span: Span) -> None:
        self._launch(self.kit, source, results, span)
        counters = self.kit.counters
        if counters[NOT_FINITE]:
            counters[NOT_FINITE] = 0
            check_finite(source.values)

    def _share_rows(self, source: Source, results: Results, span: Span, parts: int) -> None:
        """Answers do not depend on each other, so each thread takes its own rows."""
        visits = span.stop - span.start

        def score_part(part: int) -> None:
            runner = (
                Runner(self.shape, self.kit.net.parameters, self.rule.batch_size, self.rule) if part else self
            )
            start = span.start + visits * part // parts
            stop = span.start + visits * (part + 1) // parts
            runner.run_alone(source, results, Span(start, stop, NO_STEPS, 0))

        threads.map_jobs(score_part, range(parts))

    def _share_batches(self, source: Source, results: Results, span: Span, parts: int) -> None:
        """Each batch needs the weights that the last one left, so the threads work on one at a time."""
        parts = min(parts, self.most_sharers)
        if parts < 2:
            self.run_alone(source, results, span)
            return
        if len(self.kit.scratch.inputs) < parts:
            self.kit = self.kit._replace(scratch=self._scratch_for(parts, self.rule.batch_size))
        kit = self.kit._replace(counters=np.zeros(COUNTERS, np.int64))
        kit.counters[PARTS] = parts
        kit.counters[PATIENCE] = _patience(self.shape.weight_count * self.rule.batch_size)
        threads.until_done(lambda: self._launch(kit, source, results, span), parts)

    def _scratch_for(self, parts: int, batch: int) -> Scratch:
        sizes, dtype = self.shape.sizes, self._dtype
        widest = max(sizes[1:])
        turned = padded(max(sizes[2:], default=0)) if batch > 1 else 0
        return Scratch(
            aligned_zeros((parts, turned, stride_for(min(PANEL, widest))), dtype),
            aligned_zeros((parts, BLOCK, stride_for(batch)), dtype),
            np.empty((parts, BLOCK, padded(batch) + LANES), np.int32),
            aligned_zeros((parts, BLOCK, stride_for(widest)), dtype),
        )


def _patience(multiplications: int) -> int:
    """Turns of the waiting loop that a batch may take. Any longer, and another thread has lost its core."""
    return 100_000 + multiplications // 100


@cache
def _compiled_for(dtype: np.dtype[Any]) -> tuple[Callable[[Kit, Source, Results, Span], bool], Kit]:
    """The sweep for this kind of float, and a kit of empty stand-ins for what a call does not need."""
    stack, table = np.empty((1, 0, 0), dtype), np.empty(0, LAYOUT)
    matrix = stack[0]
    scratch = Scratch(stack, stack, stack.astype(np.int32), stack)
    net = Net(table, matrix.ravel(), matrix)
    work = Workspace(matrix, matrix, matrix, scratch.picks[0])
    kit = Kit(0, net, Rule(), work, scratch, np.empty(0, np.int64))
    source = empty_source(dtype)
    rest = Results(source.order, _NO_LOSSES, matrix), _ONE_VISIT
    address = address_of(sweep, reference_type(kit), reference_type(source), *map(typeof, rest))
    return entry_point(launch, dtype, kit, source, *rest), kit._replace(address=address)
