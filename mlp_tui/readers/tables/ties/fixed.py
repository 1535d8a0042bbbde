"""Subjects that no column names, but whose rows repeat the same age, height and so on."""

import numpy as np
import pandas as pd

from mlp_tui.readers.tables.ties.copies import equal_by_chance, row_keys
from mlp_tui.readers.tables.ties.likeness import Array, Trait, likeness, partners_in, some_of, thinned

_FEW_ROWS, _MOST_ROWS = 60, 150_000
_PROBES = 40
_FEW_GROUPS = 20  # Fewer are more likely models or towns, which new rows will share.


def find_fixed_traits(traits: list[Trait], label: Trait) -> tuple[list[str], Array] | None:
    """The columns that stay the same within a subject, as its label does, and each row's subject."""
    if not _FEW_ROWS <= len(label.values) <= _MOST_ROWS or len(traits) < 3:
        return None
    fixed = _shared_with_closest(thinned(traits))
    if sum(not trait.coded for trait in fixed) < 2:
        return None
    # In order of the first number, so that the next group is one that a smooth rule would treat alike.
    order = np.argsort(next(trait for trait in fixed if not trait.coded).values, kind="stable")
    groups = np.empty(len(order), np.intp)
    groups[order] = pd.factorize(row_keys(fixed)[order])[0]
    sizes = np.bincount(groups)
    if np.count_nonzero(sizes > 1) < _FEW_GROUPS or sizes[sizes > 1].sum() < len(groups) / 2:
        return None
    own, mate, neighbour, stranger = partners_in(groups)
    within, beside = (likeness(label, own, partner, stranger) for partner in (mate, neighbour))
    if not within >= max(0.8, beside + 0.2) or equal_by_chance(fixed):
        return None
    return [trait.name for trait in fixed], groups


def _shared_with_closest(traits: list[Trait]) -> list[Trait]:
    """The traits that most rows share with the row that it is least likely to resemble by chance."""
    codes = np.array([pd.factorize(trait.values, use_na_sentinel=False)[0] for trait in traits], np.int32)
    surprises = np.array([-np.log(np.bincount(column)[column] / len(column)) for column in codes], np.float32)
    shared = []
    for probe in some_of(np.arange(codes.shape[1]), _PROBES):
        equal = codes == codes[:, [probe]]
        resemblance = (surprises[:, probe] @ equal).round(3)
        resemblance[probe] = -1
        shared.append(equal[:, resemblance.argmax()])
    return [trait for trait, share in zip(traits, np.mean(shared, axis=0), strict=True) if share >= 0.75]
