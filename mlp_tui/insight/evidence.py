"""Which inputs pushed a model towards its answer, and which away."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.trace import input_pushes
from mlp_tui.problem.inputs import Columns, Inputs
from mlp_tui.runs.model import Model


def evidence(model: Model, inputs: NDArray[Any], guess: float) -> NDArray[Any]:
    """Input × slope for each input, averaged over an ensemble. For a quantity, it is in that one's units."""
    outputs = model.network.sizes[-1]
    if not model.classes:
        output, factor = 0, np.diff(model.target.guesses(np.array([[0.0], [1.0]])))[0]
    elif outputs == len(model.classes):
        output, factor = int(guess), 1
    else:  # The outputs are bits. The last one stands for the answer, and a 0 is pushed the other way.
        output, factor = outputs - 1, 1 if guess % 2 else -1
    pushes = [input_pushes(network, inputs, output) for network in model.networks]
    return np.asarray(np.nan_to_num(factor * np.mean(pushes, axis=0)))


def places_of(inputs: Inputs) -> dict[str, list[int]]:
    """For each thing that the user gave, the network's inputs that hold it. Extra inputs are left out."""
    if isinstance(inputs, Columns):
        return inputs.encoding.places
    return {name: [place] for place, name in enumerate(inputs.names[:2] if inputs.extras else inputs.names)}


def by_column(inputs: Inputs, pushes: NDArray[Any]) -> dict[str, float]:
    """The strongest first. A column's push is that of all the inputs that are made from it."""
    totals = {name: float(pushes[places].sum()) for name, places in places_of(inputs).items()}
    if inputs.extras:
        totals |= dict(zip(inputs.names[2:], pushes[2:].tolist(), strict=True))
    return dict(sorted(totals.items(), key=lambda item: -abs(item[1])))
