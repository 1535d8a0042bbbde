"""The shipped network: the recipe `accurate` on MNIST, rounded so that its text compresses."""

from pathlib import Path

import numpy as np

from mlp_tui.api import train
from mlp_tui.readers.catalogue import mnist_test
from mlp_tui.runs.model import load

DECIMALS = 3


def write_reader(path: Path) -> float:
    """Returns the test accuracy of the file as it was written."""
    model = train("mnist", recipe="accurate")
    weights = model.network.parameters
    weights[:] = weights.round(DECIMALS) + 0.0  # Adding zero turns -0 into 0.
    model.save(path, digits=DECIMALS + 2)
    test = mnist_test().test
    return float(np.mean(load(path).network.answer(test.inputs)[0] == test.labels))
