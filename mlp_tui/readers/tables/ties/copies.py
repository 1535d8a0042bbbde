"""Rows that are copies of one another, as opposed to rows that are equal by chance."""

from itertools import pairwise

import numpy as np
import pandas as pd

from mlp_tui.readers.tables.ties.likeness import Array, Trait, thinned

_FEW_COPIES = 5
_SMALL_SHARE = 0.03  # Fewer copies than this move a score by much less than its interval.
_LOOKS = (0, 4, 12, None)  # A few columns tell the rows of most tables apart, so they are added in steps.


def find_copies(traits: list[Trait], dates: list[Trait], label: Trait) -> Array | None:
    """For each row, the position of the first with the same features. None if copies do not matter."""
    if traits and dates:
        # A row that was entered again may bear another date. What recurs day after day is a series, though.
        undated = _copies_in(traits, label)
        if undated is not None and len(pd.unique(undated)) >= len(undated) / 6:
            return undated
    return _copies_in(traits + dates, label) if traits or dates else None


def _copies_in(traits: list[Trait], label: Trait) -> Array | None:
    rows = len(traits[0].values)
    keys = np.zeros(rows, np.uint64)
    for start, stop in pairwise(_LOOKS):
        keys += row_keys(traits[start:stop]) if traits[start:stop] else 0
        codes, distinct = pd.factorize(keys)
        if rows - len(distinct) < max(_FEW_COPIES, _SMALL_SHARE * rows):
            return None
    firsts: Array = np.unique(codes, return_index=True)[1][codes]
    later = np.flatnonzero(firsts != np.arange(rows))
    # Rows that merely coincide often differ in their labels, as two passengers of the same age and class do.
    if (label.values[later] == label.values[firsts[later]]).mean() < 0.75:
        return None
    return None if _only_common_rows_repeat(traits, firsts) or equal_by_chance(traits) else firsts


def _only_common_rows_repeat(traits: list[Trait], firsts: Array) -> bool:
    """Any row may be copied, but those that coincide are made of the commonest values."""
    originals, sizes = np.unique(firsts, return_counts=True)
    if np.count_nonzero(sizes == 1) < 30:
        return False
    rarity = np.zeros(len(originals))
    for trait in thinned(traits):
        codes = pd.factorize(trait.values[originals], use_na_sentinel=False)[0]
        rarity -= np.log(np.bincount(codes)[codes])
    return bool(rarity[sizes == 1].mean() - rarity[sizes > 1].mean() > 0.75 * rarity.std() > 0)


def row_keys(traits: list[Trait]) -> Array:
    """A number for each row, the same for equal rows only."""
    keys = np.zeros(len(traits[0].values), np.uint64)
    for trait in traits:
        keys += _scrambled(trait)
    return keys


def equal_by_chance(traits: list[Trait]) -> bool:
    """Where rows coincide by nature, others are a step away in one column. Copies lack such near misses."""
    keys = row_keys(traits)
    sizes = pd.Series(keys).value_counts()
    near_misses, has_near_miss = 0.0, np.zeros(len(keys), bool)
    for trait in thinned(traits):
        values, ranks = np.unique(trait.values, return_inverse=True)
        stepped = Trait(trait.name, np.append(values[1:], -1e300)[ranks])
        found = sizes.reindex(keys - _scrambled(trait) + _scrambled(stepped), fill_value=0).to_numpy()
        near_misses += found.sum()
        has_near_miss |= found > 0
    equal_pairs = (sizes * (sizes - 1.0)).sum() / 2
    repeated = sizes.reindex(keys).to_numpy() > 1
    return bool(near_misses >= equal_pairs / 2 or has_near_miss[repeated].mean() >= 0.4)


def _scrambled(trait: Trait) -> Array:
    values = trait.values.astype(np.float64) + 0.0  # −0 becomes 0.
    values[np.isnan(values)] = np.inf
    salt = pd.util.hash_array(np.array([trait.name], object))[0]
    return pd.util.hash_array(values.view(np.uint64) ^ salt)
