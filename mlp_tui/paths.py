"""Where shipped files are, and where the user's go."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
ASSETS = _SHIPPED / "assets"
TRUTH_TABLES = _SHIPPED / "truth_tables"
READER = ASSETS / "reader.mlp.gz"
_LITTER = ("Thumbs.db", "desktop.ini")  # Windows leaves these in folders.


def typed(path: str | os.PathLike[str]) -> Path:
    """A path that a user gave. Unlike Path.expanduser, this accepts a name such as ~$book.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def expanded(patterns: Iterable[str]) -> list[str]:
    """The shells of Windows leave * and ? to the program. Brackets are part of a name there."""
    names = []
    for pattern in patterns:
        wildcards = os.path.expanduser(pattern).replace("[", "[[]")  # noqa: PTH111
        found = [] if os.path.lexists(pattern) else sorted(glob.glob(wildcards))  # noqa: PTH207
        names += found or [pattern]
    return names


def files_named(patterns: Iterable[str]) -> list[str]:
    """As `expanded`, and a folder stands for its files. One without any is left to be refused."""
    files = []
    for name in expanded(patterns):
        files += [str(file) for file in files_in(typed(name), "*") if file.name not in _LITTER] or [name]
    return files


def files_in(folder: Path, pattern: str) -> list[Path]:
    """In order of name, without hidden files. A folder that is absent or locked has none."""
    try:
        return sorted(file for file in folder.glob(pattern) if file.is_file() and file.name[0] != ".")
    except OSError:
        return []


def home() -> Path:
    chosen = os.environ.get("MLP_TUI_HOME")
    return typed(chosen).absolute() if chosen else platformdirs.user_data_path("mlp-tui", False)


def models() -> Path:
    return home() / "models"


def digits() -> Path:
    return home() / "digits"


def symbols() -> Path:
    return home() / "symbols"


def datasets() -> Path:
    return home() / "datasets"
