"""Which screen some data or a file belongs on."""

from contextlib import suppress
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.problem.plane import fits_a_picture
from mlp_tui.readers.names import CURVES, SHAPES, gates
from mlp_tui.readers.truth_table import is_truth_table


def suits_gates(source: str) -> bool:
    """Whether this is known to fit in a picture. A table may turn out to, once it is read."""
    path = paths.typed(source)
    return source.lower() in (*gates(), *SHAPES, *CURVES) or (path.is_file() and is_truth_table(path))


def is_picture(path: Path) -> bool:
    from PIL import Image

    if path.suffix.lower() in (".heic", ".heif"):  # Their plug-in is loaded only when one is read.
        return True
    # Pillow's plug-ins raise all sorts at a file that is not theirs.
    with suppress(Exception), Image.open(path):
        return True
    return False


def screen_for(path: Path, prefer_map: bool) -> str:
    """With `prefer_map`, a table is read to see if it has just two numbers, so call it off the UI thread."""
    from mlp_tui.network_file import is_network_file
    from mlp_tui.readers.catalogue import load_dataset

    if suits_gates(str(path)):
        return "gates"
    if is_network_file(path) or is_picture(path):
        return "test"
    with suppress(MlpError):  # Train shows the reason, and the columns.
        if prefer_map and path.is_file() and fits_a_picture(load_dataset(str(path))):
            return "gates"
    return "train"
