"""How functions are compiled, and how the result is kept between launches."""

import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, compiler, serialize, types
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it hides NaN and makes sums depend on the CPU. No runtime: kernels never allocate,
# and counting references to every view would cost more than a small layer does.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_entry_points: dict[tuple[object, object], Any] = {}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable, so each launch compiles.
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def entry_point(function: Function, variant: object, *examples: Any) -> Function:
    """A kernel's machine code for arguments of the types of `examples`, which `variant` stands for.

    It trusts its caller to pass no others: working out the types takes longer than a small network does.
    """
    if (function, variant) not in _entry_points:
        _entry_points[function, variant] = cast(Any, function).compile(tuple(map(numba.typeof, examples)))
    return cast(Function, _entry_points[function, variant])


def address_of(function: Callable[..., Any], *examples: Any) -> int:
    """Where the machine code of an entry point lies, for `call_at`."""
    result = cast(Any, function).overloads[tuple(map(numba.typeof, examples))]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def routine(function: Function) -> Function:
    """Make a function callable from compiled code, where it is inlined."""
    return _callable(function, inline=True)


def subroutine(function: Function) -> Function:
    """The same for a long function, of which its callers share one copy."""
    return _callable(function, inline=False)


def _callable(function: Function, inline: bool) -> Function:
    @cache
    def translated(*kinds: Any) -> Any:
        contexts = cpu_target.typing_context, cpu_target.target_context
        library = cpu_target.target_context.codegen().create_library(function.__name__)
        # numba would optimise and assemble it here, and again inside every caller. Once is enough.
        library._optimize_functions = library._optimize_final_module = lambda *_: None
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)
        flags = compiler.Flags()
        cpu_target.options.parse_as_flags(flags, _OPTIONS | {"no_cpython_wrapper": True})
        flags.no_compile, flags.forceinline = True, inline
        return compiler.compile_extra(*contexts, function, kinds, None, flags, {}, library)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = translated(*signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, result.signature, values)

    declare(function, lambda *kinds: translated(*kinds).signature.return_type, call)
    return function


def declare(name: Any, returns: Callable[..., Any], lower: Callable[..., Any], *accepts: Any) -> None:
    """Teach numba to call `name`. `returns` maps argument types to the result's; `lower` emits the code."""

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = name

        def generic(self, arguments: Any, keywords: Any) -> Any:
            arguments = [types.unliteral(argument) for argument in arguments]
            result = returns(*arguments)
            return None if result is None else templates.signature(result, *arguments)

    templates.infer_global(name, types.Function(Template))
    for pattern in accepts or [(types.VarArg(types.Any),)]:
        lower_builtin(name, *pattern)(lower)


def call_at(address: int, *arguments: Any) -> bool:
    """In compiled code, call the kernel at `address`. Calling it by name would compile it a second time."""
    raise NotImplementedError


def _lower_call_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convention, kinds = context.call_conv, signature.args[1:]
    callee = builder.inttoptr(values[0], convention.get_function_type(types.boolean, kinds).as_pointer())
    status, result = convention.call_function(builder, callee, types.boolean, kinds, values[1:])
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return result


declare(call_at, lambda *_: types.boolean, _lower_call_at)


@cache
def _source_digest() -> str:
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """One checksummed file for each signature.

    numba's own cache misses changes to helpers in other files, fails for good once a file is
    damaged, and shares an index between processes.
    """

    def _file(self, signature: Any, codegen: Any) -> Path:
        target = signature, codegen.magic_tuple(), sys.version, numba.__version__, numba.config.BOUNDSCHECK
        key = hashlib.sha256(f"{_source_digest()} {target}".encode()).hexdigest()
        return Path(self.cache_path) / f"{self._py_func.__name__}-{key[:20]}.nbc"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Unlike numba, do not load its whole library first: these kernels call none of it.
        try:
            payload = zlib.decompress(self._file(sig, target_context.codegen()).read_bytes())
        except (OSError, zlib.error):
            return None
        return self._impl.rebuild(target_context, pickle.loads(payload))

    def save_overload(self, sig: Any, data: Any) -> None:
        file = self._file(sig, data.codegen)
        draft = file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            draft.write_bytes(zlib.compress(serialize.dumps(self._impl.reduce(data)), 1))
            draft.replace(file)
