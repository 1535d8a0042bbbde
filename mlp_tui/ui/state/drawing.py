"""The drawing on the pad. It is read as the pen moves, and saved among the user's digits as it changes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.pictures.drawings import save_drawing
from mlp_tui.pictures.filters import Grey
from mlp_tui.pictures.pad import Pad
from mlp_tui.pictures.pgm import as_pgm
from mlp_tui.runs.store import Handiwork
from mlp_tui.ui.state.answers import Example
from mlp_tui.ui.state.background import Latest
from mlp_tui.ui.state.reader import Reader
from mlp_tui.ui.state.saver import Saver

if TYPE_CHECKING:
    from mlp_tui.handwriting import Reading, Symbol

PAD_SIDE = 112  # Pixels: a whole multiple of each size that it is shown at.


class Drawing:
    def __init__(self, reader: Reader, saver: Saver, queue: Latest, changed: Callable[[], object]) -> None:
        self._reader, self._saver, self._queue, self._changed = reader, saver, queue, changed
        self.pad = Pad(PAD_SIDE)
        self.reading: Reading | None = None
        self._file = Handiwork(paths.digits, "drawing", ".pgm")
        self._kept = self.pad.pixels

    @property
    def is_blank(self) -> bool:
        return not self.pad.pixels.any()

    @property
    def symbol(self) -> Symbol | None:
        return self.reading.symbols[-1] if self.reading and self.reading.symbols else None

    def example(self) -> Example | None:
        return self._reader.example(self.symbol, None, "your drawing")

    def touched(self) -> None:
        """Call after any use of the pad."""
        pixels = self.pad.pixels
        if self.is_blank:  # What was there stays in its file.
            self._file = self._file.another()
        elif pixels is not self._kept:
            self._saver.save_newest(self._file, partial(self._file.keep, as_pgm(~pixels)))
        self._kept = pixels
        self._queue.ask(partial(self._reader.way.read, ~pixels), self._read)
        self._changed()

    def pin(self) -> None:
        """Say where it is, and leave that file as it is from now on."""
        self._saver.save(partial(self._file.keep, as_pgm(~self.pad.pixels)), "Saved to")
        self._file = self._file.another()

    def file_under(self, folder: Path, name: str, filed: Callable[[Path | None], object]) -> None:
        """Move it to a class's folder, and clear the pad. `filed` is called on the saver's thread.

        If that fails, `filed` gets no path, and the drawing stays among the user's digits.
        """
        pixels, own_file = self.pad.pixels, self._file

        def save() -> Path:
            try:
                path = save_drawing(folder, name, pixels)
            except MlpError:
                filed(None)
                raise
            own_file.withdraw()
            filed(path)
            return folder

        self._saver.save(save)
        self.pad.clear()
        self.touched()

    def take_back(self, pixels: Grey, remove: Callable[[], object]) -> None:
        """Put a picture on the pad. `remove` is called once it is safe among the user's digits."""
        self.pad.clear()
        self.touched()
        self.pad.pixels = self._kept = pixels
        own_file = self._file

        def save() -> Path:
            path = own_file.keep(as_pgm(~pixels))
            remove()
            return path

        self._saver.save(save)
        self.touched()

    def _read(self, reading: Reading) -> None:
        self.reading = reading
        self._changed()
