"""Examples, checked at the door: compiled code trusts what it is given."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlp_engine.errors import MlpError
from mlp_engine.layout import Floats, Indices, padded
from mlp_engine.random import Random


def checked_inputs(inputs: ArrayLike, features: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Rows of finite numbers. uint8 stands for pixels, which the kernels divide by 255."""
    rows = as_rows(inputs, features, dtype)
    check_finite(rows)
    return rows


def as_rows(inputs: ArrayLike, features: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """The type, shape and order that a sweep reads."""
    try:
        rows = np.asarray(inputs)
        if rows.dtype not in (dtype, np.uint8):
            with np.errstate(over="ignore"):
                rows = rows.astype(
                    dtype, order="C", casting="unsafe" if rows.dtype == object else "same_kind"
                )
    except (TypeError, ValueError) as error:
        raise MlpError(f"The inputs must be rows of numbers: {error}.") from error
    if rows.ndim != 2 or rows.shape[1] != features:
        raise MlpError(
            f"The network takes rows of {features:,} numbers, but the data has shape {rows.shape}."
        )
    return np.ascontiguousarray(rows)


def check_finite(rows: NDArray[Any]) -> None:
    # A sum of squares is finite only if every term is, and is several times faster than asking each.
    if rows.dtype != np.uint8 and not np.isfinite(np.vdot(rows, rows)) and not np.isfinite(rows).all():
        row = int(np.isfinite(rows).all(axis=1).argmin()) + 1
        raise MlpError(f"Row {row:,} of the inputs holds NaN, infinity or a number too large for float32.")


class Examples:
    """Rows of inputs, each with the number of its class."""

    def __init__(self, inputs: NDArray[Any], labels: ArrayLike, classes: int) -> None:
        numbers = np.asarray(labels)
        if inputs.ndim != 2 or numbers.shape != (len(inputs),):
            raise MlpError(
                f"Each row needs one label, but the shapes are {inputs.shape} and {numbers.shape}."
            )
        if numbers.size and not (
            numbers.dtype.kind in "iub" and 0 <= numbers.min() <= numbers.max() < classes
        ):
            raise MlpError(f"Labels must be whole numbers from 0 to {classes - 1}.")
        self.inputs, self.classes = inputs, classes
        self.labels: Indices = numbers.astype(np.int32)

    def __len__(self) -> int:
        return len(self.labels)


@lru_cache(maxsize=8)
def target_rows(classes: int, outputs: int, dtype: np.dtype[Any]) -> Floats:
    """The outputs wanted for each class: a 1 in its place or, with fewer outputs, its number in binary."""
    targets = np.zeros((classes, padded(outputs)), dtype)
    if outputs == classes:
        np.fill_diagonal(targets, 1)
    elif outputs == (classes - 1).bit_length() and classes == 2**outputs:
        targets[:, :outputs] = np.arange(classes)[:, None] >> np.arange(outputs)[::-1] & 1
    else:
        raise MlpError(f"A network with {outputs:,} outputs does not fit data with {classes:,} classes.")
    return targets


def hold_back(labels: Indices, share: float, seed: int) -> tuple[Indices, Indices]:
    """Rows to learn from and rows to validate on, with every class in proportion."""
    rows = np.arange(len(labels), dtype=np.int32)
    if not share:
        return rows, rows[:0]
    Random(seed).shuffle(rows)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    held = np.diff(np.floor(np.arange(len(rows) + 1) * share + 0.5)) > 0
    held &= np.diff(labels[rows], prepend=-1) == 0  # Each class keeps a row to learn from.
    if not held.any():
        raise MlpError(f"{len(rows):,} examples are too few to hold {share:.0%} back. Set validation to 0.")
    return np.sort(rows[~held]), np.sort(rows[held])
