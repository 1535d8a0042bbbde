"""Training one network. Gates, digits, tables, the app, the CLI and the estimator all drive this."""

import math
import time

import numpy as np
from numpy.typing import ArrayLike

from mlp_engine import runner, tally, threads
from mlp_engine.compiled import entry_point
from mlp_engine.course import EXAMINE, LEARN, NEVER, RUN, STATUSES, VALIDATE, Books, pursue
from mlp_engine.driving import Training
from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples, empty_source
from mlp_engine.folds import folds, split
from mlp_engine.frames import Epoch, Frame, Glimpse
from mlp_engine.history import CURVE_COLUMNS, HISTORY_COLUMNS, NUMBER, RATE, Curve, History
from mlp_engine.layout import Floats, Results, Rule, Source, Span
from mlp_engine.network import Network
from mlp_engine.optimizers import Optimizer, Step
from mlp_engine.random import Random
from mlp_engine.runner import NO_STEPS, Runner
from mlp_engine.schedule import rate_at
from mlp_engine.settings import SCHEDULES, Settings
from mlp_engine.trace import Trace, trace

MOST_STEPS = 8192  # Batches in one sweep.
THREAD_IMAGES = 50  # Distorting this many is worth a thread.


class Trainer(Training):
    """Trains `network` in place.

    `test` is scored and nothing more. `image_shape` is for augmenting, and `digits` says that the
    labels are handwritten digits. Pass an earlier trainer's `optimizer` to go on where that left off,
    and the numbers of the rows that are `held_back` to choose the validation rows yourself.
    An ensemble has the test rows scored only in every `test_every`th epoch, and their outputs left in
    the stack `test_outputs`, which the epochs use in turn.
    """

    def __init__(
        self,
        network: Network,
        settings: Settings,
        train: Examples,
        test: Examples | None = None,
        image_shape: tuple[int, int] | None = None,
        digits: bool = False,
        optimizer: Optimizer | None = None,
        held_back: ArrayLike | None = None,
        test_every: int = 1,
        test_outputs: Floats | None = None,
    ) -> None:
        shape, parameters = network.shape, network.parameters
        if not len(train):
            raise MlpError("There are no examples to learn from.")
        if settings.loss == "cross-entropy":
            if train.classes is None:
                raise MlpError("A quantity is learned with the squared loss, not cross-entropy.")
            if network.layers[-1].activation not in ("sigmoid", "softmax"):
                raise MlpError("Cross-entropy needs a network with a sigmoid or softmax output.")
        source = train.source(shape, parameters.dtype)
        if settings.augment and not (image_shape and math.prod(image_shape) == source.pixels.shape[1]):
            raise MlpError("Only images can be augmented.")
        if held_back is None:
            (held_back,) = folds(train, settings.validation, settings.seed)
        self.order, self.validation_rows = split(train, held_back)
        self._examples, self._train = train, source._replace(order=self.order)
        self._test = source._replace(order=self.order[:0])
        if test is not None and len(test):  # Its rows all count the same.
            self._test = Examples(test.inputs, test.labels, train.classes).source(shape, parameters.dtype)
        self._image_shape = image_shape or (0, 0)
        self._digits = digits and train.classes is not None

        self.settings = settings
        self.networks = (network,)
        self._is_member = test_outputs is not None
        self.optimizer = Optimizer(settings.optimizer, parameters, optimizer)
        self.optimizers = (self.optimizer,)
        self._learner = Runner(shape, parameters, len(self.order), Rule.of(settings), self.optimizer)
        scored = max(len(self.validation_rows), len(self._test.order))
        if settings.goal is not None:
            scored = max(scored, len(self.order))
        self._scorer = Runner(shape, parameters, scored, self._learner.rule)
        self._results = self._scorer.room_for(max(scored, len(self.order)))
        self._books = self._open_books(test_every, test_outputs)
        self._run = self._books.runs.view(np.recarray)[0]
        nothing = empty_source(parameters.dtype)
        kits = (self._learner.kit, self._scorer.kit)
        self._pursue = entry_point(
            pursue, parameters.dtype, self._books, *kits, nothing, self.order, nothing, 0
        )
        self.learn_until(0)  # Scores epoch 0.
        self.seconds = 0.0

    @property
    def history(self) -> History:
        return History(self._books.history[: self.epoch + 1])

    @property
    def curve(self) -> Curve:
        return Curve(self._books.curve[: self._run["points"]].copy())

    @property
    def kept(self) -> Epoch:
        return self.history[int(self._run["kept"])]

    @property
    def best(self) -> Epoch | None:
        return self.history[int(self._run["best"])] if self._run["best"] else None

    def learn_until(self, seen: int) -> None:
        began, run = time.perf_counter(), self._run
        run["long_lesson"], run["long_scoring"] = self._long_sweeps()
        sources = self._train, self.validation_rows, self._test
        try:
            while self._pursue(self._books, self._learner.kit, self._scorer.kit, *sources, int(seen)):
                if run["stage"] == LEARN:
                    span = Span(int(run["start"]), int(run["stop"]), self._books.steps, int(run["number"]))
                    self._learn(span)
                else:
                    self.seconds -= self._score(int(run["stage"]))
        finally:  # After Ctrl-C, too, a frame tells how far the run got.
            self.status = STATUSES[run["status"]]
            self.epoch = int(run["epoch"])
            self.position = int(run["position"])
            self.seconds += time.perf_counter() - began

    def adjust(self, **changes: float) -> None:
        super().adjust(**changes)
        self._run["rate"] = self.settings.rate
        self._learner.follow(Rule.of(self.settings))

    def trace(self) -> Trace:
        batch = self._learner.rule.batch_size
        update = self.epoch * -(-self.epoch_size // batch) + self.position // batch
        row = int(self.order[self.position % self.epoch_size])
        rate = float(rate_at(self._run, update))
        return trace(self.network, self.settings, self._examples, row, rate, self.optimizer)

    def frame(self) -> Frame:
        return Frame(
            self.status,
            self.settings,
            self.network.copy(),
            self.epoch,
            self.position,
            self.epoch_size,
            self.history.thinned(),
            self.curve.thinned(),
            self.kept,
            self.best,
            self._glimpse(),
            self.examples_per_second,
        )

    def _open_books(self, test_every: int, test_outputs: Floats | None) -> Books:
        settings, network, size = self.settings, self.network, self.epoch_size
        batches = -(-size // self._learner.rule.batch_size)
        fields = {
            "size": size,
            "epochs": settings.epochs,
            "updates": batches * settings.epochs,
            "rate": settings.rate,
            "schedule": SCHEDULES.index(settings.schedule),
            "patience": min(settings.patience or 0, NEVER),
            "goal": math.nan if settings.goal is None else settings.goal,
            "stop_after": NEVER if settings.stop_after is None else min(settings.stop_after, NEVER),
            "test_every": test_every,
            "stage": VALIDATE,
            "random": Random(settings.seed).state,
            "factor": 1,
            "plateau": math.inf,
            "stretches": max(1, min(tally.STRETCHES, size // tally.LEAST_STRETCH)),
            "spacing": 1,
            "classes": self._examples.classes is not None,
            "shuffle": bool(settings.shuffle),
            "perceptron": network.layers[-1].activation == "step",
        }
        history = np.empty((settings.epochs + 1, HISTORY_COLUMNS))
        history[0] = math.nan
        history[0, NUMBER], history[0, RATE] = 0, settings.rate
        return Books(
            np.array([tuple(fields.get(name, 0) for name in RUN.names or ())], RUN),
            history,
            np.empty((tally.MOST_POINTS, CURVE_COLUMNS)),
            np.empty(len(network.parameters) if settings.patience else 0, network.parameters.dtype),
            self._results.outputs[None] if test_outputs is None else test_outputs,
            self.optimizer.clock,
            np.empty((min(batches, MOST_STEPS), len(Step._fields))),
            self._results,
        )

    def _long_sweeps(self) -> tuple[int, int]:
        """From how many visits Python should make a sweep that learns, and one that scores.

        Only where that is of use, since the way back to Python may be a long wait for the GIL.
        """
        long = max(1, 2 * runner.THREAD_SWEEP // self.network.parameter_count)
        cores = threads.available()
        # Python shares a long scoring among the cores, and keeps it off a single network's clock.
        scoring = NEVER if self._is_member and cores == 1 else long
        if self.settings.augment:
            return 1, scoring
        return long if min(cores, self._learner.most_sharers) > 1 else NEVER, scoring

    def _learn(self, span: Span) -> None:
        if not self.settings.augment:
            self._learner.run(self._train, self._results, span)
            return
        guesses, losses, outputs = self._results
        results = Results(guesses[span.start :], losses[span.start :], outputs)
        self._learner.run(self._distorted(span), results, span._replace(start=0, stop=span.stop - span.start))

    def _score(self, stage: int) -> float:
        """Returns the seconds that it took."""
        began, source, results = time.perf_counter(), self._train, self._results
        if stage == VALIDATE:
            source = source._replace(order=self.validation_rows)
        elif stage == EXAMINE:
            stack = self._books.test_outputs
            source = self._test
            results = results._replace(outputs=stack[self._run["epoch"] % len(stack)])
        self._scorer.run(source, results, Span(0, len(source.order), NO_STEPS, 0))
        return time.perf_counter() - began

    def _distorted(self, span: Span) -> Source:
        from mlp_engine.augment import distort

        train, rows = self._train, self.order[span.start : span.stop]
        images = np.empty((len(rows), self.network.inputs), np.uint8)
        parts = max(1, min(threads.available(), len(rows) // THREAD_IMAGES))
        seed = int(self.settings.seed) % 2**31

        def distort_part(part: int) -> None:
            first = len(rows) * part // parts
            last = len(rows) * (part + 1) // parts
            chosen = rows[first:last]
            out = images[first:last]
            number = span.number + first
            distort(train.pixels, train.labels, chosen, out, *self._image_shape, self._digits, seed, number)

        threads.map_jobs(distort_part, range(parts))
        weights = train.weights[rows] if len(train.weights) else train.weights
        order = np.arange(len(rows), dtype=np.int32)
        return train._replace(pixels=images, order=order, labels=train.labels[rows], weights=weights)

    def _glimpse(self) -> Glimpse | None:
        if not self.seen:
            return None
        row = int(self._run["last_row"])
        slot = int(self._run["last_slot"])
        values = self._learner.work.outputs[slot : slot + 1].copy()
        outputs = self._learner.by_layer(values)[-1][0]
        guess = float(outputs[0]) if self._examples.classes is None else int(self._run["last_guess"])
        return Glimpse(
            values[0, : self.network.inputs], outputs, self._examples.labels[row].item(), guess, row
        )
