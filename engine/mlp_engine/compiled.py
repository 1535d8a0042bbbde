"""How functions are compiled, and how the result is kept between launches."""

import gc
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
from llvmlite import ir
from numba.core import caching, codegen, compiler, serialize, types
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
        _entry_points[function, variant] = _compile(function, tuple(map(numba.typeof, examples))).entry_point
    return cast(Function, _entry_points[function, variant])


def address_of(function: Callable[..., Any], *kinds: Any) -> int:
    """Where a kernel's machine code for those types lies."""
    result = _compile(function, kinds)
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _compile(dispatcher: Any, kinds: tuple[Any, ...]) -> Any:
    collecting = gc.isenabled()
    gc.disable()  # The collector would spend a tenth of the time searching the compiler's objects.
    try:
        dispatcher.compile(kinds)
    finally:
        if collecting:
            gc.enable()
    return dispatcher.overloads[kinds]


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
        flags = compiler.Flags()
        cpu_target.options.parse_as_flags(flags, _OPTIONS | {"no_cpython_wrapper": True, "nopython": True})
        flags.no_compile, flags.forceinline = True, inline
        library = _Unfinished(cpu_target.target_context.codegen(), function.__name__)
        return compiler.compile_extra(*contexts, function, kinds, None, flags, {}, library)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = translated(*signature.args)
        context.add_linking_libs([result.library, *result.library.needs])
        return context.call_internal(builder, result.fndesc, result.signature, values)

    declare(function, lambda *kinds: translated(*kinds).signature.return_type, call)
    return function


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A routine's code, left as it was translated.

    numba would link, optimise and assemble it, and do so again inside every caller, which doubles
    the wait on the first launch. Once, in the kernel, is enough.
    """

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.needs: dict[Any, None] = {}  # The libraries of all that it calls, in order.

    def add_linking_library(self, library: Any) -> None:
        self.needs[library] = None

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            passed = set()
            for block in function.blocks:
                passed.add(block)
                jump = block.terminator
                if isinstance(jump, ir.Branch) and jump.operands[0] in passed:  # The end of a loop.
                    jump.set_metadata("llvm.loop", _never_unroll(module))
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        self._finalized = True


def _never_unroll(module: Any) -> Any:
    """Our loops are wide already. Unrolled, they compile slowly and end in a mispredicted branch."""
    loop = ir.MDValue(module, [], str(len(module.metadata)))
    loop.operands = (loop, module.add_metadata(["llvm.loop.unroll.disable"]))
    return loop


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


@cache
def _source_digest() -> str:
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """One checksummed file for each signature.

    numba's own cache misses changes to helpers in other files, fails for good once a file is
    damaged, and shares an index between processes.
    """

    def _file(self, signature: Any, generator: Any) -> Path:
        target = signature, generator.magic_tuple(), sys.version, numba.__version__, numba.config.BOUNDSCHECK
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
