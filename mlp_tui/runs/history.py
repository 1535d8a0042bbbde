"""The runs kept in the user's folder. Listing them needs neither their weights nor the engine."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.network_file import read_outline
from mlp_tui.notes import note
from mlp_tui.runs.record import Record
from mlp_tui.text import shape_of

SUFFIXES = (".mlp", ".mlp.gz")


@dataclass(frozen=True, eq=False)
class PastRun:
    path: Path
    date: (
        datetime  # When its file was last written. The file holds none, so that a seed gives the same bytes.
    )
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
            "history": list(record.history),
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
    runs, faults = [], []
    for path in _files():
        try:
            runs.append(read_run(path))
        except MlpError as error:
            faults.append(str(error))
    return sorted(runs, key=lambda run: (run.date, len(run.name), run.name), reverse=True), faults


def kept_file(name: str) -> Path:
    """The file of a run in the user's folder. A name is never taken for a path."""
    found = [path for path in _files() if name in (name_of(path), path.name)]
    if not found:
        raise MlpError(f"There is no run called {name!r}. `mlp-tui runs` lists them.")
    if len(found) > 1:
        raise MlpError(f"Two runs are called {name!r}. Write {found[0].name} or {found[1].name}.")
    return found[0]


def find_model(name: str | os.PathLike[str]) -> Path:
    """A network file, or else the run of that name."""
    path = paths.typed(name)
    if os.path.isfile(path):  # noqa: PTH113
        return path
    if any(str(name) in (name_of(each), each.name) for each in _files()):
        return kept_file(str(name))
    if path.name == str(name) and not os.path.lexists(path):
        raise MlpError(
            f"There is no network file or run called {str(name)!r}. `mlp-tui runs` lists the runs."
        )
    return path


def _files() -> list[Path]:
    return [path for path in paths.files_in(paths.models(), "*.mlp*") if path.name.endswith(SUFFIXES)]
