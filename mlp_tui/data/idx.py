"""Folders of IDX files, as MNIST and its look-alikes are published."""

import math
import re
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlp_tui.data.dataset import Dataset, Part
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import MAX_UNPACKED_BYTES, unpacked

_PREFIXES = {"train": "train", "test": "t10k|test"}
_PIECE = 2**22


def read_idx_folder(folder: Path, name: str | None = None) -> Dataset:
    train, shape = read_idx_part(folder, "train")
    test, test_shape = read_idx_part(folder, "test")
    if shape != test_shape:
        raise MlpError(f"In {folder}, training images are {shape} pixels but test images are {test_shape}.")
    # Labels need not start at 0 or be consecutive.
    present = np.flatnonzero(np.bincount(np.concatenate([train.labels, test.labels])))
    train, test = (
        Part(part.inputs, np.searchsorted(present, part.labels).astype(np.int32)) for part in (train, test)
    )
    classes = tuple(str(label) for label in present)
    return Dataset(
        name or folder.resolve().name, "images", classes, train, test, "classic", image_shape=shape
    )


def read_idx_part(folder: Path, part: str) -> tuple[Part, tuple[int, int]]:
    """The "train" or "test" images as rows of pixels, and their height and width."""
    image_file, label_file = _find(folder, part, "images"), _find(folder, part, "labels")
    images, labels = read_idx(image_file, 3), read_idx(label_file, 1)
    if len(images) != len(labels):
        raise MlpError(
            f"{image_file} has {len(images):,} images but {label_file.name} has {len(labels):,} labels."
        )
    return Part(images.reshape(len(images), -1), labels.astype(np.int32)), (images.shape[1], images.shape[2])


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


def _find(folder: Path, part: str, kind: str) -> Path:
    name = re.compile(rf"(.*[-_.])?({_PREFIXES[part]})[-_.]{kind}[-_.]idx\d[-_.]ubyte(\.gz)?", re.IGNORECASE)
    with explained("read", folder):
        files = sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))
    found = [(match[1], file) for file in files if (match := name.fullmatch(file.name))]
    if not found:
        usual = f"{_PREFIXES[part].split('|')[0]}-{kind}-idx{3 if kind == 'images' else 1}-ubyte"
        raise MlpError(f"{folder} has no {usual} file, gzipped or not.")
    if len({prefix for prefix, _ in found}) > 1:
        raise MlpError(f"{folder} holds several datasets ({found[0][1].name}, ...). Give each a folder.")
    return found[0][1]
