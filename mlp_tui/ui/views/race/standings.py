"""The runs of a race, the leader first."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from mlp_tui.ui.paint.lines import Line, figure, fitted, linked, padded, width_of, window
from mlp_tui.ui.state.race import Race, Runner
from mlp_tui.ui.views.race.track import look_of_runner
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.status import badge

if TYPE_CHECKING:
    from mlp_tui.runs.comparison import Comparison

LONGEST_LABEL = 24


class Standings(Canvas):
    def __init__(self, race: Race) -> None:
        super().__init__("Standings")
        self._race = race

    def draw(self, width: int, height: int) -> list[Line]:
        standings, chosen, comparison = self._race.standings(), self._race.chosen, self._race.comparison
        if not (comparison and chosen):
            return []
        rule = "test rows play no part" if comparison.validated else "of equals, the quicker wins"
        self.legend = [(f"by {comparison.measure}; {rule}", "dim")]
        self.note = [("enter", "bold accent"), (f" adopts {chosen.contender.label}", "text")]
        if chosen.session.state in ("diverged", "failed"):
            self.note = []
        side = min(LONGEST_LABEL, max(len(runner.contender.label) for runner in standings))
        lines = []
        for place in window(len(standings), height, standings.index(chosen)):
            runner = standings[place]
            mark, role = look_of_runner(runner)
            name = f" {mark} {fitted(runner.contender.label, side)} "
            line: Line = [(f" {place + 1} ", "dim")]
            line.append((name, f"bold paper on {role}" if runner is chosen else f"bold {role}"))
            line += _results(comparison, runner, width - width_of(line))
            lines.append(linked(line, partial(self._race.pick, runner)))
        return lines


def _results(comparison: Comparison, runner: Runner, width: int) -> Line:
    session, values = runner.session, comparison.values(runner.contender)
    if session.snapshot is None or not values:
        return [(f" {session.error}", "bad")]
    frame, score = session.snapshot.frame, values[0]
    spelled = f"{score:.2%}" if comparison.measure.endswith("accuracy") else figure(score)
    line: Line = [(f"{spelled if math.isfinite(score) else '–':>10}  ", "bold bright")]
    line += padded(badge(session), 17)
    best = frame.status != "learning" and frame.kept.number != frame.epoch
    line.append((f"{f'best {frame.kept.number:,}' if best else f'epoch {frame.epoch:,}':13}", "dim"))
    room = max(0, width - width_of(line) - 1)
    done = round(room * frame.progress)
    return [*line, ("━" * done, look_of_runner(runner)[1]), ("─" * (room - done), "line")]
