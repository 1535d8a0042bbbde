"""From what the user typed to a dataset."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import first_bytes
from mlp_tui.network_file import is_network_file
from mlp_tui.options import OPTIONS, Group, Options
from mlp_tui.problem.dataset import Dataset, Kind
from mlp_tui.readers.images.archive import is_archive, read_archive
from mlp_tui.readers.images.idx import is_idx_file, is_idx_folder, read_idx_folder
from mlp_tui.readers.images.pixel_table import is_pixel_table, read_pixel_table
from mlp_tui.readers.named import NAMED, balanced, load_named
from mlp_tui.readers.names import CURVES, SHAPES, SHIPPED_GATES, gate_file, gates
from mlp_tui.readers.truth_table import is_truth_table, read_truth_table

MNIST = paths.ASSETS / "mnist"
DIGITS = tuple("0123456789")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|P[56]\n|.{8}WEBPVP|.{4}ftyphei", re.DOTALL
)
_NOUNS = {"points": "shapes", "curve": "curves", "table": "tables", "images": "images", "gate": "gates"}


class Reader(NamedTuple):
    kind: Kind
    accepts: Callable[[Path], bool]
    read: Callable[[Path, Options, bool], Dataset]  # The last argument is `test_only`.
    also_takes: tuple[str, ...] = ()  # Options that are otherwise for tables.


def _read_table(path: Path, options: Options, test_only: bool) -> Dataset:
    from mlp_tui.readers.tables.load import load_table

    return load_table(path, options)


def _read_pictures(path: Path, options: Options, test_only: bool) -> Dataset:
    from mlp_tui.readers.images.folder import read_picture_folder

    return read_picture_folder(path, options, test_only)


# The first that accepts a path reads it.
READERS = (
    Reader("images", is_idx_folder, lambda path, _, test_only: read_idx_folder(path, None, test_only)),
    Reader("images", Path.is_dir, _read_pictures, ("test",)),
    Reader("images", is_archive, read_archive, ("test",)),
    Reader("images", is_pixel_table, read_pixel_table, ("test", "target")),
    Reader("gate", is_truth_table, lambda path, *_: read_truth_table(path)),
    Reader("table", Path.exists, _read_table),
)
BUILT_IN = ("mnist", *SHIPPED_GATES, *SHAPES, *CURVES, *NAMED)


def names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *gates()]))


def reader_for(source: str) -> Reader | None:
    """The reader of the file or folder that `source` names, or None for a dataset's name."""
    if source.lower() in BUILT_IN or source.lower() in gates():
        return None
    path = paths.typed(source)
    with explained("read", path):
        if not source or not path.exists():
            close = get_close_matches(source.lower(), names(), 1)
            hint = f"Did you mean {close[0]}?" if close else f"The names are {', '.join(names())}."
            raise MlpError(f"There is no file or dataset called {source!r}. {hint}")
    if path.is_dir() and path.suffix.lower() == ".parquet":
        raise MlpError(
            f"{source} is a folder of Parquet parts. Save them as one file, such as with "
            "pandas.read_parquet(FOLDER).to_parquet(FILE)."
        )
    if not path.is_dir():
        _check_is_data(path, source)
    return next(reader for reader in READERS if reader.accepts(path))


def _check_is_data(path: Path, source: str) -> None:
    """Some files are only part of a dataset, or none. Read as tables, they would fail for a wrong reason."""
    start = first_bytes(path)
    if start.startswith(b"\x93NUMPY"):
        raise MlpError(f"{source} is one array. Save images and labels together: np.savez(file, x=x, y=y).")
    if _PICTURE.match(start):
        raise MlpError(
            f"{source} is one picture. To read it, use `mlp-tui recognize`. "
            "To learn from pictures, give a folder with a subfolder for each class."
        )
    if start.startswith(b"PK") and path.suffix.lower() == ".zip" and not is_archive(path):
        raise MlpError(f"{source} is a ZIP archive. Unpack it, and give the table or the folder from it.")
    if is_idx_file(path):
        raise MlpError(f"{source} is one IDX file. Give the folder that holds the images and their labels.")
    if is_network_file(path):
        raise MlpError(f"{source} is a network, not data. To score it, use `mlp-tui evaluate MODEL DATA`.")


def table_file(source: str) -> Path | None:
    """The file that `source` names, if that is a table of the user's."""
    reader = reader_for(source)
    return paths.typed(source) if reader and reader.kind == "table" else None


def load_dataset(options: Options | str, test_only: bool = False) -> Dataset:
    """The data is a name, a file or a folder, and a name wins.

    `test_only` allows the training part to be left empty where that saves time.
    """
    options = Options(options) if isinstance(options, str) else options
    source = options.data
    if reader := reader_for(source):
        _check_options(options.changed(**dict.fromkeys(reader.also_takes)), reader.kind)
        if options.balanced:
            raise MlpError(f"{source} has no balanced subset. `mlp-tui datasets list` shows those that do.")
        return reader.read(paths.typed(source), options, test_only)
    dataset = _load_by_name(source.lower(), options, test_only)
    if os.path.exists(source):  # noqa: PTH110
        note = f"{source} names one of mlp-tui's datasets. For the {source} in this folder, write ./{source}."
        return replace(dataset, warnings=(*dataset.warnings, note))
    return dataset


def mnist_test() -> Dataset:
    """MNIST without its training images, which take six times as long to unpack."""
    return read_idx_folder(MNIST, "mnist", test_only=True)


def _load_by_name(name: str, options: Options, test_only: bool) -> Dataset:
    if name in NAMED:
        _check_options(options, "table")
        return load_named(name, options)
    if name == "mnist":
        _check_options(options, "images")
        digits = read_idx_folder(MNIST, "mnist", test_only and not options.balanced)
        return balanced(digits) if options.balanced else digits
    if name in (*SHAPES, *CURVES):
        from mlp_tui.readers.shapes import make_curve, make_shape

        _check_options(options, "points")
        return (make_shape if name in SHAPES else make_curve)(name, options.noise, options.points)
    _check_options(options, "gate")
    return read_truth_table(gate_file(name), "utf-8" if name in SHIPPED_GATES else None)


def _check_options(options: Options, kind: Kind) -> None:
    for name in options.only(Group.READING, Group.SPLITTING).given:
        if not (option := OPTIONS[name]).suits(kind):
            nouns = " and ".join(_NOUNS[each] for each in option.only_for)
            raise MlpError(f"{option.flag} is for {nouns}, and {options.data} is not one.")
