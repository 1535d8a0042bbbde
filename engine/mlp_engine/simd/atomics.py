"""Counters that two threads may share."""

from numba.core import types

from mlp_engine.simd.emit import I64, Array, Code, Value, primitive


@primitive(lambda *_: types.int64)
def read_counter(code: Code, counters: Array, index: Value) -> Value:
    return code.load_atomic(counters.address(index), "acquire", 8)


@primitive(lambda *_: types.int64)
def count_up(code: Code, counters: Array, index: Value) -> Value:
    """Add 1, and return the value from before."""
    return code.atomic_rmw("add", counters.address(index), I64(1), "acq_rel")
