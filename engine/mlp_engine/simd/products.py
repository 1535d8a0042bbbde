"""Matrix products, cut into tiles."""

from mlp_engine.compiled import routine
from mlp_engine.layout import LANES, Floats, Indices
from mlp_engine.simd.tiles import (
    STRIP_VECTORS,
    TILE_ROWS,
    TILE_VECTORS,
    dense_tile,
    list_nonzero,
    outer_strip,
    sparse_strip,
)


@routine
def multiply(c: Floats, a: Floats, b: Floats, scale: float, keep: bool, picks: Indices) -> None:
    """c = keep·c + scale·a·b. Most pixels and ReLU outputs are 0, and are skipped where that pays."""
    rows, vectors = a.shape[0], c.shape[1] // LANES
    sparse = _pick(a, picks, vectors)
    left, most = 0, STRIP_VECTORS if sparse else TILE_VECTORS
    while vectors:
        width = _even_share(vectors, most)
        if sparse:
            for row in range(rows):
                sparse_strip(c, a, b, picks, row, left, width, scale, keep)
        else:
            for top in range(0, rows, TILE_ROWS):
                dense_tile(c, a, b, top, left, width, scale, keep)
        left, vectors = left + width * LANES, vectors - width


@routine
def add_outer(c: Floats, a: Floats, b: Floats, scale: float, picks: Indices) -> None:
    """c += scale·aᵀ·b for single rows a and b. `picks` is as `multiply` left it for a."""
    left, vectors = 0, c.shape[1] // LANES
    while vectors:
        width = _even_share(vectors, STRIP_VECTORS)
        outer_strip(c, a, b, picks, left, width, scale)
        left, vectors = left + width * LANES, vectors - width


@routine
def _even_share(vectors: int, most: int) -> int:
    """Nine go as five and four: a strip of one would wait on its own sums."""
    return vectors if vectors <= most else most if vectors >= 2 * most else (vectors + 1) // 2


@routine
def _pick(a: Floats, picks: Indices, vectors: int) -> bool:
    """List the non-zero entries of each row, or give up once they prove too many."""
    rows, depth = a.shape
    contiguous = a.strides[1] == a.itemsize
    # Rough cycles for each entry of a: listing it, using it if listed, and using it in a dense tile.
    listing, listed, dense = 0.3 if contiguous else 1.5, 4.0 if vectors < 4 else vectors, vectors / 2
    if 2 * rows < TILE_ROWS:
        dense = 1e9
    found = 0
    for row in range(rows):
        if listing + listed * found / (depth * (row + 1)) > dense and row <= TILE_ROWS:
            return False
        if contiguous:
            count = list_nonzero(a, row, picks)
        else:
            count = 0
            for k in range(depth):
                picks[row, count + 1] = k
                count += a[row, k] != 0
            picks[row, 0] = count
        found += count
    return True
