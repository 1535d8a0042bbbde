"""Sixteen numbers at a time, for compiled code: `load`, arithmetic, `where`, `exp`, `store`.

Every operation rounds as IEEE 754 says and in a fixed order, so all CPUs give the same bits.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from mlp_engine.layout import LANES
from mlp_engine.simd.emit import I32, I64, Array, Code, Value, VectorType, define, primitive

Vector = Any  # Exists only inside compiled code.
EXP_LIMIT = 60.0  # Past this a sigmoid is flat anyway, and products would turn denormal, which is slow.


def _first_vector(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, VectorType)), None)


def _spread_both(code: Code, a: Value, b: Value) -> tuple[Value, Value]:
    vector = a.type if isinstance(a.type, ir.VectorType) else b.type
    return code.spread(a, vector), code.spread(b, vector)


def _define_operators() -> None:
    pairs = (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)
    arithmetic = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
    for name, instruction in arithmetic.items():

        def compute(code: Code, a: Value, b: Value, instruction: str = instruction) -> Value:
            return getattr(code, instruction)(*_spread_both(code, a, b))

        for spelling in (name, f"i{name}"):
            define(getattr(operator, spelling), _first_vector, compute, *pairs)
    for name, sign in {"lt": "<", "gt": ">"}.items():

        def compare(code: Code, a: Value, b: Value, sign: str = sign) -> Value:
            return code.fcmp_ordered(sign, *_spread_both(code, a, b))

        define(getattr(operator, name), lambda *kinds: _first_vector(*kinds) and _MASK, compare, *pairs)


_MASK = VectorType(types.boolean)
_define_operators()


@primitive(lambda matrix, *_: VectorType(matrix.dtype))
def load(code: Code, matrix: Array, row: Value, column: Value) -> Value:
    return matrix.load(row, column)


@primitive(lambda like: VectorType(like.dtype))
def zeros(code: Code, like: Array) -> Value:
    return like.vector(None)


@primitive(lambda matrix, row, column, like: VectorType(like.dtype))
def load_some(code: Code, matrix: Array, row: Value, column: Value, like: Array) -> Value:
    """From rows that have no padding, and may be bytes. Lanes past the end of the row are 0."""
    count = code.sub(matrix.shape[1], column)
    start = code.bitcast(matrix.address(row, column), matrix.vector.as_pointer())
    with code.if_else(code.icmp_signed(">=", count, I64(LANES)), likely=True) as (enough, too_few):
        with enough:
            whole = matrix.load(row, column), code.block
        with too_few:
            name = f"llvm.masked.load.v{LANES}{matrix.lane.intrinsic_name}.p0"
            lanes = code.first_lanes(count)
            part = code.intrinsic(name, matrix.vector, start, I32(1), lanes, matrix.vector(None)), code.block
    vector = code.phi(matrix.vector)
    vector.add_incoming(*whole)
    vector.add_incoming(*part)
    return vector if matrix.vector == like.vector else code.uitofp(vector, like.vector)


@primitive()
def store(code: Code, matrix: Array, row: Value, column: Value, vector: Value) -> None:
    matrix.store(row, column, code.spread(vector, matrix.vector))


@primitive(lambda mask, a, b: _first_vector(a, b))
def where(code: Code, mask: Value, a: Value, b: Value) -> Value:
    return code.select(mask, *_spread_both(code, a, b))


@primitive(lambda count: _MASK)
def first_lanes(code: Code, count: Value) -> Value:
    return code.first_lanes(count)


def _fold(code: Code, vector: Value, combine: Callable[[Value, Value], Value]) -> Value:
    for distance in (8, 4, 2, 1):
        vector = combine(vector, code.shuffle(vector, vector, [lane ^ distance for lane in range(LANES)]))
    return code.extract_element(vector, I32(0))


@primitive(lambda vector: vector.dtype)
def total(code: Code, vector: Value) -> Value:
    return _fold(code, vector, code.fadd)


@primitive(lambda vector: vector.dtype)
def largest(code: Code, vector: Value) -> Value:
    return _fold(code, vector, lambda a, b: code.select(code.fcmp_ordered(">", a, b), a, b))


@primitive(_first_vector)
def multiply_add(code: Code, a: Value, b: Value, c: Value) -> Value:
    """a·b + c, rounded as the products round it."""
    return code.multiply_add(code.spread(a, c.type), code.spread(b, c.type), c)


@primitive(lambda vector: vector)
def sqrt(code: Code, x: Value) -> Value:
    return code.intrinsic(f"llvm.sqrt.v{LANES}{x.type.element.intrinsic_name}", x.type, x)


@primitive(lambda vector: vector)
def magnitude(code: Code, x: Value) -> Value:
    return code.intrinsic(f"llvm.fabs.v{LANES}{x.type.element.intrinsic_name}", x.type, x)


@primitive(lambda key, first, like: VectorType(like.dtype))
def draws(code: Code, key: Value, first: Value, like: Array) -> Value:
    """Sixteen numbers from 0 to below 1, from place `first` of the random sequence that `key` names."""
    words = ir.VectorType(I32, LANES)

    def each(number: Value) -> Value:
        return code.spread(number if isinstance(number, int) else code.trunc(number, I32), words)

    x = code.add(each(code.add(key, first)), words(list(range(LANES))))
    x = code.xor(code.mul(x, each(0x2C1B3C6D)), each(code.lshr(key, I64(32))))
    for shift, odd in ((16, 0x7FEB352D), (15, 0x297A2D39)):
        x = code.mul(code.xor(x, code.lshr(x, each(shift))), each(odd))
    return code.fmul(code.sitofp(code.lshr(x, each(8)), like.vector), code.spread(2.0**-24, like.vector))


@primitive(lambda vector: vector)
def exp(code: Code, x: Value) -> Value:
    """e^x = 2^n · e^r, with n whole and r so small that a short Taylor series is exact."""
    single = isinstance(x.type.element, ir.FloatType)
    fraction_bits, terms, whole = (23, 7, I32) if single else (52, 13, I64)
    integers = ir.VectorType(whole, LANES)

    def each(number: float) -> Value:
        return code.spread(number, x.type)

    for sign, limit in ((">", EXP_LIMIT), ("<", -EXP_LIMIT)):  # NaN passes both.
        x = code.select(code.fcmp_ordered(sign, x, each(limit)), each(limit), x)
    rounder = each(1.5 * 2**fraction_bits)  # Adding it pushes the fraction out of the number.
    shifted = code.multiply_add(x, each(1 / math.log(2)), rounder)
    n = code.fsub(shifted, rounder)
    coarse = 355 / 512  # ln 2 in two parts, the first of which multiplies exactly.
    r = code.multiply_add(n, each(coarse - math.log(2)), code.multiply_add(n, each(-coarse), x))
    series = each(1 / math.factorial(terms))
    for power in reversed(range(terms)):
        series = code.multiply_add(series, r, each(1 / math.factorial(power)))
    exponent = code.shl(code.bitcast(shifted, integers), code.spread(fraction_bits, integers))
    return code.fmul(series, code.bitcast(code.add(exponent, code.bitcast(each(1.0), integers)), x.type))


@primitive()
def prefetch(code: Code, matrix: Array, row: Value) -> None:
    """Have memory start on a row, and on the cache line that its last vector may reach into."""
    start = code.bitcast(matrix.address(row, I64(0)), cgutils.voidptr_t)
    with code.repeat(code.plus(matrix.strides[0], 2 * 64 - 1), [], 64) as offset:
        code.intrinsic("llvm.prefetch.p0", ir.VoidType(), code.gep(start, [offset]), I32(0), I32(2), I32(1))
