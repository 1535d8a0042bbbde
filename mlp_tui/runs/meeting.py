"""A saved model meets data: its own again, or somebody else's, to be tested on or to go on learning from."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Group, Options
from mlp_tui.options.kinds import File
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.extras import expand
from mlp_tui.problem.inputs import Columns, Numbers, Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.catalogue import load_dataset, names, reader_for, table_file
from mlp_tui.readers.names import SHIPPED_GATES, gates
from mlp_tui.runs.evaluation import Evaluation, evaluate_unseen, learned_rows
from mlp_tui.runs.fingerprints import FilePrint
from mlp_tui.runs.model import Model

DATA_GROUPS = Group.READING, Group.SPLITTING
# The same words whether a file is absent, different or locked, so that they reveal nothing of any file.
_NOT_FOUND = "The data that this network learned from is not on this computer as it was then."


def files_of(options: Options) -> dict[str, Path]:
    """The user's own files that these options read, by the option that names each, or "data"."""
    given = options.only(*DATA_GROUPS).given
    files = {name: Path(value) for name, value in given.items() if isinstance(OPTIONS[name].kind, File)}
    name = options.data.lower()
    if name not in names():
        files["data"] = paths.typed(options.data)
    elif name in gates() and name not in SHIPPED_GATES:
        files["data"] = gates()[name]
    return files


def own_data(model: Model, beside: Path | None = None) -> Options:
    """Options that read the model's data as its run did. Every file in them has passed its fingerprint."""
    record = model.record
    if record.options is None:
        raise MlpError("This network does not say what data it learned from.")
    options, found = record.options.only(*DATA_GROUPS), {}
    for name in {*files_of(options), *record.files}:
        path = (
            record.files[name].find(Path(), *([beside.parent] if beside else []))
            if name in record.files
            else None
        )
        if path is None or (name != "data" and name not in options.given):
            raise MlpError(_NOT_FOUND)
        found[name] = str(path.absolute())
    return options.changed(found.pop("data", None), **found)


def held_out(model: Model, beside: Path | None = None) -> Evaluation[Model]:
    """On the test examples of the model's own run. `beside` is its file, since its data may lie there too."""
    record = model.record
    if record.options is None and model.inputs == Pixels((28, 28)):
        return evaluate(model, Options("mnist"))
    if record.options and record.test_rows_crc is not None and not record.files and files_of(record.options):
        return _held_out_of_version_1(model, record.options, beside)
    options = own_data(model, beside)
    if options.test:
        options = options.changed(options.test, labels=options.test_labels, target=None)
        return evaluate(model, options.only(Group.READING))
    return evaluate(model, options)


def _held_out_of_version_1(model: Model, asked: Options, beside: Path | None) -> Evaluation[Model]:
    """Such a file's only fingerprint is of its test rows, so a regular file has to be read to check it."""
    data, labels = (asked.test, asked.test_labels) if asked.test else (asked.data, asked.labels)
    for folder in (Path(), *([beside.parent] if beside else [])):
        with suppress(ValueError, OSError):
            table, others = folder / paths.typed(data), [folder / labels] if labels else []
            if all(file.is_file() for file in (table, *others)):
                reading = Options(table, header=asked.header, labels=next(iter(others), None))
                part, _ = _whole_table(model, table, reading)
                if learned_rows(model, part) is not None:
                    return evaluate_unseen(model, part, table.name)
    raise MlpError(_NOT_FOUND)


def evaluate(model: Model, options: Options, every_row: bool = False) -> Evaluation[Model]:
    """On the test part of a dataset, or on the rows of a table that the model did not learn."""
    if file := _table_for(model, options.data):
        options = _as_before(model, options) if _is_own_file(model, file) else options
        part, warnings = _whole_table(model, file, options)
        if every_row:
            return Evaluation(model, part, warnings, file.name)
        if _is_own_file(model, file) and learned_rows(model, part) is None:
            raise MlpError(
                f"This network learned from {file.name}, read in another way. Leave the options out."
            )
        return evaluate_unseen(model, part, file.name, warnings)
    earlier = model.record.options
    if earlier and earlier.data.lower() == options.data.lower() and not isinstance(model.inputs, Columns):
        options = _as_before(model, options)
    dataset = load_dataset(options, test_only=True)
    if every_row:
        model = replace(model, record=replace(model.record, images=b""))
    result = evaluate_on(model, dataset)
    if earlier and options.noise != earlier.noise and earlier.data.lower() == options.data.lower():
        result.warnings += ("This network learned from points with other noise.",)
    return result


def evaluate_on(model: Model, dataset: Dataset) -> Evaluation[Model]:
    """On a dataset's test part, which the model need not have been trained with."""
    model, warnings = _with_names_of(dataset, model), list(dataset.warnings)
    if isinstance(model.inputs, Columns):
        whole = _table_as_for(model, dataset, dataset.test, warnings)
        if learned_rows(model, whole) is not None:  # Its run may have split this table in another way.
            return Evaluation(model, evaluate_unseen(model, whole, dataset.name).part, warnings, dataset.name)
        return Evaluation(model, _rows_of(dataset.test, whole), warnings, dataset.name)
    return evaluate_unseen(model, _as_for(model, dataset, dataset.test), dataset.name, warnings)


def going_on(model: Model, options: Options, beside: Path | None) -> Options:
    """The options of a run that goes on from a model: those of its own run, unless others are given."""
    if fixed := [name for name in options.only(Group.NETWORK).given if name != "recipe"]:
        raise MlpError(
            f"{OPTIONS[fixed[0]].flag} cannot change a network that is already built. Leave it out."
        )
    earlier = model.record.options or Options()
    if not options.data:
        options = own_data(model, beside).changed(**options.given)
    elif options.data.lower() == earlier.data.lower() or _is_own_file(model, paths.typed(options.data)):
        options = _as_before(model, options)
    if (
        isinstance(model.inputs, Columns)
        and table_file(options.data)
        and not (options.target or options.labels)
    ):
        name, role = model.inputs.encoding.target, "category" if model.classes else "number"
        options = options.changed(target=name, **{role: (*options[role], name)})
    if options.recipe:
        return options
    inherited = {**earlier.only(Group.LEARNING).given, "recipe": earlier.recipe}
    if options.optimizer not in (None, model.record.settings.get("optimizer")):
        inherited = {
            name: value for name, value in inherited.items() if name not in ("rate", "momentum", "l2")
        }
    return Options(options.data, **inherited | dict(options.given))


def adopted(model: Model, dataset: Dataset) -> Dataset:
    """The dataset in the model's inputs and labels, and with no row to test on that the model has learned."""
    model, warnings = _with_names_of(dataset, model), list(dataset.warnings)
    if isinstance(model.inputs, Columns):
        train, test = _split_as_for(model, dataset, warnings)
    else:
        train = _as_for(model, dataset, dataset.train)
        test = train if dataset.test is dataset.train else _as_for(model, dataset, dataset.test)
        if (learned := learned_rows(model, test)) is not None and learned.any():
            if learned.all():
                raise MlpError(
                    "This network has learned all of those test pictures. Give new ones with --test."
                )
            test = test.take(~learned)
    notes = tuple(dict.fromkeys(warnings))
    return replace(dataset, inputs=model.inputs, target=model.target, train=train, test=test, warnings=notes)


def _split_as_for(model: Model, dataset: Dataset, warnings: list[str]) -> tuple[Part, Part]:
    whole = _table_as_for(model, dataset, dataset.test, warnings)
    one_table = dataset.train.cells is dataset.test.cells
    train = _rows_of(
        dataset.train, whole if one_table else _table_as_for(model, dataset, dataset.train, warnings)
    )
    test, learned = _rows_of(dataset.test, whole), learned_rows(model, whole)
    if learned is None:
        return train, test
    assert test.positions is not None and whole.positions is not None
    unseen = ~np.isin(test.positions, whole.positions[learned])
    if not unseen.any():
        raise MlpError("This network has learned all of those test rows. Give new ones with --test.")
    return train, test if unseen.all() else test.take(unseen)


def _table_for(model: Model, source: str) -> Path | None:
    """Release 0.1 read a CSV of pixels as a table, and so do the networks that it trained on one."""
    reader = reader_for(source)
    is_table = reader and (
        reader.kind == "table" or (isinstance(model.inputs, Columns) and "target" in reader.also_takes)
    )
    return paths.typed(source) if is_table else None


def _is_own_file(model: Model, path: Path) -> bool:
    own: FilePrint | None = model.record.files.get("data")
    return own is not None and bool(model.record.tables) and own.matches(path)


def _as_before(model: Model, options: Options) -> Options:
    """With the way that the model's run read this same data. A file is named only if it is unchanged."""
    record = model.record
    earlier = dict(record.options.only(*DATA_GROUPS).given) if record.options else {}
    for name in earlier.keys() & files_of(Options("mnist", **earlier)):
        earlier[name] = record.files[name].find(Path()) if name in record.files else None
    return Options(options.data, **earlier | dict(options.given))


def _whole_table(model: Model, file: Path, options: Options) -> tuple[Part, Sequence[str]]:
    from mlp_tui.readers.tables.load import load_for_model

    if not isinstance(model.inputs, Columns):
        raise MlpError(f"This network was not trained on a table, so it cannot read {file}.")
    warnings: list[str] = []
    return load_for_model(file, model.inputs, model.target, options, warnings.append), warnings


def _table_as_for(model: Model, dataset: Dataset, part: Part, warnings: list[str]) -> Part:
    """Every row of the table that `part` comes from."""
    from mlp_tui.readers.tables.load import rows_for_model

    if part.cells is None or dataset.encoding is None:
        raise MlpError(f"This network reads table rows, and {dataset.name} is not a table.")
    assert isinstance(model.inputs, Columns)
    has_own_target = model.inputs.encoding.target in part.cells
    reading = Options(target=None if has_own_target else dataset.encoding.target)
    return rows_for_model(part.cells, model.inputs, model.target, reading, warnings.append)


def _rows_of(part: Part, whole: Part) -> Part:
    """The same rows as in `part`, in its order, but as they are in `whole`."""
    assert part.positions is not None and whole.positions is not None
    part = part.take(np.isin(part.positions, whole.positions))
    assert part.positions is not None
    rows = np.searchsorted(whole.positions, part.positions)
    return replace(part, inputs=whole.inputs[rows], labels=whole.labels[rows], cells=whole.cells)


def _with_names_of(dataset: Dataset, model: Model) -> Model:
    """A file that names no classes takes the dataset's."""
    if (
        isinstance(model.target, Classes)
        and not model.target.named
        and not set(dataset.classes) <= set(model.classes)
    ):
        return replace(model, target=replace(model.target, names=dataset.classes))
    return model


def _as_for(model: Model, dataset: Dataset, part: Part) -> Part:
    """Examples that are no table's rows, in the model's inputs and labels."""
    ours, theirs = model.inputs, dataset.inputs
    plain = part.inputs[:, :2] if theirs.extras else part.inputs
    inputs = expand(plain, ours.extras) if plain.shape[1] == 2 and isinstance(ours, Numbers) else plain
    if isinstance(ours, Pixels) and isinstance(theirs, Pixels):
        inputs = _images_for(ours, theirs, part, dataset.name)
    if inputs.shape[1] != ours.width:
        raise MlpError(
            f"This network takes {ours.width:,} inputs, but {dataset.name} has {inputs.shape[1]:,}."
        )
    if model.target.task != dataset.target.task:
        tasks = {"classes": "classes", "number": "a quantity"}
        learned, offered = tasks[model.target.task], tasks[dataset.target.task]
        raise MlpError(f"This network predicts {learned}, but {dataset.name} has {offered}.")
    if not model.classes:
        return replace(part, inputs=inputs)
    if strange := [name for name in dataset.classes if name not in model.classes]:
        raise MlpError(f"{dataset.name} has the class {strange[0]!r}, which this network was never taught.")
    numbers = np.array([model.classes.index(name) for name in dataset.classes], np.int32)
    return replace(part, inputs=inputs, labels=numbers[part.labels])


def _images_for(ours: Pixels, theirs: Pixels, part: Part, name: str) -> NDArray[np.uint8]:
    """Pictures are prepared as the model's own were."""
    if ours.shape == theirs.shape and ours.preparation.looks_like(theirs.preparation):
        return part.inputs
    if part.files is not None:
        return ours.prepare(part.files)
    if ours.shape != theirs.shape and not ours.preparation.applied:
        raise MlpError(f"This network reads {ours.describe()}, but {name} has {theirs.describe()}.")
    return ours.prepare(part.inputs.reshape(-1, *theirs.shape))
