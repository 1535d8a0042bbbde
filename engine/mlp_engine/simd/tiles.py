"""Pieces of matrix products, each small enough to be summed in registers.

A sum always runs over k in rising order and skipping a zero changes nothing, so neither a tile's
shape nor the choice between dense and sparse alters a single bit of the result.
"""

from mlp_engine.layout import LANES
from mlp_engine.simd.cpu import DOTS, ONLINE_VECTORS, SQUARE, STRIP_VECTORS, TILE_ROWS, TILE_VECTORS
from mlp_engine.simd.emit import I64, Array, Code, Value, VectorType, primitive


def _columns(code: Code, first: Value, vectors: int) -> list[Value]:
    return [code.plus(first, LANES * vector) for vector in range(vectors)]


def _rows(code: Code, matrix: Array, top: Value, count: int) -> tuple[list[Value], list[Value]]:
    """Row numbers from `top`, with the last row standing in for those past it, and which are real."""
    bottom = code.plus(matrix.shape[0], -1)
    rows = [code.plus(top, row) for row in range(count)]
    inside = [code.icmp_signed("<=", row, bottom) for row in rows]
    return [code.select(fits, row, bottom) for fits, row in zip(inside, rows, strict=True)], inside


def _begin(code: Code, c: Array, rows: list[Value], columns: list[Value], resume: Value) -> list[Value]:
    """Sums start from 0 or, to `resume` them, from what c holds."""
    sums = [c.vector(None)] * (len(rows) * len(columns))
    with code.repeat(code.zext(resume, I64), sums):
        sums[:] = [c.load(row, column) for row in rows for column in columns]
    return sums


def _settle(code: Code, c: Array, row: Value, column: Value, sum_: Value, scale: Value, keep: Value) -> None:
    kept = code.select(keep, c.load(row, column), c.vector(None))
    c.store(row, column, code.multiply_add(sum_, code.spread(scale, c.vector), kept))


@primitive()
def dense_tile(
    code: Code,
    c: Array,
    a: Array,
    b: Array,
    top: Value,
    left: Value,
    vectors: Value,
    scale: Value,
    keep: Value,
    resume: Value,
) -> None:
    """TILE_ROWS rows of c = keep·c + scale·a·b."""
    rows, inside = _rows(code, c, top, TILE_ROWS)
    for width in code.cases(vectors, TILE_VECTORS):
        columns = _columns(code, left, width)
        sums = _begin(code, c, rows, columns, resume)
        with code.repeat(a.shape[1], sums) as k:
            strip = [b.load(k, column) for column in columns]
            for i, row in enumerate(rows):
                factor = code.spread(a.item(row, k), c.vector)
                for j, vector in enumerate(strip):
                    sums[i * width + j] = code.multiply_add(factor, vector, sums[i * width + j])
        for i, row in enumerate(rows):
            with code.if_then(inside[i], likely=True):
                for j, column in enumerate(columns):
                    _settle(code, c, row, column, sums[i * width + j], scale, keep)


@primitive()
def sparse_strip(
    code: Code,
    c: Array,
    a: Array,
    b: Array,
    picks: Array,
    row: Value,
    left: Value,
    vectors: Value,
    scale: Value,
    keep: Value,
    resume: Value,
) -> None:
    """One row of c = keep·c + scale·a·b, reading only the rows of b that `picks` lists."""
    count = code.zext(picks.item(row, I64(0)), I64)
    for width in code.cases(vectors, STRIP_VECTORS):
        columns = _columns(code, left, width)
        sums = _begin(code, c, [row], columns, resume)
        with code.repeat(count, sums) as turn:
            k = code.zext(picks.item(row, code.plus(turn, 1)), I64)
            factor = code.spread(a.item(row, k), c.vector)
            for j, column in enumerate(columns):
                sums[j] = code.multiply_add(factor, b.load(k, column), sums[j])
        for column, sum_ in zip(columns, sums, strict=True):
            _settle(code, c, row, column, sum_, scale, keep)


@primitive()
def online_strip(
    code: Code,
    c: Array,
    a: Array,
    b: Array,
    picks: Array,
    x: Array,
    y: Array,
    scale: Value,
    left: Value,
    vectors: Value,
) -> None:
    """b += scale·xᵀ·y, then c = a·b, for single rows, in one pass over the rows of b that `picks` lists."""
    zero = I64(0)
    count = code.zext(picks.item(zero, zero), I64)
    for width in code.cases(vectors, ONLINE_VECTORS):
        columns = _columns(code, left, width)
        strip = [code.fmul(y.load(zero, column), code.spread(scale, c.vector)) for column in columns]
        sums = [c.vector(None)] * width
        with code.repeat(count, sums) as turn:
            k = code.zext(picks.item(zero, code.plus(turn, 1)), I64)
            earlier, factor = (code.spread(row.item(zero, k), c.vector) for row in (x, a))
            for j, column in enumerate(columns):
                moved = code.multiply_add(earlier, strip[j], b.load(k, column))
                b.store(k, column, moved)
                sums[j] = code.multiply_add(factor, moved, sums[j])
        for column, sum_ in zip(columns, sums, strict=True):
            c.store(zero, column, sum_)


@primitive(lambda b, *_: VectorType(b.dtype))
def row_dots(code: Code, b: Array, top: Value, a: Array, row: Value) -> Value:
    """The dot products of a[row] with sixteen rows of b, one to a lane."""
    sums = []
    for start in range(0, LANES, DOTS):
        some = [b.vector(None)] * DOTS
        with code.repeat(b.shape[1], some, LANES) as column:
            factors = a.load(row, column)
            for i in range(DOTS):
                some[i] = code.multiply_add(factors, b.load(code.plus(top, start + i), column), some[i])
        sums += some
    even = list(range(0, 2 * LANES, 2))
    odd = list(range(1, 2 * LANES, 2))
    while len(sums) > 1:  # Each round adds neighbouring lanes, and so packs two vectors into one.
        pairs = zip(sums[::2], sums[1::2], strict=True)
        sums = [code.fadd(code.shuffle(*pair, even), code.shuffle(*pair, odd)) for pair in pairs]
    return sums[0]


@primitive()
def transpose_tile(code: Code, c: Array, a: Array, top: Value, left: Value) -> None:
    """Sixteen rows and columns of c = aᵀ, in squares whose side the CPU shuffles cheaply."""
    rows, side = _rows(code, a, top, LANES)[0], SQUARE
    low = [lane // side * side + lane % side // 2 + lane % 2 * LANES for lane in range(LANES)]
    high = [lane + side // 2 for lane in low]
    for offset in range(0, LANES, side):
        column = code.plus(left, offset)
        pieces = [a.load(row, column, side) for row in rows]
        vectors = [code.joined(pieces[first::side]) for first in range(side)]
        for _ in range(side.bit_length() - 1):  # Each riffle swaps a bit of a row's number with a column's.
            pairs = zip(vectors[: side // 2], vectors[side // 2 :], strict=True)
            vectors = [code.shuffle(*pair, half) for pair in pairs for half in (low, high)]
        for i, vector in enumerate(vectors):
            c.store(code.plus(column, i), top, vector)
