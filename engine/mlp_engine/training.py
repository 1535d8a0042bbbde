"""The training loop. Gates, digits, tables, the app, the CLI and the estimator all drive this one."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_engine import threads
from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples, checked_inputs, hold_back
from mlp_engine.frames import Epoch, Frame, Glimpse, Score, Status, thinned
from mlp_engine.layout import Floats, Indices, Rule, aligned_zeros
from mlp_engine.network import Network
from mlp_engine.random import Random
from mlp_engine.runner import SCORING_BATCH, Runner
from mlp_engine.schedule import Schedule
from mlp_engine.settings import Settings
from mlp_engine.tally import Tally, mean_score

LARGEST_WEIGHT = 1e9


class Trainer:
    """Trains `network` in place. How the work is cut into calls of `advance` never changes the weights.

    `test` is scored and nothing more. `image_shape` is for augmenting, and `digits` says that the
    labels are handwritten digits. Pass an earlier trainer's `velocity` to carry its momentum on.
    """

    def __init__(
        self,
        network: Network,
        settings: Settings,
        train: Examples,
        test: Examples | None = None,
        image_shape: tuple[int, int] | None = None,
        digits: bool = False,
        velocity: Floats | None = None,
    ) -> None:
        dtype = network.parameters.dtype
        if not len(train):
            raise MlpError("There are no examples to learn from.")
        if settings.loss == "cross-entropy" and network.layers[-1].activation not in ("sigmoid", "softmax"):
            raise MlpError("Cross-entropy needs a network with a sigmoid or softmax output.")
        self.network, self.settings = network, settings
        self._inputs = checked_inputs(train.inputs, network.inputs, dtype)
        self._labels = train.labels
        pictures = image_shape and math.prod(image_shape) == network.inputs and self._inputs.dtype == np.uint8
        if settings.augment and not pictures:
            raise MlpError("Only images can be augmented.")
        self._image_shape, self._digits = image_shape or (0, 0), digits
        self._test = None
        if test is not None and len(test):
            self._test = Examples(
                checked_inputs(test.inputs, network.inputs, dtype), test.labels, train.classes
            )
        self.order, self.validation_rows = hold_back(self._labels, settings.validation, settings.seed)

        size = len(self.order)
        rule = Rule.of(settings)
        self.velocity = aligned_zeros(network.parameters.shape, dtype)
        if velocity is not None:
            if velocity.shape != self.velocity.shape:
                raise MlpError("That velocity belongs to a network of another shape.")
            self.velocity[:] = velocity
        self._learner = Runner(network, train.classes, size, rule)
        self._learner.prepare_to_learn(self.velocity)
        scored = max(len(self.validation_rows), len(test or ()), size if settings.goal is not None else 0)
        self._scorer = Runner(network, train.classes, scored, rule._replace(batch_size=SCORING_BATCH))
        self._batch = self._learner.rule.batch_size
        self._steps = -(-size // self._batch)
        self._schedule = Schedule(self._steps * settings.epochs)
        self._random = Random(settings.seed)
        self._tally = Tally(size)

        self.status: Status = "learning" if settings.epochs else "finished"
        self.epoch = self.position = 0
        self.curve = self._tally.curve
        self._latest: tuple[int, int, int] | None = None
        self._rate = settings.rate
        self._learn(0)  # Compiles or loads the kernels, before the clock runs.
        self._random.shuffle(self.order[:0])
        self.seconds = 0.0  # Of shuffling, augmenting and learning.
        self.kept = self._measure(None)
        self.history = [self.kept]
        self.best: Epoch | None = None
        self._best_parameters = network.parameters
        self._shuffle()
        self._stop_if_due()

    @property
    def seen(self) -> int:
        return self.epoch * len(self.order) + self.position

    @property
    def examples_per_second(self) -> float:
        return self.seen / self.seconds if self.seen and self.seconds else 0.0

    def examples_in(self, seconds: float) -> int:
        """About how many examples can be learned in that time."""
        speed = self.examples_per_second or 2e9 / self.network.parameter_count
        return max(1, int(min(speed, 2e7) * seconds))

    def run(self) -> None:
        """Train to the end, in slices short enough for Ctrl-C to be heard."""
        while self.status == "learning":
            self.advance(self.examples_in(0.2))

    def advance(self, examples: int) -> None:
        """Learn that many examples, rounded up to whole batches, but stop at the end of the epoch."""
        if self.status != "learning" or examples < 1:
            return
        began = time.perf_counter()
        start = self.position
        self._learn(min(-(-examples // self._batch) * self._batch, self._allowance()))
        self.seconds += time.perf_counter() - began
        if not math.isfinite(self._tally.losses[start : self.position].sum()):
            self.status = "diverged"
            return
        self._tally.draw_up_to(self.seen)
        if self.position == len(self.order):
            self._finish_epoch()
        self._stop_if_due()

    def adjust(self, rate: float, l2: float) -> None:
        self.settings = replace(self.settings, rate=rate, l2=l2)
        self._learner.rule = self._learner.rule._replace(l2=float(l2))

    def upcoming(self) -> tuple[NDArray[Any], int, float]:
        """The next example's inputs and label, and the rate that it will be learned at."""
        row = self.order[self.position]
        return self._inputs[row], int(self._labels[row]), float(self._rates(1)[0])

    def frame(self) -> Frame:
        return Frame(
            self.status,
            self.settings,
            self.network.copy(),
            self.epoch,
            self.position,
            len(self.order),
            thinned(self.history),
            thinned(self.curve),
            self.kept,
            self.best,
            self._glimpse(),
            self.examples_per_second,
        )

    def _allowance(self) -> int:
        """The rest of the epoch, or else the whole batches that come before `stop_after`."""
        left, limit = len(self.order) - self.position, self.settings.stop_after
        if limit is None or self.seen + left <= limit:
            return left
        return (limit - self.seen) // self._batch * self._batch

    def _stop_if_due(self) -> None:
        if self.status == "learning" and not self._allowance():
            self.status = "stopped"

    def _rates(self, batches: int) -> NDArray[np.float64]:
        return self._schedule.rates(
            self.settings, self.epoch * self._steps + self.position // self._batch, batches
        )

    def _learn(self, count: int) -> None:
        start, stop = self.position, self.position + count
        inputs, order = self._inputs, self.order[start:stop]
        labels, rates = self._labels[order], self._rates(-(-count // self._batch))
        if self.settings.augment:
            inputs, order = self._distorted(order), np.arange(count, dtype=np.int32)
        results = self._learner.run(inputs, order, labels, rates)
        self._tally.losses[start:stop] = results.losses
        self._tally.hits[start:stop] = results.guesses == labels
        if count:
            self._latest = (count - 1) % self._batch, int(self.order[stop - 1]), int(results.guesses[-1])
            self._rate = float(rates[-1])
        self.position = stop

    def _distorted(self, rows: Indices) -> NDArray[np.uint8]:
        from mlp_engine.augment import distort

        images = np.empty((len(rows), self.network.inputs), np.uint8)
        parts = threads.MOST if len(rows) > 100 else 1
        height, width = self._image_shape

        def distort_part(part: int) -> None:
            first, last = len(rows) * part // parts, len(rows) * (part + 1) // parts
            chosen, out, seed = rows[first:last], images[first:last], int(self.settings.seed) % 2**31
            distort(
                self._inputs, self._labels, chosen, out, height, width, self._digits, seed, self.seen + first
            )

        threads.together(distort_part, parts)
        return images

    def _glimpse(self) -> Glimpse | None:
        if self._latest is None:
            return None
        slot, row, guess = self._latest
        values, start = self._learner.work.outputs[slot].copy(), self.network.table[-1]["outputs_at"]
        outputs = values[start : start + self.network.sizes[-1]]
        return Glimpse(values[: self.network.inputs], outputs, int(self._labels[row]), guess, row)

    def _score(self, inputs: NDArray[Any], labels: Indices, rows: Indices) -> Score:
        labels = labels[rows]
        results = self._scorer.run(inputs, rows, labels)
        return mean_score(results.losses, results.guesses == labels)

    def _measure(self, train: Score | None) -> Epoch:
        validation = test = None
        if len(self.validation_rows):
            validation = self._score(self._inputs, self._labels, self.validation_rows)
        if self._test is not None:
            test = self._score(
                self._test.inputs, self._test.labels, np.arange(len(self._test), dtype=np.int32)
            )
        return Epoch(self.epoch, train, validation, test, self._rate)

    def _finish_epoch(self) -> None:
        parameters = self.network.parameters
        if not max(parameters.max(), -parameters.min()) < LARGEST_WEIGHT:
            self.status = "diverged"
            return
        self.epoch, self.position = self.epoch + 1, 0
        train = mean_score(self._tally.losses, self._tally.hits)
        self.kept = epoch = self._measure(train)
        self.history.append(epoch)
        self._schedule.observe(self.settings, (epoch.validation or train).loss)
        if epoch.validation and not (
            self.best and self.best.validation and self.best.validation.loss <= epoch.validation.loss
        ):
            self.best, self._best_parameters = epoch, parameters.copy()
        self.status = self._verdict(train)
        if self.status == "learning":
            self._shuffle()
        elif self.best and self.settings.patience and self.status != "learned":
            parameters[:], self.kept = self._best_parameters, self.best

    def _verdict(self, train: Score) -> Status:
        settings = self.settings
        if settings.goal is not None:
            # The perceptron's rule is a whole epoch without a mistake; other networks are asked afresh.
            stepped = self.network.layers[-1].activation == "step"
            if (
                train if stepped else self._score(self._inputs, self._labels, self.order)
            ).loss <= settings.goal:
                return "learned"
        if self.epoch >= settings.epochs:
            return "finished" if settings.goal is None else "gave up"
        if self.best and settings.patience and self.epoch - self.best.number >= settings.patience:
            return "stopped early"
        return "learning"

    def _shuffle(self) -> None:
        if self.settings.shuffle:
            began = time.perf_counter()
            self._random.shuffle(self.order)
            self.seconds += time.perf_counter() - began
