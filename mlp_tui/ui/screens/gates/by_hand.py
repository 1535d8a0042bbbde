"""The perceptron's weights as dials, with its line and its rule spelled out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Region

from mlp_tui.readers.names import input_names
from mlp_tui.ui.lines import Line, wrapped
from mlp_tui.ui.screens.tuning import number
from mlp_tui.ui.session import Session
from mlp_tui.ui.widgets.board import Places, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.dials import Dial, Dials

if TYPE_CHECKING:
    from mlp_tui.runs.run import Run

NUDGE = 0.1


class ByHand:
    def __init__(self, session: Callable[[], Session | None]) -> None:
        self._session = session
        self.dials, self.rule = Dials("By hand", self._dials), Label(self._rule, "The line and the rule")
        self.all = [self.dials, self.rule]

    def place(self, area: Region) -> Places:
        dials, rule = rows(area, min(len(self._dials()), area.height // 3) + 2, 1.0)
        return {self.dials: dials, self.rule: rule}

    def refresh(self) -> None:
        self.dials.refresh()
        self.rule.refresh()

    def _weights(self) -> dict[str, float]:
        if not (snapshot := (session := self._session()) and session.snapshot):
            return {}
        dataset = snapshot.run.dataset
        names = [*input_names(dataset.features, dataset.extra_inputs), "bias"]
        return {
            name: round(float(w), 4) + 0.0
            for name, w in zip(names, snapshot.frame.network.matrix(0)[:, 0], strict=True)
        }

    def _dials(self) -> list[Dial]:
        return [
            Dial(
                name if name == "bias" else f"weight of {name}",
                weight,
                (weight - NUDGE, weight + NUDGE),
                partial(self._move, row, weight),
                show="{:+.2f}".format,
                parse=number,
            )
            for row, (name, weight) in enumerate(self._weights().items())
        ]

    def _move(self, row: int, shown: float, wanted: float) -> None:
        """By the difference, so that keys pressed faster than frames arrive all count."""

        def order(run: Run) -> None:
            weights = run.trainer.network.matrix(0)
            weights[row, 0] = round(float(weights[row, 0]) + wanted - shown, 4)
            run.changed_by_hand = True

        if session := self._session():
            session.worker.steer(paused=True)
            session.worker.send(order)

    def _rule(self, width: int, height: int) -> list[Line]:
        if not (snapshot := (session := self._session()) and session.snapshot):
            return []
        frame, dataset = snapshot.frame, snapshot.run.dataset
        terms = (
            f"{'−' if w < 0 else '+'} {abs(w):.2f}{'' if name == 'bias' else ' ' + name}"
            for name, w in self._weights().items()
        )
        total = " ".join(terms).removeprefix("+ ")
        right = int(
            (
                frame.network.answer(dataset.train.inputs, len(dataset.classes))[0] == dataset.train.labels
            ).sum()
        )
        solved = right == len(dataset.train)
        blocks: list[list[Line]] = [
            [
                [
                    (
                        f"{'✓ Solved: ' * solved}{right} of {len(dataset.train)} right",
                        "bold good" if solved else "bold warn",
                    )
                ]
            ],
            [[("It says 1 on one side of the line", "dim")], [(f"{total} = 0", "bold bright")]],
            [[("The rule, for each example:", "dim")], [("w += rate × (want − got) × input", "text")]],
        ]
        if (seen := frame.glimpse) is not None and len(seen.outputs) == 1:
            inputs = ", ".join(f"{value:.2g}" for value in seen.inputs)
            move = f"w += {frame.settings.rate:g} × ({seen.label} − {seen.guess}) × ({inputs})"
            last: Line = (
                [(move, "accent")] if seen.label != seen.guess else [("Right, so nothing moved.", "good")]
            )
            blocks.append([[(f"Last: ({inputs}) wants {seen.label}, got {seen.guess}.", "dim")], last])
        else:
            blocks.append([[("Press . to let the rule try one.", "dim")]])
        parts = [[piece for line in block for piece in wrapped(line, width - 2)] for block in blocks]
        gap: list[Line] = [[]] * (sum(map(len, parts)) + len(parts) <= height)
        return [[(" ", "text"), *line] for part in parts for line in gap + part]
