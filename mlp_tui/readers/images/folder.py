"""A folder with a subfolder of pictures for each class, or with `train` and `test` folders of that kind."""

from contextlib import suppress
from pathlib import Path
from warnings import catch_warnings

import numpy as np

from mlp_engine import threads
from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.pictures.centring import SIDE
from mlp_tui.pictures.drawings import drawings_in, subfolders
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.network_input import Shape, chosen_for, prepared
from mlp_tui.pictures.opening import open_pages
from mlp_tui.pictures.preparation import Preparation
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers.images.assembling import Images, assembled

SAMPLE = 40  # Pictures that decide how all are prepared.
PUBLISHED = 2000  # So many small pictures of one size are a dataset that somebody has prepared already.
LARGEST_PUBLISHED = 64  # Pixels a side.
MOST_NAMED = 20  # Files that could not be read. The rest are counted.

_TRAIN = ("train", "training")
_TEST = ("test", "testing", "val", "valid", "validation")


def read_picture_folder(folder: Path, options: Options, test_only: bool) -> Dataset:
    name, test_folder = folder.resolve().name, paths.typed(options.test) if options.test else None
    if train_folder := _part_folder(folder, _TRAIN):
        folder, test_folder = train_folder, test_folder or _part_folder(folder, _TEST)
    if test_only and test_folder:
        folder, test_folder = test_folder, None
    warnings: list[str] = []
    classes = _classes(folder)
    shape, how = _preparation([file for files in classes.values() for file in files])
    images = _read(folder, classes, shape, how, warnings)
    test_images = _read(test_folder, _classes(test_folder), shape, how, warnings) if test_folder else None
    return assembled(name, images, test_images, test_only, how, warnings)


def _part_folder(folder: Path, names: tuple[str, ...]) -> Path | None:
    """A folder called `train` that holds pictures, and no folders, is a class: of trains."""
    inner = {subfolder.name.lower(): subfolder for subfolder in subfolders(folder)}
    return next((inner[name] for name in names if name in inner and subfolders(inner[name])), None)


def _classes(folder: Path) -> dict[str, list[Path]]:
    classes = drawings_in(folder)
    if not any(classes.values()):
        raise MlpError(
            f"{folder} has no subfolders of pictures, and no IDX files. "
            "Put each class's pictures in a subfolder with its name."
        )
    return classes


def _preparation(files: list[Path]) -> tuple[Shape, Preparation | None]:
    """None leaves the pictures as they are."""
    sample = []
    for file in files[:: 1 + len(files) // SAMPLE]:
        with suppress(MlpError):  # It is named later.
            sample.append(next(open_pages(file)).grey)
    if not sample:
        return (SIDE, SIDE), Preparation(applied=True)
    height, width = sample[0].shape
    uniform = all(grey.shape == (height, width) for grey in sample)
    if len(files) >= PUBLISHED and uniform and max(height, width) <= LARGEST_PUBLISHED:
        return (height, width), None
    return (SIDE, SIDE), chosen_for(sample)


def _read(
    folder: Path, classes: dict[str, list[Path]], shape: Shape, how: Preparation | None, warnings: list[str]
) -> Images:
    def attempt(file: Path) -> Grey | str:
        try:
            return prepared(file, shape, how or Preparation("scaled", "any"))
        except MlpError as error:
            return str(error)

    files = np.array([file for files in classes.values() for file in files], object)
    labels = np.repeat(list(classes), [len(files) for files in classes.values()])
    with catch_warnings():  # Each thread silences Pillow for a moment, and they may finish in any order.
        results = threads.map_jobs(attempt, files)
    faults = [result for result in results if isinstance(result, str)]
    if len(faults) == len(files):
        raise MlpError(f"{folder} holds no picture that can be used. {faults[0]}")
    warnings += [f"Left out: {fault}" for fault in faults[:MOST_NAMED]]
    if len(faults) > MOST_NAMED:
        warnings.append(f"{len(faults) - MOST_NAMED:,} more files in {folder} were left out.")
    read = np.array([not isinstance(result, str) for result in results])
    if empty := sorted(set(classes) - set(labels[read])):
        warnings.append(f"No pictures, and so no class: {', '.join(empty[:MOST_NAMED])}.")
    return Images(
        np.array([result for result in results if not isinstance(result, str)]), labels[read], files[read]
    )
