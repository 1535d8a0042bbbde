"""A dataset in the terms of a model that already exists: in its inputs, and its labels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset, Part
from mlp_tui.problem.extras import expand
from mlp_tui.problem.inputs import Columns, Numbers, Pixels
from mlp_tui.problem.targets import Classes
from mlp_tui.runs.learned import learned_rows
from mlp_tui.runs.model import Model
from mlp_tui.text import counted


def reencoded_for(model: Model, dataset: Dataset) -> Dataset:
    """The dataset in the model's inputs and labels, and with no row to test on that the model has learned."""
    model = with_classes_of(dataset, model)
    warnings = list(dataset.warnings)
    if isinstance(model.inputs, Columns):
        train, test = _table_parts_for(model, dataset, warnings)
    else:
        train = examples_for(model, dataset, dataset.train)
        test = train if dataset.test is dataset.train else examples_for(model, dataset, dataset.test)
        if (learned := learned_rows(model, test)) is not None and learned.any():
            if learned.all():
                raise MlpError(
                    "This network has learned all of those test pictures. Give new ones with --test."
                )
            test = test.take(~learned)
    notes = tuple(dict.fromkeys(warnings))
    return replace(dataset, inputs=model.inputs, target=model.target, train=train, test=test, warnings=notes)


def _table_parts_for(model: Model, dataset: Dataset, warnings: list[str]) -> tuple[Part, Part]:
    """The training rows, and the test rows that the model has not learned."""
    whole = whole_table_for(model, dataset, dataset.test, warnings)
    if dataset.train.cells is dataset.test.cells:
        train = same_rows(dataset.train, whole)
    else:
        train = same_rows(dataset.train, whole_table_for(model, dataset, dataset.train, warnings))
    test = same_rows(dataset.test, whole)
    learned = learned_rows(model, whole)
    if learned is None:
        return train, test
    assert test.positions is not None and whole.positions is not None
    unseen = ~np.isin(test.positions, whole.positions[learned])
    if not unseen.any():
        raise MlpError("This network has learned all of those test rows. Give new ones with --test.")
    return train, test if unseen.all() else test.take(unseen)


def whole_table_for(model: Model, dataset: Dataset, part: Part, warnings: list[str]) -> Part:
    """Every row of the table that `part` comes from."""
    from mlp_tui.readers.tables.load import rows_for_model

    if part.cells is None or dataset.encoding is None:
        raise MlpError(f"This network reads table rows, and {dataset.name} is not a table.")
    assert isinstance(model.inputs, Columns)
    has_own_target = model.inputs.encoding.target in part.cells
    reading = Options(target=None if has_own_target else dataset.encoding.target)
    return rows_for_model(part.cells, model.inputs, model.target, reading, warnings.append)


def same_rows(part: Part, whole: Part) -> Part:
    """The same rows as in `part`, in its order, but as they are in `whole`."""
    assert part.positions is not None and whole.positions is not None
    part = part.take(np.isin(part.positions, whole.positions))
    assert part.positions is not None
    rows = np.searchsorted(whole.positions, part.positions)
    return replace(part, inputs=whole.inputs[rows], labels=whole.labels[rows], cells=whole.cells)


def with_classes_of(dataset: Dataset, model: Model) -> Model:
    """A file that names no classes takes the dataset's."""
    target = model.target
    if isinstance(target, Classes) and not target.named and not set(dataset.classes) <= set(target.names):
        return replace(model, target=replace(target, names=dataset.classes))
    return model


def examples_for(model: Model, dataset: Dataset, part: Part) -> Part:
    """Examples that are no table's rows, in the model's inputs and labels."""
    ours, theirs = model.inputs, dataset.inputs
    plain = part.inputs[:, :2] if theirs.extras else part.inputs
    inputs = expand(plain, ours.extras) if plain.shape[1] == 2 and isinstance(ours, Numbers) else plain
    if isinstance(ours, Pixels) and isinstance(theirs, Pixels):
        inputs = _images_for(ours, theirs, part, dataset.name)
    if inputs.shape[1] != ours.width:
        raise MlpError(
            f"This network takes {counted(ours.width, 'input')}, but {dataset.name} has {inputs.shape[1]:,}."
        )
    if model.target.task != dataset.target.task:
        tasks = {"classes": "classes", "number": "a quantity"}
        learned = tasks[model.target.task]
        offered = tasks[dataset.target.task]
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
