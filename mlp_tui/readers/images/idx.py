"""Folders of IDX files, as MNIST and its look-alikes are published."""

import math
import re
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import MAX_UNPACKED_BYTES, first_bytes, unpacked
from mlp_tui.pictures.preparation import Preparation
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.images import emnist

_PREFIXES = {"train": "train", "test": "t10k|test"}
_PIECE = 2**22


def read_idx_folder(folder: Path, name: str | None = None, test_only: bool = False) -> Dataset:
    """With `test_only` the training files are not opened, and need not be there."""
    test, shape, file = _read_part(folder, "test")
    train = Part(test.inputs[:0], test.labels[:0])
    if not test_only:
        train, train_shape, _ = _read_part(folder, "train")
        if train_shape != shape:
            raise MlpError(f"In {folder}, training images are {train_shape} pixels but test images {shape}.")
    # Labels need not start at 0 or be consecutive.
    present = np.flatnonzero(np.bincount(np.concatenate([train.labels, test.labels])))
    train, test = (
        Part(part.inputs, np.searchsorted(present, part.labels).astype(np.int32)) for part in (train, test)
    )
    names = [str(label) for label in present]
    classes = Classes(tuple(emnist.names_of(names, file) if emnist.is_emnist(file) else names))
    inputs = Pixels(shape, Preparation.like((test if test_only else train).inputs.reshape(-1, *shape)))
    return Dataset(name or folder.resolve().name, "images", inputs, classes, train, test, "classic")


def is_idx_folder(path: Path) -> bool:
    """Whether any of its files is named as an IDX file is."""
    return path.is_dir() and any(
        _candidates(path, part, kind) for part in _PREFIXES for kind in ("images", "labels")
    )


def is_idx_file(path: Path) -> bool:
    return first_bytes(path).startswith(b"\0\0\x08")


def _read_part(folder: Path, part: str) -> tuple[Part, tuple[int, int], Path]:
    """The "train" or "test" images as rows of pixels, their height and width, and their file."""
    image_file = _find(folder, part, "images")
    label_file = _find(folder, part, "labels")
    images = read_idx(image_file, 3)
    labels = read_idx(label_file, 1)
    if len(images) != len(labels):
        raise MlpError(
            f"{image_file} has {len(images):,} images but {label_file.name} has {len(labels):,} labels."
        )
    if emnist.is_emnist(image_file):
        images = emnist.upright(images)
    count, height, width = images.shape
    return Part(images.reshape(count, -1), labels.astype(np.int32)), (height, width), image_file


def read_idx(path: Path, dimensions: int) -> NDArray[np.uint8]:
    with unpacked(path) as file:
        header = file.read(4 + 4 * dimensions)
        if len(header) < 4 + 4 * dimensions or header[:4] != bytes([0, 0, 8, dimensions]):
            raise MlpError(f"{path} is not an IDX file of bytes in {dimensions} dimensions.")
        shape = struct.unpack(f">{dimensions}I", header[4:])
        size = math.prod(shape)
        if not 0 < size <= MAX_UNPACKED_BYTES:
            raise MlpError(f"{path} claims {size:,} bytes of data; the limit is 1 to {MAX_UNPACKED_BYTES:,}.")
        content = bytearray()  # Grows as data arrives, since the header may be wrong.
        while len(content) <= size and (piece := file.read(_PIECE)):
            content += piece
    if len(content) != size:
        fault = "is cut short" if len(content) < size else "is longer than that"
        raise MlpError(f"{path} should hold {size:,} bytes of data but {fault}.")
    return np.frombuffer(content, np.uint8).reshape(shape)


def _candidates(folder: Path, part: str, kind: str) -> list[tuple[str | None, Path]]:
    """The files with such a name, each with what comes before "train" or "test" in it."""
    spellings = rf"(.*[-_.])?({_PREFIXES[part]})[-_.]{kind}([-_.]idx\d?)?([-_.]ubyte)?(\.gz)?"
    name = re.compile(spellings, re.IGNORECASE)
    with explained("read", folder):
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
        files = [entry for entry in entries if entry.is_file()]
        # Some unpackers put each file into a folder of its own name, and torchvision uses raw/.
        for entry in entries:
            if entry.is_dir() and (name.fullmatch(entry.name) or entry.name == "raw"):
                files += paths.files_in(entry, "*")
    return [(match[1], file) for file in files if (match := name.fullmatch(file.name))]


def _find(folder: Path, part: str, kind: str) -> Path:
    found = _candidates(folder, part, kind)
    if not found:
        usual = f"{_PREFIXES[part].split('|')[0]}-{kind}-idx{3 if kind == 'images' else 1}-ubyte"
        raise MlpError(f"{folder} has no {usual} file, gzipped or not.")
    if len({prefix for prefix, _ in found}) > 1:
        raise MlpError(f"{folder} holds several datasets ({found[0][1].name}, ...). Give each a folder.")
    return found[0][1]
