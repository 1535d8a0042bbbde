"""Where a network's numbers lie in memory.

A layer's weights are a matrix with a row for each input and a column for each neuron. The biases
are one more row, whose input is always 1. Rows are padded with zeros to whole vectors.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp_engine.settings import HEADS, Settings

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.int32]
Numbers = NDArray[np.float64]
Record = Any  # An item of a structured array. Compiled code reads its fields as attributes.

LANES = 16  # The same on every CPU, so that sums are taken in the same order.
BLOCK = 48  # Rows of weights that are updated together, few enough to stay in the cache.
PANEL = 192  # Rows of weights that are turned over together for the backward pass.
STEP, SIGMOID, TANH, LINEAR, RELU, SILU, SOFTMAX = range(len(HEADS))


class Layout(NamedTuple):
    """A layer, as compiled code sees it."""

    inputs: int
    size: int
    rows: int  # The inputs and the bias, padded.
    width: int  # The size, padded.
    stride: int  # From one row of weights to the next.
    weights_at: int  # In the flat parameters.
    inputs_at: int  # This and the next are columns of the Workspace.
    outputs_at: int
    sparse: bool  # Whether enough of its inputs may be 0 to be worth looking for.
    steepness: float
    activation: int


LAYOUT = np.dtype(list(Layout.__annotations__.items()), align=True)


class Shape(NamedTuple):
    """What the networks with the same layers have in common."""

    table: NDArray[np.void]  # A LAYOUT for each.
    sizes: tuple[int, ...]  # The inputs, then the layers.
    length: int  # Of the padded parameters.
    weight_count: int  # How many of those are real.
    columns: int  # Of a Workspace.


class Source(NamedTuple):
    """Examples as a sweep reads them. They are pixels or values, and the other array is empty."""

    pixels: NDArray[np.uint8]
    values: Floats
    order: Indices  # The rows to visit.
    labels: Indices  # Each row's place in the targets. Empty to predict only.
    targets: Floats  # Rows of the outputs that are wanted.
    weights: Numbers  # How much each row counts. Empty if all count the same.
    bits: bool  # The outputs spell a class's number in binary.


class Results(NamedTuple):
    """For each visit, from before the weights moved."""

    guesses: Indices
    losses: Numbers
    outputs: Floats  # Empty if not wanted.


class Workspace(NamedTuple):
    """A row for each example of a batch, with the layers side by side.

    A zero adds nothing to a sum and moves no weight, and most pixels and ReLU outputs are zero. So a
    product first lists where the other numbers of a row are: their count, then their places. Those
    lists are the `picks`. Online, one list serves an example's sums and the update of the example before.
    """

    sums: Floats
    outputs: Floats
    deltas: Floats
    picks: Indices


class Scratch(NamedTuple):
    """Room that learning needs along the way. A sweep has a stack of each matrix, one for each thread."""

    weights: Floats  # A PANEL of weights, transposed.
    inputs: Floats  # A BLOCK of a layer's inputs, transposed: a column for each example.
    picks: Indices  # In which examples each of those inputs is not zero.
    gradients: Floats  # For the same BLOCK.


class Rule(NamedTuple):
    """How errors are measured and weights move."""

    cross_entropy: bool = False
    batch_size: int = 1
    adam: bool = False
    momentum: float = 0.0  # For Adam, β₁.
    beta2: float = 0.0
    l2: float = 0.0
    shrink: float = 0.0
    dropout: float = 0.0
    seed: int = 0  # Of the dropout.

    @classmethod
    def of(cls, settings: Settings) -> "Rule":
        adam = settings.optimizer == "adam"
        return cls(
            settings.loss == "cross-entropy",
            int(settings.batch_size),
            adam,
            float(settings.beta1 if adam else settings.momentum),
            float(settings.beta2),
            float(settings.l2),
            float(settings.shrink),
            float(settings.dropout),
            int(settings.seed) % 2**63,
        )


class Net(NamedTuple):
    layers: NDArray[np.void]
    parameters: Floats
    state: Floats  # The optimiser's: rows that are laid out like the parameters.


class Kit(NamedTuple):
    """All that a sweep works with, apart from the examples."""

    address: int  # Of the compiled sweep.
    net: Net
    rule: Rule
    work: Workspace
    scratch: Scratch
    counters: NDArray[np.int64]


class Span(NamedTuple):
    """Which visits of a source's order to make."""

    start: int
    stop: int
    steps: Numbers  # A row with the fields of a Step for each batch. Empty to leave the weights alone.
    number: int  # Of the first of these examples, among all that were learned.


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def stride_for(count: int) -> int:
    """Rows a power of two apart would compete for the same few cache lines."""
    width = padded(count)
    return width + LANES if width % (8 * LANES) == 0 else width


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two."""
    count = math.prod(shape)
    spare = np.zeros(count + LANES, dtype)
    start = -spare.ctypes.data % 64 // dtype.itemsize
    return spare[start : start + count].reshape(shape)
