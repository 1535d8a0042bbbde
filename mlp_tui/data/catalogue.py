"""From what the user typed to a dataset."""

from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from mlp_tui import paths
from mlp_tui.data.dataset import Dataset, Part, TableOptions
from mlp_tui.data.idx import read_idx_folder, read_idx_part
from mlp_tui.data.named import NAMED, balanced, load_named
from mlp_tui.data.names import SHAPES, gates
from mlp_tui.data.truth_table import is_truth_table, read_truth_table
from mlp_tui.errors import MlpError, explained

MNIST = paths.ASSETS / "mnist"
DIGITS = tuple("0123456789")


def names() -> list[str]:
    return list(dict.fromkeys(["mnist", *gates(), *SHAPES, *NAMED]))


def table_file(source: str) -> Path | None:
    """The file that `source` names, if that is a table of the user's."""
    if source.lower() in names():
        return None
    path = Path(source).expanduser()
    with explained("read", path):
        if not path.exists():
            close = get_close_matches(source.lower(), names(), 1)
            hint = f"Did you mean {close[0]}?" if close else f"The names are {', '.join(names())}."
            raise MlpError(f"There is no file or dataset called {source}. {hint}")
    return None if path.is_dir() or is_truth_table(path) else path


def load_dataset(source: str, table: TableOptions | None = None, noise: float | None = None) -> Dataset:
    """`source` is a name, a truth table, a folder of IDX files or a table. A name wins over a file."""
    name, path, table = source.lower(), Path(source).expanduser(), table or TableOptions()
    if noise is not None and name not in SHAPES:
        raise MlpError(f"Noise is for the shapes ({', '.join(SHAPES)}), not for {source}.")
    if file := table_file(source):
        from mlp_tui.data.tables.load import load_table

        return load_table(file, table)
    if name in NAMED:
        return load_named(name, table)
    if name == "mnist" and table.balanced:
        return balanced(load_dataset(name, replace(table, balanced=False)))
    if given := [option for option, value in vars(table).items() if value != getattr(TableOptions, option)]:
        raise MlpError(f"--{given[0].replace('_', '-')} is for tables, and {source} is not one.")
    if name == "mnist":
        return read_idx_folder(MNIST, "mnist")
    if name in SHAPES:
        from mlp_tui.data.points import make_shape

        return make_shape(name, noise)
    if name in gates():
        return read_truth_table(gates()[name])
    return read_idx_folder(path) if path.is_dir() else read_truth_table(path)


def mnist_test() -> Dataset:
    """MNIST without its training images, which take six times as long to unpack."""
    test, shape = read_idx_part(MNIST, "test")
    return Dataset("mnist", "images", DIGITS, Part(test.inputs[:0], test.labels[:0]), test, "classic", shape)


def limited(dataset: Dataset, count: int | None) -> Dataset:
    """Fewer training examples: the first images, but rows from all over a table, which may be sorted."""
    train = dataset.train
    if count is not None and count < 1:
        raise MlpError(f"The limit must be 1 or more, not {count}.")
    if count is None or count >= len(train):
        return dataset
    rows = np.arange(count) * len(train) // count if dataset.kind == "table" else slice(count)
    return replace(dataset, train=Part(train.inputs[rows], train.labels[rows]))
