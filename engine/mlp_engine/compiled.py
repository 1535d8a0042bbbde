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
from numba.core import caching, serialize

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


def routine(function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    dispatcher = numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function)
    resolve = dispatcher.get_call_template
    # Otherwise each constant argument, such as False, has the function compiled once more.
    dispatcher.get_call_template = lambda kinds, named: resolve(
        [numba.types.unliteral(k) for k in kinds], named
    )
    return cast(Function, dispatcher)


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
