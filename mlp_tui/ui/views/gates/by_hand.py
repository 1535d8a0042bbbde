"""The perceptron's weights as dials, with its line and its rule spelled out."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Region

from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.paint.lines import Line, prose
from mlp_tui.ui.state.dials import Dial
from mlp_tui.ui.state.playground import Playground
from mlp_tui.ui.state.worker import Snapshot
from mlp_tui.ui.views.form import FormView
from mlp_tui.ui.views.gates.base import GatesView
from mlp_tui.ui.views.gates.learner import Learner
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.curves import Curves
from mlp_tui.ui.widgets.form import Form

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run

NUDGE = 0.1
RULE_ROWS = 16  # With its frame, and without the sums.
MOST_SUMS = 8  # Examples whose sums are written out.


class ByHand(GatesView, FormView[Playground]):
    NAME = "by hand"
    KEY = "p"
    ABOUT = "Set the perceptron's weights by hand, and see its line and its rule"

    def __init__(self, playground: Playground) -> None:
        self.perceptron = Learner(playground, "Perceptron")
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

    def place_body(self, area: Region) -> Places:
        left, right = columns(area, 1.0, min(area.width // 2, 64))
        dials = min(len(self._dials()), area.height // 3)
        form, below = rows(right, dials + (4 if area.height >= 19 else 2), 1.0)
        dataset = self.state.dataset
        for_rule = RULE_ROWS + (len(dataset.train) + 1 if dataset and _is_small_gate(dataset) else 0)
        tall = below.height >= for_rule + 7
        self.perceptron.with_curve = not tall
        rule, curve = rows(below, for_rule, 1.0) if tall else (below, Region())
        return {self.perceptron: left, self.form: form, self.rule: rule, self.curve: curve}

    def update(self, slow_too: bool) -> None:
        self.perceptron.show(self.state.rival, slow_too)
        self.curve.snapshot, self.curve.ghost = self.perceptron.curve.snapshot, self.perceptron.curve.ghost
        super().update(slow_too)

    def _weights(self) -> list[tuple[str, float]]:
        if (snapshot := self._snapshot) is None:
            return []
        names = (*snapshot.dataset.inputs.names, "bias")
        weights = snapshot.frame.network.matrix(0)[:, 0]
        return [(name, round(float(weight), 4) + 0.0) for name, weight in zip(names, weights, strict=True)]

    def _dials(self) -> list[Dial]:
        weights = self._weights()
        return [
            Dial(
                f"weight of {name}" if row < len(weights) - 1 else name,
                f"{weight:+.2f}".replace("-", "−"),
                "A weight turns the line." if row < len(weights) - 1 else "The bias slides the line.",
                partial(self._nudge, row),
                partial(self._enter, row),
                typed=f"{weight:g}",
            )
            for row, (name, weight) in enumerate(weights)
        ]

    def _nudge(self, row: int, step: int) -> None:
        """Adds to the trainer's weight, not the one on show, so that quick presses all count."""
        self._move(row, lambda weight: weight + step * NUDGE)

    def _enter(self, row: int, text: str) -> None:
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) < 1e9:
            raise MlpError(f"{text!r} is not a number below a billion.")
        self._move(row, lambda _: value)

    def _move(self, row: int, moved: Callable[[float], float]) -> None:
        def order(run: Run) -> None:
            weights = run.trainer.network.matrix(0)
            weights[row, 0] = round(moved(float(weights[row, 0])), 4)
            run.changed_by_hand = True

        if rival := self.state.rival:
            rival.worker.steer(paused=True)
            rival.worker.send(order)

    def _rule(self, width: int, height: int) -> list[Line]:
        if (snapshot := self._snapshot) is None:
            return []
        names, weights = zip(*self._weights(), strict=True)
        classes = snapshot.dataset.classes
        total = _spelled_sum(weights, [f" {name}" for name in names[:-1]])
        blocks: list[list[Line]] = [[[("It answers", "dim")], [(total, "bold bright")]]]
        if classes:
            says = f"It says {classes[1] if len(classes) == 2 else 1} where"
            blocks = [[_verdict(snapshot)], [[(says, "dim")], [(f"{total} > 0", "bold bright")]]]
        rule: list[Line] = [
            [("The rule, for each example:", "dim")],
            [("w += rate × (want − got) × input", "text")],
            [("bias += rate × (want − got)", "text")],
        ]
        parts = [prose(block, width) for block in (*blocks, rule, _last_step(snapshot))]
        # Room is kept for the longest last step, so that the sums do not come and go.
        spare = height - sum(len(part) + 1 for part in parts[:-1]) - 4
        if 0 < len(sums := prose(_sums(snapshot, weights), width)) <= spare:
            parts.insert(len(blocks), sums)
        gap: list[Line] = [[]] if sum(map(len, parts)) + len(parts) - 1 <= height else []
        lines = [line for part in parts for line in gap + part]
        return lines[-height:] if gap else lines


def _spelled_sum(weights: Sequence[float], factors: Sequence[str]) -> str:
    """The last weight is the bias, which has no factor."""
    terms = zip(weights, [*factors, ""], strict=True)
    text = " ".join(f"{'−' if weight < 0 else '+'} {abs(weight):.2f}{factor}" for weight, factor in terms)
    return text.removeprefix("+ ")


def _is_small_gate(dataset: Dataset) -> bool:
    return dataset.kind == "gate" and len(dataset.classes) == 2 and len(dataset.train) <= MOST_SUMS


def _sums(snapshot: Snapshot, weights: Sequence[float]) -> list[Line]:
    """A small gate's examples, each worked through."""
    dataset, train = snapshot.dataset, snapshot.dataset.train
    if not _is_small_gate(dataset):
        return []
    guesses = dataset.target.guesses(snapshot.frame.network.predict(train.inputs))
    lines: list[Line] = []
    for inputs, label, guess in zip(train.inputs, train.labels, guesses, strict=True):
        total = round(float(inputs @ weights[:-1] + weights[-1]), 4) + 0.0
        lines.append(
            [
                (f"{_spelled_sum(weights, [f'×{value:g}' for value in inputs])} = ", "text"),
                (f"{total: .2f}".replace("-", "−"), "bold bright"),
                (f" → {guess} ", "text"),
                ("✓", "bold good") if guess == label else ("✗", "bold bad"),
            ]
        )
    return lines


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
