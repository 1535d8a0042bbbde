"""Which screen a dropped or picked file belongs on. It reads the file, so call it off the UI thread."""

from contextlib import suppress
from pathlib import Path

from mlp_tui.errors import MlpError
from mlp_tui.ui.start import suits_gates


def is_picture(path: Path) -> bool:
    from PIL import Image

    with (
        suppress(Exception),
        Image.open(path),
    ):  # Pillow's plug-ins raise all sorts at a file that is not theirs.
        return True
    return False


def screen_for(path: Path, prefer_map: bool) -> str:
    """With `prefer_map`, a table is read to see whether it has just two numbers."""
    from mlp_tui.network_file import is_network_file
    from mlp_tui.readers.catalogue import load_dataset

    if suits_gates(str(path)):
        return "gates"
    if is_network_file(path) or is_picture(path):
        return "test"
    with suppress(MlpError):  # Train shows the reason, and the columns.
        if prefer_map and (encoding := load_dataset(str(path)).encoding) and encoding.plane:
            return "gates"
    return "train"
