"""Where a run's network is saved."""

import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.files import write_atomically, write_numbered
from mlp_tui.runs.model import Model, check_output


class Keeper:
    """Saves one run, under a name of its own in `models/` until it is finished and has an `output`."""

    def __init__(self, name: str, output: Path | None = None) -> None:
        self._stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:40] or "network"
        self._output = output
        self._due = 0.0
        self.path: Path | None = None
        self.warnings: list[str] = []
        if output:  # Nobody should wait for a run that cannot be saved.
            check_output(output)

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def keep(self, model: Model) -> Path:
        began = time.monotonic()
        try:
            self.path = self._save(model.to_bytes())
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
            with suppress(MlpError):
                error = MlpError(f"{error} The network is kept in {self.keep(model)}.")
            raise error
        with suppress(OSError):
            if self.path and not self.path.samefile(self._output):
                self.path.unlink()
                if self.warnings:  # It was alone in a temporary folder.
                    self.path.parent.rmdir()
        self.path, self.warnings = None, []
        return self._output

    def _save(self, content: bytes) -> Path:
        try:
            if not self.path:
                return write_numbered(paths.models(), self._stem, ".mlp", content)
            write_atomically(self.path, content)
            return self.path
        except MlpError as error:  # An unwritable or full home should not cost the run.
            folder = None
            with suppress(OSError, MlpError):
                folder = Path(tempfile.mkdtemp(prefix="mlp-tui-"))  # Only its owner can look inside.
                path = write_numbered(folder, self._stem, ".mlp", content)
                self.warnings = [f"{error} The network is in a temporary folder; move it to keep it."]
                return path
            if folder:
                folder.rmdir()
            raise
