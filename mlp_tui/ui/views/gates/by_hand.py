"""The perceptron's weights as dials, with its line and its rule spelled out."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Region

from mlp_tui.errors import MlpError
from mlp_tui.ui.paint.lines import Line, prose
from mlp_tui.ui.state.dials import Dial
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.views.form import FormView
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.form import Form

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run

NUDGE = 0.1


class ByHand(GatesView, FormView[Playground]):
    NAME, KEY, ABOUT = "by hand", "p", "Set the perceptron's weights by hand, and see its line and its rule"

    def __init__(self, playground: Playground) -> None:
        self.perceptron = Learner("Perceptron")
        self.form = Form("By hand", self._dials, playground.complain)
        self.rule = Label(self._rule, "The line and the rule")
        self.curve = Curves()
        super().__init__(playground, self.perceptron, self.form, self.rule, self.curve)
        self.heading.sentence = "Turn the weights until the line fits the examples, or press . for the rule."

    @property
    def _snapshot(self) -> Snapshot | None:
        return self.state.rival and self.state.rival.snapshot

    def opened(self) -> None:
        self.state.held = self.state.rival_in_hand = True
        self.state.pause()
        if (snapshot := self._snapshot) and snapshot.frame.seen and not snapshot.run.changed_by_hand:
            self.state.restart_rival(paused=True)

    def closed(self) -> None:
        self.state.held = self.state.rival_in_hand = False

    def place_columns(self, left: Region, right: Region) -> Places:
        dials = min(len(self._dials()), right.height // 3)
        tall = right.height >= 32
        self.perceptron.with_curve = not tall
        form, rule, curve = rows(
            right, dials + (4 if right.height >= 19 else 2), *((17, 1.0) if tall else (1.0, 0))
        )
        return {self.perceptron: left, self.form: form, self.rule: rule, self.curve: curve}

    def update(self, slow_too: bool) -> None:
        self.perceptron.show(self.state.rival, self.state.flips, slow_too)
        self.curve.snapshot = self.perceptron.curve.snapshot
        super().update(slow_too)

    def _weights(self) -> list[tuple[str, float]]:
        if (snapshot := self._snapshot) is None:
            return []
        names, weights = (*snapshot.dataset.inputs.names, "bias"), snapshot.frame.network.matrix(0)[:, 0]
        return [(name, round(float(weight), 4) + 0.0) for name, weight in zip(names, weights, strict=True)]

    def _dials(self) -> list[Dial]:
        weights = self._weights()
        return [
            Dial(
                f"weight of {name}" if row < len(weights) - 1 else name,
                f"{weight:+.2f}",
                "A weight turns the line." if row < len(weights) - 1 else "The bias slides the line.",
                partial(self._nudge, row),
                partial(self._enter, row),
                typed=f"{weight:g}",
            )
            for row, (name, weight) in enumerate(weights)
        ]

    def _nudge(self, row: int, step: int) -> None:
        """On the trainer's own weight, so that keys pressed faster than frames arrive all count."""
        self._move(row, step * NUDGE, kept=1)

    def _enter(self, row: int, text: str) -> None:
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) < 1e9:
            raise MlpError(f"{text!r} is not a number below a billion.")
        self._move(row, value, kept=0)

    def _move(self, row: int, amount: float, kept: int) -> None:
        def order(run: Run) -> None:
            weights = run.trainer.network.matrix(0)
            weights[row, 0] = round(kept * float(weights[row, 0]) + amount, 4)
            run.changed_by_hand = True

        if rival := self.state.rival:
            rival.worker.steer(paused=True)
            rival.worker.send(order)

    def _rule(self, width: int, height: int) -> list[Line]:
        if (snapshot := self._snapshot) is None:
            return []
        *weights, (_, bias) = self._weights()
        terms = [(f" {name}", weight) for name, weight in weights] + [("", bias)]
        total = " ".join(f"{'−' if w < 0 else '+'} {abs(w):.2f}{name}" for name, w in terms).removeprefix(
            "+ "
        )
        blocks: list[list[Line]] = [[[("It answers", "dim")], [(total, "bold bright")]]]
        if snapshot.dataset.classes:
            blocks = [
                [_verdict(snapshot)],
                [[("It says 1 on one side of the line", "dim")], [(f"{total} = 0", "bold bright")]],
            ]
        rule: list[Line] = [
            [("w += rate × (want − got) × input", "text")],
            [("bias += rate × (want − got)", "text")],
        ]
        blocks += [[[("The rule, for each example:", "dim")], *rule], _last_step(snapshot)]
        parts = [prose(block, width) for block in blocks]
        gap: list[Line] = [[]] if sum(map(len, parts)) + len(parts) <= height else []
        return [line for part in parts for line in gap + part]


def _verdict(snapshot: Snapshot) -> Line:
    train, target = snapshot.dataset.train, snapshot.dataset.target
    right = int((target.guesses(snapshot.frame.network.predict(train.inputs)) == train.labels).sum())
    if right == len(train):
        return [(f"✓ Solved: {right} of {len(train)} right", "bold good")]
    return [(f"{right} of {len(train)} right", "bold warn")]


def _last_step(snapshot: Snapshot) -> list[Line]:
    frame, seen = snapshot.frame, snapshot.frame.glimpse
    if seen is None or len(snapshot.dataset.classes) != 2 or len(seen.outputs) != 1:
        return [[("Press . to let the rule try one.", "dim")]]
    inputs = ", ".join(f"{value:.2g}" for value in seen.inputs)
    last: Line = [(f"Last: ({inputs}) wants {seen.label}, got {seen.guess}.", "dim")]
    if seen.label == seen.guess:
        return [last, [("Right, so nothing moved.", "good")]]
    step = f"{frame.settings.rate:g} × ({seen.label} − {seen.guess})"
    return [last, [(f"w += {step} × ({inputs})", "accent")], [(f"bias += {step}", "accent")]]
