"""One run: options, data and a trainer, joined in the same way for the app, the CLI and Python."""

from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mlp_engine import threads
from mlp_engine.driving import Training
from mlp_engine.ensemble import create_members, start_training
from mlp_engine.examples import Examples
from mlp_engine.frames import Frame
from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Options
from mlp_tui.options.recipes.tables import ramp_bins
from mlp_tui.options.resolving import departures, settings_for
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Columns, Pixels, image_hashes
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.catalogue import DIGITS, load_dataset
from mlp_tui.runs.curves import history_entries
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.fingerprints import FilePrint, RowsPrint, row_hashes
from mlp_tui.runs.history import find_model
from mlp_tui.runs.model import Model, load
from mlp_tui.runs.own_data import files_of, going_on
from mlp_tui.runs.record import HEADLINE_SCORES, Record, command_of
from mlp_tui.runs.reencoding import reencoded_for
from mlp_tui.runs.validation import held_back
from mlp_tui.text import shape_of

IN_MEMORY = "TABLE"  # Stands for a DataFrame in a run's options.


class Run:
    """Pass `dataset` if the data is already loaded, and `start` to go on from a model that is in no file."""

    def __init__(self, options: Options, dataset: Dataset | None = None, start: Model | None = None) -> None:
        file = find_model(options["from"]) if options["from"] else None
        self.start = start = load(file) if file else start
        if start:
            options = going_on(start, options, file)
        dataset = dataset or load_dataset(options)
        self.options = options
        self._files = _fingerprints(options)
        if start:
            self._whole = reencoded_for(start, dataset)
        else:
            self._whole = with_its_ramps(dataset, options).with_extra_inputs(options.inputs)
        self.dataset = self._whole.limited(options.limit).with_class_weight(options.class_weight)
        self.recipe: str = options.recipe or dataset.recipe
        self.changed_by_hand = False  # If so, no command repeats it.
        self.trainer = self.new_trainer()

    @property
    def shape(self) -> str:
        return shape_of(self.trainer.network.sizes, len(self.trainer.networks))

    @property
    def changes(self) -> dict[str, str]:
        """What differs from the recipe, by option, spelt out."""
        return {
            name: OPTIONS[name].kind.spell(value)
            for name, value in departures(self.options, self._whole).items()
        }

    def to_the_end(self) -> Frame:
        with threads.limit(self.options.threads):
            self.trainer.run()
        return self.trainer.frame()

    def adjust(self, **changes: float) -> None:
        """Change options that are `live`, in mid-run."""
        options = self.options.changed(**changes)
        self.trainer.adjust(**{name: options[name] for name in changes})
        self.options, self.changed_by_hand = options, True

    def command(self, frame: Frame) -> str | None:
        """The command that gives the weights of this frame, if there is one."""
        return None if self.changed_by_hand else self._options_at(frame).command()

    def evaluation(self, frame: Frame) -> Evaluation[Model]:
        """This frame's answers on the test examples. Its model has no record, which takes time to make."""
        dataset = self.dataset
        return Evaluation(
            Model(frame.networks, dataset.inputs, dataset.target), dataset.test, name=dataset.name
        )

    def model(self, frame: Frame) -> Model:
        dataset, options = self.dataset, self._options_at(frame)
        scores = self.evaluation(frame).scores if len(dataset.test) and frame.status != "diverged" else {}
        record = Record(
            options,
            command_of(options, self.changed_by_hand),
            dataset.name,
            status_of(frame),
            asdict(frame.settings),
            self.changes,
            tuple(history_entries(frame.history, dataset.target)),
            {key: scores[key] for key in HEADLINE_SCORES if scores.get(key) is not None},
            dataset.split,
            self._files,
            self._tables,
            self.start.record.test_rows_crc if self.start else None,
            self._images,
        )
        return Model(frame.networks, dataset.inputs, dataset.target, record)

    def _options_at(self, frame: Frame) -> Options:
        unfinished = frame.status == "learning" and not self.changed_by_hand
        return self.options.changed(stop_after=frame.seen) if unfinished else self.options

    def new_trainer(self) -> Training:
        """At the start of this run. Another one repeats it, unless it has been changed by hand."""
        dataset, target = self.dataset, self.dataset.target
        settings = settings_for(self.options, dataset)
        if self.start:
            networks = [network.copy() for network in self.start.networks]
            *hidden, head = networks[0].layers
            built: dict[str, Any] = {
                "hidden": networks[0].sizes[1:-1],
                "head": head.activation,
                "members": len(networks),
            }
            built["activation"] = hidden[0].activation if hidden else settings.activation
            built["loss"] = self.options.loss or self.start.record.loss or _loss_for(head.activation)
            settings = replace(settings, **built)
        else:
            bits = isinstance(target, Classes) and target.bits
            networks = create_members(dataset.features, len(target.names) or None, settings, bits)
        train = Examples(
            dataset.train.inputs, *target.for_engine(dataset.train.labels), dataset.train.row_weights
        )
        test = Examples(dataset.test.inputs, *target.for_engine(dataset.test.labels))
        shape = dataset.inputs.shape if isinstance(dataset.inputs, Pixels) else None
        digits = dataset.name == "mnist" and target.names == DIGITS
        return start_training(
            networks, settings, train, test, shape, digits, held_back(dataset, train, settings)
        )

    @cached_property
    def _images(self) -> bytes:
        """A published dataset keeps its test images apart by itself. A user's pictures get moved about."""
        dataset, earlier = self._whole, self.start.record.images if self.start else b""
        if dataset.kind != "images" or dataset.recipe != "pictures":
            return earlier
        hashes = np.union1d(image_hashes(dataset.train.inputs), np.frombuffer(earlier, "<u4"))
        return hashes.astype("<u4").tobytes()

    @cached_property
    def _tables(self) -> tuple[RowsPrint, ...]:
        dataset, earlier = self._whole, self.start.record.tables if self.start else ()
        if not isinstance(dataset.inputs, Columns) or dataset.test is dataset.train:
            return earlier
        parts: list[Part] = [dataset.train]
        if dataset.test.cells is dataset.train.cells:
            parts.append(dataset.test)
        hashes = np.concatenate([row_hashes(part) for part in parts])
        return tuple(
            dict.fromkeys([*earlier, RowsPrint.of(hashes, np.arange(len(hashes)) < len(dataset.train))])
        )


def with_its_ramps(dataset: Dataset, options: Options) -> Dataset:
    """One that has them already is returned as it is."""
    if dataset.encoding and (options.recipe or dataset.recipe) == "table" and not options.balanced:
        from mlp_tui.problem.ramps import ramped

        dataset = ramped(dataset, ramp_bins(dataset) if options.ramps is None else options.ramps)
    elif options.ramps:
        raise MlpError("--ramps belongs to the recipe table, on a whole table. Leave it out.")
    return dataset


def status_of(frame: Frame) -> str:
    """A run that is saved or reported while it learns is, as far as that file or report goes, interrupted."""
    return "interrupted" if frame.status == "learning" else frame.status


def _fingerprints(options: Options) -> dict[str, FilePrint]:
    """Data that is only in memory has no file."""
    files: dict[str, Path] = files_of(options)
    if options.data in ("", IN_MEMORY):
        files.pop("data", None)
    return {name: FilePrint.of(path) for name, path in files.items() if path.exists()}


def _loss_for(head: str) -> str:
    return "cross-entropy" if head == "softmax" else "squared"
