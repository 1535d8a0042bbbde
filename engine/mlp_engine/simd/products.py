"""Matrix products, cut into tiles."""

from typing import NamedTuple

from mlp_engine.compiled import routine, subroutine
from mlp_engine.layout import LANES, PANEL, Floats, Indices, Scratch
from mlp_engine.simd.cpu import DENSE_COST, ONLINE_VECTORS, STRIP_VECTORS, TILE_ROWS, TILE_VECTORS
from mlp_engine.simd.picks import pick_nonzero
from mlp_engine.simd.tiles import (
    dense_tile,
    online_strip,
    row_dots,
    sparse_strip,
    transpose_tile,
)
from mlp_engine.simd.vectors import store
from mlp_engine.simd.views import columns, window

SLAB_VECTORS = 768  # About as much of b as stays in the first-level cache while the rows of a pass over it.


class Owed(NamedTuple):
    """An online update that is yet to be made: W −= rate · beforeᵀ · δ."""

    before: Floats
    delta: Floats
    rate: float


@routine
def multiply(c: Floats, a: Floats, b: Floats, picks: Indices) -> None:
    """c = a·b"""
    _multiply_rows(c, a, b, 1.0, False, picks)


@routine
def multiply_online(c: Floats, a: Floats, b: Floats, owed: Owed, picks: Indices, sparse: bool) -> None:
    """Make the update that b is owed, then c = a·b. Unless a is `sparse`, `picks` must list all of it."""
    if sparse:
        pick_nonzero(a, owed.before, 0, picks)
    left, vectors = 0, c.shape[1] // LANES
    while vectors:
        width = _even_share(vectors, ONLINE_VECTORS)
        online_strip(c, a, b, picks, owed.before, owed.delta, -owed.rate, left, width)
        left, vectors = left + width * LANES, vectors - width


@subroutine
def _multiply_rows(c: Floats, a: Floats, b: Floats, scale: float, keep: bool, picks: Indices) -> None:
    """c = keep·c + scale·a·b. Most pixels and ReLU outputs are 0, and are skipped where that pays."""
    rows, depth = a.shape
    slab = depth
    if rows >= 2 * TILE_ROWS and scale == 1 and not keep:  # Then c can hold unfinished sums.
        slab = SLAB_VECTORS // min(STRIP_VECTORS, c.shape[1] // LANES) // LANES * LANES
    top = 0
    while top < depth:
        count = slab if depth - top > slab + 2 * LANES else depth - top
        part_a = columns(a, top, count)
        part_b = window(b, top, count, 0, b.shape[1])
        _multiply_slab(c, part_a, part_b, scale, keep, top > 0, picks)
        top += count


@routine
def _multiply_slab(
    c: Floats, a: Floats, b: Floats, scale: float, keep: bool, resume: bool, picks: Indices
) -> None:
    rows, vectors = a.shape[0], c.shape[1] // LANES
    sparse = _pick(a, picks, vectors)
    left, most = 0, STRIP_VECTORS if sparse else TILE_VECTORS
    while vectors:
        width = _even_share(vectors, most)
        if sparse:
            for row in range(rows):
                sparse_strip(c, a, b, picks, row, left, width, scale, keep, resume)
        else:
            for top in range(0, rows, TILE_ROWS):
                dense_tile(c, a, b, top, left, width, scale, keep, resume)
        left, vectors = left + width * LANES, vectors - width


@routine
def multiply_transposed(c: Floats, a: Floats, b: Floats, once: bool, spare: Floats, picks: Indices) -> None:
    """c = a·bᵀ. Turning b over pays unless it is used only `once`, for a single row of a."""
    if once:
        for j in range(0, c.shape[1], LANES):
            store(c, 0, j, row_dots(b, j, a, 0))
        return
    for left in range(0, c.shape[1], PANEL):
        width = min(PANEL, c.shape[1] - left)
        transpose(columns(spare, 0, spare.shape[1]), window(b, left, width, 0, a.shape[1]))
        _multiply_rows(columns(c, left, width), a, columns(spare, 0, width), 1.0, False, picks)


@routine
def sum_outer(c: Floats, a: Floats, b: Floats, scale: float, keep: bool, scratch: Scratch) -> None:
    """c = keep·c + scale·aᵀ·b, for a BLOCK of rows of c at most."""
    transpose(columns(scratch.inputs, 0, scratch.inputs.shape[1]), a)
    turned = window(scratch.inputs, 0, a.shape[1], 0, a.shape[0])
    _multiply_rows(c, turned, b, scale, keep, columns(scratch.picks, 0, scratch.picks.shape[1]))


@subroutine
def transpose(c: Floats, a: Floats) -> None:
    """c = aᵀ, where c has room for whole tiles."""
    for top in range(0, a.shape[0], LANES):
        for left in range(0, a.shape[1], LANES):
            transpose_tile(c, a, top, left)


@routine
def _even_share(vectors: int, most: int) -> int:
    """Nine go as five and four: a strip of one would wait on its own sums."""
    return vectors if vectors <= most else most if vectors >= 2 * most else (vectors + 1) // 2


@routine
def _pick(a: Floats, picks: Indices, vectors: int) -> bool:
    """List the non-zero entries of each row, or give up once they prove too many."""
    rows, depth = a.shape
    # Rough costs of the whole in dense tiles, and otherwise of each row and each listed entry.
    dense = depth * vectors * DENSE_COST * max(rows, TILE_ROWS)
    fixed = 20 + 0.2 * depth + 2 * vectors
    listed = max(4.0, float(vectors))
    spent = 0.0
    for row in range(rows):
        if rows > 1 and row <= TILE_ROWS and (spent + fixed) * rows > dense * (row + 1):
            return False
        spent += fixed + listed * pick_nonzero(a, a, row, picks)
    return True
