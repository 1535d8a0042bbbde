"""How the learning rate moves during a run. `run` is a record of course.RUN."""

from mlp_engine.compiled import routine
from mlp_engine.layout import Record
from mlp_engine.settings import SCHEDULES

CONSTANT, DECAY, ADAPTIVE = range(len(SCHEDULES))
WARM_UP_UPDATES = 200
PLATEAU_EPOCHS = 3
LEAST_GAIN = 0.999  # A loss must fall below this share of the best to count as progress.
LEAST_FACTOR = 2**-10


@routine
def rate_at(run: Record, update: int) -> float:
    rate: float = run.rate
    if run.schedule != DECAY:
        return rate * run.factor  # type: ignore[no-any-return]
    rising = (update + 1) / max(1, min(WARM_UP_UPDATES, run.updates // 10))
    return rate * min(rising, 1 - update / max(1, run.updates))


@routine
def observe(run: Record, loss: float) -> None:
    """The adaptive schedule halves the rate whenever the loss has stopped falling."""
    run.stale += 1
    if loss < run.plateau * LEAST_GAIN:
        run.plateau, run.stale = loss, 0
    elif run.schedule == ADAPTIVE and run.stale >= PLATEAU_EPOCHS:
        run.factor, run.stale = max(run.factor / 2, LEAST_FACTOR), 0
