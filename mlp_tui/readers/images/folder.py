"""A folder with a subfolder of pictures for each class, or with `train` and `test` folders of that kind."""

from contextlib import suppress
from pathlib import Path
from warnings import catch_warnings

import numpy as np

from mlp_engine import threads
from mlp_tui import paths
from mlp_tui.cells.wording import listed
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.pictures.centring import SIDE
from mlp_tui.pictures.drawings import DEEPEST, class_names, drawings_in, subfolders
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.network_input import Shape, SymbolPicture, chosen_for
from mlp_tui.pictures.preparation import Preparation
from mlp_tui.problem.dataset import Dataset
from mlp_tui.readers.images.assembling import Images, assembled, words_in
from mlp_tui.readers.images.idx import is_idx_folder

SAMPLE = 40  # Pictures that decide how all are prepared.
PUBLISHED = 2000  # So many small pictures of one size are a dataset that somebody has prepared already.
LARGEST_PUBLISHED = 64  # Pixels a side.
MOST_NAMED = 20  # Files that could not be read. The rest are counted.
SHARED_FROM = 100_000  # Pixels. Over smaller pictures, threads only wait for each other.

_AS_THEY_ARE = Preparation("scaled", "any")
_TRAIN = ("train", "training")
_TEST = ("test", "testing", "val", "valid", "validation")  # The first that is there is tested on.

Files = dict[str, list[Path]]  # Of each class.
Sample = dict[Path, SymbolPicture]


def read_picture_folder(folder: Path, options: Options, test_only: bool) -> Dataset:
    name, warnings = folder.resolve().name, list[str]()
    folder, test_folder = _parts(folder, warnings)
    if is_idx_folder(folder):  # As torchvision keeps them, in data/MNIST/raw.
        raise MlpError(f"The IDX files are further in. Give {folder}.")
    classes = _classes(folder)
    sample = _sample(classes)
    shape, how = _preparation(list(sample.values()), sum(map(len, classes.values())))

    def read(folder: Path, classes: Files) -> Images:
        return _read(folder, classes, shape, how, sample, warnings)

    test_folder = paths.typed(options.test) if options.test else test_folder
    if not test_folder:
        return assembled(name, read(folder, classes), None, test_only, how, warnings)
    if not classes.keys() & class_names(test_folder):  # Else its only folder is a class.
        test_folder = _unwrapped(test_folder)
    test_classes = _spelt_like(classes, _classes(test_folder))
    if test_only:
        return assembled(name, read(test_folder, test_classes), None, test_only, how, warnings)
    return assembled(name, read(folder, classes), read(test_folder, test_classes), test_only, how, warnings)


def _parts(folder: Path, warnings: list[str]) -> tuple[Path, Path | None]:
    """The folder that holds the classes to learn, and any that holds those to test on."""
    folder = _unwrapped(folder)
    inner = subfolders(folder)
    train = _part_named(_TRAIN, inner)
    test = _part_named(_TEST, inner)
    if not train or not (test or train.name.lower() in _TRAIN):  # `train station` is a class.
        return folder, None
    if unused := [other.name for other in inner if other not in (train, test)]:
        warnings.append(f"Folders beside {train.name} that are not used: {listed(unused)}.")
    return _unwrapped(train), test


def _part_named(words: tuple[str, ...], folders: list[Path]) -> Path | None:
    """Such as `train`, `Training Set` or `seg_train`. One without folders in it is a class: of trains."""
    for word in words:
        for folder in folders:
            if word in words_in(folder.name) and subfolders(folder):
                return folder
    return None


def _unwrapped(folder: Path) -> Path:
    """Unpacking an archive often leaves its folder alone inside another."""
    for _ in range(DEEPEST):
        inner = subfolders(folder)
        if len(inner) != 1 or not subfolders(inner[0]):
            break
        folder = inner[0]
    return folder


def _classes(folder: Path) -> Files:
    classes = drawings_in(folder)
    if not any(classes.values()):
        raise MlpError(
            f"{folder} has no subfolders of pictures, and no IDX files. "
            "Put each class's pictures in a subfolder with its name."
        )
    return classes


def _spelt_like(known: Files, classes: Files) -> Files:
    """`Cat` among the test pictures is the `cat` that is learned, unless both are classes."""
    spelt: Files = {}
    for name, files in classes.items():
        same = [other for other in known if other.casefold() == name.casefold()]
        spelt[same[0] if len(same) == 1 and same[0] not in classes.keys() | spelt else name] = files
    return spelt


def _sample(classes: Files) -> Sample:
    files = [file for files in classes.values() for file in files]
    sample = {}
    for file in files[:: 1 + len(files) // SAMPLE]:
        with suppress(MlpError):  # It is named later.
            sample[file] = SymbolPicture(file)
    return sample


def _preparation(sample: list[SymbolPicture], count: int) -> tuple[Shape, Preparation | None]:
    """None leaves the pictures as they are."""
    if not sample:
        return (SIDE, SIDE), Preparation(applied=True)
    height, width = sample[0].grey.shape
    uniform = all(picture.grey.shape == (height, width) for picture in sample)
    if count >= PUBLISHED and uniform and max(height, width) <= LARGEST_PUBLISHED:
        return (height, width), None
    return (SIDE, SIDE), chosen_for(sample)


def _read(
    folder: Path, classes: Files, shape: Shape, how: Preparation | None, sample: Sample, warnings: list[str]
) -> Images:
    def attempt(file: Path) -> Grey | str:
        try:
            return (sample.get(file) or SymbolPicture(file)).as_input(shape, how or _AS_THEY_ARE)
        except MlpError as error:
            return str(error)

    files = np.fromiter((file for files in classes.values() for file in files), object)
    labels = np.repeat(list(classes), [len(files) for files in classes.values()])
    if any(picture.grey.size > SHARED_FROM for picture in sample.values()):
        with catch_warnings():  # Each thread silences Pillow for a moment, and they may finish in any order.
            results = threads.map_jobs(attempt, files)
    else:
        results = [attempt(file) for file in files]
    faults = [result for result in results if isinstance(result, str)]
    if len(faults) == len(files):
        raise MlpError(f"{folder} holds no picture that can be used. {faults[0]}")
    warnings += [f"Left out: {fault}" for fault in faults[:MOST_NAMED]]
    if len(faults) > MOST_NAMED:
        warnings.append(f"{len(faults) - MOST_NAMED:,} more files in {folder} were left out.")
    read = np.array([not isinstance(result, str) for result in results])
    if empty := sorted(set(classes) - set(labels[read].tolist())):
        warnings.append(f"No pictures, and so no class: {listed(empty, most=MOST_NAMED)}.")
    return Images(
        np.array([result for result in results if not isinstance(result, str)]), labels[read], files[read]
    )
