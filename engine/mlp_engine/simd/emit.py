"""The glue that lets a Python function emit LLVM instructions into a numba kernel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from mlp_engine.compiled import declare
from mlp_engine.layout import LANES

Value = Any  # An LLVM value.
I32, I64 = ir.IntType(32), ir.IntType(64)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, LANES))


class Code(ir.IRBuilder):  # type: ignore[misc]
    """An instruction builder with the few idioms that vector code needs."""

    def __init__(self, context: Any, block: Any, returns: Any) -> None:
        super().__init__(block)
        self.context, self.returns = context, returns
        self._overrun = None

    def intrinsic(self, name: str, returns: Any, *arguments: Value) -> Value:
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, kind, name), arguments)

    def multiply_add(self, a: Value, b: Value, c: Value) -> Value:
        """Rounded once, but twice on a CPU without FMA, where a single rounding takes 100 times as long."""
        return self.intrinsic(f"llvm.fmuladd.v{LANES}{c.type.element.intrinsic_name}", c.type, a, b, c)

    def shuffle(self, a: Value, b: Value, lanes: list[int]) -> Value:
        return self.shuffle_vector(a, b, ir.VectorType(I32, len(lanes))(lanes))

    def joined(self, parts: list[Value]) -> Value:
        """One vector from two, four or eight short ones."""
        while len(parts) > 1:
            lanes = list(range(2 * parts[0].type.count))
            parts = [self.shuffle(a, b, lanes) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    def spread(self, value: Value, vector: Any) -> Value:
        """A number in every lane. A vector is left as it is."""
        if isinstance(value, int | float):
            return vector([value] * vector.count)
        if isinstance(value.type, ir.VectorType):
            return value
        if value.type != vector.element:
            narrow = self.fptrunc if isinstance(value.type, ir.DoubleType) else self.fpext
            value = (self.sitofp if isinstance(value.type, ir.IntType) else narrow)(value, vector.element)
        first = self.insert_element(vector(None), value, I32(0))
        return self.shuffle(first, first, [0] * vector.count)

    def require(self, inside: Value) -> None:
        """Raise IndexError unless `inside`. One block raises for all, since hundreds would compile slowly."""
        if self._overrun is None:
            self._overrun = self.append_basic_block("overrun")
            self.context.call_conv.return_user_exc(
                ir.IRBuilder(self._overrun), IndexError, ("out of bounds",)
            )
        onward = self.append_basic_block("inside")
        self.cbranch(inside, onward, self._overrun)
        self.position_at_end(onward)

    def first_lanes(self, count: Value) -> Value:
        numbers = ir.VectorType(I32, LANES)
        return self.icmp_signed(
            "<", numbers(list(range(LANES))), self.spread(self.trunc(count, I32), numbers)
        )

    def plus(self, index: Value, offset: int) -> Value:
        return self.add(index, I64(offset))

    @contextmanager
    def repeat(self, count: Value, carried: list[Value], step: int = 1) -> Iterator[Value]:
        """A loop from 0 to `count` that keeps the values of the list `carried` in registers."""
        before = self.block
        head, body, after = (self.append_basic_block(name) for name in ("head", "body", "after"))
        self.branch(head)
        self.position_at_end(head)
        index, *states = phis = [self.phi(value.type) for value in (I64(0), *carried)]
        for phi, value in zip(phis, (I64(0), *carried), strict=True):
            phi.add_incoming(value, before)
        self.cbranch(self.icmp_signed("<", index, count), body, after)
        self.position_at_end(body)
        carried[:] = states
        yield index
        for phi, value in zip(phis, (self.plus(index, step), *carried), strict=True):
            phi.add_incoming(value, self.block)
        self.branch(head)
        self.position_at_end(after)
        carried[:] = states

    def cases(self, count: Value, most: int) -> Iterator[int]:
        """Emit the caller's loop body for each count from 1 to `most`, and jump to the right one."""
        after = self.append_basic_block("after")
        switch = self.switch(count, after)
        for case in range(1, most + 1):
            block = self.append_basic_block("case")
            switch.add_case(I64(case), block)
            self.position_at_end(block)
            yield case
            self.branch(after)
        self.position_at_end(after)


class Array:
    """An array operand, checked under NUMBA_BOUNDSCHECK. A window may be read to the end of its padding."""

    def __init__(self, code: Code, kind: Any, value: Value) -> None:
        self.code, self.kind = code, kind
        self.fields = code.context.make_array(kind)(code.context, code, value)
        self.shape = cgutils.unpack_tuple(code, self.fields.shape)
        self.strides = cgutils.unpack_tuple(code, self.fields.strides)
        # Neighbours in a row are always adjacent, and saying so spares a multiplication.
        self.strides[-1] = I64(kind.dtype.bitwidth // 8)
        self.lane = code.context.get_data_type(kind.dtype)
        self.vector = ir.VectorType(self.lane, LANES)

    def address(self, *indices: Value) -> Value:
        self.check(*indices)
        code, data = self.code, self.fields.data
        return cgutils.get_item_pointer2(code.context, code, data, self.shape, self.strides, "A", indices)

    def check(self, *indices: Value) -> None:
        if self.code.context.enable_boundscheck:
            inside = [self.code.icmp_unsigned("<", *pair) for pair in zip(indices, self.shape, strict=True)]
            self.code.require(reduce(self.code.and_, inside))

    def item(self, *indices: Value) -> Value:
        return self.code.load(self.address(*indices))

    def load(self, row: Value, column: Value, lanes: int = LANES) -> Value:
        return self.code.load(self._span(row, column, ir.VectorType(self.lane, lanes)), align=1)

    def store(self, row: Value, column: Value, vector: Value) -> None:
        self.code.store(vector, self._span(row, column, vector.type), align=1)

    def _span(self, row: Value, column: Value, vector: Any) -> Value:
        if self.code.context.enable_boundscheck:
            last = self.code.plus(column, vector.count - 1)
            for end in (column, last):
                self.check(row, self.code.and_(end, I64(-LANES)) if self.kind.layout == "A" else end)
        start = cgutils.pointer_add(self.code, self.fields.data, self.code.mul(row, self.strides[0]))
        return self.code.bitcast(self.code.gep(start, [column]), vector.as_pointer())


def define(name: Any, returns: Callable[..., Any], emit: Callable[..., Value], *accepts: Any) -> None:
    """Make calls of `name` in compiled code emit `emit`. `returns` maps argument types to the result's."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Value:
        code = Code(context, builder.block, signature.return_type)
        code.position_at_end(builder.block)
        result = emit(code, *(_operand(code, *pair) for pair in zip(signature.args, values, strict=True)))
        builder.position_at_end(code.block)
        return context.get_dummy_value() if result is None else result

    declare(name, returns, lower, *accepts)


def primitive(returns: Callable[..., Any] = lambda *_: types.none) -> Callable[[Any], Any]:
    """Compiled code calls the decorated function without its first parameter, the `Code`."""

    def decorate(emit: Any) -> Any:
        define(emit, returns, emit)
        return emit

    return decorate


def _operand(code: Code, kind: Any, value: Value) -> Value:
    if isinstance(kind, types.Array):
        return Array(code, kind, value)
    return code.context.cast(code, value, kind, types.int64) if isinstance(kind, types.Integer) else value
