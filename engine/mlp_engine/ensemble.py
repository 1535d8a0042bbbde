"""Training several networks together, each on a core of its own."""

import math
import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mlp_engine import threads
from mlp_engine.committee import Committee
from mlp_engine.driving import Training
from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples, as_rows
from mlp_engine.folds import folds
from mlp_engine.frames import Epoch, Frame, Status
from mlp_engine.history import HISTORY_COLUMNS, NUMBER, RATE, TEST, VALIDATION, History, mean_curve
from mlp_engine.layout import Floats
from mlp_engine.network import Network
from mlp_engine.optimizers import Optimizer
from mlp_engine.random import unrelated_seeds
from mlp_engine.runner import THREAD_SWEEP
from mlp_engine.settings import MAX_PARAMETERS, Settings
from mlp_engine.trace import Trace
from mlp_engine.training import Trainer

ROUND_EPOCHS, ROUND_CELLS = 256, 2**22  # The most that members run ahead: in epochs, and in test outputs.
CHEAP_TEST = 100_000_000  # Multiplications for one member.
# The first of these that any member has is the ensemble's.
STATUS_RANKS: tuple[Status, ...] = (
    "diverged",
    "learning",
    "gave up",
    "finished",
    "stopped early",
    "learned",
)


def member_settings(settings: Settings, count: int) -> list[Settings]:
    """The settings of each member, as a single network with a seed of its own."""
    return [
        replace(settings, seed=seed, members=1, stop_after=None)
        for seed in unrelated_seeds(settings.seed, count, "members")
    ]


def create_members(
    inputs: int, classes: int | None, settings: Settings, bits: bool = False, dtype: DTypeLike = np.float32
) -> list[Network]:
    """The `settings.members` networks of a new run. See `Network.create`."""
    create = partial(Network.create, inputs, classes, bits=bits, dtype=dtype)
    own, *others = member_settings(settings, settings.members)
    first = create(own)
    if (weights := first.parameter_count * settings.members) > MAX_PARAMETERS:
        raise MlpError(f"That ensemble has {weights:,} weights; the limit is {MAX_PARAMETERS:,}.")
    return [first, *threads.map_jobs(create, others)]


def start_training(
    networks: Sequence[Network],
    settings: Settings,
    train: Examples,
    test: Examples | None = None,
    image_shape: tuple[int, int] | None = None,
    digits: bool = False,
    held_back: Sequence[ArrayLike] | None = None,
    optimizers: Sequence[Optimizer] | None = None,
) -> Training:
    """A Trainer for one network, or else an Ensemble. The last two have an entry for each network."""
    count = len(networks)
    if any(given is not None and len(given) != count for given in (held_back, optimizers)):
        raise MlpError(f"Each of the {count} networks needs its own held-back rows and its own optimizer.")
    if not len(train):
        raise MlpError("There are no examples to learn from.")
    rows = folds(train, settings.validation, settings.seed, count) if held_back is None else held_back
    states = [None] * count if optimizers is None else optimizers
    settings = replace(settings, members=count)
    if count == 1:
        return Trainer(networks[0], settings, train, test, image_shape, digits, states[0], rows[0])
    return Ensemble(networks, settings, train, test, image_shape, digits, states, rows)


class Ensemble(Training):
    """Ordinary Trainers that keep step. One that has ended stands still, and answers with its kept weights.

    The history has the mean of the members' training and validation scores, and the test score of
    their mean outputs. Where that would cost much, some epochs have no test score.
    """

    def __init__(
        self,
        networks: Sequence[Network],
        settings: Settings,
        train: Examples,
        test: Examples | None,
        image_shape: tuple[int, int] | None,
        digits: bool,
        optimizers: Sequence[Optimizer | None],
        held_back: Sequence[ArrayLike],
    ) -> None:
        self._committee = Committee(networks)
        self.settings, self.networks = settings, tuple(networks)
        first = networks[0]
        count = len(networks)
        dtype = networks[0].parameters.dtype
        # Converted once, so that the members share one copy.
        train = copy(train)
        train.inputs = as_rows(train.inputs, first.inputs, dtype)
        if test is None or not len(test):
            test = Examples(train.inputs[:0], train.labels[:0], train.classes)
        test = Examples(as_rows(test.inputs, first.inputs, dtype), test.labels, train.classes)
        self._test = test.source(first.shape, dtype)
        self._classes = train.classes is not None

        self._test_every = 1
        if len(test) * first.parameter_count > CHEAP_TEST:
            # Scoring then takes an eighth of the time at most.
            self._test_every = math.ceil(2.5 * len(test) / len(train))
        self._round = max(1, min(ROUND_EPOCHS, ROUND_CELLS // max(1, count * len(test) * first.sizes[-1])))
        # A member's last batch may take it one epoch past the others.
        self._answers: Floats = np.zeros((count, self._round + 1, len(test), first.sizes[-1]), dtype)
        self._final_answers: dict[int, Floats] = {}
        own = member_settings(settings, count)

        def start(index: int) -> Trainer:
            return Trainer(
                networks[index],
                own[index],
                train,
                test,
                image_shape,
                digits,
                optimizer=optimizers[index],
                held_back=held_back[index],
                test_every=self._test_every,
                test_outputs=self._answers[index],
            )

        self.members = threads.map_jobs(start, range(count))
        self.optimizers = tuple(member.optimizer for member in self.members)
        self.order, self.validation_rows = self.members[0].order, self.members[0].validation_rows
        self._history, self._written = np.empty((settings.epochs + 1, HISTORY_COLUMNS)), 0
        self._final: Epoch | None = None
        self._limit = settings.epochs * self.epoch_size
        if settings.stop_after is not None:  # The members cannot count for themselves: their epochs differ.
            past_last_batch = settings.stop_after % self.epoch_size % settings.batch_size
            self._limit = min(self._limit, settings.stop_after - past_last_batch)
        self.epoch = self.position = 0
        self._take_stock()

    @property
    def history(self) -> History:
        return History(self._history[: self.epoch + 1])

    @property
    def kept(self) -> Epoch:
        """In mid-run, the latest epoch with a test score. At the end, the scores of the final weights."""
        return self._final or self.history[self.epoch - self.epoch % self._test_every]

    @property
    def best(self) -> Epoch | None:
        if self._final and self.settings.patience and self.epoch:
            return self._final
        losses = self.history.table[1:, VALIDATION]
        return None if np.isnan(losses).all() else self.history[1 + int(np.nanargmin(losses))]

    def learn_until(self, seen: int) -> None:
        began, size, batch = time.perf_counter(), self.epoch_size, self.settings.batch_size
        seen = min(seen, self._limit)
        while self.status == "learning" and self.seen < seen:
            epoch, position = divmod(min(seen, (self.epoch + self._round) * size), size)
            whole, position = divmod(min(size, -(-position // batch) * batch), size)
            self._bring_members_to(epoch + whole, position)
            self._take_stock()
        self.seconds += time.perf_counter() - began

    def adjust(self, **changes: float) -> None:
        super().adjust(**changes)
        for member in self.members:
            member.adjust(**changes)

    def trace(self) -> Trace:
        return self.members[0].trace()

    def frame(self) -> Frame:
        members = tuple(member.frame() for member in self.members)
        return Frame(
            self.status,
            self.settings,
            members[0].network,
            self.epoch,
            self.position,
            self.epoch_size,
            self.history.thinned(),
            mean_curve([member.curve for member in members]),
            self.kept,
            self.best,
            members[0].glimpse,
            self.examples_per_second,
            members,
        )

    def _bring_members_to(self, epoch: int, position: int) -> None:
        def bring(member: Trainer) -> None:
            member.learn_until(epoch * member.epoch_size + position * member.epoch_size // self.epoch_size)

        learning = [member for member in self.members if member.status == "learning"]
        examples = epoch * self.epoch_size + position - self.seen
        if examples * len(learning) * max(self.network.parameter_count, 5000) < THREAD_SWEEP // 2:
            for member in learning:
                bring(member)
        else:
            threads.map_jobs(bring, learning)
        self.epoch, self.position = epoch, position

    def _take_stock(self) -> None:
        statuses = {member.status for member in self.members}
        self.status = next(status for status in STATUS_RANKS if status in statuses)
        if self.status == "diverged":
            diverged = [member for member in self.members if member.status == "diverged"]
            self._stand_with(min(diverged, key=lambda member: member.epoch))
        elif self.status != "learning":
            self._stand_with(max(self.members, key=lambda member: member.epoch))
        elif self.seen >= self._limit:
            self.status = "stopped"
        self._write_history()
        if self.status not in ("learning", "diverged"):
            row = np.mean([member.history.table[member.kept.number] for member in self.members], axis=0)
            answers = threads.map_jobs(self._final_answer, range(len(self.members)))
            row[NUMBER] = round(row[NUMBER])
            row[TEST : TEST + 2] = self._test_score(np.array(answers))
            self._final = History.item(row.tolist())

    def _stand_with(self, member: Trainer) -> None:
        self.epoch, self.position = member.epoch, member.position * self.epoch_size // member.epoch_size

    def _write_history(self) -> None:
        numbers = np.arange(self._written, self.epoch + 1)
        if not len(numbers):
            return
        rows = np.array([member.history.table[np.minimum(numbers, member.epoch)] for member in self.members])
        present = rows[:, :, NUMBER] == numbers  # The others had ended by then, and repeat their last epoch.
        self._history[numbers] = rows.mean(axis=0)
        # Python's sum: numpy would add in another order when a slice holds just one epoch.
        self._history[numbers, RATE] = sum(rows[:, :, RATE] * present) / present.sum(axis=0)
        self._history[numbers, NUMBER] = numbers
        self._history[numbers, TEST : TEST + 2] = math.nan
        self._written = self.epoch + 1
        if not len(self._test.order):
            return
        for number in numbers[numbers % self._test_every == 0].tolist():
            answers = self._answers[:, number % (self._round + 1)].copy()
            for index, member in enumerate(self.members):
                if number > member.epoch:
                    answers[index] = self._final_answer(index)
            self._history[number, TEST : TEST + 2] = self._test_score(answers)

    def _final_answer(self, index: int) -> Floats:
        """The test outputs of a member that has ended."""
        if index not in self._final_answers:
            self._final_answers[index] = self.networks[index].answer_source(self._test)[1]
        return self._final_answers[index]

    def _test_score(self, answers: Floats) -> tuple[float, float]:
        if not len(self._test.order):
            return math.nan, math.nan
        return self._committee.score(
            answers, self._test, self.settings.loss == "cross-entropy", self._classes
        )
