"""Telling rows that drift, as a series does, from rows that are merely sorted.

In both, neighbours are alike. But in a sorted table the class or the sort key explains it, so here each row
is only compared with rows of its own block, and the key's effect is taken out first.
"""

import numpy as np
import pandas as pd

from mlp_tui.readers.tables.ties.likeness import (
    Array,
    Trait,
    has_many,
    likeness,
    likenesses,
    some_of,
    thinned,
)

_FEW_ROWS = 40
_ENOUGH_ROWS = 5_000  # To see how a table is sorted.
_RUNS_OF_A_CLASS = 4  # More often than this, a class comes and goes with time.
_FEW_CATEGORIES = 20


def drifts(traits: list[Trait], label: Trait, rows: Array, faintest: float = 0.25) -> bool:
    """Whether, in the order of `rows`, each is nearly the one before it.

    `faintest` is the least likeness of neighbours, in the most telling column, that may count as drift.
    """
    if len(rows) < _FEW_ROWS:
        return False
    start, traits = rows[:_ENOUGH_ROWS], thinned(traits)
    sorted_by = [trait for trait in traits if is_sorted(trait.values[start])]
    categories = [trait for trait in sorted_by if not has_many(trait, _FEW_CATEGORIES + 1)]
    # A number with few values is both: it makes blocks, and other columns may grow with it.
    keys = [trait for trait in sorted_by if not trait.coded or trait not in categories]
    measured = [
        trait for trait in traits if not trait.coded and trait not in sorted_by and has_many(trait, 12)
    ]
    label_sorted = is_sorted(pd.factorize(label.values[rows])[0] if label.coded else label.values[rows])
    if label_sorted and not label.coded:
        keys.append(label)
    keys = [key for key in keys if has_many(key, 3)]

    own, following, far = _partners(rows, _blocks(label, categories, rows), nearby=bool(keys))
    alike = likenesses([_without(keys, trait, start) for trait in measured], own, following, far)
    if not len(alike):
        return False
    if len(alike) > 2 and alike.mean() >= 0.6:  # With fewer, this may be a spiral that was drawn in order.
        return True
    # A fainter drift matters only if the label lingers too, since then neighbours give each other away.
    enough = 0.8 if keys else np.clip(6 / len(own) ** 0.5, faintest, 0.8)
    return bool((alike.mean() >= 0.5 or alike.max() >= enough) and not label_sorted and _lingers(label, rows))


def changes_with_time(traits: list[Trait], label: Trait, rows: Array) -> bool:
    """Whether the label, a column, or their link differs from one sixth of `rows` to another."""
    if len(rows) < _FEW_ROWS:
        return False
    rows = some_of(rows, _ENOUGH_ROWS)
    answers = _as_columns(label, rows)
    columns = [_as_columns(trait, rows) for trait in thinned(traits) if not is_sorted(trait.values[rows])]
    inputs = np.hstack([np.ones((len(rows), 1)), *columns])
    # What one linear rule for all times gets wrong. If the rule changes, this follows an input for a while.
    weights = np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ answers[:, :1])
    signs = _standard(np.hstack([answers, inputs, inputs * (answers[:, :1] - inputs @ weights)]))
    # If nothing changes, each of these sums is chi-squared with five degrees of freedom.
    sums = sum(sixth.sum(axis=0) ** 2 / len(sixth) for sixth in np.array_split(signs, 6))
    return bool(np.max(sums) > 13.4 + 2.4 * np.log(signs.shape[1]))  # One steady table in fifty gets so far.


def is_sorted(values: Array) -> bool:
    """Whether nearly every step goes the same way. The order may start again, as in a table sorted twice."""
    steps = np.diff(values[:100_000].astype(np.float64))
    rises = np.count_nonzero(steps > 0)
    falls = np.count_nonzero(steps < 0)
    return bool(max(rises, falls) >= 0.85 * (rises + falls) > 0)


def _blocks(label: Trait, categories: list[Trait], rows: Array) -> Array:
    """For each of the rows, a number that it shares with those of its class and its categories."""
    blocks = _class_runs(label.values[rows]) if label.coded else np.zeros(len(rows), np.intp)
    for category in categories:
        codes, values = pd.factorize(category.values[rows], use_na_sentinel=False)
        blocks = pd.factorize(blocks * len(values) + codes)[0]
    return blocks


def _class_runs(classes: Array) -> Array:
    """Each row's run, if the classes come in a few long runs, give or take stray rows. Else its class.

    Generators of made-up data write one cluster after another, and a class may have several.
    """
    step = 1 + len(classes) // _ENOUGH_ROWS
    sample = pd.Series(classes[::step])
    window = sample.rolling(7 + 2 * (len(sample) // 200), center=True, min_periods=1)
    usual = window.quantile(0.5, interpolation="lower").to_numpy()
    runs = np.cumsum(np.diff(usual, prepend=usual[0]) != 0)
    if 0 < runs[-1] < _RUNS_OF_A_CLASS * sample.nunique() and (usual == sample).mean() >= 0.85:
        return runs.repeat(step)[: len(classes)]
    return classes.astype(np.intp)


def _partners(rows: Array, blocks: Array, nearby: bool) -> tuple[Array, Array, Array]:
    """Some rows, the next row of each one's block, and another: from anywhere in the block, or `nearby`.

    Under a sort key, the rows a little further on are as like a row as the next one is. In time they are not.
    """
    order = np.argsort(blocks.astype(np.min_scalar_type(blocks.max())), kind="stable")
    queue, blocks = rows[order], blocks[order]
    at = some_of(np.flatnonzero(blocks[:-1] == blocks[1:]))
    first, end = (np.searchsorted(blocks, blocks[at], side) for side in ("left", "right"))
    generator = np.random.default_rng(0)
    if nearby:
        least = min(6, max(3, len(rows) // 60))
        far = at + generator.integers(least, 2 * least + min(200, len(rows) // 40), len(at))
        at, far = at[far < end], far[far < end]
    else:
        far = generator.integers(first, end)
    return queue[at], queue[at + 1], queue[far]


def _without(keys: list[Trait], trait: Trait, sample: Array) -> Trait:
    """The trait, less the part that is in proportion to the first key that is a number."""
    key = next((key.values for key in keys if not key.coded), None)
    if key is None:
        return trait
    pairs = np.array([key[sample], trait.values[sample]], np.float64)
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    if pairs.shape[1] < 2 or not np.ptp(pairs[0]):
        return trait
    spread, shared = np.cov(pairs)[0]
    if shared**2 >= 0.9999 * spread * pairs[1].var(ddof=1):  # Nothing but rounding would be left.
        return Trait(trait.name, np.zeros(len(key)))
    return Trait(trait.name, trait.values - shared / spread * key)


def _lingers(label: Trait, rows: Array) -> bool:
    """Whether a row's label tells the next one's."""
    at = some_of(np.arange(len(rows) - 1))
    far = np.random.default_rng(0).integers(len(rows), size=len(at))
    enough = np.clip(5 / len(at) ** 0.5, 0.25, 0.4)
    return bool(likeness(label, rows[at], rows[at + 1], rows[far]) >= enough)


def _as_columns(trait: Trait, rows: Array) -> Array:
    """A number's rank, which no outlier can sway, or a mark for each of the three commonest codes."""
    values = pd.Series(trait.values[rows])
    if trait.coded:
        return _standard(values.to_numpy()[:, None] == values.value_counts().index[:3].to_numpy())
    return _standard(values.rank(pct=True).fillna(0.5).to_numpy()[:, None])


def _standard(columns: Array) -> Array:
    return np.asarray((columns - columns.mean(axis=0)) / columns.std(axis=0).clip(1e-9))
