"""Pieces of matrix products, each small enough to be summed in registers.

A sum always runs over k in rising order and skipping a zero changes nothing, so neither a tile's
shape nor the choice between dense and sparse alters a single bit of the result.
"""

import llvmlite.binding
import numba
from llvmlite import ir
from numba.core import cgutils, types

from mlp_engine.layout import LANES
from mlp_engine.simd.emit import I32, I64, Array, Code, Value, VectorType, primitive

_features = numba.config.CPU_FEATURES
if _features is None:
    _features = llvmlite.binding.get_host_cpu_features().flatten()
# AVX-512 has registers for 32 of our vectors; AVX2 and NEON have them for 8.
AVX512 = "+avx512f" in _features
TILE_ROWS, TILE_VECTORS, STRIP_VECTORS, ONLINE_VECTORS = (8, 3, 8, 8) if AVX512 else (6, 1, 7, 3)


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
    for start in range(0, LANES, 8):
        eight = [b.vector(None)] * 8
        with code.repeat(b.shape[1], eight, LANES) as column:
            factors = a.load(row, column)
            for i in range(8):
                eight[i] = code.multiply_add(factors, b.load(code.plus(top, start + i), column), eight[i])
        sums += eight
    even, odd = list(range(0, 2 * LANES, 2)), list(range(1, 2 * LANES, 2))
    while len(sums) > 1:  # Each round adds neighbouring lanes, and so packs two vectors into one.
        pairs = zip(sums[::2], sums[1::2], strict=True)
        sums = [code.fadd(code.shuffle(*pair, even), code.shuffle(*pair, odd)) for pair in pairs]
    return sums[0]


@primitive()
def transpose_tile(code: Code, c: Array, a: Array, top: Value, left: Value) -> None:
    """Sixteen rows and columns of c = aᵀ."""
    vectors = [a.load(row, left) for row in _rows(code, a, top, LANES)[0]]
    zipped = [lane // 2 + lane % 2 * LANES for lane in range(2 * LANES)]
    for _ in range(4):  # Four perfect riffles swap the four bits of a row's number with a column's.
        pairs = zip(vectors[:8], vectors[8:], strict=True)
        vectors = [code.shuffle(*pair, half) for pair in pairs for half in (zipped[:LANES], zipped[LANES:])]
    for i, vector in enumerate(vectors):
        c.store(code.plus(left, i), top, vector)


_SET_BITS = bytearray(
    b"".join(bytes(bit for bit in range(8) if byte >> bit & 1).ljust(8, b"\0") for byte in range(256))
)


def _append_flagged(code: Code, picks: Array, row: Value, count: Value, flags: Value, places: Value) -> Value:
    """Append to the list those of sixteen consecutive `places` that are flagged. Returns its new length."""
    bits = code.zext(code.bitcast(flags, ir.IntType(LANES)), I64)
    if AVX512:
        packed = code.intrinsic("llvm.x86.avx512.mask.compress.v16i32", places.type, places, places, flags)
        picks.store(row, code.plus(count, 1), packed)
        return code.add(count, code.ctpop(bits))
    table = code.context.insert_unique_const(code.module, "set_bits", cgutils.make_bytearray(_SET_BITS))
    table = code.bitcast(table, ir.VectorType(ir.IntType(8), 8).as_pointer())
    for lane in (0, 8):
        first = code.shuffle(places, places, [lane] * 8)
        half = code.and_(code.lshr(bits, I64(lane)), I64(255))
        offsets = code.zext(code.load(code.gep(table, [half]), align=1), first.type)
        picks.store(row, code.plus(count, 1), code.add(first, offsets))
        count = code.add(count, code.ctpop(half))
    return count


@primitive(lambda *_: types.int64)
def list_nonzero(code: Code, a: Array, b: Array, row: Value, picks: Array) -> Value:
    """Write to picks[row] in how many places a[row] or b[row] is not zero, then where. Returns how many."""
    end = code.spread(code.trunc(a.shape[1], I32), picks.vector)
    words = ir.VectorType(ir.IntType(a.kind.dtype.bitwidth), LANES)
    state = [I64(0), picks.vector(list(range(LANES)))]
    with code.repeat(a.shape[1], state, LANES) as column:
        count, places = state
        either = code.or_(*(code.bitcast(each.load(row, column), words) for each in (a, b)))
        flags = code.fcmp_unordered("!=", code.bitcast(either, a.vector), a.vector(None))
        flags = code.and_(flags, code.icmp_signed("<", places, end))
        state[0] = _append_flagged(code, picks, row, count, flags, places)
        state[1] = code.add(places, code.spread(LANES, picks.vector))
    code.store(code.trunc(state[0], I32), picks.address(row, I64(0)))
    return state[0]
