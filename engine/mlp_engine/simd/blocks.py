"""A layer is updated a block of rows at a time, so that a gradient is used while it is in the cache."""

from typing import NamedTuple

from mlp_engine.compiled import routine
from mlp_engine.layout import BLOCK, Floats, Layout
from mlp_engine.simd.views import columns, weights_in, window


class Block(NamedTuple):
    """The weights of some of a layer's inputs, with all that belongs to them."""

    first_layer: bool
    neurons: int
    inputs: int  # The rows before the biases. Only a layer's last block has those.
    before: Floats  # These inputs, a row for each example.
    weights: Floats
    gradient: Floats
    mean: Floats  # This and the next are the optimiser's state.
    square: Floats


@routine
def block_count(layer: Layout) -> int:
    return layer.inputs // BLOCK + 1


@routine
def block_of(
    layer: Layout, number: int, parameters: Floats, state: Floats, outputs: Floats, spare: Floats
) -> Block:
    top = number * BLOCK
    rows, width = min(BLOCK, layer.inputs + 1 - top), layer.width
    return Block(
        layer.inputs_at == 0,
        layer.size,
        min(rows, layer.inputs - top),
        columns(outputs, layer.inputs_at + top, rows),
        window(weights_in(parameters, layer), top, rows, 0, width),
        window(spare, 0, rows, 0, width),
        window(weights_in(state[0], layer), top, rows, 0, width),
        window(weights_in(state[len(state) - 1], layer), top, rows, 0, width),
    )
