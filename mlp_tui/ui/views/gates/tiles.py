"""What the small pictures of single neurons share: which neuron it is, its name, and its shading."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp_tui.ui.widgets.map import Scene


class Neuron(NamedTuple):
    column: int  # 0 holds the inputs.
    number: int


def name_of(scene: Scene, neuron: Neuron) -> str:
    sizes, (column, number) = scene.networks[0].sizes, neuron
    if column == 0:
        return scene.plane.inputs.names[number]
    if column < len(sizes) - 1:
        return f"h{number + 1}" if len(sizes) == 3 else f"h{column}.{number + 1}"
    if sizes[-1] == len(scene.target.names) and sizes[-1] > 1:
        return scene.target.names[number]
    return "output" if sizes[-1] == 1 else f"y{number + 1}"


def signed_outputs(values: NDArray[Any], activation: str) -> NDArray[Any]:
    """From −1 to 1. A neuron without limits is measured against its own largest output."""
    values = np.nan_to_num(values)
    if activation in ("sigmoid", "step", "softmax"):
        return np.asarray(2 * values - 1)
    return np.asarray(values if activation == "tanh" else values / (np.abs(values).max() or 1))
