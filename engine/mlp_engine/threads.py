"""Using a second core."""

from collections.abc import Callable
from threading import Event, Thread

import numba

# NUMBA_NUM_THREADS=1 keeps to one core. joblib sets it for the workers of a parameter search.
MOST = min(2, numba.config.NUMBA_NUM_THREADS)
FIRST_REST = 0.0005  # Seconds.


def together(task: Callable[[int], None], parts: int) -> None:
    """Run task(0) here, and the other parts on threads of their own."""
    helpers = [Thread(target=task, args=(part,), daemon=True) for part in range(1, parts)]
    try:
        for helper in helpers:
            helper.start()
        task(0)
    finally:
        for helper in helpers:
            if helper.is_alive():
                helper.join()


def until_done(attempt: Callable[[], bool]) -> None:
    """Several threads attempt one job. One that gives up found the cores busy, so it rests ever longer."""
    done = Event()

    def persist(_: int) -> None:
        rest = FIRST_REST
        while not (attempt() or done.wait(rest)):
            rest *= 2
        done.set()

    together(persist, MOST)
