"""The state of Train: the next run's options, their data once it has been read, and the run under way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from textual.app import App

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Column, Dataset
from mlp_tui.problem.plane import fits_a_picture
from mlp_tui.ui.state.background import in_background, tell
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.loader import reading_of
from mlp_tui.ui.state.pace import BY_KEY, STEADY, USUAL_STEADY, Pace, steady_for
from mlp_tui.ui.state.rows import Sheet
from mlp_tui.ui.state.saver import Saver
from mlp_tui.ui.state.worker import Snapshot

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run

CHOOSE_A_TARGET = "Which column should it predict? Choose it in the columns, and press Enter."
_OPTION_OF_ROLE = {"dropped": "drop", "number": "number", "category": "category"}


@dataclass(frozen=True, eq=False)
class Loaded:
    dataset: Dataset | None = None
    columns: tuple[Column, ...] = ()  # Also of a table that cannot be used as it stands.
    fault: str = ""
    sheet: Sheet | None = None  # A table's training rows or, while it cannot be used, all of them.


class Workshop(Bench):
    PACES = STEADY

    def __init__(self, app: App[Any], saver: Saver, period: float) -> None:
        super().__init__(app, saver, period, Options("mnist"), USUAL_STEADY)
        self.loaded: Loaded | None = None  # None while it is being read.
        self.progress = ""  # Of a download.
        self.columns: tuple[Column, ...] = ()  # These stay on view while the table is read again.
        self.sheet: Sheet | None = None
        self._chosen_sources: dict[str, None] = {}
        self.on_picture: Callable[[Options, Path | None], object] = lambda options, output: None
        self._asked: Options | None = None
        self._when_loaded: Callable[[Loaded], object] | None = None
        self._last_dataset: Dataset | None = None
        self._pace_is_chosen = False

    @property
    def dataset(self) -> Dataset | None:
        return self._last_dataset

    @property
    def sources(self) -> list[str]:
        """The data that is at hand."""
        from mlp_tui.readers.named import NAMED

        present = (name for name, source in NAMED.items() if source.is_present())
        return list(dict.fromkeys(["mnist", *present, *self._chosen_sources]))

    @property
    def needs_target(self) -> bool:
        return self.loaded is not None and self.loaded.fault == CHOOSE_A_TARGET

    @property
    def about_to_start(self) -> bool:
        return self._when_loaded is not None

    def begin(self, options: Options, output: Path | None = None, paused: bool = False) -> None:
        self.choose(options)
        self.output, self._when_loaded = output, partial(self._begin_with, paused)
        if self.loaded:
            self._arrived(self._asked, self.loaded)

    def choose(self, options: Options, fetch: bool = False) -> None:
        self.output, self._when_loaded, self._pace_is_chosen = None, None, False
        self.read(options, fetch)

    def change(self, options: Options) -> None:
        """The form is for the next run, so the one under way is left alone."""
        self.read(options)

    def read(self, options: Options, fetch: bool = False) -> None:
        """Read the data again only if it is other data, or is to be read in another way."""
        if options.data != self.options.data:
            self.columns, self.sheet, self._last_dataset = (), None, None
        self.options, asked = options, reading_of(options)
        self._chosen_sources[options.data] = None
        if asked != self._asked or (self.loaded and self.loaded.fault):
            self._asked, self.loaded, self.progress = asked, None, ""
            arrived = partial(self._arrived, asked)
            work = partial(self._read, asked, fetch)
            in_background(self._app, work, arrived, lambda error: arrived(Loaded(fault=str(error))))
        self.changed()

    def give_role(self, name: str, role: str) -> None:
        options = self.options
        changes: dict[str, Any] = {}
        for its_role, option in _OPTION_OF_ROLE.items():
            others = [word for word in options[option] if not self._means(word, name)]
            changes[option] = [*others, name] if role == its_role else others
        for option in ("target", "weight"):
            if role == option:
                changes[option] = name
            elif options[option] is not None and self._means(options[option], name):
                changes[option] = None
        self.read(options.changed(**changes))

    def start(self, paused: bool = False) -> None:
        options, load = self.options, self.load

        def build() -> Run:
            from mlp_tui.runs.run import Run

            return Run(options, load(options))

        if not self._pace_is_chosen:
            self.pace = BY_KEY  # Until the size of the run is known.
        self._when_loaded = None
        self.session = self.launch(options, build, self.session, paused)
        self.changed()

    def restart(self) -> None:
        if self.session:
            self.read(self.options)
            self.start()

    def set_pace(self, pace: Pace) -> None:
        self._pace_is_chosen = True
        super().set_pace(pace)

    def started(self, first: Snapshot) -> None:
        super().started(first)
        if not self._pace_is_chosen:
            super().set_pace(steady_for(first.frame.epoch_size * first.frame.settings.epochs))

    def _begin_with(self, paused: bool, loaded: Loaded) -> None:
        if loaded.dataset and fits_a_picture(loaded.dataset):
            self.on_picture(self.options, self.output)
            self.output = self.on_refusal = None
        elif loaded.dataset:
            self.start(paused)
        elif self.on_refusal and loaded.fault != CHOOSE_A_TARGET:
            self.on_refusal(MlpError(loaded.fault))
        else:
            self.on_refusal = None

    def _arrived(self, asked: Options | None, loaded: Loaded) -> None:
        if asked == self._asked:
            self.loaded, self._last_dataset = loaded, loaded.dataset
            self.columns, self.sheet = loaded.columns, loaded.sheet
            waiting, self._when_loaded = self._when_loaded, None
            if waiting:
                waiting(loaded)
            self.changed()

    def _means(self, word: str, name: str) -> bool:
        """Whether the user's word for a column, a name or a number from 1, is this column."""
        names = [column.name for column in self.columns]
        if word in names:
            return word == name
        if word.isdecimal():
            return names[int(word) - 1 : int(word)] == [name]
        return word.casefold() == name.casefold()

    def _read(self, options: Options, fetch: bool) -> Loaded:
        from mlp_tui.readers import named
        from mlp_tui.readers.catalogue import table_file

        if options != self._asked:  # The dial has moved on meanwhile.
            return Loaded(fault="Reading…")
        if fetch:
            named.download(options.data, self._downloaded)
        try:
            dataset = self.load(options)
        except MlpError as error:
            if (file := table_file(options.data)) is None:
                raise
            from mlp_tui.readers.tables.load import preview_columns
            from mlp_tui.readers.tables.target import DoubtfulTarget

            doubtful = isinstance(error, DoubtfulTarget) and not options.target
            columns, cells = preview_columns(file, options)
            sheet = Sheet(cells, np.arange(len(cells)), used=())
            return Loaded(None, columns, CHOOSE_A_TARGET if doubtful else str(error), sheet)
        if not dataset.columns:
            return Loaded(dataset)
        return Loaded(dataset, dataset.columns, sheet=Sheet.of(dataset.inputs, dataset.train))

    def _downloaded(self, file: str, done: int, total: int | None) -> None:
        amount = f"{min(1, done / total):.0%}" if total else f"{done / 1e6:.0f} MB"
        if self.progress != f"Downloading {file}: {amount}":
            self.progress = f"Downloading {file}: {amount}"
            tell(self._app, self.changed)
