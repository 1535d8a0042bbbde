"""Keeping what is known of a layer in registers, and out of the innermost loops."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import routine
from mlp_engine.layout import RELU, SIGMOID, SILU, Layout
from mlp_engine.simd.views import replacing

_knowing = replacing(Layout, "activation")


@routine
def layer_at(table: NDArray[np.void], index: int) -> Layout:
    """A copy. The table's own record would be read again after every store, in case that had changed it."""
    at = table[index]
    return Layout(
        at.inputs,
        at.size,
        at.rows,
        at.width,
        at.stride,
        at.weights_at,
        at.inputs_at,
        at.outputs_at,
        at.sparse,
        at.steepness,
        at.activation,
    )


@routine
def by_activation(loop: Callable[..., None], layer: Layout, arguments: tuple[Any, ...]) -> None:
    """loop(layer, *arguments). The commonest activations get a copy of it that never asks which they are."""
    if layer.activation == RELU:
        loop(_knowing(layer, RELU), *arguments)
    elif layer.activation == SIGMOID:
        loop(_knowing(layer, SIGMOID), *arguments)
    elif layer.activation == SILU:
        loop(_knowing(layer, SILU), *arguments)
    else:
        loop(layer, *arguments)
