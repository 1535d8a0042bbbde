"""The named datasets, for use from Python."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers import named

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["arrays", "download", "is_present", "load", "names"]

_MNIST = "mnist"


def names() -> tuple[str, ...]:
    return (_MNIST, *named.NAMED)


def is_present(name: str) -> bool:
    """Whether `load` will find the dataset's files."""
    return name.lower() == _MNIST or named.find_source(name).is_present()


def download(name: str, progress: named.Progress | None = None) -> None:
    """Fetch and verify what is missing or wrong.

    `progress` gets a file's name, its bytes so far and its size.
    """
    if name.lower() != _MNIST:
        named.download(name, progress)


def load(name: str, balanced: bool = False) -> Dataset:
    """The dataset split and encoded as published, or its class-balanced subset. Never downloads."""
    from mlp_tui.readers.catalogue import load_dataset

    if name.lower() != _MNIST:
        return named.load_named(name, Options(balanced=balanced))
    return named.balanced(load_dataset(_MNIST)) if balanced else load_dataset(_MNIST)


def arrays(name: str, balanced: bool = False) -> tuple[NDArray[Any], ...]:
    """X_train, y_train, X_test, y_test: float32 rows ready for any classifier, and class numbers from 0."""
    dataset = load(name, balanced)
    for warning in dataset.warnings:
        warnings.warn(warning, stacklevel=2)
    train, test = dataset.train, dataset.test
    return _floats(train.inputs), train.labels, _floats(test.inputs), test.labels


def _floats(inputs: NDArray[Any]) -> NDArray[Any]:
    return inputs.astype("float32") / 255 if inputs.dtype == "uint8" else inputs
