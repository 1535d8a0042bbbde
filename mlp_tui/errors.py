"""Errors that are meant for the user. Only `cli` and `ui` present them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mlp_engine.errors import MlpError

__all__ = ["DataNotFound", "MlpError", "explained"]


class DataNotFound(MlpError):
    """A saved network's own data cannot be had. How to name other data is for each interface to say."""


@contextmanager
def explained(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal into a sentence that names the file."""
    try:
        yield
    except OSError as error:
        raise MlpError(f"Cannot {verb} {path}: {error.strerror or error}.") from error
