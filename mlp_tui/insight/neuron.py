"""One neuron from close up: its activation, its slope, and where on them the examples fall."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.network import Network
from mlp_engine.trace import layer_outputs, response

CURVE_POINTS = 161
LEAST_REACH = 3.0  # Of the sums shown, so that the bend of every activation is on view.
_WILDEST = 1e9  # A diverged network's sums are brought in to here.


@dataclass(frozen=True, eq=False)
class Response:
    sums: NDArray[Any]
    outputs: NDArray[Any]
    slopes: NDArray[Any]


@dataclass(frozen=True, eq=False)
class CloseUp:
    examples: Response
    curve: Response | None  # A softmax has none: each of its outputs depends on all the sums.


def close_up(network: Network, layer: int, neuron: int, inputs: NDArray[Any]) -> CloseUp:
    """The activation and the slope are the engine's own."""
    outputs = layer_outputs(network, inputs)
    weights = network.matrix(layer)[:, neuron]
    received = outputs[layer - 1] if layer else inputs
    with np.errstate(all="ignore"):
        sums = np.nan_to_num(received @ weights[:-1] + weights[-1]).clip(-_WILDEST, _WILDEST)

    def respond(sums: NDArray[Any]) -> Response:
        lone = replace(network.layers[layer], size=len(sums))
        return Response(sums, *response(lone, sums.astype(np.float32)))

    if network.layers[layer].activation == "softmax":
        return CloseUp(Response(sums, outputs[layer][:, neuron], np.ones(len(sums))), None)
    low = min(-LEAST_REACH, 1.1 * sums.min())
    high = max(LEAST_REACH, 1.1 * sums.max())
    return CloseUp(respond(sums), respond(np.linspace(low, high, CURVE_POINTS)))
