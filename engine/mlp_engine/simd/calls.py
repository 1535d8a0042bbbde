"""Calling one kernel from another, cheaply.

By name, numba would compile the kernel a second time, and copy its tuples of arrays word by word,
which takes longer than an epoch of XOR. Here it is called at its address, with references.
"""

from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import models, register_model

from mlp_engine.compiled import declare
from mlp_engine.simd.emit import Code, Value, primitive

Reference = Any  # Exists only inside compiled code, and only until the function that made it returns.


class ReferenceType(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")


register_model(ReferenceType)(models.OpaqueModel)


def reference_type(example: Any) -> ReferenceType:
    return ReferenceType(numba.typeof(example))


@primitive(ReferenceType)
def refer_to(code: Code, value: Value) -> Value:
    place = cgutils.alloca_once(code, value.type)
    code.store(value, place)
    return code.bitcast(place, cgutils.voidptr_t)


@primitive(lambda reference: reference.target)
def follow(code: Code, reference: Value) -> Value:
    return code.load(code.bitcast(reference, code.context.get_value_type(code.returns).as_pointer()))


def call_at(address: int, *arguments: Any) -> bool:
    """Call the kernel at `address`, which must take exactly these types and return a bool."""
    raise TypeError("Only compiled code can call a kernel by its address.")


def _emit_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convention, kinds = context.call_conv, signature.args[1:]
    callee = builder.inttoptr(values[0], convention.get_function_type(types.boolean, kinds).as_pointer())
    status, result = convention.call_function(builder, callee, types.boolean, kinds, values[1:])
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return result


declare(call_at, lambda *_: types.boolean, _emit_call)
