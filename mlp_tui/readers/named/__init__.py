"""Published datasets, by name. Importing this costs nothing: pandas and pooch load on first use."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.readers.named.sources import NAMED, Progress, Source, find_source

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Dataset

__all__ = ["NAMED", "Progress", "Source", "balanced", "download", "find_source", "load_named"]


def load_named(name: str, options: Options) -> Dataset:
    """Never downloads: a missing file raises an error that names the command which gets it."""
    from mlp_tui.readers.named.published import read_source

    source = find_source(name)
    notes = [
        f"{path} does not match the publisher's checksum, so it may be cut short or another file. "
        f"`mlp-tui datasets download {source.name}` replaces it."
        for path in source.unverified()
    ]
    try:
        dataset = read_source(source, options)
    except MlpError as error:
        raise MlpError(" ".join([str(error), *notes[:1]])) from error
    return replace(dataset, warnings=(*dataset.warnings, *notes))


def balanced(dataset: Dataset) -> Dataset:
    """The class-balanced subset that the dataset's published figures were measured on."""
    from mlp_tui.readers.named.subsets import balanced_images

    if dataset.kind == "table":  # Read again, since the scaling is fitted on the subset.
        return load_named(dataset.name, Options(balanced=True))
    return balanced_images(dataset)


def download(name: str, progress: Progress | None = None) -> None:
    """Fetch whichever of the dataset's files are not there yet, or fail their checksum."""
    from mlp_tui.readers.named.fetching import fetch_source

    fetch_source(find_source(name), progress)
