"""Rows that are nearly copies: one subject measured again, where no column says so."""

import numpy as np
import pandas as pd

from mlp_tui.readers.tables.ties.likeness import Array, Trait, components, likeness, some_of, thinned

_FEW_ROWS, _MOST_ROWS = 60, 150_000  # Past this, looking for neighbours would cost more than training does.
_FEW_MEASUREMENTS = 3  # Along a line or in a plane, any row has close neighbours.
_MOST_DIRECTIONS = 12  # In more, a tree finds neighbours no faster than trying every row.
_PROBES = 120
_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
_FEW_CLUMPS, _CLUMPS_IN_A_CLASS = 10, 4  # Fewer are the classes' own shapes, which new rows will share.


def find_clumps(traits: list[Trait], label: Trait) -> Array | None:
    """Each row's clump, if a row's close neighbours share its label and the next ones are a long way off."""
    if not _FEW_ROWS <= len(label.values) <= _MOST_ROWS:
        return None
    measured = [values for trait in thinned(traits) if (values := _standardised(trait)) is not None]
    if len(measured) < _FEW_MEASUREMENTS:
        return None
    columns = np.column_stack(measured)
    if (clumps := _clumps_in(columns, label)) is not None:
        return clumps
    steady = _steady(columns)
    return _clumps_in(columns[:, steady], label) if _FEW_MEASUREMENTS <= steady.sum() < len(steady) else None


def _steady(columns: Array) -> Array:
    """Which columns neighbours agree in best. The others may change from visit to visit, and blur a clump."""
    probes = some_of(np.arange(len(columns)), _PROBES)
    nearest = _nearest(columns, probes, 2)[1][:, 1:]
    misses = np.square(columns[nearest] - columns[probes, None]).mean(axis=(0, 1))
    return np.asarray(misses <= 2 * np.sort(misses)[_FEW_MEASUREMENTS - 1])


def _clumps_in(columns: Array, label: Trait) -> Array | None:
    points, firsts, members = np.unique(columns, axis=0, return_index=True, return_inverse=True)
    if len(points) < _FEW_ROWS:
        return None
    points = _main_directions(points)
    reach = _reach(points, Trait("", label.values[firsts], label.coded))
    if reach is None:
        return None
    fewest = max(_FEW_CLUMPS, _CLUMPS_IN_A_CLASS * (label.values.max() + 1 if label.coded else 1))
    for share in (1, 0.8):  # Where clumps touch, the full reach may join too many of them.
        clumps: Array = _gathered(points, share * reach)[members]
        sizes = np.bincount(clumps)
        count = np.count_nonzero(sizes >= np.median(sizes[clumps]) / 8)  # Strays are no clumps.
        if count >= fewest and sizes.max() <= len(clumps) / 3:
            return clumps
    return None


def _standardised(trait: Trait) -> Array | None:
    """For a column with many values. Outliers are drawn in, and a gap lies in the middle."""
    if trait.coded or len(pd.unique(trait.values)) < 10:
        return None
    values = trait.values.astype(np.float64)
    low, middle, high = np.nanquantile(values, (0.02, 0.5, 0.98))
    values = np.nan_to_num(values.clip(low, high) - middle)
    return values / values.std() if low < high else None


def _main_directions(points: Array) -> Array:
    if points.shape[1] <= _MOST_DIRECTIONS:
        return points
    directions = np.linalg.eigh(np.cov(points.T))[1][:, -_MOST_DIRECTIONS:]
    return np.asarray((points @ directions).round(4))  # The last bits of a product depend on the CPU.


def _reach(points: Array, label: Trait) -> float | None:
    """A distance that lies in the leap from a row's own clump to the next ones.

    Among evenly spread rows, twice as many neighbours always lie further off by the same factor.
    """
    probes = some_of(np.arange(len(points)), _PROBES)
    sizes = np.array([size for size in _SIZES if size <= len(points) / 9])
    distances, neighbours = _nearest(points, probes, 8 * sizes[-1])
    # For each size of clump: how fast distances grow just past it, and how fast they do further out.
    growth = np.median(np.log(distances[:, 2 * sizes] / distances[:, sizes]), axis=0)
    usual = np.median(np.log(distances[:, 8 * sizes] / distances[:, 2 * sizes]), axis=0) / 2
    best = np.argmax(growth - usual)
    size = sizes[best]
    leap = growth[best] / max(usual[best], 1e-9) - 1
    inner = neighbours[:, np.linspace(1, size, 4).astype(int)]
    outer = neighbours[:, np.linspace(3 * size, 6 * size, 4).astype(int)]
    shared = likeness(label, probes.repeat(4), inner.ravel(), outer.ravel())
    # The fainter the leap, the more the labels must show. Few rows leap a little by chance.
    if shared >= 0.5 and leap * shared >= max(0.4, 6 / len(points) ** 0.5):
        return round(float(np.median(np.sqrt(distances[:, size] * distances[:, 2 * size]))), 4)
    # The medians miss near copies of only some rows. By chance, one row in 300 has so close a neighbour.
    twins = np.log(distances[:, 4] / distances[:, 1]) > 10 * usual[0]
    if twins.mean() >= 0.3 and likeness(label, probes[twins], *neighbours[twins][:, [1, 4]].T) >= 0.8:
        return round(2 * float(np.median(distances[twins, 1])), 4)
    return None


def _nearest(points: Array, probes: Array, count: int) -> tuple[Array, Array]:
    """For each probe, how far off its nearest rows are, and which they are. It comes first itself."""
    lengths = np.square(points).sum(axis=1)
    distances = []
    neighbours = []
    for probe in probes:
        squares = lengths + lengths[probe] - 2 * (points @ points[probe])
        nearest = np.argpartition(squares, count)[: count + 1]
        nearest = nearest[np.argsort(squares[nearest])]
        distances.append(np.sqrt(squares[nearest].clip(1e-12)))
        neighbours.append(nearest)
    return np.array(distances), np.array(neighbours)


def _gathered(points: Array, reach: float) -> Array:
    """Each clump joins the one with the nearest centre, until none is in reach. So clumps form no chains."""
    from scipy.spatial import KDTree

    clumps, centres = np.arange(len(points)), points
    while True:
        _, found = KDTree(centres).query(centres, 2, eps=0.5, distance_upper_bound=reach)
        nearest = np.asarray(found)[:, 1]
        joining = np.flatnonzero((nearest < len(centres)) & (nearest != np.arange(len(centres))))
        if not len(joining):
            return clumps
        clumps = components(len(centres), joining, nearest[joining])[clumps]
        centres = pd.DataFrame(points).groupby(clumps).mean().to_numpy()
