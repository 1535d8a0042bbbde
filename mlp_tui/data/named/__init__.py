"""Published datasets, by name. Importing this costs nothing: pandas and pooch load on first use."""

from collections.abc import Callable

from mlp_tui.data.dataset import Dataset, TableOptions
from mlp_tui.data.named.sources import NAMED, Source, find_source

__all__ = ["NAMED", "Source", "balanced", "download", "load_named"]

Progress = Callable[[str, int, int | None], None]  # A file's name, its bytes so far, and its size if known.


def load_named(name: str, options: TableOptions) -> Dataset:
    """Never downloads: a missing file raises an error that names the command which gets it."""
    from mlp_tui.data.named.readings import read_source

    dataset = read_source(find_source(name), options)
    return balanced(dataset) if options.balanced else dataset


def balanced(dataset: Dataset) -> Dataset:
    """The class-balanced subset that the dataset's published figures were measured on."""
    from mlp_tui.data.named.subsets import balanced_subset

    return balanced_subset(dataset)


def download(name: str, progress: Progress | None = None) -> None:
    """Fetch whichever of the dataset's files are not there yet."""
    from mlp_tui.data.named.fetching import fetch_source

    fetch_source(find_source(name), progress)
