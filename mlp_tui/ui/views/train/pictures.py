"""A user's own pictures as the network gets them, class by class, and the files that were left out."""

import os
from functools import lru_cache
from typing import ClassVar

import numpy as np
from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui import paths
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.inputs import Pixels
from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import Line, prose
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.state.workshop import Workshop
from mlp_tui.ui.views.train.base import RunView
from mlp_tui.ui.views.train.notes import sizes_note
from mlp_tui.ui.views.train.watching import Charts
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.classes import PictureClass, class_rows, classes_that_fit

MOST_THUMBNAILS = 24  # Of a class.


def is_own_pictures(dataset: Dataset) -> bool:
    return dataset.recipe == "pictures"


@lru_cache(maxsize=1)
def classes_of(dataset: Dataset) -> list[PictureClass]:
    """The counts include the pictures that are held out."""
    assert isinstance(dataset.inputs, Pixels)
    train, shape = dataset.train, dataset.inputs.shape
    totals = np.bincount(np.append(train.labels, dataset.test.labels), minlength=len(dataset.classes))
    classes = []
    for label, name in enumerate(dataset.classes):
        first = np.flatnonzero(train.labels == label)[:MOST_THUMBNAILS]
        classes.append(PictureClass(name, int(totals[label]), list(train.inputs[first].reshape(-1, *shape))))
    return classes


class Pictures(RunView):
    NAME = "pictures"
    KEY = "p"
    ABOUT = "Your pictures, class by class, and the files that could not be read"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "more_classes", "classes", "More of the classes"),
        *pair("left", "right", "more_faults", "left out", "More of the files that were left out"),
    ]

    def __init__(self, workshop: Workshop) -> None:
        self.thumbnails = Label(self._class_lines, "Your pictures")
        self.faults = Label(self._visible_faults, "Left out")
        self.faults.frame_role, self.charts = "warn", Charts()
        super().__init__(workshop, self.thumbnails, self.faults, *self.charts.all)
        self._first_class = self._first_fault = 0
        self._more_classes = self._more_faults = False
        self._shown: Dataset | None = None

    @classmethod
    def objection(cls, state: Workshop) -> str | None:
        if state.snapshot and not state.about_to_start and not is_own_pictures(state.snapshot.dataset):
            return "This is for a folder of your own pictures, with a subfolder for each class."
        return super().objection(state)

    def place_run(self, area: Region, snapshot: Snapshot) -> Places:
        needed = len(self._fault_lines(area.width - 2))
        top, faults = rows(area, 1.0, min(needed + 2, max(4, area.height // 3)) if needed else 0)
        classes, charts = columns(top, 1.0, top.width // 3 if top.width >= 110 else 0)
        error, accuracy = rows(charts, 1.0, 1.0)
        return {
            self.thumbnails: classes,
            self.faults: faults,
            self.charts.error: error,
            self.charts.second(snapshot): accuracy,
        }

    def show_run(self, session: Session, snapshot: Snapshot, slow_too: bool) -> None:
        self._shown = snapshot.dataset
        if slow_too:
            self.charts.show(session, snapshot)

    def may_more_classes(self) -> bool:
        return self._more_classes

    def action_more_classes(self, step: int) -> None:
        self._first_class += step
        self.thumbnails.refresh()

    def may_more_faults(self) -> bool:
        return self._more_faults

    def action_more_faults(self, step: int) -> None:
        self._first_fault += step
        self.faults.refresh()

    def _class_lines(self, width: int, height: int) -> list[Line]:
        if (dataset := self._shown) is None or not is_own_pictures(dataset):
            return []
        classes = classes_of(dataset)
        room = classes_that_fit(width, height)
        first = self._first_class = max(0, min(self._first_class, len(classes) - room))
        self._more_classes = room < len(classes)
        which = f"↑↓ {first + 1}–{first + room} of " if self._more_classes else ""
        self.thumbnails.note = [(f"{which}{len(classes):,} classes · ", "text"), *sizes_note(dataset)]
        self.thumbnails.legend = [
            ("as the network gets them · ", "dim"),
            ("esc", "bold accent"),
            (" shows the run", "text"),
        ]
        return class_rows(self.thumbnails.look, classes[first : first + room], width, height)

    def _fault_lines(self, width: int) -> list[Line]:
        if (snapshot := self.state.snapshot) is None:
            return []
        folder = f"{paths.typed(snapshot.run.options.data)}{os.sep}"
        faults = (each.removeprefix("Left out: ").replace(folder, "") for each in snapshot.dataset.warnings)
        return prose([[(fault, "warn")] for fault in faults], width)

    def _visible_faults(self, width: int, height: int) -> list[Line]:
        lines = self._fault_lines(width)
        self._first_fault = max(0, min(self._first_fault, len(lines) - height))
        self._more_faults = len(lines) > height
        self.faults.note = [("←→ more", "text")] if self._more_faults else []
        return lines[self._first_fault :]
