"""The Python side of a sweep: its buffers and its threads."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine import threads
from mlp_engine.errors import MlpError
from mlp_engine.examples import check_finite, target_rows
from mlp_engine.layout import (
    BLOCK,
    LANES,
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
from mlp_engine.sweep import NOT_FINITE, PATIENCE, Net, Results, Source, sweep

if TYPE_CHECKING:
    from mlp_engine.network import Network

SCORING_BATCH = 192
MAX_BATCH_CELLS = 2**27
# In multiplications: what a batch must hold to be worth sharing, and a sweep to be worth a thread.
SHARED_BATCH, SHARED_SCORING, SHARED_SWEEP = 1_500_000, 100_000, 30_000_000

_NO_PIXELS, _NO_INDICES, _NO_RATES = np.empty((0, 0), np.uint8), np.empty(0, np.int32), np.empty(0)


@cache
def _nothing(dtype: np.dtype[Any]) -> tuple[Floats, Scratch]:
    """Stand-ins for a matrix and for the scratch, where a sweep has no use for them."""
    floats = np.empty((1, 0, 0), dtype)
    return floats[0], Scratch(floats, floats, floats.astype(np.int32), floats)


class Runner:
    """Runs one network over checked inputs. Without a `rule` it is sized for scoring `rows` rows."""

    def __init__(self, network: Network, classes: int, rows: int, rule: Rule | None = None) -> None:
        self.network = network
        rule = rule or Rule(False, SCORING_BATCH, 0.0, 0.0)
        self.rule = rule._replace(batch_size=max(1, min(rule.batch_size, rows)))
        dtype, batch = network.parameters.dtype, self.rule.batch_size
        self.targets = target_rows(classes, network.sizes[-1], dtype)
        self.velocity = network.parameters  # Never touched unless a caller that learns replaces it.
        self._no_values, self._scratch = _nothing(dtype)

        columns = stride_for(int(network.table[-1]["outputs_at"]) + network.sizes[-1] + LANES)
        if batch * columns > MAX_BATCH_CELLS:
            raise MlpError(
                f"A batch of {batch:,} is too large here. Use {MAX_BATCH_CELLS // columns:,} or less."
            )
        sums, outputs, deltas = aligned_zeros((3, batch, columns), dtype)
        self.work = Workspace(sums, outputs, deltas, np.empty((batch, columns), np.int32))

    def prepare_to_learn(self, velocity: Floats) -> None:
        self.velocity = velocity
        sizes, batch, dtype = self.network.sizes, self.rule.batch_size, velocity.dtype
        panel = stride_for(min(PANEL, max(sizes[1:])))
        self._scratch = Scratch(
            aligned_zeros((PARTS, padded(max(sizes[2:], default=0)), panel), dtype),
            aligned_zeros((PARTS, BLOCK, stride_for(batch)), dtype),
            np.empty((PARTS, BLOCK, padded(batch) + LANES), np.int32),
            aligned_zeros((PARTS, BLOCK, stride_for(max(sizes[1:]))), dtype),
        )

    def run(
        self,
        inputs: NDArray[Any],
        order: Indices,
        labels: Indices = _NO_INDICES,
        rates: NDArray[np.float64] = _NO_RATES,
        keep_outputs: bool = False,
    ) -> Results:
        """Visit inputs[order]. With a label for each visit, score; with a rate for each batch too, learn."""
        network, visits = self.network, len(order)
        outputs = (
            np.empty((visits, network.sizes[-1]), self._no_values.dtype) if keep_outputs else self._no_values
        )
        results = Results(np.empty(visits, np.int32), np.empty(len(labels)), outputs)
        pixels, values = (inputs, self._no_values) if inputs.dtype == np.uint8 else (_NO_PIXELS, inputs)
        if not inputs.flags.writeable:
            pixels, values = _as_writable(pixels), _as_writable(values)
        net = Net(network.table, network.parameters, self.velocity)
        source = Source(pixels, values, order, labels, self.targets, rates)
        size, batch = network.parameter_count, self.rule.batch_size
        worthwhile = size * batch >= (SHARED_BATCH if len(rates) else SHARED_SCORING)
        shared = threads.MOST > 1 and batch > 1 and worthwhile and size * visits >= SHARED_SWEEP
        counters = np.zeros(NOT_FINITE + 1, np.int64)
        arguments = net, self.work, self._scratch, source, results, self.rule, counters
        if shared:
            counters[PATIENCE] = _patience(size * batch)
            threads.until_done(lambda: sweep(*arguments))
        else:
            sweep(*arguments)
        if counters[NOT_FINITE]:
            check_finite(inputs)
        return results


def _patience(multiplications: int) -> int:
    """Turns of the waiting loop that a batch may take. Any longer, and the other thread has lost its core."""
    return 100_000 + multiplications // 100


class _Alias:
    def __init__(self, array: NDArray[Any]) -> None:
        self.array = array  # Keeps the memory alive.
        self.__array_interface__ = array.__array_interface__ | {"data": (array.ctypes.data, False)}


def _as_writable(array: NDArray[Any]) -> NDArray[Any]:
    """The same memory. Sweeps only read it, but numba would compile them again for a read-only type."""
    return np.asarray(_Alias(array))
