"""Images and their labels in a numpy `.npz` archive, as Keras and MedMNIST publish them."""

import math
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import first_bytes
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.images.assembling import Images, as_bytes, assembled, words_in
from mlp_tui.text import shortened

MAX_BYTES = 2**31  # Unpacked.
MAX_LABEL_BYTES = 2**28
MAX_IMAGES = 1_000_000
LARGEST_SIDE = 256
MAX_ARRAYS = 100

_FIRST, _LAST = slice(1), slice(-1, None)  # Of a file's parts: that to learn, and that to test on.
_CHANNELS = (1, 3, 4)
_ROLES = {
    "images": {"x", "image", "images", "img", "imgs", "data", "pixels", "inputs", "features", "0"},
    "labels": {"y", "label", "labels", "target", "targets", "1"},
}
_PARTS = {
    "train": {"train", "training"},
    "test": {"test", "testing"},
    "validation": {"val", "valid", "validation"},
}


class Pair(NamedTuple):
    """The names of two arrays in the archive."""

    images: str
    labels: str


def is_archive(path: Path) -> bool:
    start = first_bytes(path)
    return start.startswith(b"PK") and (b".npy" in start[:300] or path.suffix.lower() == ".npz")


def read_archive(path: Path, options: Options, test_only: bool) -> Dataset:
    if options.test:
        if not is_archive(paths.typed(options.test)):
            raise MlpError(f"{path} is an .npz file, so --test must be one too.")
        images = _read(path, _FIRST)[0]
        test_images = _read(paths.typed(options.test), _LAST)[0]
        return assembled(path.stem, images, test_images, test_only)
    images, *test = _read(path, _LAST if test_only else slice(None))
    return assembled(path.stem, images, test[0] if test else None, test_only)


def _read(path: Path, parts: slice) -> list[Images]:
    try:
        with explained("read", path), zipfile.ZipFile(path) as archive:
            pairs = _pairs(archive, path)[parts]
            _check_headers(archive, pairs, path)
            return [_images(archive, pair, path) for pair in pairs]
    except MlpError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise MlpError(f"{path} is a damaged or incomplete .npz file. Fetch or save it again.") from error


def _pairs(archive: zipfile.ZipFile, path: Path) -> list[Pair]:
    """The training arrays, and then any to test on. Test images without labels are of no use."""
    names = [name for name in archive.namelist()[:MAX_ARRAYS] if name.endswith(".npy")]
    found = {}
    for name in names:
        words = words_in(name.removesuffix(".npy")) - {"arr"}
        part = next((part for part, spellings in _PARTS.items() if words & spellings), "train")
        for role, spellings in _ROLES.items():
            if (rest := words - _PARTS[part]) and rest <= spellings:
                found[part, role] = name
    whole = [part for part in _PARTS if (part, "images") in found and (part, "labels") in found]
    if not whole or ("train" not in whole and any(part == "train" for part, _ in found)):
        held = shortened(", ".join(name.removesuffix(".npy") for name in names), 80) or "no arrays"
        raise MlpError(
            f"{path} holds {held}. Name the images and labels x and y, or x_train, y_train, x_test and so on."
        )
    return [Pair(found[part, "images"], found[part, "labels"]) for part in whole[:2]]


def _check_headers(archive: zipfile.ZipFile, pairs: list[Pair], path: Path) -> None:
    """Whatever is past a limit is refused before anything is unpacked."""
    total = 0
    for pair in pairs:
        (shape, size), (label_shape, label_size) = (_header(archive, name, path) for name in pair)
        total += size + label_size
        if total > MAX_BYTES:
            raise MlpError(
                f"{path} unpacks to more than {MAX_BYTES // 2**20:,} MB, the limit. "
                "Save fewer images, or save them as uint8."
            )
        count = label_shape[0]
        if count not in (shape[0], shape[-1]) or (count != shape[0] and len(shape) < 3):
            raise MlpError(f"{path} has {shape[0]:,} images but {count:,} labels.")
        if count > MAX_IMAGES:
            raise MlpError(f"{path} has {count:,} images; the limit is {MAX_IMAGES:,}.")
        if label_size > MAX_LABEL_BYTES:
            raise MlpError(
                f"The labels in {path} take more than {MAX_LABEL_BYTES // 2**20} MB, the limit. "
                "Save them as whole numbers."
            )
        one_image = shape[1:] if count == shape[0] else shape[:-1]
        if max(one_image, default=0) > (LARGEST_SIDE if len(one_image) > 1 else LARGEST_SIDE**2):
            raise MlpError(
                f"The images in {path} are over {LARGEST_SIDE} pixels a side, the limit. Shrink them."
            )


def _header(archive: zipfile.ZipFile, name: str, path: Path) -> tuple[tuple[int, ...], int]:
    """An array's shape, and its size in bytes."""
    with archive.open(name) as file:
        if np.lib.format.read_magic(file) == (1, 0):
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        else:
            shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    array = f"{name.removesuffix('.npy')} in {path}"
    if dtype.hasobject:
        raise MlpError(
            f"{array} holds Python objects, which are not safe to load. "
            "Save names with .astype(str), and images that are all of one size."
        )
    if not shape or min(shape) < 1:
        raise MlpError(f"{array} has the shape {shape}, and so holds no examples.")
    return shape, math.prod(shape) * dtype.itemsize


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as file:
        return np.lib.format.read_array(file, allow_pickle=False)


def _images(archive: zipfile.ZipFile, pair: Pair, path: Path) -> Images:
    labels = _names(_array(archive, pair.labels), path)
    values = _array(archive, pair.images)
    if len(values) != len(labels):  # MATLAB, and so SVHN, count the images along the last axis.
        values = np.moveaxis(values, -1, 0)
    return Images(_grey(as_bytes(values, path.name), path), labels)


def _grey(pixels: NDArray[np.uint8], path: Path) -> NDArray[np.uint8]:
    """From rows of a square's pixels, or from images with their colours first or last."""
    shape = pixels.shape
    if pixels.ndim == 2 and (side := math.isqrt(shape[1])) ** 2 == shape[1] and side >= 8:
        pixels = pixels.reshape(-1, side, side)
    elif pixels.ndim == 4 and (shape[3] in _CHANNELS or shape[1] in _CHANNELS):
        pixels = _mixed(np.moveaxis(pixels, 3 if shape[3] in _CHANNELS else 1, 0))
    if pixels.ndim != 3:
        raise MlpError(f"{path} holds an array of shape {shape}, which is not images. Save a table as CSV.")
    return np.ascontiguousarray(pixels)


def _mixed(channels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The mean of the colours. Of images that are partly transparent, what is opaque is the ink."""
    if len(channels) == 1:
        return np.asarray(channels[0])
    if len(channels) == 4 and channels[3].mean() < 128:
        return np.asarray(channels[3])
    red, green, blue = channels[:3]
    return np.asarray((red.astype(np.uint16) + green + blue) // 3, np.uint8)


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
