"""Where shipped files are, and where the user's go."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
ASSETS = _SHIPPED / "assets"
TRUTH_TABLES = _SHIPPED / "truth_tables"
READER = ASSETS / "reader.mlp.gz"


def typed(path: str | os.PathLike[str]) -> Path:
    """A path that a user gave. Unlike Path.expanduser, this accepts a name such as ~$book.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
