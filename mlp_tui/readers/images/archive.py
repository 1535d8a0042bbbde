"""Images and their labels in a numpy `.npz` archive, as Keras and MedMNIST publish them."""

import math
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError, explained
from mlp_tui.files import first_bytes
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.images.assembling import Images, as_bytes, assembled
from mlp_tui.text import shortened

MAX_BYTES = 2**30  # Unpacked.
MAX_IMAGES = 1_000_000
LARGEST_SIDE = 256
MAX_ARRAYS = 100

_ROLES = {
    "images": {"x", "image", "images", "img", "imgs", "data", "pixels", "inputs", "features", "0"},
    "labels": {"y", "label", "labels", "target", "targets", "1"},
}
_PARTS = {
    "train": {"train", "training"},
    "test": {"test", "testing"},
    "spare": {"val", "valid", "validation"},
}


def is_archive(path: Path) -> bool:
    start = first_bytes(path)
    return start.startswith(b"PK") and (b".npy" in start[:300] or path.suffix.lower() == ".npz")


def read_archive(path: Path, test_only: bool) -> Dataset:
    try:
        with explained("read", path), zipfile.ZipFile(path) as archive:
            members = _members(archive, path)
            parts = [part for part in ("train", "test", "spare") if (part, "images") in members]
            parts = parts[1:2] if test_only and len(parts) > 1 else parts[:2]
            _check_size(archive, [members[part, role] for part in parts for role in _ROLES], path)
            images, *test = (
                _images(
                    _array(archive, members[part, "images"]), _array(archive, members[part, "labels"]), path
                )
                for part in parts
            )
    except MlpError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise MlpError(f"{path} is a damaged or incomplete .npz file. Fetch or save it again.") from error
    return assembled(path.stem, images, test[0] if test else None, test_only)


def _members(archive: zipfile.ZipFile, path: Path) -> dict[tuple[str, str], str]:
    """Each array's name in the archive, by its part and its role. `x_train` and `trainImages` both do."""
    names = [name for name in archive.namelist()[:MAX_ARRAYS] if name.endswith(".npy")]
    members = {}
    for name in names:
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:-4])} - {
            "arr"
        }
        part = next((part for part, spellings in _PARTS.items() if words & spellings), "train")
        for role, spellings in _ROLES.items():
            if (rest := words - _PARTS[part]) and rest <= spellings:
                members[part, role] = name
    if not members or any((part, role) not in members for part, _ in members for role in _ROLES):
        held = shortened(", ".join(name[:-4] for name in names), 80) or "no arrays"
        raise MlpError(
            f"{path} holds {held}. Name the images and labels x and y, or x_train, y_train, x_test and so on."
        )
    return members


def _check_size(archive: zipfile.ZipFile, names: list[str], path: Path) -> None:
    """From the arrays' headers, before any is unpacked."""
    total = 0
    for name in names:
        with archive.open(name) as file:
            first_version = np.lib.format.read_magic(file) == (1, 0)
            read = (
                np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0
            )
            shape, _, dtype = read(file)
        if dtype.hasobject:
            raise MlpError(
                f"{name[:-4]} in {path} holds Python objects, which are not safe to load. Save arrays."
            )
        if not shape or not 0 < shape[0] <= MAX_IMAGES or not math.prod(shape):
            raise MlpError(
                f"{name[:-4]} in {path} has the shape {shape}; the limit is 1 to {MAX_IMAGES:,} images."
            )
        total += math.prod(shape) * dtype.itemsize
    if total > MAX_BYTES:
        raise MlpError(
            f"{path} unpacks to more than {MAX_BYTES // 2**20:,} MB, the limit. Save fewer images."
        )


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as file:
        return np.lib.format.read_array(file, allow_pickle=False)


def _images(values: NDArray[Any], labels: NDArray[Any], path: Path) -> Images:
    if len(values) != len(labels):
        raise MlpError(f"{path} has {len(values):,} images but {len(labels):,} labels.")
    return Images(_grey(as_bytes(values, path.name), path), _names(labels, path))


def _grey(pixels: NDArray[np.uint8], path: Path) -> NDArray[np.uint8]:
    """From rows of a square's pixels, or from images with their colours first or last."""
    shape = pixels.shape
    if pixels.ndim == 2 and (side := math.isqrt(shape[1])) ** 2 == shape[1] and side >= 8:
        pixels = pixels.reshape(-1, side, side)
    elif pixels.ndim == 4 and (shape[3] in (1, 3) or shape[1] in (1, 3)):
        axis = 3 if shape[3] in (1, 3) else 1
        pixels = (pixels.sum(axis, np.uint16) // shape[axis]).astype(np.uint8)
    if pixels.ndim != 3:
        raise MlpError(f"{path} holds an array of shape {shape}, which is not images. Save a table as CSV.")
    if max(pixels.shape[1:]) > LARGEST_SIDE:
        raise MlpError(f"The images in {path} are over {LARGEST_SIDE} pixels a side, the limit. Shrink them.")
    return np.ascontiguousarray(pixels)


def _names(labels: NDArray[Any], path: Path) -> NDArray[np.str_]:
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    elif labels.ndim == 2 and labels.dtype.kind in "biuf" and (np.count_nonzero(labels, axis=1) == 1).all():
        labels = labels.argmax(axis=1)  # One-hot rows.
    whole = labels.dtype.kind in "biuSU" or (labels.dtype.kind == "f" and (labels % 1 == 0).all())
    if labels.ndim != 1 or not whole:
        raise MlpError(f"Each image in {path} needs one label: a whole number or a name.")
    distinct, places = np.unique(labels, return_inverse=True)
    if distinct.dtype.kind == "S":
        distinct = np.strings.decode(distinct, "utf-8", "replace")
    return np.array(Classes.of_labels(distinct).names)[places]
