"""Judging networks by their weights alone. The examples, the classes and the encoding are the lesson's."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from mlp_engine.network import Network
from mlp_tui.errors import MlpError
from mlp_tui.lessons.goal import Verdict
from mlp_tui.lessons.reading import Lesson
from mlp_tui.network_file import read_networks
from mlp_tui.options import OPTIONS
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.extras import EXTRA_INPUTS
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.runs.history import find_model
from mlp_tui.runs.model import Model
from mlp_tui.runs.run import Run
from mlp_tui.text import counted


@dataclass(frozen=True)
class Grade:
    """A row of what `grade` prints."""

    file: str
    passed: bool
    why: str
    score: float | None = None
    parameters: int | None = None


class Examiner:
    def __init__(self, lesson: Lesson) -> None:
        if lesson.goal is None:
            raise MlpError(
                f"The lesson {lesson.name} has no goal to grade by. Add a [goal] table to its file."
            )
        self._goal = lesson.goal
        self._loaded = load_dataset(lesson.options)
        self._dataset = dataset = Run(lesson.options, self._loaded).dataset
        if bool(dataset.classes) != (lesson.goal.accuracy is not None):
            kind, measure = ("classes", "an accuracy") if dataset.classes else ("a quantity", "an rmse")
            raise MlpError(f"{dataset.name} has {kind} to predict, so the lesson's goal must be {measure}.")
        self._by_width: dict[int, list[Dataset]] = {}

    def grade(self, file: str) -> Grade:
        try:
            networks, _ = read_networks(find_model(file))
            verdict = self.judge(networks)
        except MlpError as error:
            return Grade(file, False, str(error))
        except MemoryError:
            return Grade(file, False, "It is too large for this computer's memory.")
        return Grade(file, verdict.passed, verdict.why, verdict.score, verdict.parameters)

    def judge(self, networks: Sequence[Network]) -> Verdict:
        """One network, or an ensemble's members."""
        first, dataset = networks[0], self._dataset
        if first.inputs not in self._by_width:
            self._by_width[first.inputs] = [each for each in self._forms() if each.features == first.inputs]
        if not (forms := self._by_width[first.inputs]):
            raise MlpError(
                f"It takes {counted(first.inputs, 'input')}, and the lesson's {dataset.name} has "
                f"{dataset.features:,}."
            )
        outputs, classes = first.sizes[-1], len(dataset.classes)
        if outputs not in ((classes, math.log2(classes)) if classes else (1,)):
            wanted = f"{classes:,} classes" if classes else "one quantity"
            raise MlpError(
                f"It has {counted(outputs, 'output')}, and the lesson's {dataset.name} has {wanted}."
            )
        scores = [_score(networks, form) for form in forms]
        parameters = sum(network.parameter_count for network in networks)
        return self._goal.verdict(max(scores) if classes else min(scores), parameters, len(first.layers) - 1)

    def _forms(self) -> Iterator[Dataset]:
        """The lesson's examples with any inputs that a dial can add.

        A network is tried on each form of its width, so nothing need be taken from its notes.
        """
        plain = self._loaded
        yield self._dataset
        if plain is not self._dataset:
            yield plain
        if plain.features == 2 and plain.kind != "images":
            for count in range(1, len(EXTRA_INPUTS) + 1):
                yield from map(plain.with_extra_inputs, permutations(EXTRA_INPUTS, count))
        elif plain.encoding:
            from mlp_tui.options.recipes.tables import ramp_bins
            from mlp_tui.problem.ramps import ramped

            for bins in {ramp_bins(plain), *OPTIONS["ramps"].stops}:
                yield ramped(plain, bins)


def _score(networks: Sequence[Network], dataset: Dataset) -> float:
    test, target = dataset.test, dataset.target
    outputs = Model(tuple(networks), dataset.inputs, target).outputs(test.inputs)
    if dataset.classes:
        return float((target.guesses(outputs) == test.labels).mean())
    return target.error(test.labels, outputs)
