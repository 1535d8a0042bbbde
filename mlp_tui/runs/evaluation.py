"""A model's answers on labelled examples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlp_engine import metrics
from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Dataset, Part, TableOptions
from mlp_tui.readers.catalogue import load_dataset, table_file
from mlp_tui.readers.shapes import expand
from mlp_tui.runs.model import Model


class Evaluation:
    """`part` holds the network's own inputs, and labels that count in the model's classes."""

    def __init__(self, model: Model, part: Part, warnings: Sequence[str] = ()) -> None:
        self.model, self.part, self.warnings = model, part, tuple(warnings)
        self.guesses, self.outputs = model.network.answer(part.inputs, len(model.classes))
        self.mistakes = np.flatnonzero(self.guesses != part.labels)
        self.accuracy = (len(part) - len(self.mistakes)) / len(part)
        self.baseline = metrics.baseline(part.labels)
        self.confusion = metrics.confusion(part.labels, self.guesses, len(model.classes))

    def report(self) -> dict[str, Any]:
        report = {
            "classes": list(self.model.classes),
            "test_examples": len(self.part),
            "test_accuracy": self.accuracy,
            "baseline_accuracy": self.baseline,
            "confusion": self.confusion.tolist(),
        }
        if self.part.weights is not None:
            from mlp_tui.problem.ams import ams

            report["ams"] = ams(self.outputs, self.part)
        return report


def evaluate(
    model: Model, source: str, table: TableOptions | None = None, noise: float | None = None
) -> Evaluation:
    """On the test part of a named dataset or IDX folder, or on every row of a file."""
    table = table or TableOptions()
    if file := table_file(source):
        from mlp_tui.readers.tables.load import load_for_model

        if not model.encoding:
            raise MlpError(f"This network was not trained on a table, so it cannot read {source}.")
        warnings: list[str] = []
        part = load_for_model(file, model.encoding, model.classes, table, warnings.append)
        return Evaluation(model, replace(part, inputs=expand(part.inputs, model.extra_inputs)), warnings)
    dataset = load_dataset(source, table, noise, test_only=True)
    ours, theirs = model.encoding, dataset.encoding
    if (
        ours
        and theirs
        and not table.target
        and ours.target != theirs.target
        and ours.target in theirs.columns
    ):
        # The target decides the split, so only the model's own gives the rows that it never saw.
        dataset = load_dataset(source, replace(table, target=ours.target))
    return evaluate_on(model, dataset)


def evaluate_on(model: Model, dataset: Dataset) -> Evaluation:
    """On a dataset's test part, which the model need not have been trained with."""
    part, warnings = dataset.test, list(dataset.warnings)
    if model.encoding and part.rows is not None:
        inputs = expand(model.encoding.encode(part.rows, warnings.append), model.extra_inputs)
    elif model.encoding:
        raise MlpError(f"This network reads table rows, and {dataset.name} is not a table.")
    else:
        plain = part.inputs[:, :2] if dataset.extra_inputs else part.inputs
        inputs = expand(plain, model.extra_inputs) if plain.shape[1] == 2 else plain
    if inputs.shape[1] != model.network.inputs:
        raise MlpError(
            f"This network takes {model.network.inputs:,} inputs, but {dataset.name} has {inputs.shape[1]:,}."
        )
    if model.image_shape and dataset.image_shape and model.named and model.image_shape != dataset.image_shape:
        raise MlpError(
            f"This network reads {model.image_shape} pixels, but {dataset.name} has {dataset.image_shape}."
        )
    if not model.named and not set(dataset.classes) <= set(model.classes):
        model = replace(model, classes=dataset.classes)
    if strange := [name for name in dataset.classes if name not in model.classes]:
        raise MlpError(f"{dataset.name} has the class {strange[0]!r}, which this network was never taught.")
    numbers = np.array([model.classes.index(name) for name in dataset.classes], np.int32)
    return Evaluation(model, replace(part, inputs=inputs, labels=numbers[part.labels]), warnings)
