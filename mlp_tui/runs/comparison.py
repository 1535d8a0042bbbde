"""Every combination of some options, over several seeds, ranked without a look at the test examples."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from statistics import fmean, stdev
from threading import Event
from typing import Any

import numpy as np

from mlp_engine import history, threads
from mlp_engine.frames import Frame, Score
from mlp_engine.layout import Numbers
from mlp_engine.random import unrelated_seeds
from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Group, Options
from mlp_tui.options.asked import find_option
from mlp_tui.options.kinds import Choices, Sizes
from mlp_tui.options.resolving import settings_for
from mlp_tui.problem.dataset import Dataset
from mlp_tui.problem.targets import Quantity
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.runs.results import outcome, table_findings
from mlp_tui.runs.run import Run, with_its_ramps

MAX_RUNS = 10_000
VALIDATION = 0.2  # Held back where the recipe would hold back nothing.
_CHANGE_THE_MEASURE = ("validation", "class_weight")
_SLICE_SECONDS = 0.2
_WORST = Score(math.inf, 0.0)


@dataclass(eq=False)
class Contender:
    """One combination. Its lists have an entry for each seed."""

    varied: dict[str, Any]
    options: Options
    loss: str = ""
    scores: list[Score] = field(default_factory=list)  # On the validation rows, or a gate's own rows.
    epochs: list[int] = field(default_factory=list)
    reports: list[dict[str, Any]] = field(default_factory=list)

    @property
    def label(self) -> str:
        return ", ".join(f"{name} {OPTIONS[name].kind.spell(value)}" for name, value in self.varied.items())


def parse_variations(texts: Iterable[str]) -> dict[str, list[Any]]:
    """From `rate=0.1,1`. Between sizes a comma starts the next value, so two layers are written 64x32."""
    varied: dict[str, list[Any]] = {}
    for text in texts:
        name, equals, listed = text.partition("=")
        if not (equals and listed.strip()):
            raise MlpError(f"Say what to vary as NAME=VALUE,VALUE, such as rate=0.01,0.1, not {text!r}.")
        option = find_option(name.strip())
        separator = next((mark for mark in ";/" if mark in listed), ",")
        values = [value.strip() for value in listed.split(separator) if value.strip()]
        if isinstance(option.kind, Sizes | Choices):
            values = [value.replace("+", ",") for value in values]
        varied.setdefault(option.name, []).extend(values)
    return checked_variations(varied)


def checked_variations(varied: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """Under the options' own names, with each value parsed and listed once."""
    checked = {}
    for name, values in varied.items():
        option = find_option(name)
        if option.group not in (Group.NETWORK, Group.LEARNING) or option.name in _CHANGE_THE_MEASURE:
            raise MlpError(
                f"{option.name} cannot be varied: the runs would not be scored alike, or not differ."
            )
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        checked[option.name] = list(dict.fromkeys(map(option.parse, values))) if is_list else []
        if not checked[option.name]:
            raise MlpError(f"Give a list of values for {option.name}.")
    return checked


class Comparison:
    """`run` trains the contenders. The app trains them itself, and has their frames judged by `enter`."""

    def __init__(
        self,
        options: Options,
        varied: Mapping[str, list[Any]],
        seeds: int = 1,
        dataset: Dataset | None = None,
    ) -> None:
        self.count = seeds * math.prod(map(len, varied.values()))
        if self.count > MAX_RUNS:
            raise MlpError(f"That is {self.count:,} runs, and the limit is {MAX_RUNS:,}.")
        if options["from"] and not options.data:
            raise MlpError("To compare ways of going on from a network, give DATA too.")
        dataset = dataset or load_dataset(options)
        if not (options["from"] or {"recipe", "ramps"} & set(varied)):  # One copy of the rows serves all.
            dataset = with_its_ramps(dataset, options)
        self.dataset = dataset
        self.validated = dataset.test is not dataset.train
        if self.validated and options.validation == 0:
            raise MlpError("The runs are ranked on validation rows, so --validation must be above 0.")
        combinations = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
        shares = {settings_for(options.changed(**each), dataset).validation for each in combinations}
        if self.validated and (len(shares) > 1 or not all(shares)):
            options = options.changed(validation=VALIDATION)
        self.contenders = [Contender(each, options.changed(**each)) for each in combinations]
        self._seeds = seeds

    def run(
        self, progress: Callable[[int], object] | None = None, stop: Event | None = None, brief: bool = False
    ) -> None:
        """On every core. `progress` is told, from any thread, how many runs are done.

        `brief` reports go without a table's linear model and importance, which can take as long as a run.
        """
        jobs = [
            (contender, seed)
            for contender in self.contenders
            for seed in unrelated_seeds(settings_for(contender.options, self.dataset).seed, self._seeds)
        ]
        done = count(1)

        def train(job: tuple[Contender, int]) -> tuple[str, Score, dict[str, Any]] | None:
            contender, seed = job
            run = _trained(contender.options.changed(seed=seed), self.dataset, stop or Event())
            if run is None:
                return None
            frame = run.trainer.frame()
            report = outcome(run, frame) | ({} if brief else table_findings(run, frame))
            if progress:
                progress(next(done))
            return frame.settings.loss, self._score(frame), report

        for (contender, _), result in zip(jobs, threads.map_jobs(train, jobs), strict=True):
            if result:
                contender.loss, score, report = result
                contender.scores.append(score)
                contender.epochs.append(report["epochs"])
                contender.reports.append(report)

    def enter(self, contender: Contender, frame: Frame) -> None:
        """Rank it by this one frame, of a run that may still be learning."""
        contender.loss = frame.settings.loss
        contender.scores = [self._score(frame)]
        contender.epochs = [frame.epoch]

    def curve(self, frame: Frame) -> Numbers:
        """A row for each epoch that was scored: its number and the `measure`."""
        table = frame.history.table
        column = history.VALIDATION if self.validated else history.TEST
        table = table[~np.isnan(table[:, column])]
        measured = self._measured(table[:, column : column + 2].tolist())
        return np.column_stack([table[:, history.NUMBER], measured])

    @property
    def measure(self) -> str:
        """What the ranking goes by. Unlike losses cannot be compared, but accuracies can."""
        rows = "validation" if self.validated else "training"
        if len({contender.loss for contender in self.contenders if contender.scores}) > 1:
            return f"{rows} accuracy"
        return f"{rows} {'RMSE' if isinstance(self.dataset.target, Quantity) else 'loss'}"

    def values(self, contender: Contender) -> list[float]:
        """The `measure` for each seed."""
        return self._measured(contender.scores)

    def ranked(self) -> list[Contender]:
        """Best first. Between equals, such as gates that were all learned, the quicker wins."""
        sign = -1 if self.measure.endswith("accuracy") else 1

        def standing(contender: Contender) -> tuple[int, float, float]:
            values = self.values(contender)
            finite = [value for value in values if math.isfinite(value)]
            return len(values) - len(finite), sign * fmean(finite or [0]), fmean(contender.epochs)

        return sorted((each for each in self.contenders if each.scores), key=standing)

    def report(self) -> list[dict[str, Any]]:
        """What `compare --json` prints."""
        entries = []
        for contender in self.ranked():
            mean, spread = mean_and_spread(self.values(contender))
            ranking = {"measure": self.measure, "mean": mean, "spread": spread}
            entries.append({"options": contender.varied, **ranking, "runs": contender.reports})
        return entries

    def _measured(self, scores: Sequence[Sequence[Any]]) -> list[float]:
        """From pairs of a loss and an accuracy."""
        target = self.dataset.target
        if self.measure.endswith("accuracy"):
            return [accuracy or 0.0 for _, accuracy in scores]
        if isinstance(target, Quantity):
            return [target.rmse(loss) for loss, _ in scores]
        return [loss for loss, _ in scores]

    def _score(self, frame: Frame) -> Score:
        score = frame.kept.validation if self.validated else frame.kept.test
        if frame.status == "diverged" or score is None or not math.isfinite(score.loss):
            return _WORST
        if frame.status == "learned" and not self.validated:  # All such tie, so that the quickest wins.
            return Score(frame.settings.goal or 0.0, score.accuracy)
        return score


def _trained(options: Options, dataset: Dataset, stop: Event) -> Run | None:
    """None if it was stopped before its end."""
    if stop.is_set():
        return None
    run = Run(options, dataset)
    while run.trainer.status == "learning":
        if stop.is_set():
            return None
        threads.stop_if_cancelled()
        run.trainer.advance_for(_SLICE_SECONDS)
    return run


def mean_and_spread(values: Iterable[float | None]) -> tuple[float | None, float | None]:
    """Over the runs that have a value. The spread is a standard deviation, so it takes two."""
    finite = [value for value in values if value is not None and math.isfinite(value)]
    return fmean(finite) if finite else None, stdev(finite) if len(finite) > 1 else None
