"""The map, a table of those who are on their way down it, and their true losses."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.geometry import Region
from textual.timer import Timer

from mlp_tui.options import Options
from mlp_tui.readers.names import CURVES
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, cut, message, prose, spread
from mlp_tui.ui.state.base import STARTING
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.state.survey import Survey
from mlp_tui.ui.views.base import View
from mlp_tui.ui.views.surface.progress import DescentTable, TrueLosses
from mlp_tui.ui.views.surface.terrain import Terrain
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.status import badge, one_member

if TYPE_CHECKING:
    from mlp_tui.insight.surface import Surface

NUDGE = 0.05  # Of the map, for each press of an arrow.
_SURVEYING = "Repeating the run to see where it goes, and measuring the loss all around."


class LossSurface(View[Bench]):
    NAME = "surface"
    KEY = "S"
    ABOUT = "The loss surface, with SGD, momentum and Adam racing down it"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left", "right", "across", "start", "Move the start of the race across. A click sets it too"),
        *pair("left_square_bracket", "right_square_bracket", "rates", "rates", "Halve or double the rates"),
        *pair("down", "up", "upward", "start", "Move the start down or up", footer=False),
        key("k", "confine", "keep to plane", "Hold the three on the plane of a slice, or let them go"),
        key("x", "bowl", "two weights", "Fit a straight line: with two weights, the map is the whole truth"),
        key("enter", "replay", "replay", "Show the race again"),
    ]

    def __init__(self, bench: Bench) -> None:
        self.survey = Survey(bench)
        self.heading, self.waiting = Label(self._heading), Label(self._wait)
        self.terrain = Terrain(self.survey)
        self.table, self.losses = DescentTable(self.survey), TrueLosses(self.survey)
        super().__init__(bench, self.heading, self.waiting, self.terrain, self.table, self.losses)
        self._timer: Timer | None = None

    @classmethod
    def objection(cls, state: Bench) -> str | None:
        return None if state.session or state.about_to_start else "There is no run to draw a surface for yet."

    def closed(self) -> None:
        self._rest()

    def place(self, area: Region) -> Places:
        if self.survey.surface is None or self.state.snapshot is None:
            return {self.waiting: area}
        heading, body = rows(area, min(len(self._heading(area.width, 0)), area.height // 5), 1.0)
        terrain, side = columns(body, 1.0, max(32, area.width * 3 // 10))
        table, losses = rows(side, 11 if side.height >= 28 else 7, 1.0)
        return {self.heading: heading, self.terrain: terrain, self.table: table, self.losses: losses}

    def update(self, slow_too: bool) -> None:
        if snapshot := self.state.snapshot:
            self.survey.follow(snapshot)
        if self.survey.step < self.survey.last_step and self._timer is None:
            self._timer = self.set_interval(self.state.period, self._tick)
        if self._timer is None:  # Otherwise its next tick will do.
            self.terrain.refresh()
        super().update(slow_too)

    def action_across(self, step: int) -> None:
        self._nudge(step, 0)

    def action_upward(self, step: int) -> None:
        self._nudge(0, step)

    def action_rates(self, step: int) -> None:
        self.survey.turn_rates(step)

    def action_replay(self) -> None:
        self.survey.replay()

    def may_confine(self) -> bool:
        return bool(self.survey.surface and self.survey.surface.plane.is_slice)

    def action_confine(self) -> None:
        self.survey.confined = not self.survey.confined
        self.survey.race_from(self.survey.start)

    def may_bowl(self) -> bool:
        return isinstance(self.state, Playground) and self.may_confine()

    def action_bowl(self) -> None:
        self.state.choose(Options(CURVES[0], hidden=()))

    def _nudge(self, across: int, up: int) -> None:
        if surface := self.survey.surface:
            self.survey.race_from(self.survey.start + NUDGE * (surface.high - surface.low) * (across, up))

    def _tick(self) -> None:
        self.survey.tick()
        for panel in (self.terrain, self.table, self.losses):
            panel.refresh()
        if self.survey.step == self.survey.last_step or not self.screen.is_active:
            self._rest()

    def _rest(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None

    def _wait(self, width: int, height: int) -> list[Line]:
        session = self.state.session
        if fault := (session and session.error) or self.survey.fault:
            return message(fault, width, height, "bad")
        return message(_SURVEYING if self.state.snapshot else STARTING, width, height)

    def _heading(self, width: int, height: int) -> list[Line]:
        session = self.state.session
        snapshot = self.state.snapshot
        surface = self.survey.surface
        if not (session and snapshot and surface):
            return []
        measured, learned = len(surface.examples), surface.learned_rows
        which = "all its" if measured == learned else f"{measured:,} of {learned:,}"
        title: Line = [(f" {cut(snapshot.dataset.name, 16)}  ", "bold bright")]
        title += [(snapshot.run.shape, "accent"), (f"  {surface.settings.loss} loss on {which} rows", "dim")]
        state: Line = [(f"epoch {snapshot.frame.epoch:,} ", "dim"), *badge(session), (" ", "text")]
        self.terrain.note = one_member(len(snapshot.frame.networks))
        explanation = _explanation(surface, self.survey.confined, snapshot.run.changed_by_hand)
        return [spread(title, state, width), *prose([explanation], width)]


def _explanation(surface: Surface, confined: bool, by_hand: bool) -> Line:
    if not surface.plane.is_slice:
        return [("Each spot is one choice of the two weights. Learning is the way downhill.", "text")]
    run = "a similar run" if by_hand else "the run" if surface.way.whole else "the run's beginning"
    share = math.floor(100 * surface.plane.share)
    held = "The three are put back on it after each step."
    return [
        (f"A slice of {len(surface.positions):,} dimensions", "bold warn"),
        (f": the plane where {run} moves most ({share}%). ", "text"),
        (held if confined else "A thin path has left it: you see its shadow.", "text"),
    ]
