"""Using a second core."""

from collections.abc import Callable
from threading import Thread

import numba

# NUMBA_NUM_THREADS=1 keeps to one core. joblib sets it for the workers of a parameter search.
MOST = min(2, numba.config.NUMBA_NUM_THREADS)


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
