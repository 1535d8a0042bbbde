"""The runs kept in the user's folder. Listing them needs neither their weights nor the engine."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.network_file import read_outline
from mlp_tui.notes import note
from mlp_tui.runs.record import Record
from mlp_tui.text import did_you_mean, shape_of

SUFFIXES = (".mlp", ".mlp.gz")


@dataclass(frozen=True, eq=False)
class PastRun:
    path: Path
    date: datetime  # When its file was last written. The file holds none, so a seed gives the same bytes.
    layers: tuple[int, ...]
    members: int
    record: Record

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def shape(self) -> str:
        return shape_of(self.layers, self.members)

    @property
    def score(self) -> str:
        """Its test score in a few characters, if it has one."""
        accuracy, r2 = (self.record.scores.get(key) for key in ("test_accuracy", "test_r2"))
        if accuracy is not None:
            return f"{accuracy:.2%}"
        return "" if r2 is None else f"R² {r2:.3f}"

    def report(self) -> dict[str, Any]:
        """What `runs --json` prints of it."""
        record = self.record
        return {
            "name": self.name,
            "model": str(self.path),
            "date": self.date.isoformat(timespec="seconds"),
            "data": record.data or None,
            "layers": list(self.layers),
            "members": self.members,
            "status": record.status,
            "command": record.command or None,
            "changes": dict(record.changes),
            **record.scores,
            "history": record.history,
        }


def name_of(path: Path) -> str:
    return path.name.removesuffix(".gz").removesuffix(".mlp")


def read_run(path: Path) -> PastRun:
    with explained("read", path):
        date = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    try:
        layers, notes = read_outline(path)
        return PastRun(path, date, layers, note(notes, "members", int, 1), Record.from_notes(notes))
    except MlpError as error:
        raise MlpError(str(error) if str(path) in str(error) else f"Cannot load {path}. {error}") from error


def list_runs() -> tuple[list[PastRun], list[str]]:
    """The newest first, and why any file could not be read."""
    faults: list[str] = []
    try:
        return list(read_runs(run_files(), faults.append)), faults
    except MlpError as error:
        return [], [str(error)]


def run_files() -> list[Path]:
    """The newest first."""
    folder, dated = paths.models(), []
    for file in _file_names():
        with suppress(OSError):  # It has just been deleted.
            status = (folder / file).stat()
            if stat.S_ISREG(status.st_mode):
                dated.append((status.st_mtime, len(file), file))  # Within a tick, xor-10 follows xor-9.
    return [folder / file for *_, file in sorted(dated, reverse=True)]


def read_runs(files: Iterable[Path], warn: Callable[[str], object]) -> Iterator[PastRun]:
    """One at a time, so that thousands need not be held in memory."""
    for file in files:
        try:
            yield read_run(file)
        except MlpError as error:
            warn(str(error))


def kept_file(name: str, sought: str = "run") -> Path:
    """The file of a run in the user's folder. A name is never taken for a path."""
    files = _file_names()
    found = [file for file in (name, *(name + suffix for suffix in SUFFIXES)) if file in files]
    if not found:
        hint = did_you_mean(name, map(name_of, map(Path, files))) or "`mlp-tui runs` lists the runs."
        raise MlpError(f"There is no {sought} called {name!r}. {hint}")
    if len(found) > 1:
        raise MlpError(f"Two runs are called {name!r}. Write {found[0]} or {found[1]}.")
    return paths.models() / found[0]


def find_model(name: str | os.PathLike[str]) -> Path:
    """A network file, or else the run of that name."""
    path, text = paths.typed(name), os.fspath(name)
    if path.name != text or os.path.isfile(path):  # noqa: PTH113
        return path
    try:
        return kept_file(text, "network file or run")
    except MlpError:
        if os.path.lexists(path):  # A folder, say. Opening it will give the reason.
            return path
        raise


def _file_names() -> set[str]:
    with explained("read", paths.models()), suppress(FileNotFoundError, NotADirectoryError):
        files = os.listdir(paths.models())  # noqa: PTH208
        return {file for file in files if file.endswith(SUFFIXES) and not file.startswith(".")}
    return set()
