"""The options to vary, the chart, and the standings."""

import time
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.options import OPTIONS
from mlp_tui.ui.dialogs.simple import Prompt
from mlp_tui.ui.keys import key, pair
from mlp_tui.ui.paint.lines import Line, chips, cut, prose, spread, width_of
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.race import Race, Runner
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.views.base import OpenView, View
from mlp_tui.ui.views.race.standings import NARROW, Standings
from mlp_tui.ui.views.race.track import Track
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label

_TYPING = "Values, with commas between them. Two layers are written 64x32. Leave it empty for the usual ones."
_REMARKS = {
    "seed": "Each seed holds back other rows.",
    "members": "An ensemble's score is its members' own, without the gain from averaging.",
    "optimizer": "Each has its own usual rate, unless you set one.",
}


class Racing(View[Bench]):
    NAME = "race"
    KEY = "V"
    ABOUT = "Vary one option, or the seed, and watch the runs race"
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left", "right", "option", "vary", "Choose the option to vary"),
        key("enter", "adopt", "adopt", "Make the chosen run yours, with its options. At first, the leader"),
        *pair("up", "down", "choose", "choose", "Choose a run"),
        key("v", "type_values", "values", "Type the values to race"),
        key("r", "again", "again", "Start the race again"),
        key("s", "save", "save", "Keep the chosen run's very weights in a file of their own", footer=False),
        key("t", "test", "test", "Adopt the chosen run, and test it", footer=False),
    ]

    def __init__(self, bench: Bench) -> None:
        self.race = Race(bench)
        self.heading, self.track = Label(self._heading), Track(self.race)
        self.table = Standings(self.race)
        super().__init__(bench, self.heading, self.track, self.table)
        self._due = 0.0
        self._waiting: list[Session] = []

    @classmethod
    def objection(cls, state: Bench) -> str | None:
        if state.session or state.dataset or state.about_to_start:
            return None
        return "There is no data to race on yet."

    def opened(self) -> None:
        """The screen's own runs wait, and leave the cores to the race."""
        others = [each for each in self.state.sessions if each not in self.state.racers]
        self._waiting = [each for each in others if not each.worker.paused]
        for session in self._waiting:
            session.worker.steer(paused=True)
        self.race.show(True)

    def closed(self) -> None:
        self.race.show(False)
        for session in self._waiting:
            session.worker.steer(paused=session.stopped)

    def place(self, area: Region) -> Places:
        count = len(self.race.runners)
        heading, body = rows(area, 2, 1.0)
        if body.height < count + 14:  # Under the chart, the standings would flatten it.
            track, table = columns(body, 1.0, NARROW if count else 0)
        else:
            track, table = rows(body, 1.0, count + 2 if count else 0)
        return {self.heading: heading, self.track: track, self.table: table}

    def update(self, slow_too: bool) -> None:
        self.race.follow()
        if slow_too or time.monotonic() >= self._due:  # Each of the runs announces its own frames.
            self._due = time.monotonic() + 0.8 * self.state.period
            self.track.refresh()
            self.table.refresh()
        super().update(slow_too)

    def action_option(self, step: int) -> None:
        if self.race.option in (names := self.race.variable):
            self.race.vary(names[(names.index(self.race.option) + step) % len(names)])

    def action_choose(self, step: int) -> None:
        if chosen := self.race.chosen:
            standings = self.race.standings()
            self.race.pick(standings[(standings.index(chosen) + step) % len(standings)])

    def action_type_values(self) -> None:
        option = OPTIONS[self.race.option]
        present = ", ".join(
            runner.value.replace(",", "x" if option.name == "hidden" else "+") for runner in self.race.runners
        )

        def typed(text: str | None) -> None:
            if text is not None:
                self.race.vary(option.name, text.strip())

        self.app.push_screen(Prompt(option.label, present or self.race.typed, _TYPING), typed)

    def action_again(self) -> None:
        self.race.vary(self.race.option, self.race.typed)

    def action_save(self) -> None:
        if runner := self._sound_runner():
            runner.session.pin()

    def action_adopt(self) -> bool:
        if runner := self._sound_runner():
            self.race.adopt(runner)
            self.state.say(f"Your run is now the one with {runner.contender.label}.")
            self.post_message(OpenView("run"))
        return runner is not None

    async def action_test(self) -> None:
        if self.action_adopt():
            await self.run_action("screen.test")

    def _sound_runner(self) -> Runner | None:
        runner = self.race.chosen
        if runner and runner.session.snapshot and runner.session.state != "diverged":
            return runner
        self.state.say("Choose a run that has started and has not diverged.", "warning")
        return None

    def _heading(self, width: int, height: int) -> list[Line]:
        race = self.race
        names = race.variable if race.option in race.variable else [race.option]
        pace: Line = [(f"pace {self.state.pace.label} ", "dim")]
        labels = [OPTIONS[name].label.lower() for name in names]
        room = width - width_of(pace) - 6
        line: Line = [(" Vary ", "bold text")]
        line += chips(labels, names.index(race.option), lambda index: race.vary(names[index]), room)
        data = cut(race.comparison.dataset.name, 20) if race.comparison else ""
        remark = _REMARKS.get(race.option, "")
        if race.option == "seed" and not (race.comparison and race.comparison.validated):
            remark = ""
        about: Line = [
            (f"{data}  ", "bold bright"),
            (f"{OPTIONS[race.option].help} ", "text"),
            (remark, "dim"),
        ]
        return [spread(line, pace, width), *prose([about], width)]
