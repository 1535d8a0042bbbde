"""A fitted curve, taken apart into what each neuron of the last hidden layer adds to it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.network import Network
from mlp_engine.trace import layer_outputs


def contributions(network: Network, inputs: NDArray[Any]) -> NDArray[np.float64]:
    """A row for each neuron: its output times its weight, less the mean of that over the inputs.

    With a linear output, the rows add up to the network's answers, less their mean.
    """
    if len(network.layers) == 1:
        return np.empty((0, len(inputs)))
    outputs = layer_outputs(network, inputs)[-2]
    weights = network.matrix(len(network.layers) - 1)[:-1, 0]
    parts = np.nan_to_num(outputs).T.astype(np.float64) * np.nan_to_num(weights)[:, None]
    return np.asarray(parts - parts.mean(axis=1, keepdims=True))
