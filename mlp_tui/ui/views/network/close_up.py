"""The chosen neuron: its sum, and the examples on the curve of its activation."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from textual.reactive import reactive

from mlp_tui.problem.dataset import Part
from mlp_tui.ui.paint.axes import Chart, Scale
from mlp_tui.ui.paint.lines import Line, cut, figure, message, width_of
from mlp_tui.ui.paint.look import class_mark, class_role
from mlp_tui.ui.views.gates.tiles import Neuron, name_of
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.map import Scene

if TYPE_CHECKING:
    from mlp_tui.insight.neuron import CloseUp

MOST_EXAMPLES = 200
_REMARKS = {"step": "its slope is taken as 1", "softmax": "the other sums count too"}


class NeuronChart(Canvas):
    scene: reactive[Scene | None] = reactive(None)
    chosen: reactive[Neuron] = reactive(Neuron(1, 0))

    def __init__(self) -> None:
        super().__init__("Neuron")

    def draw(self, width: int, height: int) -> list[Line]:
        if (scene := self.scene) is None or height < 5 or width < 12:
            return []
        from mlp_tui.insight.neuron import close_up

        network, layer = scene.networks[0], self.chosen.column - 1
        if not np.isfinite(network.parameters).all():
            self.title, self.legend = "Neuron", []
            return message("The weights have overflowed. Try a lower rate.", width, height, "bad")
        part = scene.marked.take(slice(None, None, len(scene.marked) // MOST_EXAMPLES + 1 | 1))
        seen = close_up(network, layer, self.chosen.number, part.inputs)
        activation = network.layers[layer].activation
        self.title = f"{name_of(scene, self.chosen)} = {activation}(z)"
        self.legend = [("━ output ", "good"), (" ─ slope", "violet")] if seen.curve else []
        self.legend += [("  ● examples", "text")] if width > 32 or not seen.curve else []
        remark = _REMARKS.get(activation) or f"mean slope {figure(float(seen.examples.slopes.mean()), 2)}"
        chart = self._chart(seen, part, len(scene.target.names), width - 1, height - 2)
        return [self._sum(scene, width), *chart.lines(), [(f" {remark}", "violet" if seen.curve else "dim")]]

    def _sum(self, scene: Scene, width: int) -> Line:
        """The neuron's sum z written out, with as many of its largest terms as fit."""
        column, number = self.chosen
        *weights, bias = scene.networks[0].matrix(column - 1)[:, number].tolist()
        start: Line = [(f" z = {figure(bias, 2)}", "text")]
        terms: dict[int, Line] = {}
        for source in np.argsort(-np.abs(weights)).tolist():
            weight = weights[source]
            name = cut(name_of(scene, Neuron(column - 1, source)), 10)
            sign, role = ("+", "orange") if weight > 0 else ("−", "blue")
            term: Line = [(f" {sign}{figure(abs(weight), 2)}", f"bold {role}"), (f"·{name}", "text")]
            room = width if len(terms) + 1 == len(weights) else width - len(" …")
            if sum(map(width_of, (start, term, *terms.values()))) > room:
                break
            terms[source] = term
        line = start + [span for source in sorted(terms) for span in terms[source]]
        return line if len(terms) == len(weights) else [*line, (" …", "dim")]

    def _chart(self, seen: CloseUp, part: Part, classes: int, width: int, height: int) -> Chart:
        curve, examples = seen.curve, seen.examples
        heights = [curve.outputs, curve.slopes] if curve else [0, 1]
        chart = Chart(Scale.around((curve or examples).sums, "z", 0.01), Scale.around(heights), width, height)
        chart.line([0, 0], [chart.y.low, chart.y.high], "line", thin=True)
        if curve:
            chart.line(curve.sums, curve.slopes, "violet")
            chart.thickness = max(2, chart.thickness)
            chart.line(curve.sums, curve.outputs, "good")
        # In their own order, so that where classes mix, neither hides all of the other.
        cells = chart.dots.cells(chart.x.shares(examples.sums), chart.y.shares(examples.outputs))
        for (column, row), label in zip(cells, part.labels.tolist(), strict=True):
            mark = class_mark(label) if classes > 2 or (classes and self.look.hueless) else "●"
            chart.dots.write(column, row, mark, f"bold {class_role(label) if classes else 'blue'}")
        return chart
