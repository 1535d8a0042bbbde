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

LANES = 16  # The same on every CPU, so that sums are taken in the same order.
PARTS = 2  # A batch that is shared between threads is cut into this many tasks.
BLOCK = 48  # Rows of weights that are updated together, few enough to stay in the cache.
PANEL = 192  # Rows of weights that are turned over together for the backward pass.
STEP, SIGMOID, TANH, LINEAR, RELU, SOFTMAX = range(len(HEADS))

LAYER = np.dtype(
    [
        ("inputs", "i8"),
        ("size", "i8"),
        ("rows", "i8"),  # The inputs and the bias, padded.
        ("width", "i8"),  # The size, padded.
        ("stride", "i8"),  # From one row of weights to the next.
        ("weights_at", "i8"),  # In the flat parameters.
        ("inputs_at", "i8"),  # This and the next are columns of the Workspace.
        ("outputs_at", "i8"),
        ("activation", "i8"),
        ("steepness", "f8"),
    ]
)


class Workspace(NamedTuple):
    """A row for each example of a batch, with the layers side by side."""

    sums: Floats
    outputs: Floats
    deltas: Floats
    picks: Indices  # Which of each example's outputs are not zero.


class Scratch(NamedTuple):
    """Room that learning needs along the way. Each array has a matrix for each of the PARTS."""

    weights: Floats  # A PANEL of weights, transposed.
    inputs: Floats  # A BLOCK of a layer's inputs, transposed: a column for each example.
    users: Indices  # In which examples each of those inputs is not zero.
    gradients: Floats  # For the same BLOCK.


class Rule(NamedTuple):
    """How errors are measured and weights move."""

    cross_entropy: bool
    batch_size: int
    momentum: float
    l2: float

    @classmethod
    def of(cls, settings: Settings) -> "Rule":
        cross_entropy = settings.loss == "cross-entropy"
        return cls(cross_entropy, int(settings.batch_size), float(settings.momentum), float(settings.l2))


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
