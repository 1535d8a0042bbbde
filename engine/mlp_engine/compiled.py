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


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable, so each launch compiles.
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def entry_point(function: Function, *examples: Any) -> Function:
    """A kernel's machine code for arguments of the types of `examples`.

    It trusts its caller to pass no others: working out the types takes longer than a small network does.
    """
    return cast(Function, cast(Any, function).compile(tuple(map(numba.typeof, examples))))


def routine(function: Function) -> Function:
    """Make a function callable from compiled code, where it is inlined."""

    @cache
    def translated(*kinds: Any) -> Any:
        contexts = cpu_target.typing_context, cpu_target.target_context
        library = cpu_target.target_context.codegen().create_library(function.__name__)
        # numba would optimise and assemble it here, and again inside every caller. Once is enough.
        library._optimize_functions = library._optimize_final_module = lambda *_: None
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)
        flags = compiler.Flags()
        cpu_target.options.parse_as_flags(flags, _OPTIONS | {"no_cpython_wrapper": True})
        flags.no_compile = flags.forceinline = True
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


@cache
def _source_digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """One checksummed file for each signature.

    numba's own cache misses changes to helpers in other files, fails for good once a file is
    damaged, and shares an index between processes.
    """

    def _file(self, signature: Any, codegen: Any) -> Path:
        here = Path(__file__)
        module = sys.modules[self._py_func.__module__]
        sources = [here, Path(str(module.__file__)), *sorted(here.parent.glob("simd/*.py"))]
        sources += [here.with_name(name) for name in ("kernels.py", "layout.py")]
        target = signature, codegen.magic_tuple(), sys.version, numba.__version__, numba.config.BOUNDSCHECK
        key = hashlib.sha256(f"{_source_digest(*sources)} {target}".encode()).hexdigest()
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
