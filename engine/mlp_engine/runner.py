"""The Python side of a sweep: its buffers and its threads."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine import threads
from mlp_engine.compiled import entry_point
from mlp_engine.errors import MlpError
from mlp_engine.examples import check_finite, target_rows
from mlp_engine.layout import (
    BLOCK,
    LANES,
    LAYER,
    PANEL,
    PARTS,
    Floats,
    Indices,
    Rule,
    Scratch,
    Workspace,
    aligned_zeros,
    padded,
    stride_for,
)
from mlp_engine.sweep import COUNTERS, NOT_FINITE, PATIENCE, Net, Results, Source, sweep

if TYPE_CHECKING:
    from mlp_engine.network import Network

SCORING_BATCH = 192
MAX_BATCH_CELLS = 2**27
# In multiplications: what a batch must hold to be worth sharing, and a sweep to be worth a thread.
SHARED_BATCH, SHARED_SCORING, SHARED_SWEEP = 1_500_000, 100_000, 30_000_000

_SCORING = Rule(False, SCORING_BATCH, 0.0, 0.0)
_NO_PIXELS, _NO_INDICES, _NO_NUMBERS = np.empty((0, 0), np.uint8), np.empty(0, np.int32), np.empty(0)


class Runner:
    """Runs one network over inputs from `as_rows`. Without a `rule` it is sized for scoring `rows` rows."""

    def __init__(self, network: Network, classes: int, rows: int, rule: Rule = _SCORING) -> None:
        self.rule = rule._replace(batch_size=max(1, min(rule.batch_size, rows)))
        dtype, batch = network.parameters.dtype, self.rule.batch_size
        self.targets = target_rows(classes, network.sizes[-1], dtype)
        self._sizes, self._weight_count = network.sizes, network.parameter_count
        self._net = Net(network.table, network.parameters, network.parameters)  # Scoring has no velocity.

        columns = stride_for(int(network.table[-1]["outputs_at"]) + network.sizes[-1] + LANES)
        if batch * columns > MAX_BATCH_CELLS:
            raise MlpError(
                f"A batch of {batch:,} is too large here. Use {MAX_BATCH_CELLS // columns:,} or less."
            )
        sums, outputs, deltas = aligned_zeros((3, batch, columns), dtype)
        self.work = Workspace(sums, outputs, deltas, np.empty((batch, columns), np.int32))
        self._sweep, self._no_values, self._scratch = _compiled_for(dtype)

    def prepare_to_learn(self, velocity: Floats) -> None:
        self._net = self._net._replace(velocity=velocity)
        widest, batch, dtype = max(self._sizes[1:]), self.rule.batch_size, velocity.dtype
        turned = padded(max(self._sizes[2:], default=0)) if batch > 1 else 0
        self._scratch = Scratch(
            aligned_zeros((PARTS, turned, stride_for(min(PANEL, widest))), dtype),
            aligned_zeros((PARTS, BLOCK, stride_for(batch)), dtype),
            np.empty((PARTS, BLOCK, padded(batch) + LANES), np.int32),
            aligned_zeros((PARTS, BLOCK, stride_for(widest)), dtype),
        )

    def run(
        self,
        inputs: NDArray[Any],
        order: Indices,
        labels: Indices = _NO_INDICES,
        rates: NDArray[np.float64] = _NO_NUMBERS,
        keep_outputs: bool = False,
    ) -> Results:
        """Visit inputs[order]. With a label for each visit, score; with a rate for each batch too, learn."""
        visits, no_values = len(order), self._no_values
        outputs = np.empty((visits, self._sizes[-1]), no_values.dtype) if keep_outputs else no_values
        results = Results(np.empty(visits, np.int32), np.empty(len(labels)), outputs)
        pixels, values = (inputs, no_values) if inputs.itemsize == 1 else (_NO_PIXELS, inputs)
        source = Source(pixels, values, order, labels, self.targets, rates)
        counters = np.zeros(COUNTERS, np.int64)
        arguments = self._net, self.work, self._scratch, source, results, self.rule, counters
        if self._weight_count * visits >= SHARED_SWEEP and self._worth_sharing(learning=len(rates) > 0):
            counters[PATIENCE] = _patience(self._weight_count * self.rule.batch_size)
            threads.until_done(lambda: self._sweep(*arguments))
        else:
            self._sweep(*arguments)
        if counters[NOT_FINITE]:
            check_finite(inputs)
        return results

    def _worth_sharing(self, learning: bool) -> bool:
        batch, least = self.rule.batch_size, SHARED_BATCH if learning else SHARED_SCORING
        return threads.MOST > 1 and batch > 1 and self._weight_count * batch >= least


def _patience(multiplications: int) -> int:
    """Turns of the waiting loop that a batch may take. Any longer, and the other thread has lost its core."""
    return 100_000 + multiplications // 100


@cache
def _compiled_for(dtype: np.dtype[Any]) -> tuple[Callable[..., bool], Floats, Scratch]:
    """The sweep for this kind of float, with empty stand-ins for a matrix and for the scratch."""
    stack = np.empty((1, 0, 0), dtype)
    matrix, scratch = stack[0], Scratch(stack, stack, stack.astype(np.int32), stack)
    net = Net(np.empty(0, LAYER), matrix.ravel(), matrix.ravel())
    work = Workspace(matrix, matrix, matrix, scratch.users[0])
    source = Source(_NO_PIXELS, matrix, _NO_INDICES, _NO_INDICES, matrix, _NO_NUMBERS)
    results, counters = Results(_NO_INDICES, _NO_NUMBERS, matrix), np.empty(0, np.int64)
    return entry_point(sweep, net, work, scratch, source, results, _SCORING, counters), matrix, scratch
