"""Testing a saved model: on its own run's test examples again, or on any other data."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import DataNotFound, MlpError
from mlp_tui.options import Group, Options
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.inputs import Columns, Pixels
from mlp_tui.readers.catalogue import load_dataset, reader_for
from mlp_tui.runs.evaluation import NEVER_SAW, Evaluation, evaluate_unseen, unseen_rows
from mlp_tui.runs.learned import learned_rows
from mlp_tui.runs.model import Model
from mlp_tui.runs.own_data import NOT_FOUND, files_of, is_own_file, likely_folders, own_data, read_as_before
from mlp_tui.runs.reencoding import examples_for, reencoded_for, same_rows, whole_table_for, with_classes_of

_SETTLED_IN_TRAINING = ("drop", "number", "category", "points")


def held_out(model: Model, beside: Path | None = None) -> Evaluation[Model]:
    """On the test examples of the model's own run. `beside` is its file, since its data may lie there too."""
    record = model.record
    if _is_presumably_for_mnist(model):
        return evaluate(model, Options("mnist"))
    if record.options and record.test_rows_crc is not None and not record.files and files_of(record.options):
        return _held_out_of_version_1(model, record.options, beside)
    options = own_data(model, beside)
    if options.test:
        options = options.changed(options.test, labels=options.test_labels, target=None)
        return evaluate(model, options.only(Group.READING))
    result = evaluate(model, options)
    # The test rows were asked for, so it is no news that the others are left out.
    result.warnings = tuple(warning for warning in result.warnings if not warning.endswith(NEVER_SAW))
    return result


def learned_from(model: Model, beside: Path | None = None) -> Dataset:
    """The data of the model's own run, in its inputs and labels. `beside` is as for `held_out`."""
    options = model.record.options
    if _is_presumably_for_mnist(model):
        return reencoded_for(model, load_dataset("mnist"))
    dataset = reencoded_for(model, load_dataset(own_data(model, beside)))
    return dataset.limited(options.limit if options else None)


def _is_presumably_for_mnist(model: Model) -> bool:
    """As is the shipped reader, and another program's network of 784 inputs."""
    return model.record.options is None and model.inputs == Pixels((28, 28))


def _held_out_of_version_1(model: Model, asked: Options, beside: Path | None) -> Evaluation[Model]:
    """Such a file's only fingerprint is of its test rows, so a regular file has to be read to check it."""
    data, labels = (asked.test, asked.test_labels) if asked.test else (asked.data, asked.labels)
    for folder in likely_folders(beside):
        with suppress(ValueError, OSError):
            table = folder / paths.typed(data)
            label_file = folder / labels if labels else None
            if table.is_file() and (label_file is None or label_file.is_file()):
                part, _ = _read_table(model, table, Options(table, header=asked.header, labels=label_file))
                if learned_rows(model, part) is not None:
                    return evaluate_unseen(model, part, table.name)
    raise DataNotFound(NOT_FOUND)


def evaluate(model: Model, options: Options, every_row: bool = False) -> Evaluation[Model]:
    """On the test part of a dataset, or on the rows of a table that the model did not learn."""
    if file := _table_for(model, options.data):
        result = _on_table(model, file, options, every_row)
    else:
        result = _on_dataset(model, options, every_row)
    earlier = model.record.options or Options()
    for name in _SETTLED_IN_TRAINING:
        if options[name] and options[name] != earlier[name]:
            result.warnings += (f"--{name} changes nothing here: it matters only when a network is trained.",)
    return result


def _on_table(model: Model, file: Path, options: Options, every_row: bool) -> Evaluation[Model]:
    is_own = is_own_file(model, file)
    part, warnings = _read_table(model, file, read_as_before(model, options) if is_own else options)
    if every_row:
        return Evaluation(model, part, warnings, file.name)
    if is_own and learned_rows(model, part) is None:
        raise MlpError(f"This network learned from {file.name}, read in another way. Leave the options out.")
    return evaluate_unseen(model, part, file.name, warnings)


def _on_dataset(model: Model, options: Options, every_row: bool) -> Evaluation[Model]:
    earlier = model.record.options or Options()
    is_own = earlier.data.lower() == options.data.lower()
    if is_own and not isinstance(model.inputs, Columns):
        options = read_as_before(model, options)
    dataset = load_dataset(options, test_only=True)
    if every_row:
        model = replace(model, record=replace(model.record, images=b""))
    result = _on_test_part(model, dataset)
    learned_noise = dataset.defaults.get("noise") if earlier.noise is None else earlier.noise
    if is_own and options.noise not in (None, learned_noise):
        result.warnings += ("This network learned from points with other noise.",)
    return result


def _on_test_part(model: Model, dataset: Dataset) -> Evaluation[Model]:
    """The model need not have been trained with this dataset."""
    model = with_classes_of(dataset, model)
    warnings = list(dataset.warnings)
    if isinstance(model.inputs, Columns):
        whole = whole_table_for(model, dataset, dataset.test, warnings)
        if learned_rows(model, whole) is not None:  # Its run may have split this table in another way.
            return Evaluation(model, unseen_rows(model, whole, dataset.name), warnings, dataset.name)
        return Evaluation(model, same_rows(dataset.test, whole), warnings, dataset.name)
    result = evaluate_unseen(model, examples_for(model, dataset, dataset.test), dataset.name, warnings)
    result.sampled = dataset.test is not dataset.train
    return result


def _read_table(model: Model, file: Path, options: Options) -> tuple[Part, Sequence[str]]:
    from mlp_tui.readers.tables.load import load_for_model

    if not isinstance(model.inputs, Columns):
        raise MlpError(f"This network was not trained on a table, so it cannot read {file}.")
    warnings: list[str] = []
    return load_for_model(file, model.inputs, model.target, options, warnings.append), warnings


def _table_for(model: Model, source: str) -> Path | None:
    """Release 0.1 read a CSV of pixels as a table, and so do the networks that it trained on one."""
    reader = reader_for(source)
    is_table = reader and (
        reader.kind == "table" or (isinstance(model.inputs, Columns) and "target" in reader.also_takes)
    )
    return paths.typed(source) if is_table else None
