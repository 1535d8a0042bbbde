"""Rows that are nearly copies: one subject measured again, where no column says so."""

import numpy as np

from mlp_tui.readers.tables.ties.likeness import Array, Trait, components, some_of, thinned

_FEW_ROWS, _MOST_ROWS = 60, 30_000  # Past this, looking for neighbours would cost more than training does.
_FEW_MEASUREMENTS = 3  # Along a line or in a plane, any row has close neighbours.
_PROBES = 100
_LARGEST_CLUMP = 30
_LEAP = 2


def find_clumps(traits: list[Trait]) -> Array | None:
    """Each row's clump, if most rows have a few close neighbours and then none for a long way."""
    rows = len(traits[0].values) if traits else 0
    if not _FEW_ROWS <= rows <= _MOST_ROWS:
        return None
    measured = [ranks for trait in thinned(traits) if (ranks := _ranks(trait)) is not None]
    if len(measured) < _FEW_MEASUREMENTS:
        return None
    points, members = np.unique(np.column_stack(measured), axis=0, return_inverse=True)
    reach = _reach(points) if len(points) >= _FEW_ROWS else None
    if reach is None:
        return None
    from scipy.spatial import KDTree

    _, near = KDTree(points).query(points, _LARGEST_CLUMP, distance_upper_bound=reach)
    found = np.asarray(near) < len(points)
    clumps: Array = components(len(points), np.nonzero(found)[0], np.asarray(near)[found])[members]
    return clumps if np.bincount(clumps).max() <= rows / 5 else None


def _ranks(trait: Trait) -> Array | None:
    """From 0 to 1, for a column with many values."""
    values, positions = np.unique(trait.values, return_inverse=True)
    return None if trait.coded or len(values) < 20 else positions / len(values)


def _reach(points: Array) -> float | None:
    """A distance that lies in the leap from a row's own clump to the next one."""
    probes = points[some_of(np.arange(len(points)), _PROBES)]
    squares = np.square(probes).sum(axis=1)[:, None] + np.square(points).sum(axis=1) - 2 * probes @ points.T
    most = min(_LARGEST_CLUMP, len(points) // 8)
    nearest = np.sqrt(np.sort(np.partition(squares, most + 1)[:, : most + 1])[:, 1:].clip(1e-12))
    leaps = nearest[:, 1:] / nearest[:, :-1]
    at, leaping = leaps.argmax(axis=1), leaps.max(axis=1) >= _LEAP
    if leaping.mean() < 0.6:
        return None
    inner, outer = nearest[leaping, at[leaping]], nearest[leaping, at[leaping] + 1]
    return round(float(np.median(np.sqrt(inner * outer))), 4)  # The last bits of a product depend on the CPU.
