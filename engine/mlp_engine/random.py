"""The Park–Miller generator: the same numbers from a seed on every machine."""

import hashlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine
from mlp_engine.layout import Indices

MODULUS = 2**31 - 1
MULTIPLIER = 48271


class Random:
    def __init__(self, seed: int) -> None:
        self.state = int(seed) % (MODULUS - 1) + 1

    def uniform(self, count: int) -> NDArray[np.float64]:
        """Draws from 0 to below 1."""
        return self._draw(count, normal=False)

    def normal(self, count: int) -> NDArray[np.float64]:
        return self._draw(count + count % 2, normal=True)[:count]

    def shuffle(self, order: Indices) -> None:
        self.state = _shuffle(self.state, order)

    def _draw(self, count: int, normal: bool) -> NDArray[np.float64]:
        draws = np.empty(count)
        self.state = _fill(self.state, draws, normal)
        return draws


def unrelated_seeds(seed: int, count: int, purpose: str = "runs") -> list[int]:
    """`seed` and then others. Seeds 1, 2, 3 would not do: their draws are multiples of each other."""
    digests = (hashlib.sha256(f"{purpose} {seed} {number}".encode()).digest() for number in range(1, count))
    return [seed, *(int.from_bytes(digest, "big") % (MODULUS - 1) for digest in digests)][:count]


@routine
def mixed(value: Any) -> Any:
    """SplitMix64's finaliser: neighbouring values give unrelated results."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@routine
def _next(state: int) -> tuple[int, float]:
    product = state * MULTIPLIER
    state = (product & MODULUS) + (product >> 31)  # The remainder, since 2³¹ leaves 1.
    if state >= MODULUS:
        state -= MODULUS
    return state, (state - 1) / (MODULUS - 1)


@kernel
def _fill(state: int, draws: NDArray[np.float64], normal: bool) -> int:
    filled = 0
    while filled < len(draws):
        state, u = _next(state)
        if not normal:
            draws[filled] = u
            filled += 1
            continue
        state, v = _next(state)  # Marsaglia's polar method: a point in the unit disc gives two draws.
        x, y = 2 * u - 1, 2 * v - 1
        square = x * x + y * y
        if 0 < square < 1:
            stretch = math.sqrt(-2 * math.log(square) / square)
            draws[filled], draws[filled + 1] = x * stretch, y * stretch
            filled += 2
    return state


@kernel
def _shuffle(state: int, order: Indices) -> int:
    return shuffle(state, order)


@routine
def shuffle(state: int, order: Indices) -> int:
    """Returns the generator's new state."""
    for i in range(len(order), 1, -1):
        state, u = _next(state)
        other = int(u * i)
        order[i - 1], order[other] = order[other], order[i - 1]
    return state
