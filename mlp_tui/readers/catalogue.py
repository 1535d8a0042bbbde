"""From what the user typed to a dataset."""

import os
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.network_file import is_network_file
from mlp_tui.problem.dataset import Dataset, Part, TableOptions
from mlp_tui.readers.idx import is_idx_file, read_idx_folder
from mlp_tui.readers.named import NAMED, balanced, load_named
from mlp_tui.readers.names import SHAPES, gates
from mlp_tui.readers.truth_table import is_truth_table, read_truth_table

MNIST = paths.ASSETS / "mnist"
DIGITS = tuple("0123456789")


def names() -> list[str]:
    return list(dict.fromkeys(["mnist", *gates(), *SHAPES, *NAMED]))


def table_file(source: str) -> Path | None:
    """The file that `source` names, if that is a table of the user's."""
    if source.lower() in names():
        return None
    path = paths.typed(source)
    with explained("read", path):
        if not source or not path.exists():
            close = get_close_matches(source.lower(), names(), 1)
            hint = f"Did you mean {close[0]}?" if close else f"The names are {', '.join(names())}."
            raise MlpError(f"There is no file or dataset called {source!r}. {hint}")
    if path.is_dir() or is_truth_table(path):
        return None
    if is_idx_file(path):
        raise MlpError(f"{source} is one IDX file. Give the folder that holds the images and their labels.")
    if is_network_file(path):
        raise MlpError(f"{source} is a network, not data. To score it, use `mlp-tui evaluate MODEL DATA`.")
    return path


def load_dataset(
    source: str, table: TableOptions | None = None, noise: float | None = None, test_only: bool = False
) -> Dataset:
    """`source` is a name, a truth table, a folder of IDX files or a table. A name wins over a file.

    `test_only` allows the training part to be left empty where that saves time.
    """
    dataset = _load(source, table or TableOptions(), noise, test_only)
    if source.lower() in names() and os.path.exists(source):  # noqa: PTH110
        note = f"{source} names one of mlp-tui's datasets. For the {source} in this folder, write ./{source}."
        return replace(dataset, warnings=(*dataset.warnings, note))
    return dataset


def _load(source: str, table: TableOptions, noise: float | None, test_only: bool) -> Dataset:
    name, path = source.lower(), paths.typed(source)
    if noise is not None and name not in SHAPES:
        raise MlpError(f"Noise is for the shapes ({', '.join(SHAPES)}), not for {source}.")
    if file := table_file(source):
        from mlp_tui.readers.tables.load import load_table

        return load_table(file, table)
    if name in NAMED:
        return load_named(name, table)
    if name == "mnist" and table.balanced:
        return balanced(_load(name, replace(table, balanced=False), noise, test_only=False))
    if given := [option for option, value in vars(table).items() if value != getattr(TableOptions, option)]:
        raise MlpError(f"--{given[0].replace('_', '-')} is for tables, and {source} is not one.")
    if name == "mnist":
        return read_idx_folder(MNIST, "mnist", test_only)
    if name in SHAPES:
        from mlp_tui.readers.shapes import make_shape

        return make_shape(name, noise)
    if name in gates():
        return read_truth_table(gates()[name])
    return read_idx_folder(path, None, test_only) if path.is_dir() else read_truth_table(path)


def mnist_test() -> Dataset:
    """MNIST without its training images, which take six times as long to unpack."""
    return read_idx_folder(MNIST, "mnist", test_only=True)


def limited(dataset: Dataset, count: int | None) -> Dataset:
    """Fewer training examples: the first images, but rows from all over a table, which may be sorted."""
    train = dataset.train
    if count is not None and count < 1:
        raise MlpError(f"The limit must be 1 or more, not {count}.")
    if count is None or count >= len(train):
        return dataset
    rows = np.arange(count) * len(train) // count if dataset.kind == "table" else slice(count)
    return replace(dataset, train=Part(train.inputs[rows], train.labels[rows]))
