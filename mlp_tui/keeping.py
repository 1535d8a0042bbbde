"""Where a run's network is saved, and what may never be overwritten."""

import os
import re
import tempfile
import time
from pathlib import Path

from mlp_tui import paths
from mlp_tui.data.network_file import is_network_file
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import claim_name
from mlp_tui.model import Model


def check_output(path: Path) -> None:
    """Called before training too, so that nobody waits for a run that cannot be saved."""
    with explained("write", path):
        if path.exists() and not is_network_file(path):
            raise MlpError(f"{path} is not a network file, so it will not be replaced. Choose another name.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise MlpError(f"Cannot write {path}: {folder} is not a writable folder.")


class Keeper:
    """Saves one run, under a name of its own in `models/` until it is finished and has an `output`."""

    def __init__(self, name: str, output: Path | None = None) -> None:
        self._stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:40] or "network"
        self._output = output
        self._due = 0.0
        self.path: Path | None = None
        if output:
            check_output(output)

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def keep(self, model: Model) -> Path:
        began = time.monotonic()
        try:
            self.path = self._save(model, paths.models())
        except MlpError:  # An unwritable home should not cost the run.
            if self.path:
                raise
            self.path = self._save(model, Path(tempfile.gettempdir()))
        finally:
            self._due = began + max(1, 20 * (time.monotonic() - began))  # A large network saves slowly.
        return self.path

    def finish(self, model: Model) -> Path:
        if not self._output:
            return self.keep(model)
        try:
            check_output(self._output)
            model.save(self._output)
        except MlpError as error:
            raise MlpError(f"{error} The network is kept in {self.keep(model)}.") from error
        if self.path and self.path.resolve() != self._output.resolve():
            self.path.unlink(missing_ok=True)
        self.path = None
        return self._output

    def _save(self, model: Model, folder: Path) -> Path:
        path = self.path or claim_name(folder, self._stem, ".mlp")
        try:
            model.save(path)
        except BaseException:
            if not self.path:
                path.unlink(missing_ok=True)
            raise
        return path
