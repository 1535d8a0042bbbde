"""How large the tiles may be on the CPU that numba compiles for. Their sizes never change a result."""

from typing import NamedTuple

from numba.core.registry import cpu_target


class Tiles(NamedTuple):
    """As many sums, of sixteen lanes each, as stay in registers beside what is multiplied."""

    rows: int  # Of a dense tile.
    vectors: int  # Across a dense tile.
    strip: int  # Across one sparse row.
    online: int  # Across a row that is updated as it is summed.
    dots: int  # Dot products that are taken side by side.
    square: int  # The side of the squares that a matrix is transposed in.


# numba's view, not the CPU's own: it leaves out what NUMBA_ENABLE_AVX=0 or a virtual machine forbids.
_triple, _, _features = cpu_target.target_context.codegen().magic_tuple()
AVX512 = "+avx512f" in _features.split(",")

if AVX512:  # Its registers hold 32 of our vectors.
    TILES = Tiles(8, 3, 8, 8, 8, 16)
elif "-fma" in _features.split(","):  # Nearly all of these have only SSE, whose registers hold 4.
    TILES = Tiles(3, 1, 3, 1, 2, 4)
elif _triple.startswith("x86"):  # AVX2's hold 8, and it multiplies straight from memory.
    TILES = Tiles(6, 1, 7, 3, 4, 4)
else:  # NEON's hold 8.
    TILES = Tiles(6, 1, 6, 2, 4, 4)
DENSE_COST = 0.5 if AVX512 else 0.68  # Of a multiply-add in a dense tile, where one in a sparse strip is 1.

TILE_ROWS, TILE_VECTORS, STRIP_VECTORS, ONLINE_VECTORS, DOTS, SQUARE = TILES
