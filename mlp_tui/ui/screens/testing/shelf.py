"""The user's pictures: found in folders or dropped, and read again whenever their files change."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.ui.background import Latest
from mlp_tui.ui.screens.testing.sight import Sight
from mlp_tui.ui.screens.testing.sources import shipped_reader

if TYPE_CHECKING:
    from mlp_tui.handwriting import Reading

# An `assets` folder holds other things too, so there the name decides what is tried as a picture.
_PICTURES = {
    ".pgm",
    ".ppm",
    ".pbm",
    ".pnm",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".bmp",
    ".tif",
    ".tiff",
    ".webp",
}
SAMPLES = paths.ASSETS / "digits"


@dataclass(eq=False)
class Item:
    path: Path
    stamp: tuple[int, int]
    read_as: object = None  # The stamp and the way that the result below is for.
    reading: Reading | None = None
    label: int | None = None
    fault: str = ""


class Shelf:
    def __init__(self, sight: Sight, reader: Latest, changed: Callable[[], object]) -> None:
        self._sight, self._reader, self._changed = sight, reader, changed
        self._items: dict[Path, Item] = {}
        self._dropped: list[Path] = []
        self.chosen: Item | None = None

    @property
    def items(self) -> list[Item]:
        return list(self._items.values())

    def add(self, files: list[Path]) -> None:
        found = [each for file in files for each in (paths.files_in(file, "*") if file.is_dir() else [file])]
        self._dropped += [file.absolute() for file in found]
        self.look()
        self.chosen = next(
            (self._items[p] for file in found if (p := file.absolute()) in self._items), self.chosen
        )

    def move(self, step: int) -> None:
        if items := self.items:
            at = items.index(self.chosen) if self.chosen in items else 0
            self.chosen = items[(at + step) % len(items)]

    def look(self) -> None:
        """Notice new, changed and removed files. A new one is chosen, so that it shows at once."""
        stamps = {}
        for file in self._files():
            with suppress(OSError):
                status = file.stat()
                stamps[file] = status.st_mtime_ns, status.st_size
        if stamps != {path: item.stamp for path, item in self._items.items()}:
            fresh = [
                path for path in stamps if path not in self._items and (self._items or path.parent != SAMPLES)
            ]
            self._items = {path: self._items.get(path) or Item(path, stamp) for path, stamp in stamps.items()}
            for path, stamp in stamps.items():
                self._items[path].stamp = stamp
            if fresh:
                self.chosen = self._items[max(fresh, key=lambda path: stamps[path])]
            elif self.chosen is None or self.chosen.path not in self._items:
                self.chosen = next(iter(self._items.values()), None)
            self._changed()
        self.read_on()

    def read_on(self) -> None:
        """Read the next picture that is out of date, the chosen one first."""
        way = self._sight.way
        stale = (
            item
            for item in (self.chosen, *self._items.values())
            if item and item.read_as != (item.stamp, way)
        )
        if self._reader.busy or (item := next(stale, None)) is None:
            return
        read_as = item.stamp, way

        def work() -> tuple[Reading | None, int | None, str]:
            from mlp_tui.handwriting import label_of, read_picture

            try:
                return read_picture(item.path, way[0] or shipped_reader(), way[1]), label_of(item.path), ""
            except MlpError as error:  # If it is still being copied, its stamp will change again.
                return None, None, str(error).replace(str(item.path), item.path.name)

        def done(result: tuple[Reading | None, int | None, str]) -> None:
            item.read_as, (item.reading, item.label, item.fault) = read_as, result
            self._changed()
            self.read_on()

        self._reader.ask(work, done)

    def _files(self) -> list[Path]:
        folders = dict.fromkeys(
            base / part for base in (paths.ASSETS, Path("assets").absolute()) for part in ("digits", "")
        )
        found = [
            file
            for folder in folders
            for file in paths.files_in(folder, "*")
            if file.suffix.lower() in _PICTURES
        ]
        return [*found, *paths.files_in(paths.digits(), "*"), *self._dropped]
