"""Examples, checked at the door: compiled code trusts what it is given."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlp_engine.errors import MlpError
from mlp_engine.layout import SOFTMAX, Floats, Indices, Numbers, Shape, Source

LARGEST_QUANTITY = 1e18  # Its square still fits a float32.

_NO_PIXELS = np.empty((0, 0), np.uint8)
_NO_LABELS = np.empty(0, np.int32)
_NO_WEIGHTS = np.empty(0)
_FIRST_ROW = np.zeros(1, np.int32)
_NO_FLOATS: dict[np.dtype[Any], Floats] = {np.dtype(kind): np.empty((0, 0), kind) for kind in ("f4", "f8")}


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
    """Rows of inputs, each with the number of its class or, where `classes` is None, with a quantity.

    `weights` say how much each row counts in training, and are scaled to a mean of 1.
    """

    def __init__(
        self, inputs: NDArray[Any], labels: ArrayLike, classes: int | None, weights: ArrayLike | None = None
    ) -> None:
        numbers = np.asarray(labels)
        if inputs.ndim != 2 or numbers.shape != (len(inputs),):
            raise MlpError(
                f"Each row needs one label, but the shapes are {inputs.shape} and {numbers.shape}."
            )
        self.inputs, self.classes = inputs, classes
        self.labels: NDArray[Any] = (
            _quantities(numbers) if classes is None else _class_numbers(numbers, classes)
        )
        self.weights = None if weights is None else _scaled_weights(np.asarray(weights), len(numbers))

    def __len__(self) -> int:
        return len(self.labels)

    def source(self, shape: Shape, dtype: np.dtype[Any]) -> Source:
        """These examples for a network of that shape, to be visited in their own order."""
        source = unlabelled(self.inputs, shape, dtype, self.classes)
        check_finite(source.values)
        if self.classes is not None:
            labels, targets = self.labels, target_rows(self.classes, shape.sizes[-1], dtype)
        elif shape.sizes[-1] != 1 or shape.table[-1]["activation"] == SOFTMAX:
            raise MlpError(
                "A quantity needs a network with one output that is not a softmax. Use a linear head."
            )
        else:
            labels = source.order.copy()
            targets = self.labels.astype(dtype).reshape(-1, 1)
        weights = source.weights if self.weights is None else self.weights
        return source._replace(labels=labels, targets=targets, weights=weights)


def unlabelled(inputs: ArrayLike, shape: Shape, dtype: np.dtype[Any], classes: int | None = None) -> Source:
    """Rows to be answered."""
    rows = as_rows(inputs, shape.sizes[0], dtype)
    outputs = shape.sizes[-1]
    bits = outputs == 1 if classes is None else _spelt_in_bits(classes, outputs)
    nothing = _NO_FLOATS[dtype]
    order = _FIRST_ROW if len(rows) == 1 else np.arange(len(rows), dtype=np.int32)
    if rows.itemsize == 1:
        return Source(rows, nothing, order, _NO_LABELS, nothing, _NO_WEIGHTS, bits)
    return Source(_NO_PIXELS, rows, order, _NO_LABELS, nothing, _NO_WEIGHTS, bits)


def empty_source(dtype: np.dtype[Any]) -> Source:
    """For compiling. Real rows may be read-only, which numba would take for another type."""
    return Source(
        _NO_PIXELS, _NO_FLOATS[dtype], _NO_LABELS, _NO_LABELS, _NO_FLOATS[dtype], _NO_WEIGHTS, False
    )


@lru_cache(maxsize=8)
def target_rows(classes: int, outputs: int, dtype: np.dtype[Any]) -> Floats:
    """The outputs wanted for each class: a 1 in its place or, with fewer outputs, its number in binary."""
    if _spelt_in_bits(classes, outputs):
        return (np.arange(classes)[:, None] >> np.arange(outputs)[::-1] & 1).astype(dtype)
    return np.eye(classes, dtype=dtype)


def _spelt_in_bits(classes: int, outputs: int) -> bool:
    if classes != outputs and classes != 1 << outputs:
        raise MlpError(f"A network with {outputs:,} outputs does not fit data with {classes:,} classes.")
    return classes != outputs


def _class_numbers(labels: NDArray[Any], classes: int) -> Indices:
    if labels.size and not (labels.dtype.kind in "iub" and 0 <= labels.min() <= labels.max() < classes):
        raise MlpError(f"Labels must be whole numbers from 0 to {classes - 1}.")
    return labels.astype(np.int32)


def _quantities(labels: NDArray[Any]) -> Numbers:
    if labels.dtype.kind not in "iubf" or not (np.abs(labels.astype(np.float64)) < LARGEST_QUANTITY).all():
        raise MlpError(f"The labels of a quantity must be finite numbers, smaller than {LARGEST_QUANTITY:g}.")
    return labels.astype(np.float64)


def _scaled_weights(weights: NDArray[Any], rows: int) -> Numbers:
    if weights.shape != (rows,):
        raise MlpError(
            f"Each of the {rows:,} rows needs one weight, but the weights have shape {weights.shape}."
        )
    if weights.dtype.kind not in "iubf" or not (np.isfinite(weights) & (weights >= 0)).all():
        raise MlpError("The weights of rows must be finite numbers that are not negative.")
    if not weights.any():
        raise MlpError("The weights of the rows are all zero, so there is nothing to learn from.")
    scaled: Numbers = weights.astype(np.float64) / weights.max()  # Their plain sum might overflow.
    return scaled * (rows / math.fsum(scaled.tolist()))
