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


def home() -> Path:
    chosen = os.environ.get("MLP_TUI_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("mlp-tui", False)


def models() -> Path:
    return home() / "models"


def digits() -> Path:
    return home() / "digits"


def datasets() -> Path:
    return home() / "datasets"
