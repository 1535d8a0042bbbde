"""From labelled images, however they were stored, to a dataset."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.pictures.drawings import MAX_CLASSES
from mlp_tui.pictures.preparation import Preparation
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Pixels, image_hashes
from mlp_tui.problem.splits import GIVEN, SPLIT_SEED, TEST_SHARE, Split
from mlp_tui.problem.targets import Classes
from mlp_tui.text import counted

SPLIT = Split("random", "a quarter of each class's pictures, at random")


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
    """Without test images, some are held out. With `test_only` they all count as test images instead."""
    sets = [images, test_images] if test_images else [images]
    if len({each.pixels.shape[1:] for each in sets}) > 1:
        raise MlpError(f"The training images and the test images of {name} differ in size.")
    names = sorted({str(label) for each in sets for label in np.unique(each.labels)}, key=natural_order)
    if len(names) > MAX_CLASSES:
        raise MlpError(
            f"{name} has {len(names):,} different labels; the limit for classes is {MAX_CLASSES:,}."
        )
    train, split, notes = _part(images, names), GIVEN, list(warnings)
    if not test_only and len(np.unique(train.labels)) < 2:
        raise MlpError(
            f"{name} has only the class {str(images.labels[0])!r}. It takes two to tell them apart."
        )
    if test_images:
        test = _part(test_images, names)
        test = test if test_only else _without_copies(test, train, name, notes)
    elif test_only:
        train, test = train.take(slice(0)), train
    else:
        tested, split = _held_out(train, name), SPLIT
        train, test = train.take(~tested), train.take(tested)
    _, height, width = images.pixels.shape
    inputs = Pixels((height, width), how or Preparation.like(images.pixels))
    return Dataset(
        name, "images", inputs, Classes(tuple(names)), train, test, "pictures", split, (), tuple(notes)
    )


def as_bytes(values: NDArray[Any], name: str) -> NDArray[np.uint8]:
    """Pixels from 0 to 255, or fractions from 0 to 1."""
    if values.dtype == np.uint8:
        return values
    low, high = (float(values.min()), float(values.max())) if values.dtype.kind in "biuf" else (math.nan,) * 2
    if not 0 <= low <= high <= 255:
        raise MlpError(f"The pixels of {name} must be numbers from 0 to 255, or from 0 to 1, with no gaps.")
    pixels, scale = np.empty(values.shape, np.uint8), np.float32(255 if high <= 1 else 1)
    for start in range(0, len(values), 1000):
        pixels[start : start + 1000] = np.rint(values[start : start + 1000] * scale)
    return pixels


def natural_order(name: str) -> list[Any]:
    """2 comes before 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)] + [name]


def _part(images: Images, names: list[str]) -> Part:
    present, places = np.unique(images.labels, return_inverse=True)
    numbers = np.array([names.index(label) for label in present], np.int32)
    return Part(images.pixels.reshape(len(places), -1), numbers[places], files=images.files)


def _held_out(part: Part, name: str) -> NDArray[np.bool_]:
    """Copies of a picture stay on one side, and every class keeps a picture to learn from."""
    _, firsts, copies = np.unique(image_hashes(part.inputs), return_index=True, return_inverse=True)
    tested, random = np.zeros(len(firsts), bool), np.random.default_rng(SPLIT_SEED)
    for label in np.unique(part.labels):
        pictures = random.permutation(np.flatnonzero(part.labels[firsts] == label))
        if len(pictures) > 1:
            tested[pictures[: max(1, round(TEST_SHARE * len(pictures)))]] = True
    if not tested.any():
        raise MlpError(f"{name} needs two different pictures of a class: one to learn, and one to test on.")
    return tested[copies]


def _without_copies(test: Part, train: Part, name: str, notes: list[str]) -> Part:
    copied = np.isin(image_hashes(test.inputs), image_hashes(train.inputs))
    if copied.all():
        raise MlpError(f"The test images of {name} are all training images too. Give others to test on.")
    if copied.any():
        notes.append(
            f"Left out of the test, as copies of training images: {counted(int(copied.sum()), 'image')}."
        )
    return test.take(~copied)
