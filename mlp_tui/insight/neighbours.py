"""The training examples that a network finds most like a given one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.network import Network
from mlp_engine.trace import layer_outputs
from mlp_tui.problem.dataset import Part

MOST_CELLS = 24_000_000  # That are held: enough for all of MNIST in the shipped reader's last hidden layer.
CHUNK_CELLS = 4_000_000


class Neighbours:
    """Distance is measured in the last hidden layer or, if there is none, between the inputs."""

    def __init__(self, network: Network, train: Part) -> None:
        self.network, self.train = network, train
        self._step = len(train) * network.sizes[-2] // MOST_CELLS + 1
        inputs = train.inputs[:: self._step]
        chunk = max(1, CHUNK_CELLS // sum(network.sizes))
        self._seen = np.empty((len(inputs), network.sizes[-2]), np.float32)
        for start in range(0, len(inputs), chunk):
            self._seen[start : start + chunk] = self._as_seen(inputs[start : start + chunk])
        self._squares = np.einsum("ij,ij->i", self._seen, self._seen)

    def __len__(self) -> int:
        """How many of the training examples are searched."""
        return len(self._seen)

    def nearest(self, inputs: NDArray[Any], count: int) -> NDArray[np.intp]:
        """Rows of `train`, the nearest first."""
        # |a − b|² is |a|² − 2 a·b + |b|², and the last term is the same for every row.
        distances = self._squares - 2 * (self._seen @ self._as_seen(inputs[None])[0])
        rows = np.argpartition(distances, min(count, len(self)) - 1)[:count]
        return rows[np.argsort(distances[rows], kind="stable")] * self._step

    def _as_seen(self, inputs: NDArray[Any]) -> NDArray[Any]:
        if len(self.network.layers) > 1:
            return layer_outputs(self.network, inputs)[-2].astype(np.float32, copy=False)
        return inputs / np.float32(255) if inputs.dtype == np.uint8 else inputs
