"""What a new Windows PC may lack."""

import sys
from importlib import import_module

from mlp_tui.errors import MlpError


def check_runtime() -> None:
    """Without Microsoft's C++ library, importing numba fails with a traceback that does not name it."""
    if sys.platform == "win32":
        import ctypes

        try:
            ctypes.CDLL("msvcp140.dll")
        except OSError:
            _check_numba()  # Some builds bring their own copy.


def _check_numba() -> None:
    try:
        import_module("numba")
    except (ImportError, OSError) as error:
        raise MlpError(
            "This PC lacks the Microsoft Visual C++ Redistributable. "
            "Install it with: winget install Microsoft.VCRedist.2015+.x64"
        ) from error
