"""The run that is being set up: its options, and its data once that has been read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from textual.message_pump import MessagePump

from mlp_engine.settings import Settings
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Column, Dataset, Role
from mlp_tui.readers.named import NAMED, download
from mlp_tui.recipes import settings_for
from mlp_tui.ui.background import in_background, tell
from mlp_tui.ui.loader import Loader
from mlp_tui.ui.screens.tuning import Tuning, shown, whole_number
from mlp_tui.ui.widgets.dials import Dial

_RECIPES = {
    "images": ("classic", "fast", "accurate"),
    "table": ("table", "tabular_mlp", "higgs_mlp", "titanic"),
}
_HIDDEN = (
    (),
    (10,),
    (16,),
    (30,),
    (64,),
    (100,),
    (200,),
    (400,),
    (800,),
    (8, 4),
    (64, 32),
    (256, 128),
    (512, 256),
)
_CHOOSE_A_TARGET = "Choose the column to predict: ↑ ↓, then Space."
_LIMITS = (100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000)


@dataclass(frozen=True)
class Reading:
    dataset: Dataset | None = None
    columns: tuple[Column, ...] = ()  # Also of a table that cannot be used as it stands.
    fault: str = ""


class Draft:
    def __init__(self, owner: MessagePump, changed: Callable[[], object]) -> None:
        self.options = Options("mnist")
        self.reading: Reading | None = None  # None while it is being read.
        self.progress = ""  # Of a download.
        self.columns: tuple[Column, ...] = ()  # These stay on view while the table is read again.
        self.load = Loader()
        self._owner, self._changed = owner, changed
        self._sources = ["mnist", *(name for name, source in NAMED.items() if source.is_present())]
        self._asked: object = None

    @property
    def dataset(self) -> Dataset | None:
        return self.reading.dataset if self.reading else None

    def choose(self, options: Options, fetch: bool = False) -> None:
        """Read the data again only if it is other data, or is to be read in another way."""
        if options.data != self.options.data:
            self.columns = ()
        self.options, asked = options, (options.data, options.table)
        if options.data not in self._sources:
            self._sources.append(options.data)
        if asked != self._asked or (self.reading and self.reading.fault):
            self._asked, self.reading, self.progress = asked, None, ""

            def arrived(reading: Reading) -> None:
                if asked == self._asked:
                    self.reading, self.columns = reading, reading.columns
                    self._changed()

            work = lambda: self._read(options, fetch) if asked == self._asked else Reading()  # noqa: E731
            in_background(self._owner, work, arrived, lambda error: arrived(Reading(fault=str(error))))
        self._changed()

    def change(self, **changes: Any) -> None:
        self.choose(replace(self.options, **changes))

    def give_role(self, name: str, role: Role) -> None:
        table = self.options.table
        lists = {"drop": "dropped", "number": "number", "category": "category"}
        changes: dict[str, Any] = {
            field: (
                *(each for each in getattr(table, field) if not self._means(each, name)),
                *[name] * (role == its),
            )
            for field, its in lists.items()
        }
        for field in ("target", "weight"):
            held = getattr(table, field)
            changes[field] = (
                name if role == field else None if held is None or self._means(held, name) else held
            )
        self.change(table=replace(table, **changes))

    def settings(self) -> Settings | None:
        from mlp_tui.readers.catalogue import limited

        if (dataset := self.dataset) is None:
            return None
        try:
            return settings_for(self.options, limited(dataset, self.options.limit))
        except MlpError:  # Starting will say what is wrong.
            return settings_for(Options(self.options.data), dataset)

    def dials(self) -> list[Dial]:
        options = self.options
        about = "Press f for more datasets or a file of your own, or drop one here."
        dials = [
            Dial("Data", options.data, self._sources, lambda data: self.choose(Options(data)), about, _name)
        ]
        if (dataset := self.dataset) is None or (settings := self.settings()) is None:
            return dials
        tuning, rows = Tuning(options, settings, self.change), len(dataset.train)
        images = dataset.kind == "images"

        def recipe(name: str) -> None:
            self.choose(Options(options.data, name, limit=options.limit, table=options.table))

        def limit(count: int) -> None:
            self.change(limit=max(1, count) if count < rows else None)

        def patience(epochs: int) -> None:
            self.change(patience=epochs or None)

        about = "Stop after this many epochs without a better validation loss, and keep the best weights."
        stop = Dial(
            "Early stop", settings.patience or 0, (0, 3, 5, 10), patience, about, lambda n: str(n or "off")
        )
        recipes = _RECIPES.get(dataset.kind, (dataset.recipe,))
        limits = [*(count for count in _LIMITS if count < rows), rows]
        count = min(options.limit or rows, rows)
        return [
            *dials,
            Dial(
                "Recipe",
                options.recipe or dataset.recipe,
                recipes,
                recipe,
                "Settings that work. The rest adjust them.",
            ),
            tuning.dial("Hidden", "hidden", _HIDDEN, "Neurons in each hidden layer. Press v to type others."),
            tuning.rate(),
            tuning.epochs(),
            Dial(
                "Images" if images else "Rows",
                count,
                limits,
                limit,
                "How many to learn from.",
                shown,
                whole_number,
            ),
            *[stop] * images,
            tuning.activation(),
            tuning.batch(),
            *[tuning.dial("Distort", "augment", (False, True), "Warp each image afresh before learning it.")]
            * images,
            tuning.dial(
                "Seed",
                "seed",
                range(settings.seed - bool(settings.seed), settings.seed + 2),
                "Same seed, same run.",
            ),
        ]

    def _means(self, word: str, name: str) -> bool:
        """Whether the user's word for a column, a name or a number from 1, is this column."""
        names = [column.name for column in self.columns]
        numbered = word.isdecimal() and word not in names and names[int(word) - 1 : int(word)] == [name]
        return numbered or word == name or (word not in names and word.casefold() == name.casefold())

    def _read(self, options: Options, fetch: bool) -> Reading:
        from mlp_tui.readers.catalogue import table_file

        if fetch:
            download(options.data, self._downloaded)
        try:
            dataset = self.load(options)
        except MlpError as error:
            if (file := table_file(options.data)) is None:
                raise
            from mlp_tui.readers.tables.load import preview_columns
            from mlp_tui.readers.tables.target import DoubtfulTarget

            fault = (
                _CHOOSE_A_TARGET
                if isinstance(error, DoubtfulTarget) and not options.table.target
                else str(error)
            )
            return Reading(None, preview_columns(file, options.table), fault)
        return Reading(dataset, dataset.columns)

    def _downloaded(self, file: str, done: int, total: int | None) -> None:
        progress = f"Downloading {file}: " + (
            f"{min(1, done / total):.0%}" if total else f"{done / 1e6:.0f} MB"
        )
        if progress != self.progress:
            self.progress = progress
            tell(self._owner, self._changed)


def _name(source: str) -> str:
    return Path(source).name or source
