"""The runs of a race, the leader first."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from mlp_tui.ui.paint.lines import Line, figure, fitted, linked, padded, spread, width_of, window
from mlp_tui.ui.state.race import Race, Runner
from mlp_tui.ui.views.race.track import look_of_runner
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.status import badge

if TYPE_CHECKING:
    from mlp_tui.runs.comparison import Comparison

LONGEST_LABEL = 24
NARROW = 28  # Cells, when it stands beside the chart. Each run then has two lines, if they fit.


class Standings(Canvas):
    def __init__(self, race: Race) -> None:
        super().__init__("Standings")
        self._race = race

    def draw(self, width: int, height: int) -> list[Line]:
        standings = self._race.standings()
        chosen = self._race.chosen
        comparison = self._race.comparison
        if not (comparison and chosen):
            return []
        narrow = width <= NARROW
        rule = "test rows play no part" if comparison.validated else "of equals, the quicker wins"
        self.legend = [(f"by {comparison.measure}" if narrow else f"by {comparison.measure}; {rule}", "dim")]
        self.note = [("enter", "bold accent"), (f" adopts {chosen.contender.label}", "text")]
        if chosen.session.state in ("diverged", "failed"):
            self.note = []
        labels = {runner: runner.value if narrow else runner.contender.label for runner in standings}
        side = min(9 if narrow else LONGEST_LABEL, max(map(len, labels.values())))
        lines = []
        for place in window(len(standings), height, standings.index(chosen)):
            runner = standings[place]
            mark, role = look_of_runner(runner)
            name = f" {mark} {fitted(labels[runner], side)} "
            line: Line = [(f" {place + 1} ", "dim")]
            line.append((name, f"bold paper on {role}" if runner is chosen else f"bold {role}"))
            line += _score(comparison, runner)
            entry = [line if narrow else line + _progress(runner, width - width_of(line))]
            if narrow and height >= 2 * len(standings):
                entry.append(spread([("   ", "text"), *badge(runner.session)], _epoch(runner), width - 1))
            lines += [linked(each, partial(self._race.pick, runner)) for each in entry]
        return lines


def _score(comparison: Comparison, runner: Runner) -> Line:
    values = comparison.values(runner.contender)
    if runner.session.snapshot is None or not values:
        return [(f" {runner.session.error or ''}", "bad")]
    spelled = f"{values[0]:.2%}" if comparison.measure.endswith("accuracy") else figure(values[0])
    return [(f"{spelled if math.isfinite(values[0]) else '–':>10}  ", "bold bright")]


def _epoch(runner: Runner) -> Line:
    """Where it is or, if it has gone back to its best, which that was."""
    if (snapshot := runner.session.snapshot) is None:
        return []
    frame = snapshot.frame
    went_back = frame.status != "learning" and frame.kept.number != frame.epoch
    return [(f"best {frame.kept.number:,}" if went_back else f"epoch {frame.epoch:,}", "dim")]


def _progress(runner: Runner, width: int) -> Line:
    if (snapshot := runner.session.snapshot) is None:
        return []
    line = padded(badge(runner.session), 17) + padded(_epoch(runner), 13)
    room = max(0, width - width_of(line) - 1)
    done = round(room * snapshot.frame.progress)
    return [*line, ("━" * done, look_of_runner(runner)[1]), ("─" * (room - done), "line")]
