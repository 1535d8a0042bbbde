"""Keeping score while a network learns. `run` is a record of course.RUN."""

import math

from mlp_engine.compiled import routine, subroutine
from mlp_engine.history import CURVE_COLUMNS, NUMBER, TRAIN
from mlp_engine.layout import Numbers, Record, Results, Source

STRETCHES, LEAST_STRETCH = 30, 1000  # An epoch's training curve: how many points, of how many examples.
MOST_POINTS = 4096


@subroutine
def mean_score(source: Source, results: Results, start: int, stop: int, classes: bool) -> tuple[float, float]:
    """The weighted mean of these visits' losses, and the share of right answers: NaN without classes."""
    loss, whole, hits = 0.0, 0.0, 0
    for visit in range(start, stop):
        row = source.order[visit]
        weight = source.weights[row] if len(source.weights) else 1.0
        loss += weight * results.losses[visit]
        whole += weight
        hits += results.guesses[visit] == source.labels[row]
    if math.isnan(loss):  # In a history that would read as no score at all.
        loss = math.inf
    return loss / whole if whole else 0.0, hits / (stop - start) if classes else math.nan


@routine
def draw_curve(run: Record, curve: Numbers, source: Source, results: Results) -> None:
    """Give the finished stretches their points. A long run has them ever further apart."""
    while run.due < (run.epoch + 1) * run.stretches:
        stretch = run.due - run.epoch * run.stretches
        start = run.size * stretch // run.stretches
        stop = run.size * (stretch + 1) // run.stretches
        if stop > run.position:
            return
        curve[run.points, NUMBER] = run.epoch + stop / run.size
        curve[run.points, TRAIN], curve[run.points, TRAIN + 1] = mean_score(
            source, results, start, stop, run.classes
        )
        run.points += 1
        run.due += run.spacing
        if run.points == len(curve):
            run.points, run.spacing = run.points // 2, run.spacing * 2
            for point in range(run.points):
                for column in range(CURVE_COLUMNS):
                    curve[point, column] = curve[2 * point, column]
