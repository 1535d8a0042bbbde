"""A network: its layers, its weights, and what it answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mlp_engine.errors import MlpError
from mlp_engine.examples import unlabelled
from mlp_engine.layout import (
    LANES,
    LAYOUT,
    Floats,
    Indices,
    Layout,
    Shape,
    Source,
    aligned_zeros,
    padded,
    stride_for,
)
from mlp_engine.random import Random
from mlp_engine.runner import SCORING_BATCH, Runner
from mlp_engine.settings import ACTIVATIONS, HEADS, MAX_LAYER_SIZE, MAX_LAYERS, MAX_PARAMETERS, Settings


@dataclass(frozen=True)
class Layer:
    size: int
    activation: str
    steepness: float = 1.0  # The activation sees steepness × sum.


class Network:
    """All weights lie in one flat array, `parameters`; `matrix` gives a layer's share of it."""

    def __init__(self, inputs: int, layers: Sequence[Layer], dtype: DTypeLike = np.float32) -> None:
        if dtype not in (np.float32, np.float64):
            raise MlpError(f"A network's weights are float32 or float64, not {dtype}.")
        self.inputs, self.layers = int(inputs), tuple(layers)
        self.shape = shape = _lay_out(self.inputs, self.layers)
        self.table = shape.table
        self.sizes = shape.sizes
        self.parameter_count = shape.weight_count
        self.parameters: Final[Floats] = aligned_zeros((shape.length,), np.dtype(dtype))
        self._idle_runner: dict[int, Runner] = {}

    @classmethod
    def create(
        cls,
        inputs: int,
        classes: int | None,
        settings: Settings,
        bits: bool = False,
        dtype: DTypeLike = np.float32,
    ) -> "Network":
        """A network to train. Without classes it has one output, for a quantity.

        Unless the head is a softmax, two classes (or `bits`) share their outputs.
        """
        if classes is None:
            outputs = 1
        elif classes < 2:
            raise MlpError("There is only one class, so there is nothing to tell apart.")
        elif settings.head != "softmax" and (bits or classes == 2):
            outputs = (classes - 1).bit_length()
        else:
            outputs = classes
        head = Layer(outputs, settings.head)
        network = cls(inputs, [*(Layer(size, settings.activation) for size in settings.hidden), head], dtype)
        network.initialise([settings.init] * len(settings.hidden) + [settings.head_init], settings.seed)
        return network

    def matrix(self, index: int, flat: Floats | None = None) -> Floats:
        """A view of a layer's weights: a row for each input, then one of biases; a column for each neuron."""
        inputs, size, _, _, stride, start, *_ = self.table[index].item()
        flat = self.parameters if flat is None else flat
        return flat[start : start + (inputs + 1) * stride].reshape(-1, stride)[:, :size]

    def initialise(self, schemes: Sequence[str], seed: int) -> None:
        random = Random(seed)
        for index, (layer, scheme) in enumerate(zip(self.layers, schemes, strict=True)):
            usual = "he" if layer.activation in ("relu", "silu") else "glorot"
            weights, biases = _initial(
                usual if scheme == "auto" else scheme, self.sizes[index], layer.size, random
            )
            matrix = self.matrix(index)
            matrix[:-1], matrix[-1] = weights.reshape(layer.size, -1).T, biases

    def copy(self, dtype: DTypeLike | None = None) -> "Network":
        twin = Network(self.inputs, self.layers, dtype or self.parameters.dtype)
        twin.parameters[:] = self.parameters
        return twin

    def predict(self, inputs: ArrayLike) -> Floats:
        """The last layer's outputs, a row for each row of inputs."""
        return self.answer(inputs)[1]

    def answer(self, inputs: ArrayLike, classes: int | None = None) -> tuple[Indices, Floats]:
        """The class chosen for each row, and the outputs that it was chosen from."""
        return self.answer_source(unlabelled(inputs, self.shape, self.parameters.dtype, classes))

    def answer_source(self, source: Source) -> tuple[Indices, Floats]:
        # Setting up takes longer than a small answer, so the last runner is kept. No two threads get it.
        batch = min(len(source.order), SCORING_BATCH)
        runner = self._idle_runner.pop(batch, None) or Runner(self.shape, self.parameters, batch)
        answers = runner.answer(source)
        self._idle_runner = {batch: runner}
        return answers

    def __getstate__(self) -> dict[str, Any]:
        matrices = [self.matrix(index).copy() for index in range(len(self.layers))]
        return {"inputs": self.inputs, "layers": self.layers, "matrices": matrices}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An unpickled array would not be aligned, so lay the weights out afresh."""
        Network.__init__(self, state["inputs"], state["layers"], state["matrices"][0].dtype)
        for index, matrix in enumerate(state["matrices"]):
            self.matrix(index)[:] = matrix


def _initial(scheme: str, inputs: int, size: int, random: Random) -> tuple[Floats, Floats | float]:
    """A layer's first weights, neuron by neuron, and its first biases."""
    count = inputs * size
    match scheme:
        case "uniform":
            reach = 1 / math.sqrt(inputs)
            draws = -reach + 2 * reach * random.uniform(count + size)
            return draws[:count], draws[count:]
        case "glorot":
            return math.sqrt(6 / (inputs + size)) * (2 * random.uniform(count) - 1), 0.0
        case "he":
            return math.sqrt(2 / inputs) * random.normal(count), 0.0
        case "lecun":
            return math.sqrt(1 / inputs) * random.normal(count), 0.0
        case "small":
            return 0.1 * math.sqrt(1 / inputs) * random.normal(count), 0.0
        case "ones":  # The textbook perceptron: weights 1, threshold 1.
            return np.ones(count), -1.0
    return np.zeros(count), 0.0


@lru_cache(maxsize=64)
def _lay_out(inputs: int, layers: tuple[Layer, ...]) -> Shape:
    sizes = (inputs, *(int(layer.size) for layer in layers))
    if not 1 <= len(layers) <= MAX_LAYERS or not all(1 <= size <= MAX_LAYER_SIZE for size in sizes):
        raise MlpError(
            f"A network has 1 to {MAX_LAYERS} layers, and 1 to {MAX_LAYER_SIZE:,} inputs or neurons each."
        )
    records, length, real, column = [], 0, 0, 0
    for index, layer in enumerate(layers):
        if layer.activation not in (HEADS if index == len(layers) - 1 else ACTIVATIONS):
            raise MlpError(f"Layer {index + 1} cannot have the activation {layer.activation!r}.")
        if not math.isfinite(layer.steepness):
            raise MlpError(f"Layer {index + 1} needs a finite steepness.")
        rows, stride = padded(sizes[index] + 1), stride_for(layer.size)
        following = column + rows + LANES  # A list of non-zero entries overruns by up to a vector.
        sparse = sizes[index] > LANES and (index == 0 or layers[index - 1].activation in ("relu", "step"))
        records.append(
            Layout(
                inputs=sizes[index],
                size=layer.size,
                rows=rows,
                width=padded(layer.size),
                stride=stride,
                weights_at=length,
                inputs_at=column,
                outputs_at=following,
                sparse=sparse,
                steepness=layer.steepness,
                activation=HEADS.index(layer.activation),
            )
        )
        length += rows * stride
        real += (sizes[index] + 1) * layer.size
        column = following
    if real > MAX_PARAMETERS:
        raise MlpError(f"That network has {real:,} weights; the limit is {MAX_PARAMETERS:,}.")
    return Shape(np.array(records, LAYOUT), sizes, length, real, stride_for(column + sizes[-1] + LANES))
