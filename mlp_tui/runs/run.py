"""One run: options, data and a trainer, joined in the same way for the app, the CLI and Python."""

from dataclasses import asdict, replace
from functools import cached_property

import numpy as np

from mlp_engine import threads
from mlp_engine.driving import Training
from mlp_engine.ensemble import create_members, start_training
from mlp_engine.examples import Examples
from mlp_engine.frames import Frame
from mlp_engine.settings import Settings
from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Options
from mlp_tui.options.recipes.tables import ramp_bins
from mlp_tui.options.resolving import departures, settings_for
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Columns, Pixels, image_hashes
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.catalogue import DIGITS, load_dataset
from mlp_tui.runs.curves import curves_of
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.fingerprints import FilePrint, RowsPrint, row_hashes
from mlp_tui.runs.grouping import Grouping
from mlp_tui.runs.history import find_model
from mlp_tui.runs.model import Model, load
from mlp_tui.runs.own_data import files_of, going_on
from mlp_tui.runs.record import HEADLINE_SCORES, Record, command_of
from mlp_tui.runs.reencoding import reencoded_for
from mlp_tui.runs.validation import held_back
from mlp_tui.text import shape_of

# In a run's options and its command, these stand for a DataFrame and a model that are in no file.
IN_MEMORY, MODEL_IN_MEMORY = "TABLE", "MODEL"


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
        self._evaluated: tuple[Frame, Evaluation[Model]] | None = None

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
        latest, dataset = self._evaluated, self.dataset
        if latest is None or latest[0] is not frame:
            model = Model(frame.networks, dataset.inputs, dataset.target)
            latest = self._evaluated = frame, Evaluation(model, dataset.test, name=dataset.name)
        return latest[1]

    def model(self, frame: Frame) -> Model:
        dataset, options = self.dataset, self._options_at(frame)
        scores = self.evaluation(frame).scores if len(dataset.test) and frame.status != "diverged" else {}
        record = Record(
            options=options,
            command=command_of(options, self.changed_by_hand),
            data=dataset.name,
            status=status_of(frame),
            settings=asdict(frame.settings),
            changes=self.changes,
            curves=curves_of(frame.history, dataset.target),
            scores={key: scores[key] for key in HEADLINE_SCORES if scores.get(key) is not None},
            split=dataset.split,
            files=self._files,
            tables=self._tables,
            test_rows_crc=self.start.record.test_rows_crc if self.start else None,
            images=self._images,
            grouping=Grouping.of(dataset),
        )
        return Model(frame.networks, dataset.inputs, dataset.target, record)

    def _options_at(self, frame: Frame) -> Options:
        options = self.options
        if self.start and not options["from"]:
            options = options.changed(from_=MODEL_IN_MEMORY)
        if frame.status == "learning" and not self.changed_by_hand:
            options = options.changed(stop_after=frame.seen)
        return options

    def new_trainer(self) -> Training:
        """A trainer at this run's first weights. It repeats the run, unless that was changed by hand."""
        dataset, target = self.dataset, self.dataset.target
        settings = settings_for(self.options, dataset)
        if self.start:
            networks = [network.copy() for network in self.start.networks]
            settings = _as_built(self.start, settings, self.options.loss)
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
        """Hashes of the user's own images that it learns. A published set keeps its test images apart."""
        dataset, earlier = self._whole, self.start.record.images if self.start else b""
        if dataset.kind != "images" or dataset.recipe != "pictures":
            return earlier
        hashes = np.union1d(image_hashes(dataset.train.inputs), np.frombuffer(earlier, "<u4"))
        return hashes.astype("<u4").tobytes()

    @cached_property
    def _tables(self) -> tuple[RowsPrint, ...]:
        """Which of a table's rows it learns, after those of any run that it goes on from."""
        dataset, earlier = self._whole, self.start.record.tables if self.start else ()
        if not isinstance(dataset.inputs, Columns) or dataset.test is dataset.train:
            return earlier
        parts: list[Part] = [dataset.train]
        if dataset.test.cells is dataset.train.cells:
            parts.append(dataset.test)
        hashes = np.concatenate([row_hashes(part) for part in parts])
        own = RowsPrint.of(hashes, learned=np.arange(len(hashes)) < len(dataset.train))
        return earlier if own in earlier else (*earlier, own)


def with_its_ramps(dataset: Dataset, options: Options) -> Dataset:
    """With the ramps that the recipe `table` adds to each number, unless it has them already."""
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
    files = files_of(options)
    if options.data in ("", IN_MEMORY):
        files.pop("data", None)
    return {name: FilePrint.of(path) for name, path in files.items() if path.exists()}


def _as_built(model: Model, settings: Settings, loss: str | None) -> Settings:
    """The settings, with the layers of a model that exists and, unless `loss` is given, its loss."""
    *hidden, head = model.network.layers
    usual_loss = "cross-entropy" if head.activation == "softmax" else "squared"
    return replace(
        settings,
        hidden=model.network.sizes[1:-1],
        activation=hidden[0].activation if hidden else settings.activation,
        head=head.activation,
        members=len(model.networks),
        loss=loss or model.record.loss or usual_loss,
    )
