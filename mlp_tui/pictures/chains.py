"""Grouping things that are tied in pairs. scipy can too, but takes a tenth of a second to import."""

import numpy as np
from numpy.typing import NDArray


def first_of_each_chain(pairs: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """For each of `count` things, the lowest of those that it is tied to. `pairs` has two rows."""
    chains = np.arange(count)
    while (chains[pairs[0]] != chains[pairs[1]]).any():
        np.minimum.at(chains, pairs, chains[pairs[::-1]])
        chains = chains[chains]
    return chains
