"""What a report knows of each run."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlp_tui.errors import MlpError
from mlp_tui.problem.splits import UNSPLIT
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.history import name_of
from mlp_tui.runs.model import Model, load
from mlp_tui.runs.record import HEADLINE_SCORES
from mlp_tui.runs.retesting import held_out

if TYPE_CHECKING:
    from mlp_engine.frames import Frame
    from mlp_tui.runs.run import Run

MAX_RUNS = 100


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    model: Model
    evaluation: Evaluation[Model] | None  # On its run's test examples, if they could be had.
    why_not: str = ""

    @classmethod
    def from_file(cls, path: Path) -> Subject:
        model = load(path)
        try:
            return cls(name_of(path), model, held_out(model, path))
        except MlpError as error:
            return cls(name_of(path), model, None, str(error))

    @classmethod
    def from_run(cls, name: str, run: Run, frame: Frame) -> Subject:
        return cls(name, run.model(frame), run.evaluation(frame))

    @cached_property
    def scores(self) -> dict[str, Any]:
        """Measured now or, failing that, as its file records them, without an interval."""
        if self.evaluation is None:
            noted = self.model.record.scores
            return {key: noted[key] for key in HEADLINE_SCORES if key in noted}
        return self.evaluation.scores | ({} if self.holds_out else {"test_interval": None})

    @property
    def holds_out(self) -> bool:
        """A gate is scored on the rows that it learned, since there are no others."""
        return self.model.record.split != UNSPLIT and (self.evaluation is None or self.evaluation.sampled)

    @property
    def data(self) -> str:
        return self.model.record.data or (self.evaluation.name if self.evaluation else "")

    @property
    def problem(self) -> Hashable:
        """Runs are drawn on one axis only if this is the same: the data, and what is predicted from it."""
        file = self.model.record.files.get("data")
        return self.data or self, file and file.sha256, self.model.target.describe()

    def label(self, among: Sequence[Subject]) -> str:
        """Its name, and the options in which it differs from those beside it."""
        differences = [
            f"{name} {value}"
            for name, value in self.model.record.changes.items()
            if any(other.model.record.changes.get(name) != value for other in among)
        ]
        return f"{self.name}: {', '.join(differences)}" if differences else self.name

    @property
    def missing(self) -> list[str]:
        """What the report cannot show of it, and why."""
        notes = []
        if self.evaluation is None:
            scores = "Its scores are those noted in its file" if self.scores else "It has no scores"
            notes.append(f"{self.why_not} {scores}, and no figure shows its answers.")
        if not self.model.record.curves:
            notes.append("Its file holds no curves: it is from release 0.1, or from another program.")
        return notes


def subjects_of(files: Sequence[Path]) -> list[Subject]:
    """Each file once. Files of one name are told apart by their folders."""
    distinct = list({os.path.realpath(file): file for file in files}.values())
    if len(distinct) > MAX_RUNS:
        raise MlpError(f"A report holds at most {MAX_RUNS} runs. Name fewer.")
    subjects = list(map(Subject.from_file, distinct))
    names = [subject.name for subject in subjects]
    return [
        subject if names.count(subject.name) == 1 else replace(subject, name=str(file))
        for subject, file in zip(subjects, distinct, strict=True)
    ]


def grouped(subjects: Sequence[Subject], key: Callable[[Subject], Hashable]) -> list[list[Subject]]:
    groups: dict[Hashable, list[Subject]] = {}
    for subject in subjects:
        groups.setdefault(key(subject), []).append(subject)
    return list(groups.values())
