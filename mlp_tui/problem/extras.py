"""Extra inputs made from two features. Their names are known without importing numpy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

EXTRA_INPUTS = {"squares": ("x1²", "x2²"), "product": ("x1·x2",), "sines": ("sin 2x1", "sin 2x2")}


def extra_names(extras: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for extra in extras for name in EXTRA_INPUTS[extra])


def expand(inputs: NDArray[Any], extras: Sequence[str]) -> NDArray[Any]:
    """Two features, followed by the extra inputs made from them."""
    if not extras:
        return inputs
    import numpy as np

    plane = inputs.astype(np.float64)
    made = {"squares": plane**2, "product": plane[:, :1] * plane[:, 1:], "sines": np.sin(2 * plane)}
    return np.hstack([inputs, *(portable(made[extra]) for extra in extras)])


def portable(values: NDArray[Any]) -> NDArray[Any]:
    """The last bits of a sine depend on the CPU, and a seed must give the same run everywhere."""
    return values.round(5).astype("float32")
