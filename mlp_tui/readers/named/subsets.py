"""The class-balanced subsets on which mantissa-mlp published its figures."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.splits import Indices, balanced_rows

SIZES = {  # Training and test rows asked for; a small class can make them fewer.
    "banknote": (1000, 300),
    "wine_quality": (2000, 1000),
    "covertype": (4000, 2000),
    "higgsml": (4000, 2000),
    "dimuon": (2000, 1000),
    "mnist": (2000, 1000),
    "fashion_mnist": (2000, 1000),
}


def check_has_subset(name: str) -> None:
    if name not in SIZES:
        raise MlpError(f"{name} has no balanced subset. These have one: {', '.join(SIZES)}.")


def subset_rows(name: str, train: NDArray[np.int32], test: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """Positions among the training labels and among the test labels."""
    return balanced_rows(train, SIZES[name][0], seed=0), balanced_rows(test, SIZES[name][1], seed=1)


def balanced_images(images: Dataset) -> Dataset:
    train, test = subset_rows(images.name, images.train.labels, images.test.labels)
    return replace(images, train=images.train.take(train), test=images.test.take(test))
