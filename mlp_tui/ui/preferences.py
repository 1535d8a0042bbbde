"""What the app remembers between launches."""

import json
from contextlib import suppress

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.files import write_atomically
from mlp_tui.ui.paint.look import PALETTES

_FILE = "preferences.json"


def remembered_theme() -> str:
    with suppress(OSError, ValueError, TypeError, KeyError):
        theme: str = json.loads((paths.home() / _FILE).read_bytes())["theme"]
        if theme in PALETTES:
            return theme
    return "dark"


def remember_theme(theme: str) -> None:
    with suppress(MlpError):  # With an unwritable home the theme still holds for this launch.
        write_atomically(paths.home() / _FILE, json.dumps({"theme": theme}).encode())
