"""The stepper: where we are, the diagram, the chosen neuron's weights, and the formula."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import BindingType
from textual.geometry import Region

from mlp_tui.ui.keys import pair
from mlp_tui.ui.paint.lines import (
    Line,
    airy,
    figure,
    fitted,
    indented,
    linked,
    message,
    spread,
    window,
    wrapped,
)
from mlp_tui.ui.state.background import tell
from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.walk import PHASES, Spot, Walk
from mlp_tui.ui.views.base import View
from mlp_tui.ui.views.stepper.diagram import diagram
from mlp_tui.ui.views.stepper.formulas import formulas, meaning
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label
from mlp_tui.ui.widgets.status import one_member

_WAITING = "Working out the numbers. The first time, this compiles the engine in double precision."
_WORKED_OUT = {"gradients": ("gradient", "check"), "update": ("new",)}  # Columns that a quiz covers.
_DIVERGED = "The network has diverged. Press ← to look back, or r to start again."


class Stepper(View[Bench]):
    NAME = "stepper"
    KEY = "b"
    ABOUT = "Backpropagation step by step, with the engine's own numbers"
    RETURNS = True
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("left,comma", "right,full_stop,space", "step", "step", "The step before; the next one"),
        *pair("up", "down", "neuron", "neuron", "Choose the neuron"),
        *pair("shift+tab", "tab", "weight", "weight", "Choose one of its weights"),
    ]

    def __init__(self, bench: Bench) -> None:
        self.trail, self.diagram = Label(self._trail), Label(self._diagram, "Network")
        self.weights, self.formula = Label(self._weights, "Weights"), Label(self._formula, "Formula")
        super().__init__(bench, self.trail, self.diagram, self.weights, self.formula)
        self.walk: Walk | None = None

    @classmethod
    def objection(cls, state: Bench) -> str | None:
        if state.session is None and not state.about_to_start:
            return "There is no run to step through yet."
        if (snapshot := state.snapshot) and (
            snapshot.frame.settings.batch_size > 1 or snapshot.frame.settings.augment
        ):
            return "The stepper follows one plain example. Set the batch size to 1, without distortion."
        return None

    @property
    def spot(self) -> Spot | None:
        return self.walk.spot if self.walk else None

    def opened(self) -> None:
        self.state.held = True
        self.state.pause()

    def closed(self) -> None:
        self.state.held, self.walk = False, None

    def update(self, slow_too: bool) -> None:
        session = self.state.session
        if session is None or session.snapshot is None:
            self.walk = None
        elif self.state.held and (self.walk is None or self.walk.session is not session):
            self.walk = Walk(session, partial(tell, self.app, self.redraw))
        self.redraw()

    def place(self, area: Region) -> Places:
        if area.height >= 30 and area.width >= 118:
            trail, network, below = rows(area, 1, 1.0, 11)
            formula, weights = columns(below, 1.0, min(56, area.width // 3))
        else:
            trail, above, formula = rows(area, 1, 1.0, 6 if area.height < 20 else 7)
            network, weights = columns(above, 1.0, min(56, max(34, area.width * 2 // 5 + 6)))
        return {self.trail: trail, self.diagram: network, self.weights: weights, self.formula: formula}

    def action_step(self, by: int) -> None:
        self._do(Walk.step, by)

    def action_neuron(self, by: int) -> None:
        self._do(Walk.turn_neuron, by)

    def action_weight(self, by: int) -> None:
        self._do(Walk.turn_source, by)

    def _do(self, move: Callable[..., None], *details: object) -> None:
        if self.walk:
            move(self.walk, *details)
            self.redraw()

    def _trail(self, width: int, height: int) -> list[Line]:
        if (walk := self.walk) is None:
            return []
        line: Line = []
        for phase in PHASES:
            role = "bold paper on warn" if phase == walk.phase else "dim"
            line.append(("›" if line else " ", "line"))
            line += linked([(f" {phase} ", role)], partial(self._do, Walk.go_to, phase))
        if (visit := walk.visit) is None:
            return [line]
        epoch = "a copy, trained" if visit.on_a_copy else f"epoch {visit.epoch + 1:,}"
        return [spread(line, [(f"{epoch} · example {visit.position + 1:,} ", "dim")], width)]

    def _diagram(self, width: int, height: int) -> list[Line]:
        if (spot := self.spot) is None:
            return message(_DIVERGED if self.walk and self.walk.diverged else _WAITING, width, height)
        self.diagram.title = f"Network {'-'.join(map(str, spot.trace.network.sizes))}"
        unknown = spot.phase == "forward" or (spot.phase == "loss" and spot.covered)
        self.diagram.note = [] if unknown else [(f"E = {figure(spot.trace.error)}", "warn")]
        members = len(self.state.snapshot.frame.networks) if self.state.snapshot else 1
        self.diagram.legend = one_member(members) or [
            ("weights: ", "dim"),
            ("+ ", "orange"),
            ("− ", "blue"),
            ("chosen", "bright"),
        ]
        return diagram(spot, width, height, partial(self._do, Walk.choose))

    def _formula(self, width: int, height: int) -> list[Line]:
        if (spot := self.spot) is None:
            return []
        self.formula.title = (
            "Loss" if spot.phase == "loss" else f"{spot.phase.title()}, layer {spot.layer + 1}"
        )
        self.formula.note = [("→ uncovers the result", "warn")] if spot.covered else []
        lines = formulas(spot, width - 2)
        words = wrapped([(meaning(spot), "text")], width - 2)
        spare = height - len(lines) - len(words)
        if spare < 0:
            return indented(lines)
        return indented([*[[]] * ((spare - 1) // 2), *words, *[[]] * min(1, spare), *lines])

    def _weights(self, width: int, height: int) -> list[Line]:
        if (spot := self.spot) is None:
            return []
        table = _table(spot)
        if spot.covered:
            for name in _WORKED_OUT.get(spot.phase, ()):
                del table.columns[name]
        self.weights.title = table.title
        side = 6 if width < 46 else 10
        each = min(14, (width - side - 1) // len(table.columns))
        lines: list[Line] = [
            [(" " * side + "".join(fitted(name, each, right=True) for name in table.columns), "dim")]
        ]
        for row in window(table.length, height - 1, table.chosen or 0):
            cells = (
                fitted(_within(cell(row), each - 1), each, right=True) for cell in table.columns.values()
            )
            text = fitted(f" {spot.short_name(table.layer, row, side - 1)}", side) + "".join(cells) + " "
            line: Line = [(text, "bold paper on accent" if row == table.chosen else "text")]
            choice = (
                (Walk.choose_source, row) if table.layer < spot.layer else (Walk.choose, table.layer, row)
            )
            lines.append(linked(line, partial(self._do, *choice)))
        return airy(lines, height)


class Table(NamedTuple):
    title: str
    layer: int  # The one whose neurons the rows are.
    chosen: int | None
    length: int
    columns: dict[str, Callable[[int], float]]


def _within(value: float, width: int) -> str:
    spellings = (figure(value, digits) for digits in (4, 3, 2, 1))
    return next((text for text in spellings if len(text) <= width), f"{value:.0e}")


def _table(spot: Spot) -> Table:
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    name = spot.name(layer, neuron)
    if spot.phase in ("loss", "deltas") and spot.at_output:
        outputs = trace.outputs[-1]
        targets = trace.targets[: len(trace.outputs[-1])]
        return Table(
            "Outputs",
            layer,
            neuron,
            len(outputs),
            {"a": outputs.item, "target y": targets.item, "a − y": (outputs - targets).item},
        )
    if spot.phase == "deltas":
        onward = trace.network.matrix(layer + 1)[neuron]
        deltas = trace.deltas[layer + 1]
        return Table(
            f"Out of {name}",
            layer + 1,
            None,
            len(onward),
            {"weight": onward.item, "its δ": deltas.item, "product": (onward * deltas).item},
        )
    inputs = trace.before(layer)
    weights = trace.network.matrix(layer)[:, neuron]
    gradient = trace.gradients[layer][:, neuron].item
    by_phase: dict[str, dict[str, Callable[[int], float]]] = {
        "forward": {"input": inputs.item, "weight": weights.item, "product": (inputs * weights).item},
        "gradients": {
            "input": inputs.item,
            "gradient": gradient,
            "check": lambda row: trace.finite_difference(layer, row, neuron),
        },
        "update": {"weight": weights.item, "gradient": gradient, "new": trace.updated[layer][:, neuron].item},
    }
    return Table(f"Into {name}", layer - 1, spot.source, len(inputs), by_phase[spot.phase])
