"""A model's answers on labelled examples that it has not learned."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.ams import ams
from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.scores import Scores
from mlp_tui.problem.targets import Classes, Target
from mlp_tui.runs.learned import Predictor, learned_rows
from mlp_tui.text import counted

NEVER_SAW = "that it never saw."
Scored = TypeVar("Scored", bound=Predictor)


class Evaluation(Generic[Scored]):
    """`part` holds the network's own inputs, and labels in the terms of its target."""

    def __init__(self, model: Scored, part: Part, warnings: Sequence[str] = (), name: str = "") -> None:
        self.model, self.part, self.warnings, self.name = model, part, tuple(warnings), name
        self.sampled = True  # False for a gate's rows, which are all there are.
        self.outputs = model.outputs(part.inputs)
        self.guesses = model.target.guesses(self.outputs)

    @cached_property
    def mistakes(self) -> NDArray[np.intp]:
        """The rows answered wrongly or, for a quantity, every row from the largest error down."""
        return self.model.target.mistakes(self.part.labels, self.guesses)

    @cached_property
    def scores(self) -> Scores:
        part = self.part
        scores = self.model.target.scores(part.labels, self.outputs, part.groups, part.drifting)
        return (
            scores if part.weights is None else scores | {"ams": ams(self.outputs, part.labels, part.weights)}
        )

    def report(self) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        return self.scores | {"warnings": list(self.warnings)}


def evaluate_rows(model: Scored, rows: Any, labels: Any = None) -> Evaluation[Scored]:
    """On rows in memory, or on a table's file."""
    warnings: list[str] = []
    if isinstance(model.inputs, Columns) and labels is None:
        from mlp_tui.readers.tables.for_model import load_for_model, rows_for_model

        if isinstance(rows, str | os.PathLike):
            part = load_for_model(paths.typed(rows), model.inputs, model.target, Options(), warnings.append)
        else:
            part = rows_for_model(rows, model.inputs, model.target, Options(), warnings.append)
    elif labels is None:
        raise MlpError("Give the rows' labels too: evaluate(rows, labels).")
    else:
        inputs = model.inputs.encode(rows, warnings.append)
        known = _known_labels(model.target, labels)
        if known.shape != (len(inputs),) or not len(known):
            given = f"{counted(len(inputs), 'row')}, and labels of shape {known.shape}"
            raise MlpError(f"Each row needs one label, but this gives {given}.")
        part = Part(inputs, known)
    return evaluate_unseen(model, part, "The table", warnings)


def evaluate_unseen(model: Scored, part: Part, name: str, warnings: Sequence[str] = ()) -> Evaluation[Scored]:
    """On every row, unless these are rows of the model's own table. Then on those that it was spared."""
    unseen = unseen_rows(model, part, name)
    if len(unseen) < len(part):
        noun = "image" if model.record.images else "row"
        reason = f"{name} holds {noun}s that this network learned from"
        spared = counted(len(unseen), noun)
        warnings = (*warnings, f"{reason}, so it is scored on the {spared} {NEVER_SAW}")
    return Evaluation(model, unseen, warnings, name)


def unseen_rows(model: Predictor, part: Part, name: str) -> Part:
    """Those that the model did not learn, in groups if its run's test rows were."""
    learned, grouping = learned_rows(model, part), model.record.grouping
    if learned is not None and learned.all():
        raise MlpError(
            f"{name} is what this network learned from, so a score on it would say nothing about new rows. "
            "Give rows that it has not seen, or ask for --every-row."
        )
    if learned is not None and learned.any():
        part = part.take(np.flatnonzero(~learned))
    return grouping.applied_to(part) if grouping and isinstance(model.inputs, Columns) else part


def _known_labels(target: Target, labels: Any) -> NDArray[Any]:
    given = np.asarray(labels)
    if not isinstance(target, Classes):
        if given.dtype.kind not in "iuf" or not np.isfinite(given).all():
            raise MlpError("This network predicts a quantity, so every label must be a finite number.")
        return given.astype(np.float64)
    values = target.answers(np.arange(len(target.names))).tolist()
    numbers = {spelling: number for each in (values, target.names) for number, spelling in enumerate(each)}
    if strange := [label for label in given.ravel().tolist() if label not in numbers]:
        raise MlpError(f"The label {strange[0]!r} is none of this network's classes.")
    return np.array([numbers[label] for label in given.ravel().tolist()], np.int32).reshape(given.shape)
