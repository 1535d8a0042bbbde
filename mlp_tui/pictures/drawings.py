"""A folder with a subfolder of pictures for each class: listing one, and adding a drawing to it."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError, explained
from mlp_tui.files import write_numbered

MAX_FILES = 200_000
MAX_CLASSES = 2000
LONGEST_NAME = 40
DEEPEST = 3  # Folders within a class's own, such as one for each writer.

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^\.|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.I)
_LEFT_BY_SYSTEMS = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")


def drawings_in(folder: Path) -> dict[str, list[Path]]:
    """Each class's name and files. A folder that does not exist yet has none."""
    classes: dict[str, list[Path]] = {}
    room = MAX_FILES
    for subfolder in subfolders(folder):
        files = list(islice(_files_within(subfolder, DEEPEST), room + 1))
        room -= len(files)
        if room < 0:
            raise MlpError(f"{folder} holds more than {MAX_FILES:,} files, the limit. Give a part of it.")
        classes.setdefault(_class_of(subfolder), []).extend(map(Path, sorted(files, key=_path_order)))
    return classes


def class_names(folder: Path) -> list[str]:
    return [_class_of(subfolder) for subfolder in subfolders(folder)]


def checked_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise MlpError(f"Give the class a name of 1 to {LONGEST_NAME} printable characters.")
    return name


def save_drawing(folder: Path, name: str, pixels: NDArray[np.uint8]) -> Path:
    """Keep the pad's pixels as a new picture of that class, dark on white. Any name is safe."""
    from PIL import Image

    name = checked_name(name)
    if not pixels.any():
        raise MlpError("The pad is empty. Draw something first.")
    content = io.BytesIO()
    Image.fromarray(~pixels).save(content, "PNG")
    return write_numbered(_folder_for(name, folder), "drawing", ".png", content.getvalue())


def subfolders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    found = list(islice((Path(entry) for entry in _entries(folder) if entry.is_dir()), MAX_CLASSES + 1))
    if len(found) > MAX_CLASSES:
        raise MlpError(f"{folder} has more than {MAX_CLASSES:,} subfolders, the limit for classes.")
    return sorted(found)


def _folder_for(name: str, folder: Path) -> Path:
    """What a file name cannot hold is written as in a web address, so the class `/` is kept in `%2F`."""
    existing = subfolders(folder)
    if same := [subfolder for subfolder in existing if _class_of(subfolder) == name]:
        return same[0]
    spelling = _UNSAFE.sub(lambda match: _escaped(match[0]), name)
    taken = {unicodedata.normalize("NFC", subfolder.name).casefold() for subfolder in existing}
    if spelling.casefold() in taken or spelling.casefold() in _LEFT_BY_SYSTEMS:
        # To Windows and macOS, `a` and `A` are one folder.
        spelling = "".join(map(_escaped, name))
    return folder / spelling


def _class_of(subfolder: Path) -> str:
    return unicodedata.normalize("NFC", unquote(subfolder.name))


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())


def _path_order(file: str) -> list[str]:
    """As `Path`s sort, in a fraction of their time."""
    return file.split(os.sep)  # noqa: PTH206


def _files_within(folder: Path, depth: int) -> Iterator[str]:
    for entry in _entries(folder):
        if not entry.is_dir():
            yield entry.path
        elif depth and not entry.is_symlink():
            yield from _files_within(Path(entry), depth - 1)


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    with explained("read", folder), os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.startswith(".") and entry.name.lower() not in _LEFT_BY_SYSTEMS:
                yield entry
