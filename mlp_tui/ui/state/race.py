"""A race: runs that differ in one option. Each is an ordinary session, so it is paced and kept as any is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Options
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.pace import STEADY, USUAL_STEADY
from mlp_tui.ui.state.playground import OWN_POINTS, Playground
from mlp_tui.ui.state.session import Session

if TYPE_CHECKING:
    from mlp_tui.runs.comparison import Comparison, Contender
    from mlp_tui.runs.run import Run

LONGEST_SECONDS = 30  # At the usual pace on Train. A longer race is sped up.


@dataclass(frozen=True, eq=False)
class Runner:
    lane: int
    contender: Contender
    session: Session

    @property
    def value(self) -> str:
        ((name, value),) = self.contender.varied.items()
        return OPTIONS[name].kind.spell(value)


class Race:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._queue = bench, bench.queue()
        self._asked: object = None  # All that the present race depends on.
        self._wanted = False  # Whether its view is open.
        self._at_the_start = False  # While the runs wait for the slowest to be ready.
        self.option, self.typed = "rate", ""
        self.variable: list[str] = []  # The options that can be varied on this data.
        self.comparison: Comparison | None = None
        self.runners: list[Runner] = []
        self.fault = ""
        self._picked: Runner | None = None

    @property
    def chosen(self) -> Runner | None:
        """The leader, until the user picks another."""
        return self._picked if self._picked in self.runners else next(iter(self.standings()), None)

    def pick(self, runner: Runner) -> None:
        self._picked = runner
        self._bench.changed()

    def follow(self) -> None:
        """Start again if anything that was asked has changed, and let them go once all are ready."""
        bench = self._bench
        points = bench.points if isinstance(bench, Playground) else ()
        asked = bench.options, points, self.option, self.typed
        if asked != self._asked or len(self.runners) != len(bench.racers):  # The bench has left them.
            self._end()
            self._asked = asked
            work = partial(self._line_up, bench.options, self.option, self.typed)
            self._queue.ask(work, partial(self._start, asked))
        elif self._at_the_start and all(each.snapshot or each.error for each in bench.racers):
            self._at_the_start = False
            self._quicken()
            self.show(True)

    def show(self, wanted: bool) -> None:
        """Out of sight it stands still, whatever is done to the other runs."""
        self._wanted = wanted
        for session in self._bench.racers:
            session.stopped = not wanted
            session.worker.steer(paused=self._at_the_start or not wanted)

    def vary(self, option: str, typed: str = "") -> None:
        self.option, self.typed, self._asked = option, typed, None
        self._bench.changed()

    def standings(self) -> list[Runner]:
        """The leader first. Any that could not start come last."""
        if self.comparison is None:
            return []
        for runner in self.runners:
            if snapshot := runner.session.snapshot:
                self.comparison.enter(runner.contender, snapshot.frame)
        places = {contender: place for place, contender in enumerate(self.comparison.ranked())}
        return sorted(self.runners, key=lambda runner: places.get(runner.contender, len(places)))

    def adopt(self, runner: Runner) -> None:
        runner.session.worker.share = 1
        self._bench.adopt(runner.session)
        self._end()

    def _end(self) -> None:
        for session in self._bench.racers:
            session.leave(for_another=True)
        self._bench.racers = []
        self.runners = []
        self.comparison = None
        self._asked, self._at_the_start, self.fault = None, False, ""

    def _line_up(self, options: Options, name: str, typed: str) -> tuple[list[str], Comparison | str]:
        from mlp_tui.insight.race import line_up, variable_options

        variable: list[str] = []
        try:
            dataset = self._bench.data_for(options)
            variable = variable_options(options, dataset)
            return variable, line_up(options, dataset, name, typed)
        except MlpError as error:
            return variable, str(error)

    def _start(self, asked: object, outcome: tuple[list[str], Comparison | str]) -> None:
        if asked is not self._asked:
            return
        bench, (self.variable, comparison) = self._bench, outcome
        if self.variable and self.option not in self.variable:
            self.vary(self.variable[0])
        elif isinstance(comparison, str):
            self.fault = comparison
        else:
            from mlp_engine import threads

            cores = max(1, threads.available() - 1)  # One is left for drawing.
            for lane, contender in enumerate(comparison.contenders):
                build = partial(_build, contender.options, comparison.dataset)
                session = bench.launch(contender.options, build, None, True, bench.saver.store.follow)
                session.worker.share = min(1, cores / len(comparison.contenders))
                self.runners.append(Runner(lane, contender, session))
            bench.racers = [runner.session for runner in self.runners]
            self.comparison, self._at_the_start = comparison, True
            self.show(self._wanted)
        bench.changed()

    def _quicken(self) -> None:
        """Raise the usual pace if the race would be tedious at it."""
        frames = [each.snapshot.frame for each in self._bench.racers if each.snapshot]
        examples = max((frame.epoch_size * frame.settings.epochs for frame in frames), default=0)
        if self._bench.pace == USUAL_STEADY and examples > LONGEST_SECONDS * USUAL_STEADY.speed:
            self._bench.set_pace(next(pace for pace in STEADY if examples <= LONGEST_SECONDS * pace.speed))


def _build(options: Options, dataset: Dataset) -> Run:
    from mlp_tui.runs.run import Run

    run = Run(options, dataset)
    run.changed_by_hand = options.data == OWN_POINTS  # No command repeats a run on those.
    return run
