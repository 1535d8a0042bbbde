"""Using every core that the process may have. No result depends on how many there are."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from threading import Event, Thread, local
from typing import TypeVar

import numba

from mlp_engine.errors import MlpError

Item = TypeVar("Item")
Result = TypeVar("Result")

# numba counts the cores that the process is allowed on. NUMBA_NUM_THREADS overrules it, and joblib
# sets that for its workers.
CORES: int = numba.config.NUMBA_NUM_THREADS
FIRST_REST = 0.0005  # Seconds.


class limit:
    """Use at most this many cores from now on or, in a `with` statement, until its end. None is all."""

    most: int | None = None

    def __init__(self, most: int | None) -> None:
        if most is not None and most < 1:
            raise MlpError(f"Threads must be a whole number of 1 or more, not {most!r}.")
        self._earlier, limit.most = limit.most, most

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        limit.most = self._earlier


class _Job(local):
    """What holds for a thread while it works for `map_jobs`."""

    cores: int | None = None
    failures: tuple[list[BaseException], ...] = ()  # Of that call, and of those around it.


_job = _Job()


def available() -> int:
    """How many cores the calling thread may spread its work over."""
    return min(_job.cores or CORES, limit.most or CORES)


def map_jobs(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The function's result for each item. The jobs share the cores out, and each keeps to its share.

    The first exception, or Ctrl-C, is raised here once the jobs in hand have ended or noticed.
    """
    jobs = list(items)
    cores = available()
    workers = min(cores, len(jobs))
    if workers < 2:
        return [function(item) for item in jobs]
    waiting, results = iter(list(enumerate(jobs))), {}
    failures: list[BaseException] = []
    watched = (*_job.failures, failures)

    def work(worker: int) -> None:
        earlier = _job.cores, _job.failures
        _job.cores, _job.failures = (cores + worker) // workers, watched
        try:
            for index, item in waiting:
                stop_if_cancelled()
                results[index] = function(item)
        except BaseException as failure:
            failures.append(failure)
        finally:
            _job.cores, _job.failures = earlier

    try:
        _together(work, workers)
    except BaseException as failure:  # Ctrl-C while waiting for the others.
        failures.append(failure)
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(jobs))]


def stop_if_cancelled() -> None:
    """A long job of `map_jobs` calls this now and then, and so ends soon after another has failed."""
    if any(_job.failures):
        raise CancelledError


def until_done(attempt: Callable[[], bool], count: int) -> None:
    """Several threads attempt one job. One that gives up found the cores busy, so it rests ever longer."""
    done = Event()

    def persist(_: int) -> None:
        rest = FIRST_REST
        while not (attempt() or done.wait(rest)):
            rest *= 2
        done.set()

    _together(persist, count)


def _together(task: Callable[[int], None], count: int) -> None:
    """Run task(0) here, and the others on threads of their own."""
    helpers = [Thread(target=task, args=(number,), daemon=True) for number in range(1, count)]
    try:
        for helper in helpers:
            helper.start()
        task(0)
    finally:
        for helper in helpers:
            if helper.is_alive():
                helper.join()
