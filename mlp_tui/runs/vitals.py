"""How each layer of a network is doing: the size of its gradient, and which neurons no longer respond."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.examples import Examples
from mlp_engine.network import Network
from mlp_engine.probes import gradient_sizes
from mlp_engine.settings import Settings
from mlp_engine.trace import layer_outputs
from mlp_tui.problem.dataset import Dataset

SAMPLE_ROWS = 1000
FLAT = 0.95  # Of the way from the middle of an S-curve to its ends. The slope there is a tenth of its peak.
NEARLY_ALL = 0.9  # Of the examples.
SILENT = 0.01  # A SiLU never gives exactly 0.


@dataclass(frozen=True, eq=False)
class LayerVitals:
    activation: str
    gradient: float  # The root mean square of ∂E/∂w over the layer's weights.
    outputs: NDArray[Any]  # A row for each example of the sample, a column for each neuron.

    @property
    def dead(self) -> NDArray[np.bool_]:
        """For each neuron, whether it fires for none of the examples."""
        if self.activation not in ("relu", "silu", "step"):
            return np.zeros(self.outputs.shape[1], bool)
        return np.asarray(np.abs(self.outputs).max(axis=0) <= (SILENT if self.activation == "silu" else 0))

    @property
    def saturated(self) -> NDArray[np.bool_]:
        """For each neuron, whether nearly all examples land on the flat ends of its S-curve."""
        if self.activation not in ("sigmoid", "tanh"):
            return np.zeros(self.outputs.shape[1], bool)
        from_middle = np.abs(2 * self.outputs - 1 if self.activation == "sigmoid" else self.outputs)
        return np.asarray((from_middle > FLAT).mean(axis=0) >= NEARLY_ALL)


def vitals(network: Network, settings: Settings, dataset: Dataset) -> list[LayerVitals]:
    """For each layer, the output layer last, on evenly spaced training examples. Nothing changes."""
    train = dataset.train
    examples = Examples(train.inputs, *dataset.target.for_engine(train.labels), train.row_weights)
    gradients = gradient_sizes(network, settings, examples)
    outputs = layer_outputs(network, train.inputs[:: len(train) // SAMPLE_ROWS + 1])
    return [
        LayerVitals(layer.activation, gradient, values)
        for layer, gradient, values in zip(network.layers, gradients, outputs, strict=True)
    ]
