"""The class-balanced subsets on which mantissa-mlp published its figures."""

from dataclasses import replace

import numpy as np

from mlp_tui.data.ams import rescaled
from mlp_tui.data.dataset import Dataset, Part
from mlp_tui.data.split import balanced_rows
from mlp_tui.errors import MlpError

SIZES = {  # Training and test rows asked for; a small class can make them fewer.
    "banknote": (1000, 300),
    "wine_quality": (2000, 1000),
    "covertype": (4000, 2000),
    "higgsml": (4000, 2000),
    "dimuon": (2000, 1000),
    "mnist": (2000, 1000),
    "fashion_mnist": (2000, 1000),
}


def balanced_subset(dataset: Dataset) -> Dataset:
    if dataset.name not in SIZES:
        raise MlpError(f"{dataset.name} has no balanced subset. These have one: {', '.join(SIZES)}.")
    train, test = SIZES[dataset.name]
    return replace(dataset, train=_subset(dataset.train, train, 0), test=_subset(dataset.test, test, 1))


def _subset(part: Part, size: int, seed: int) -> Part:
    rows = balanced_rows(part.labels, size, seed)
    labels, weights = part.labels[rows], None
    if part.weights is not None:
        weights = rescaled(part.weights[rows], labels, np.bincount(part.labels, part.weights))
    return Part(part.inputs[rows], labels, weights, None if part.rows is None else part.rows.iloc[rows])
