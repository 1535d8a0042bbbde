"""From labelled images, however they were stored, to a dataset."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.cells.wording import listed
from mlp_tui.errors import MlpError
from mlp_tui.pictures.drawings import MAX_CLASSES
from mlp_tui.pictures.preparation import Preparation
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.splits import GIVEN
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.images import splitting


@dataclass(frozen=True, eq=False)
class Images:
    pixels: NDArray[np.uint8]  # (images, height, width)
    labels: NDArray[np.str_]
    files: NDArray[np.object_] | None = None


def assembled(
    name: str,
    images: Images,
    test_images: Images | None,
    test_only: bool,
    how: Preparation | None = None,
    warnings: Sequence[str] = (),
) -> Dataset:
    """Without test images, some are held out. With `test_only` they all count as test images instead.

    `how` is the way they were prepared, or None if they are as they were published.
    """
    sets = [images, test_images] if test_images else [images]
    if len({each.pixels.shape[1:] for each in sets}) > 1:
        raise MlpError(f"The training images and the test images of {name} differ in size.")
    names = sorted({str(label) for each in sets for label in np.unique(each.labels)}, key=natural_order)
    if len(names) > MAX_CLASSES:
        raise MlpError(
            f"{name} has {len(names):,} different labels; the limit for classes is {MAX_CLASSES:,}."
        )
    _, height, width = images.pixels.shape
    shape = (height, width)
    train = _part(images, names)
    split = GIVEN
    notes = list(warnings)
    if not test_only and len(np.unique(train.labels)) < 2:
        raise MlpError(
            f"{name} has only the class {str(images.labels[0])!r}. It takes two to tell them apart."
        )
    if test_images:
        test = splitting.without_copies(train, _part(test_images, names), name, notes)
        if how:  # A published set keeps its test images, so that scores can be compared.
            train, test = splitting.with_near_copies_moved(train, test, shape, name, notes)
    elif test_only:
        train, test = train.take(slice(0)), train
    else:
        (train, test) = splitting.held_out(train, shape, name, notes)
        split = splitting.AT_RANDOM
    if test.groups is None:
        test = splitting.with_groups(test, shape)
    if not test_only:
        notes += _one_sided_classes(train, test, names, name)
    inputs = Pixels(shape, how or Preparation.like(images.pixels))
    target = Classes(tuple(names))
    return Dataset(name, "images", inputs, target, train, test, "pictures", split, warnings=tuple(notes))


def as_bytes(values: NDArray[Any], name: str) -> NDArray[np.uint8]:
    """Pixels from 0 to 255, or fractions from 0 to 1."""
    if values.dtype == np.uint8:
        return values * np.uint8(255) if values.max(initial=0) == 1 else values
    low, high = (float(values.min()), float(values.max())) if values.dtype.kind in "biuf" else (math.nan,) * 2
    if not 0 <= low <= high <= 255:
        found = f" They run from {low:.3g} to {high:.5g}." if low <= high else ""
        raise MlpError(
            f"The pixels of {name} must be numbers from 0 to 255, or from 0 to 1, with no gaps.{found}"
        )
    pixels = np.empty(values.shape, np.uint8)
    scale = np.float32(255 if high <= 1 else 1)
    for start in range(0, len(values), 1000):
        pixels[start : start + 1000] = np.rint(values[start : start + 1000] * scale)
    return pixels


def natural_order(name: str) -> list[Any]:
    """2 comes before 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)] + [name]


def words_in(name: str) -> set[str]:
    """Of `x_train`, `trainImages` or `Training Set`, in small letters."""
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)}


def _part(images: Images, names: list[str]) -> Part:
    present, places = np.unique(images.labels, return_inverse=True)
    numbers = np.array([names.index(label) for label in present], np.int32)
    return Part(images.pixels.reshape(len(places), -1), numbers[places], files=images.files)


def _one_sided_classes(train: Part, test: Part, names: list[str], name: str) -> list[str]:
    """Notes on the classes that are only learned, or only tested."""
    untested, untaught = (
        listed([names[label] for label in np.setdiff1d(ours.labels, theirs.labels)])
        for ours, theirs in ((train, test), (test, train))
    )
    if not np.isin(test.labels, train.labels).any():
        raise MlpError(
            f"The test images of {name} are of {untaught}, but its training images of {untested}. "
            "Name the classes alike."
        )
    notes = []
    if untested:
        notes.append(f"No image to test on, so the score says nothing of: {untested}.")
    if untaught:
        notes.append(f"No image to learn from, so its test images count as mistakes: {untaught}.")
    return notes
