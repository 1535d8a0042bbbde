"""The stepper's view: where we are, the diagram, the chosen neuron's weights, and the formula."""

from collections.abc import Callable

from textual.geometry import Region

from mlp_tui.ui.lines import Line, fitted, message, spread, window, wrapped
from mlp_tui.ui.screens.stepper.diagram import diagram
from mlp_tui.ui.screens.stepper.formulas import figure, formulas, meaning
from mlp_tui.ui.screens.stepper.walk import PHASES, Spot, Walk
from mlp_tui.ui.widgets.board import Places, columns, rows
from mlp_tui.ui.widgets.canvas import Label

_WAITING = "Working out the numbers. The first time, this compiles the engine in double precision."
_OVER = "The run is over. Press ← to look back, or r to start again."


class StepperPanels:
    def __init__(self) -> None:
        self.walk: Walk | None = None
        self.trail = Label(self._trail)
        self.diagram = Label(self._diagram, "Network")
        self.weights = Label(self._with_spot(self._weights), "")
        self.formula = Label(self._with_spot(self._formula), "")
        self.all = [self.trail, self.diagram, self.weights, self.formula]

    def place(self, area: Region) -> Places:
        trail, middle, formula = rows(area, 1, 1.0, 6 if area.height < 20 else 7 if area.height < 30 else 9)
        network, weights = columns(middle, 1.0, min(56, max(34, area.width * 2 // 5 + 6)))
        return {self.trail: trail, self.diagram: network, self.weights: weights, self.formula: formula}

    def refresh(self) -> None:
        for panel in self.all:
            panel.refresh()

    def _with_spot(self, draw: Callable[[Spot, int, int], list[Line]]) -> Callable[[int, int], list[Line]]:
        return lambda width, height: (
            draw(spot, width, height) if (spot := self.walk and self.walk.spot) else []
        )

    def _trail(self, width: int, height: int) -> list[Line]:
        if self.walk is None:
            return []
        now = self.walk.steps[self.walk.position % len(self.walk.steps)][0]
        line: Line = []
        for phase in PHASES:
            line += [
                ("›" if line else " ", "line"),
                (f" {phase} ", "bold paper on warn" if phase == now else "dim"),
            ]
        place = self.walk.place
        return [
            spread(
                line, [(f"epoch {place[0] + 1:,} · example {place[1] + 1:,} ", "dim")] if place else [], width
            )
        ]

    def _diagram(self, width: int, height: int) -> list[Line]:
        if spot := self.walk and self.walk.spot:
            self.diagram.title = f"Network {'-'.join(map(str, spot.trace.network.sizes))}"
            self.diagram.note = (
                [] if spot.phase == "forward" else [(f"E = {figure(spot.trace.error)}", "warn")]
            )
            return diagram(spot, width, height)
        return message(_OVER if self.walk and self.walk.last is not None else _WAITING, width, height)

    def _formula(self, spot: Spot, width: int, height: int) -> list[Line]:
        self.formula.title = (
            f"{spot.phase.title()}, layer {spot.layer + 1}" if spot.phase != "loss" else "Loss"
        )
        lines = formulas(spot, width - 2)
        words = wrapped([(meaning(spot), "text")], width - 2)
        gap: list[Line] = [[]] * (height > len(lines) + len(words))
        return [
            [(" ", "text"), *line]
            for line in (words + gap + lines if len(lines + words) <= height else lines)
        ]

    def _weights(self, spot: Spot, width: int, height: int) -> list[Line]:
        title, side, chosen, count, cells = _table(spot)
        self.weights.title = title
        each = min(14, (width - 7) // len(cells))
        digits = 4 if each > 9 else 3
        lines: list[Line] = [[(" " * 6 + "".join(fitted(name, each, right=True) for name in cells), "dim")]]
        for row in window(count, height - 1, chosen or 0):
            text = "".join(
                " " + fitted(_within(cell(row), digits, each - 1), each - 1, right=True)
                for cell in cells.values()
            )
            role = "bold paper on accent" if row == chosen else "text"
            lines.append([(fitted(f" {spot.name(side, row)}", 6) + text + " ", role)])
        return lines


def _within(value: float, digits: int, width: int) -> str:
    return next(
        (text for count in range(digits, 0, -1) if len(text := figure(value, count)) <= width), f"{value:.0e}"
    )


def _table(spot: Spot) -> tuple[str, int, int | None, int, dict[str, Callable[[int], float]]]:
    """A title, the layer that the rows name, the chosen row, how many there are, and the columns."""
    trace, layer, neuron = spot.trace, spot.layer, spot.neuron
    name = spot.name(layer, neuron)
    if spot.phase in ("loss", "deltas") and spot.at_output:
        outputs, targets = trace.outputs[-1], trace.targets
        cells = {"a": outputs.item, "target y": targets.item, "a − y": (outputs - targets).item}
        return "Outputs", layer, neuron, len(outputs), dict(cells)
    if spot.phase == "deltas":
        onward, deltas = trace.network.matrix(layer + 1)[neuron], trace.deltas[layer + 1]
        cells = {"weight": onward.item, "its δ": deltas.item, "product": (onward * deltas).item}
        return f"Out of {name}", layer + 1, None, len(onward), dict(cells)
    inputs, weights = trace.before(layer), trace.network.matrix(layer)[:, neuron]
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
    return f"Into {name}", layer - 1, spot.source, len(inputs), by_phase[spot.phase]
