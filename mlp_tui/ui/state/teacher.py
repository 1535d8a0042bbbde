"""Classes of the user's own: a folder of drawings for each, and the network that is trained on them."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.options import Options
from mlp_tui.pictures.drawings import checked_name, drawings_in, subfolders
from mlp_tui.pictures.filters import Grey
from mlp_tui.ui.state.drawing import PAD_SIDE
from mlp_tui.ui.state.exam import Exam
from mlp_tui.ui.state.worker import Snapshot

if TYPE_CHECKING:
    from mlp_engine.network import Network

ENOUGH = 3  # Drawings of each class: one is held out, to test on.
MOST_SHOWN = 24  # Of each class, the newest.


@dataclass(eq=False)
class Sample:
    pixels: Grey | None  # As on the pad. None if it is not shown, or cannot be read.
    path: Path | None = None  # Once it is saved.

    @cached_property
    def thumbnail(self) -> Grey:
        """A square around the ink."""
        from PIL import Image

        assert self.pixels is not None
        image = Image.fromarray(self.pixels)
        left, top, right, bottom = image.getbbox() or (0, 0, *image.size)
        x = (left + right) // 2
        y = (top + bottom) // 2
        reach = max(right - left, bottom - top) * 9 // 16 + 2
        return np.asarray(
            image.crop((x - reach, y - reach, x + reach, y + reach)).resize((28, 28), Image.Resampling.BOX)
        )


class Teacher:
    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self.folder = _fresh_folder()
        self.classes: dict[str, list[Sample]] = {}
        self.chosen: str | None = None
        self._learned: list[Sample] = []
        self._taught: Network | None = None
        self._opening, self._training = exam.queue(), exam.queue()
        if earlier := kept_sets():
            self.open(earlier[0])

    @property
    def is_opening(self) -> bool:
        return self._opening.busy

    @property
    def is_training(self) -> bool:
        return self._training.busy

    @property
    def is_taught(self) -> bool:
        """Whether the network under test is the one that was trained here."""
        return self._exam.model is not None and self._exam.model.network is self._taught

    @property
    def samples(self) -> list[Sample]:
        return [sample for samples in self.classes.values() for sample in samples]

    @property
    def is_stale(self) -> bool:
        """Whether the drawings have changed since the network learned them."""
        return self.samples != self._learned

    @property
    def lacking(self) -> list[str]:
        """The classes with too few drawings."""
        return [name for name, samples in self.classes.items() if len(samples) < ENOUGH]

    def open(self, folder: Path | None) -> None:
        """None begins a new set."""

        def work() -> tuple[Path, dict[str, list[Sample]]]:
            self._exam.saver.wait()
            return (folder, _read(folder)) if folder else (_fresh_folder(), {})

        def done(found: tuple[Path, dict[str, list[Sample]]]) -> None:
            self.folder, self.classes = found
            self.chosen, self._taught = next(iter(self.classes), None), None
            self._exam.changed()

        self._opening.ask(work, done)

    def add_class(self, typed: str) -> None:
        self.chosen = checked_name(typed)
        self.classes.setdefault(self.chosen, [])

    def keep_drawing(self) -> None:
        if self.chosen is None:
            return
        sample = Sample(self._exam.drawing.pad.pixels)
        samples = self.classes[self.chosen]

        def forget() -> None:
            if sample in samples:
                samples.remove(sample)
            self._exam.changed()

        def filed(path: Path | None) -> None:
            sample.path = path
            if path is None:
                self._exam.soon(forget)

        samples.append(sample)
        self._exam.drawing.file_under(self.folder, self.chosen, filed)

    def take_back(self) -> None:
        """The chosen class's newest drawing returns to the pad. A class without any goes."""
        if self.chosen is None:
            return
        samples = self.classes[self.chosen]
        if not samples:
            del self.classes[self.chosen]
            self.chosen = next(reversed(self.classes), None)
            return
        newest = samples[-1]
        if newest.pixels is None:
            raise MlpError(f"That picture was not drawn here. To remove it, delete {newest.path}.")
        samples.pop()
        self._exam.drawing.take_back(newest.pixels, partial(_remove, newest))

    def train(self) -> None:
        folder, saver, learned = self.folder, self._exam.saver, self.samples
        if sum(1 for samples in self.classes.values() if samples) < 2:
            raise MlpError("It takes drawings of two classes to tell them apart. Press a to name one.")

        def work() -> Snapshot:
            from mlp_tui.runs.run import Run

            saver.wait()
            run = Run(Options(folder))
            frame, keeper = run.to_the_end(), saver.store.follow(run)
            saver.save(partial(keeper.offer, frame))
            return Snapshot(run, frame, None, 0)

        def done(snapshot: Snapshot) -> None:
            self._taught = snapshot.frame.network if folder == self.folder else None
            self._learned = learned
            self._exam.test(snapshot, folder.name)

        self._training.ask(work, done)


def kept_sets() -> list[Path]:
    """The one that was last drawn in comes first."""
    with suppress(MlpError, OSError):
        written = {
            folder: max((each.stat().st_mtime_ns for each in subfolders(folder)), default=0)
            for folder in subfolders(paths.symbols())
        }
        return sorted((folder for folder in written if written[folder]), key=lambda folder: -written[folder])
    return []


def _fresh_folder() -> Path:
    folders = (paths.symbols() / f"symbols-{number}" for number in count(1))
    return next(folder for folder in folders if not os.path.exists(folder))  # noqa: PTH110


def _read(folder: Path) -> dict[str, list[Sample]]:
    classes = {}
    for name, files in drawings_in(folder).items():
        files.sort(key=lambda file: (len(file.name), file.name))  # drawing-9 comes before drawing-10.
        older, newest = files[:-MOST_SHOWN], files[-MOST_SHOWN:]
        classes[name] = [
            *(Sample(None, file) for file in older),
            *(Sample(_drawn(file), file) for file in newest),
        ]
    return classes


def _drawn(file: Path) -> Grey | None:
    from mlp_tui.pictures.opening import open_pages

    with suppress(MlpError):
        grey = next(open_pages(file)).grey
        return np.invert(grey) if grey.shape == (PAD_SIDE, PAD_SIDE) else None
    return None


def _remove(sample: Sample) -> None:
    if sample.path:
        with explained("delete", sample.path):
            sample.path.unlink(missing_ok=True)
        with suppress(OSError):
            sample.path.parent.rmdir()  # Succeeds only if that was its last picture.
