"""Matrices that share another array's memory. Their corners are checked under NUMBA_BOUNDSCHECK."""

from typing import Any

from numba.core import types

from mlp_engine.layout import Layout
from mlp_engine.simd.emit import I64, Array, Code, Value, primitive


def _matrix_type(array: Any, *_: Any) -> Any:
    return types.Array(array.dtype, 2, "A")


def _view(code: Code, array: Array, data: Value, shape: list[Value], strides: list[Value]) -> Value:
    view = code.context.make_array(code.returns)(code.context, code)
    code.context.populate_array(
        view, data=data, shape=shape, strides=strides, itemsize=array.fields.itemsize, meminfo=None
    )
    return view._getvalue()


def _window(code: Code, matrix: Array, row: Value, rows: Value, column: Value, width: Value) -> Value:
    matrix.check(code.plus(code.add(row, rows), -1), code.plus(code.add(column, width), -1))
    return _view(code, matrix, matrix.address(row, column), [rows, width], matrix.strides)


@primitive(_matrix_type)
def window(code: Code, matrix: Array, row: Value, rows: Value, column: Value, width: Value) -> Value:
    """matrix[row : row + rows, column : column + width], without the cost of Python's slice rules."""
    return _window(code, matrix, row, rows, column, width)


@primitive(_matrix_type)
def columns(code: Code, matrix: Array, column: Value, width: Value) -> Value:
    """matrix[:, column : column + width]"""
    return _window(code, matrix, I64(0), matrix.shape[0], column, width)


@primitive(_matrix_type)
def weights_in(code: Code, flat: Array, layer: Value) -> Value:
    """A layer's padded matrix within the flat parameters, or within an optimiser's state."""
    start, rows, width, stride = (
        code.extract_value(layer, Layout._fields.index(name))
        for name in ("weights_at", "rows", "width", "stride")
    )
    flat.check(code.plus(code.add(start, code.mul(rows, stride)), -1))
    item = flat.strides[-1]
    return _view(code, flat, flat.address(start), [rows, width], [code.mul(stride, item), item])


def replacing(kind: Any, field: str) -> Any:
    """A function for compiled code that does a named tuple's `_replace`, for that one field."""

    @primitive(lambda whole, part: whole)
    def replace(code: Code, whole: Value, part: Value) -> Value:
        value = part.fields._getvalue() if isinstance(part, Array) else part
        return code.insert_value(whole, value, kind._fields.index(field))

    return replace
