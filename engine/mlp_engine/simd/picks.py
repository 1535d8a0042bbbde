"""Listing where a row's numbers are not zero. `layout.Workspace` says what the lists are for."""

from llvmlite import ir
from numba.core import cgutils, types

from mlp_engine.compiled import routine
from mlp_engine.layout import LANES, Indices
from mlp_engine.simd.cpu import AVX512
from mlp_engine.simd.emit import I32, I64, Array, Code, Value, primitive

_SET_BITS = bytearray(
    b"".join(bytes(bit for bit in range(8) if byte >> bit & 1).ljust(8, b"\0") for byte in range(256))
)


@routine
def pick_all(picks: Indices, count: int) -> None:
    picks[0, 0] = count
    for place in range(count):
        picks[0, place + 1] = place


@primitive(lambda *_: types.int64)
def pick_nonzero(code: Code, a: Array, b: Array, row: Value, picks: Array) -> Value:
    """Write to picks[row] in how many places a[row] or b[row] is not zero, then where. Returns how many."""
    words = ir.VectorType(ir.IntType(a.kind.dtype.bitwidth), LANES)

    def nonzero(column: Value) -> Value:
        either = code.or_(*(code.bitcast(each.load(row, column), words) for each in (a, b)))
        return code.fcmp_unordered("!=", code.bitcast(either, a.vector), a.vector(None))

    last = code.and_(code.plus(a.shape[1], -1), I64(-LANES))  # Only that vector may reach past the row.
    state = [I64(0), picks.vector(list(range(LANES)) if AVX512 else [0] * 8 + [8] * 8)]
    with code.repeat(last, state, LANES) as column:
        state[0] = _append_flagged(code, picks, row, state[0], state[1], nonzero(column))
        state[1] = code.add(state[1], code.spread(LANES, picks.vector))
    flags = code.and_(nonzero(last), code.first_lanes(code.sub(a.shape[1], last)))
    count = _append_flagged(code, picks, row, state[0], state[1], flags)
    code.store(code.trunc(count, I32), picks.address(row, I64(0)))
    return count


def _append_flagged(code: Code, picks: Array, row: Value, count: Value, places: Value, flags: Value) -> Value:
    """Append those of sixteen places that are flagged, and return the list's new length.

    AVX-512 packs `places` itself. Other CPUs look up eight flags at a time, and add their first place.
    """
    if AVX512:
        packed = code.intrinsic("llvm.x86.avx512.mask.compress.v16i32", places.type, places, places, flags)
        picks.store(row, code.plus(count, 1), packed)
        return code.add(count, code.ctpop(code.zext(code.bitcast(flags, ir.IntType(LANES)), I64)))
    table = code.context.insert_unique_const(code.module, "set_bits", cgutils.make_bytearray(_SET_BITS))
    table = code.bitcast(table, ir.VectorType(ir.IntType(8), 8).as_pointer())
    for lanes in (list(range(8)), list(range(8, LANES))):
        first = code.shuffle(places, places, lanes)
        bits = code.zext(code.bitcast(code.shuffle(flags, flags, lanes), ir.IntType(8)), I64)
        offsets = code.zext(code.load(code.gep(table, [bits]), align=1), first.type)
        picks.store(row, code.plus(count, 1), code.add(first, offsets))
        count = code.add(count, code.ctpop(bits))
    return count
