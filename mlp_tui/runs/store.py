"""What is kept, and when. The app, the command and Python all save through here.

- A run that ends, or that was changed by hand, is kept.
- A run that is still learning is kept as it goes, once its first moments are over.
- A run that is left is kept too, unless it is left in those moments for another.
- A diverged run is not, nor an untouched demonstration, nor the very same run twice in one launch.
- Placed points and drawings are kept as they are made.
- Nothing is deleted unasked.
"""

from __future__ import annotations

import hashlib
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING
from weakref import WeakSet

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import remove_drafts, write_atomically, write_numbered
from mlp_tui.runs.history import kept_file, name_of

if TYPE_CHECKING:
    from mlp_engine.frames import Frame
    from mlp_tui.runs.model import Model
    from mlp_tui.runs.run import Run

FIRST_MOMENTS = 3.0  # Seconds.
_LONGEST_NAME = 80


class Store:
    """The user's folder of runs, for one launch. Any thread may use it."""

    def __init__(self) -> None:
        self.lock = RLock()
        self._keepers: WeakSet[Keeper] = WeakSet()
        self._written: dict[Path, bytes] = {}  # What this launch put in each file, as a digest.

    def follow(
        self,
        run: Run,
        output: Path | None = None,
        demonstration: bool = False,
        instead_of: Keeper | None = None,
    ) -> Keeper:
        """With an `output`, that is where the run goes once it has ended.

        A run `instead_of` another takes over its file, as when one more point has been placed.
        """
        keeper = Keeper(self, run, output, demonstration)
        with self.lock:
            if instead_of:
                keeper.own_file, instead_of.superseded = instead_of.own_file, True
            self._keepers.add(keeper)
        return keeper

    def rename(self, name: str, new_name: str) -> Path:
        old = kept_file(name)
        wanted = new_name.strip().removesuffix(".mlp")
        if not re.fullmatch(rf"\w[\w .,+=()-]{{0,{_LONGEST_NAME - 1}}}", wanted):
            raise MlpError(f"A run's name has up to {_LONGEST_NAME} letters, digits, spaces and dashes.")
        new = old.with_name(wanted + old.name.removeprefix(name_of(old)))
        with self.lock, explained("rename", old):
            for taken in (old.with_name(wanted + suffix) for suffix in (".mlp", ".mlp.gz")):
                if taken.exists() and not taken.samefile(old):
                    raise MlpError(f"There is already a run called {wanted!r}.")
            self._moved(old, old.rename(new))
        return new

    def delete(self, name: str) -> None:
        path = kept_file(name)
        with self.lock, explained("delete", path):
            path.unlink()
            self._moved(path, None)

    def _moved(self, old: Path, new: Path | None) -> None:
        if (digest := self._written.pop(old, None)) and new:
            self._written[new] = digest
        for keeper in self._keepers:
            if keeper.path == old:
                keeper.path = new
            if keeper.own_file == old:
                keeper.own_file = new

    def write(self, content: bytes, stem: str, own_file: Path | None) -> tuple[Path, bool]:
        """The file that now holds `content`, and whether it was written for it."""
        digest = hashlib.sha256(content).digest()
        if own_file:
            write_atomically(own_file, content)
        else:
            for path, written in self._written.items():
                if written == digest and path.exists():
                    return path, False
            if not self._written:
                remove_drafts(paths.models())
            own_file = write_numbered(paths.models(), stem, ".mlp", content)
        self._written[own_file] = digest
        return own_file, True


class Keeper:
    """Follows one run. Each method takes its newest frame, and raises MlpError if a save fails."""

    def __init__(self, store: Store, run: Run, output: Path | None, demonstration: bool) -> None:
        self.run, self.output, self.demonstration = run, output, demonstration
        self.path: Path | None = None  # Where it was last saved.
        self.own_file: Path | None = None  # Its file in the folder of runs, which later saves replace.
        self.superseded = False  # Whether another run has taken over that file.
        self.warnings: list[str] = []
        self._store = store
        self._refuge: Path | None = None  # A temporary file, while the folder of runs cannot be written.
        self._stem = re.sub(r"[^\w-]+", "-", run.dataset.name).strip("-")[:40] or "network"
        self._saved: Frame | None = None
        self._due = self._first_moments_end = time.monotonic() + FIRST_MOMENTS

    @property
    def due(self) -> bool:
        """Whether `offer` would look at a run that is still learning."""
        return time.monotonic() >= self._due

    def offer(self, frame: Frame) -> Path | None:
        """As it goes, as often as is convenient, and when it ends. Returns the file if it was saved now."""
        return self._keep(frame) if frame.status != "learning" or self.due else None

    def leave(self, frame: Frame, for_another: bool = False) -> Path | None:
        """It will not go on: the program is ending, or it is stopped, or replaced by another run."""
        fleeting = frame.status == "learning" and time.monotonic() < self._first_moments_end
        if for_another and fleeting and not (self.run.changed_by_hand or self.own_file):
            return None
        return self._keep(frame)

    def pin(self, frame: Frame) -> Path:
        """The user asked for these very weights, so the rest of the run goes to another file."""
        with self._store.lock:
            if not (self.path and self._is_saved(frame)):
                self._save(frame)
            self.own_file = None
            assert self.path
            return self.path

    def _keep(self, frame: Frame) -> Path | None:
        touched = self.run.changed_by_hand
        untrained = frame.status == "learning" and not frame.seen
        if frame.status == "diverged" or (not touched and (self.demonstration or untrained)):
            return None
        with self._store.lock:
            return None if self.superseded or self._is_saved(frame) else self._save(frame)

    def _is_saved(self, frame: Frame) -> bool:
        saved = self._saved
        if saved is None or (saved.status, saved.seen) != (frame.status, frame.seen):
            return False
        return saved.network.parameters.tobytes() == frame.network.parameters.tobytes()

    def _save(self, frame: Frame) -> Path:
        began, model = time.monotonic(), self.run.model(frame)
        try:
            if self.output and frame.status != "learning":
                self.path = self._save_to_output(model, self.output)
            else:
                self.path = self._save_among_runs(model)
        finally:
            self._due = began + max(1, 20 * (time.monotonic() - began))  # A large network saves slowly.
        self._saved = frame
        return self.path

    def _save_to_output(self, model: Model, output: Path) -> Path:
        from mlp_tui.runs.model import check_output

        try:
            check_output(output)
            model.save(output)
        except MlpError as error:
            with suppress(MlpError):
                self.path = self._save_among_runs(model)
                error = MlpError(f"{error} The network is kept in {self.path}.")
            raise error
        with suppress(OSError):
            if self.own_file and not self.own_file.samefile(output):
                self.own_file.unlink()
        self.own_file = None
        self._leave_refuge()
        return output

    def _save_among_runs(self, model: Model) -> Path:
        content = model.to_bytes()
        try:
            path, written = self._store.write(content, self._stem, self.own_file)
        except MlpError as error:  # An unwritable or full home should not cost the run.
            with suppress(OSError, MlpError):
                return self._take_refuge(content, error)
            raise
        self.own_file = path if written else None
        self._leave_refuge()
        return path

    def _take_refuge(self, content: bytes, error: MlpError) -> Path:
        refuge = self._refuge or Path(tempfile.mkdtemp(prefix="mlp-tui-")) / f"{self._stem}.mlp"  # Private.
        try:
            write_atomically(refuge, content)
        finally:
            with suppress(OSError):
                refuge.parent.rmdir()  # Succeeds only if nothing arrived.
        self._refuge = refuge
        self.warnings = [f"{error} The network is in a temporary folder; move it to keep it."]
        return refuge

    def _leave_refuge(self) -> None:
        if self._refuge:
            with suppress(OSError):
                self._refuge.unlink()
                self._refuge.parent.rmdir()
        self._refuge, self.warnings = None, []


class Handiwork:
    """Something made by hand, such as placed points or a drawing. Its one file follows each change."""

    def __init__(self, folder: Callable[[], Path], stem: str, suffix: str) -> None:
        self._folder, self._stem, self._suffix = folder, stem, suffix
        self._path: Path | None = None

    def keep(self, content: bytes) -> Path:
        if self._path:
            write_atomically(self._path, content)
        else:
            self._path = write_numbered(self._folder(), self._stem, self._suffix, content)
        return self._path

    def withdraw(self) -> None:
        """It is now kept somewhere better, so its own file would be a stray copy."""
        with suppress(OSError):
            if self._path:
                self._path.unlink()
        self._path = None

    def another(self) -> Handiwork:
        """A fresh start, which leaves this one's file as it is."""
        return Handiwork(self._folder, self._stem, self._suffix)
