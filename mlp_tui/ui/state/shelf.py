"""The user's pictures: found in folders or dropped, and read again whenever their files change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.ui.state.answers import Example
from mlp_tui.ui.state.background import Latest
from mlp_tui.ui.state.reader import Reader

if TYPE_CHECKING:
    from mlp_tui.handwriting import Reading, Symbol

# An `assets` folder holds other things too, so there the name decides what is tried as a picture.
_SUFFIXES = ".pgm .ppm .pbm .pnm .png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .heif"
SAMPLES = paths.ASSETS / "digits"


def has_picture_name(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES.split()


def pictures_in(folder: Path) -> list[Path]:
    return [file for file in paths.files_in(folder, "*") if has_picture_name(file)]


@dataclass(eq=False)
class Item:
    path: Path
    stamp: tuple[int, int]
    read_as: object = None  # The stamp and the way that the result below is for.
    reading: Reading | None = None
    label: int | None = None
    fault: str = ""


class Shelf:
    def __init__(self, reader: Reader, queue: Latest, changed: Callable[[], object]) -> None:
        self._reader, self._queue, self._changed = reader, queue, changed
        self._place = 0
        self._items: dict[Path, Item] = {}
        self._dropped: list[Path] = []
        self.chosen: Item | None = None
        self.is_listed = False  # While the list is out of sight, only the chosen picture is worth reading.

    @property
    def items(self) -> list[Item]:
        return list(self._items.values())

    @property
    def symbols(self) -> Sequence[Symbol]:
        return self.chosen.reading.symbols if self.chosen and self.chosen.reading else ()

    @property
    def place(self) -> int:
        """Of the chosen symbol, among those of its picture."""
        return self._place % max(1, len(self.symbols))

    @property
    def symbol(self) -> Symbol | None:
        return self.symbols[self.place] if self.symbols else None

    @property
    def truth(self) -> int | None:
        """What the file's name says that it shows or, for classes of one's own, its folder's."""
        if self.chosen is None or len(self.symbols) != 1:
            return None
        classes = self.symbols[0].classes
        name = str(self.chosen.label) if self._reader.noun == "digit" else self.chosen.path.parent.name
        return classes.index(name) if name in classes else None

    def example(self) -> Example | None:
        return self._reader.example(self.symbol, self.truth, self.chosen.path.name) if self.chosen else None

    def add(self, files: Sequence[Path]) -> None:
        self._dropped += files
        self.look()
        self.choose(next((self._items[file] for file in files if file in self._items), self.chosen))

    def choose(self, item: Item | None) -> None:
        self.chosen, self._place = item, 0
        self.read_on()
        self._changed()

    def choose_symbol(self, place: int) -> None:
        self._place = place
        self._changed()

    def move(self, step: int) -> None:
        if items := self.items:
            at = items.index(self.chosen) if self.chosen in items else 0
            self.choose(items[(at + step) % len(items)])

    def look(self) -> None:
        """Notice new, changed and removed files. A new one is chosen, so that it shows at once."""
        stamps = {}
        for file in self._files():
            with suppress(OSError):
                status = file.stat()
                stamps[file] = status.st_mtime_ns, status.st_size
        if stamps != {path: item.stamp for path, item in self._items.items()}:
            fresh = [path for path in stamps if path not in self._items]
            if not self._items:  # At the first look, the user's own come before the samples.
                fresh = [path for path in fresh if path.parent != SAMPLES]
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
        way = self._reader.way
        wanted = [self.chosen, *self._items.values()] if self.is_listed else [self.chosen]
        stale = (item for item in wanted if item and item.read_as != (item.stamp, way))
        if self._queue.busy or (item := next(stale, None)) is None:
            return
        read_as = item.stamp, way

        def work() -> tuple[Reading | None, int | None, str]:
            from mlp_tui.handwriting import label_of

            try:
                return way.read(item.path), label_of(item.path), ""
            except MlpError as error:  # If it is still being copied, its stamp will change again.
                return None, None, str(error).replace(str(item.path), item.path.name)

        def done(result: tuple[Reading | None, int | None, str]) -> None:
            item.read_as, (item.reading, item.label, item.fault) = read_as, result
            self._changed()
            self.read_on()

        self._queue.ask(work, done)

    def _files(self) -> list[Path]:
        bases = [paths.ASSETS]
        with suppress(OSError):  # The working folder may have been deleted.
            bases.append(Path("assets").absolute())
        folders = dict.fromkeys(base / part for base in bases for part in ("digits", ""))
        found = [file for folder in folders for file in pictures_in(folder)]
        return [*found, *paths.files_in(paths.digits(), "*"), *self._dropped]
