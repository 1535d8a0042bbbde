"""The training loop: which sweep comes next, and what follows from it.

An epoch learns, scores the validation rows, scores the test rows and checks the goal. The loop is
compiled, since an epoch of XOR takes less time than one call from Python.
"""

import math
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from mlp_engine.compiled import kernel, routine
from mlp_engine.frames import Status
from mlp_engine.history import HISTORY_COLUMNS, NUMBER, RATE, TEST, TRAIN, VALIDATION
from mlp_engine.layout import Floats, Indices, Kit, Numbers, Record, Results, Rule, Source, Span
from mlp_engine.optimizers import EXAMPLES, tick
from mlp_engine.random import shuffle
from mlp_engine.schedule import observe, rate_at
from mlp_engine.simd.calls import Reference, call_at, follow, refer_to
from mlp_engine.simd.views import replacing
from mlp_engine.tally import draw_curve, mean_score

LARGEST_WEIGHT = 1e9
NEVER = 2**62
STATUSES: tuple[Status, ...] = get_args(Status)
LEARNING, FINISHED, LEARNED, GAVE_UP, STOPPED_EARLY, STOPPED, DIVERGED = range(len(STATUSES))
LEARN, VALIDATE, EXAMINE, CHECK_GOAL = range(4)  # The stages of an epoch.

_with_order = replacing(Source, "order")
_with_outputs = replacing(Results, "outputs")

RUN = np.dtype(
    [
        # What was asked for.
        ("size", "i8"),  # Of an epoch, in examples.
        ("epochs", "i8"),
        ("updates", "i8"),  # In all of them.
        ("rate", "f8"),
        ("schedule", "i8"),
        ("patience", "i8"),  # Or 0.
        ("goal", "f8"),  # Or NaN.
        ("stop_after", "i8"),  # Or NEVER.
        ("test_every", "i8"),  # Epochs.
        ("long_lesson", "i8"),  # From this many visits, a sweep that learns is left to the caller.
        ("long_scoring", "i8"),  # The same for the other sweeps.
        # Where it stands.
        ("status", "i8"),
        ("epoch", "i8"),
        ("position", "i8"),
        ("stage", "i8"),
        ("start", "i8"),  # This and the next two are the Span of the stage's sweep.
        ("stop", "i8"),
        ("number", "i8"),
        ("random", "i8"),  # The state of the generator that shuffles.
        ("best", "i8"),  # The epoch with the lowest validation loss, or 0.
        ("kept", "i8"),  # The epoch whose weights the network has.
        ("error", "f8"),  # What the goal is compared with.
        # The latest update, and its last example.
        ("last_rate", "f8"),
        ("last_row", "i8"),
        ("last_slot", "i8"),  # In the batch.
        ("last_guess", "i8"),
        # The adaptive schedule.
        ("factor", "f8"),
        ("plateau", "f8"),
        ("stale", "i8"),
        # The curve. The last two count stretches: the next to get a point, and the gap between points.
        ("points", "i8"),
        ("stretches", "i8"),
        ("due", "i8"),
        ("spacing", "i8"),
        ("classes", "?"),
        ("shuffle", "?"),
        ("perceptron", "?"),  # Its goal is a whole epoch without a mistake. Others are asked afresh.
        ("swept", "?"),  # The caller has made the stage's sweep.
    ],
    align=True,
)


class Books(NamedTuple):
    """What a run writes down."""

    runs: NDArray[np.void]  # One RUN.
    history: Numbers
    curve: Numbers
    best_parameters: Floats  # Empty if they will not be wanted back.
    test_outputs: Floats  # A stack of the latest epochs' answers, used in turn. They may be empty.
    clock: Numbers  # The optimiser's.
    steps: Numbers  # Room for those of one sweep.
    results: Results  # Of the latest sweeps.


@kernel
def pursue(
    books: Books, learner: Kit, scorer: Kit, train: Source, held_back: Indices, test: Source, until: int
) -> bool:
    """Go on until that many examples have been seen, or the run ends.

    Returns True to have the caller make a long sweep, with threads or distorted images, and call again.
    """
    run, results, parameters = books.runs[0], books.results, learner.net.parameters
    kits = refer_to(scorer), refer_to(learner)
    train_at = refer_to(train)
    sources = train_at, refer_to(_with_order(train, held_back)), refer_to(test), train_at  # For each stage.
    while run.status == LEARNING:
        learning = run.stage == LEARN
        source = follow(sources[run.stage])
        if not run.swept:
            if not learning:
                run.start, run.stop = 0, len(source.order) if _is_due(run) else 0
            elif not _plan_lesson(run, books.clock, books.steps, learner.rule, until):
                break
            if run.stop - run.start >= (run.long_lesson if learning else run.long_scoring):
                run.swept = True
                return True
            if run.stop > run.start:
                _sweep(run, books, learner.address, kits[int(learning)], sources[run.stage])
        run.swept = False
        if learning:
            _note_lesson(run, books.history, books.curve, train, results, parameters)
        else:
            _note_score(run, books.history, source, results)
        if run.stage > CHECK_GOAL:
            _close_epoch(run, books.history, parameters, books.best_parameters, train.order)
        if run.status == LEARNING and run.stage == LEARN and not _allowance(run, learner.rule.batch_size):
            run.status = STOPPED
    return False


@routine
def _sweep(run: Record, books: Books, address: int, kit: Reference, source: Reference) -> None:
    results = books.results
    if run.stage == EXAMINE:
        results = _with_outputs(results, books.test_outputs[run.epoch % len(books.test_outputs)])
    steps = books.steps[: len(books.steps) if run.stage == LEARN else 0]
    call_at(address, kit, source, results, Span(run.start, run.stop, steps, run.number))


@routine
def _is_due(run: Record) -> bool:
    """Whether a stage that scores has anything to do in this epoch."""
    if run.stage == EXAMINE:
        return run.epoch % run.test_every == 0  # type: ignore[no-any-return]
    if run.stage == CHECK_GOAL:
        return run.epoch > 0 and not math.isnan(run.goal) and not run.perceptron
    return True


@routine
def _allowance(run: Record, batch: int) -> int:
    """The rest of the epoch, or else the whole batches that come before `stop_after`."""
    left: int = run.size - run.position
    allowed: int = run.stop_after - run.epoch * run.size - run.position
    return left if left <= allowed else allowed // batch * batch


@routine
def _plan_lesson(run: Record, clock: Numbers, steps: Numbers, rule: Rule, until: int) -> bool:
    """Choose the next examples to learn, and a step for each batch. Says whether there are any."""
    batch, allowed = rule.batch_size, _allowance(run, rule.batch_size)
    wanted = min(until - run.epoch * run.size - run.position, allowed, len(steps) * batch)
    if wanted <= 0:
        return False
    batches = (wanted + batch - 1) // batch
    run.start, run.stop = run.position, run.position + min(batches * batch, allowed)
    first = run.epoch * ((run.size + batch - 1) // batch) + run.position // batch
    for index in range(batches):
        run.last_rate = rate_at(run, first + index)
        steps[index, 0], steps[index, 1], steps[index, 2] = tick(clock, rule, run.last_rate)
    run.number, run.last_slot = clock[EXAMPLES], (run.stop - run.start - 1) % batch
    clock[EXAMPLES] += run.stop - run.start
    return True


@routine
def _note_lesson(
    run: Record, history: Numbers, curve: Numbers, train: Source, results: Results, parameters: Floats
) -> None:
    run.position = run.stop
    run.last_row, run.last_guess = train.order[run.stop - 1], results.guesses[run.stop - 1]
    wild = False
    for visit in range(run.start, run.stop):
        wild |= not results.losses[visit] < math.inf
    if not wild:
        draw_curve(run, curve, train, results)
    if run.position == run.size:
        for index in range(len(parameters)):
            wild |= not abs(parameters[index]) < np.float32(LARGEST_WEIGHT)
    if wild:
        run.status = DIVERGED
    elif run.position == run.size:
        run.epoch, run.position, run.stage = run.epoch + 1, 0, VALIDATE
        row = history[run.epoch]
        for column in range(HISTORY_COLUMNS):
            row[column] = math.nan
        row[NUMBER], row[RATE] = run.epoch, run.last_rate
        row[TRAIN], row[TRAIN + 1] = mean_score(train, results, 0, run.size, run.classes)
        run.error = row[TRAIN]


@routine
def _note_score(run: Record, history: Numbers, source: Source, results: Results) -> None:
    if run.stop:
        loss, accuracy = mean_score(source, results, 0, run.stop, run.classes)
        if run.stage == CHECK_GOAL:
            run.error = loss
        else:
            column = VALIDATION if run.stage == VALIDATE else TEST
            history[run.epoch, column], history[run.epoch, column + 1] = loss, accuracy
    run.stage += 1


@routine
def _close_epoch(run: Record, history: Numbers, parameters: Floats, best: Floats, order: Indices) -> None:
    run.stage, run.kept = LEARN, run.epoch
    if run.epoch:
        validation = history[run.epoch, VALIDATION]
        observe(run, history[run.epoch, TRAIN] if math.isnan(validation) else validation)
        if validation < history[run.best, VALIDATION] or not (run.best or math.isnan(validation)):
            run.best = run.epoch
            for index in range(len(best)):
                best[index] = parameters[index]
    run.status = _verdict(run)
    if run.status == LEARNING:
        if run.shuffle:
            run.random = shuffle(run.random, order)
    elif run.best and run.patience and run.status != LEARNED:
        run.kept = run.best
        for index in range(len(best)):
            parameters[index] = best[index]


@routine
def _verdict(run: Record) -> int:
    if run.epoch and run.error <= run.goal:
        return LEARNED
    if run.epoch >= run.epochs:
        return GAVE_UP if run.epoch and not math.isnan(run.goal) else FINISHED
    if run.best and run.patience and run.epoch - run.best >= run.patience:
        return STOPPED_EARLY
    return LEARNING
