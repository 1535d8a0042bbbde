"""Time some sections in this process, printing a line of JSON for each job.

Libraries read their thread limits once, so `python -m benchmarks` starts this afresh for each limit.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.jobs import SECTIONS, Job, arrays_for
from benchmarks.peers import LIBRARIES, OURS

LEAST_SECONDS = 0.03  # Shorter calls are repeated for this long.


def settle() -> None:
    """Thread pools spin for a tenth of a second after their work, which would slow the next library."""
    for _ in range(50):
        used = time.process_time()
        time.sleep(0.02)
        if time.process_time() - used < 0.002:
            return


def seconds_for(call: Callable[[], object]) -> float:
    settle()
    began, calls = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < LEAST_SECONDS:
        call()
        calls += 1
    return spent / calls


def race(job: Job, names: tuple[str, ...], repeats: int) -> dict[str, Any] | None:
    """The median time and the test accuracy of each library that can do the job."""
    if (arrays := arrays_for(job)) is None:
        return None
    X, y, X_test, y_test = arrays
    questions = np.resize(X_test, (job.answers, X.shape[1]))
    calls, accuracies = {}, {}
    for name in names:
        fit = partial(LIBRARIES[name], job, X, y)
        if predict := fit():  # Also the warm-up.
            accuracies[name] = float(np.mean(predict(X_test) == y_test))
            calls[name] = partial(predict, questions) if job.answers else fit
            if job.answers:
                calls[name]()
    rounds = [{name: seconds_for(call) for name, call in calls.items()} for _ in range(repeats)]
    return {
        "job": job.name,
        "shape": "-".join(map(str, (X.shape[1], *job.hidden, y.max() + 1))),
        "examples": job.answers or len(X) * job.epochs,
        "seconds": {name: statistics.median(times[name] for times in rounds) for name in calls},
        "accuracy": accuracies,
    }


def main(repeats: str, *sections: str) -> None:
    for key in sections:
        section = SECTIONS[key]
        for job in section.jobs:
            if result := race(job, (OURS, *section.rivals, *section.onlookers), int(repeats)):
                print(json.dumps({"section": key, **result}), flush=True)
            else:
                print(f"Skipped {job.name}: mlp-tui datasets download {job.data}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
