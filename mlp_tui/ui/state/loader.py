"""Datasets, read once however often a run is restarted."""

import os
from contextlib import suppress
from threading import Lock

from mlp_tui import paths
from mlp_tui.options import Group, Options
from mlp_tui.problem.dataset import Dataset


def reading_of(options: Options) -> Options:
    """Those options that decide what is read."""
    return options.only(Group.READING, Group.SPLITTING)


class Loader:
    """Call it off the UI thread. It holds one dataset, and reads again if its file has changed."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._held: tuple[object, Dataset] | None = None

    def __call__(self, options: Options) -> Dataset:
        from mlp_tui.readers.catalogue import load_dataset

        written = None
        with suppress(OSError, ValueError):
            written = os.stat(paths.typed(options.data)).st_mtime_ns  # noqa: PTH116
        with self._lock:
            if self._held is None or self._held[0] != (reading_of(options), written):
                self._held = (reading_of(options), written), load_dataset(options)
            return self._held[1]
