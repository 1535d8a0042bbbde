"""Datasets, read once however often a run is restarted."""

from threading import Lock

from mlp_tui import paths
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset


class Loader:
    """Call it off the UI thread. It holds one dataset, and reads again if its file has changed."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._held: tuple[object, Dataset] | None = None

    def __call__(self, options: Options) -> Dataset:
        from mlp_tui.readers.catalogue import load_dataset

        path = paths.typed(options.data)
        key = options.data, options.table, options.noise, path.is_file() and path.stat().st_mtime_ns
        with self._lock:
            if self._held is None or self._held[0] != key:
                self._held = key, load_dataset(options.data, options.table, options.noise)
            return self._held[1]
