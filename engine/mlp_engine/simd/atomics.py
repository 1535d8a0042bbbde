"""Counters that threads may share."""

from numba.core import types

from mlp_engine.simd.emit import I64, Array, Code, Value, primitive


@primitive(lambda *_: types.int64)
def read_counter(code: Code, counters: Array, index: Value) -> Value:
    return code.load_atomic(counters.address(index), "acquire", 8)


@primitive()
def count_up(code: Code, counters: Array, index: Value) -> None:
    code.atomic_rmw("add", counters.address(index), I64(1), "acq_rel")


@primitive(lambda *_: types.boolean)
def count_up_from(code: Code, counters: Array, index: Value, value: Value) -> Value:
    """Add 1, unless the counter has moved on from `value`. Says whether it did."""
    outcome = code.cmpxchg(counters.address(index), value, code.plus(value, 1), "acq_rel", "acquire")
    return code.extract_value(outcome, 1)
