"""What a network, or each of its neurons, answers all over the plane."""

from collections.abc import Callable

import numpy as np
from textual import events
from textual.reactive import reactive

from mlp_tui.ui.lines import Line, centred, fitted, message, side_by_side
from mlp_tui.ui.look import CLASS_MARKS, CLASS_ROLES, LEVELS
from mlp_tui.ui.pictures import Marks, picture, signed_shares, to_levels
from mlp_tui.ui.screens.gates.plane import Plane
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.worker import Snapshot

MOST_POINTS = 600
FEW_POINTS = 80


class PlaneView(Canvas):
    snapshot: reactive[Snapshot | None] = reactive(None)
    chosen_slice = reactive(0)


class DecisionMap(PlaneView):
    held_out = reactive(False)  # Which examples are marked.
    cursor: reactive[tuple[float, float] | None] = reactive(None)  # As shares of the width and the height.

    def __init__(self, clicked: Callable[[float, float, bool], object]) -> None:
        super().__init__()
        self._clicked = clicked

    def on_mouse_down(self, event: events.MouseDown) -> None:
        width, height = self.outer_size
        other = event.button != 1 or event.ctrl or event.shift
        self._clicked((event.x + 0.5) / max(1, width), 1 - (event.y + 0.5) / max(1, height), other)

    def draw(self, width: int, height: int) -> list[Line]:
        if self.snapshot is None:
            return picture(
                self.look, to_levels(np.full((2 * height, width), 0.5)), "map", self._cursor(width, height)
            )
        run, frame = self.snapshot.run, self.snapshot.frame
        plane = Plane.of(run.dataset, self.chosen_slice)
        outputs = frame.network.predict(plane.grid(width, 2 * height))
        chances = run.model(frame).probabilities(outputs).reshape(2 * height, width, -1)
        marks = {**self._examples(plane, width, height), **self._cursor(width, height)}
        if chances.shape[2] == 2:
            return picture(self.look, to_levels(chances[..., 1]), "map", marks)
        bands = chances.argmax(axis=2) % len(CLASS_ROLES) * (LEVELS + 1)
        return picture(self.look, bands + to_levels(2 * chances.max(axis=2) - 1), "classes", marks)

    def _examples(self, plane: Plane, width: int, height: int) -> Marks:
        dataset = plane.dataset
        part = dataset.test if self.held_out else dataset.train
        rows = np.flatnonzero(plane.holds(part.inputs))
        rows = rows[:: len(rows) // min(MOST_POINTS, max(FEW_POINTS, width * height // 2)) + 1 | 1]
        marks = {}
        for cell, label in zip(
            plane.cells(part.inputs[rows], width, height), part.labels[rows].tolist(), strict=True
        ):
            role, mark = CLASS_ROLES[label % len(CLASS_ROLES)], CLASS_MARKS[label % len(CLASS_MARKS)]
            if dataset.kind == "gate":
                marks[cell] = (str(label) if len(dataset.classes) == 2 else mark), f"bold paper on {role}"
            else:
                marks[cell] = ("◦•"[label] if label < 2 and len(part) > FEW_POINTS else mark), f"bold {role}"
        return marks

    def _cursor(self, width: int, height: int) -> Marks:
        if self.cursor is None:
            return {}
        across, up = self.cursor
        return {
            (min(width - 1, int(across * width)), min(height - 1, int((1 - up) * height))): (
                "+",
                "bold paper on bright",
            )
        }


class NeuronMaps(PlaneView):
    """A small map for each hidden neuron. The last layer's carry the weight that the output gives them."""

    def draw(self, width: int, height: int) -> list[Line]:
        if self.snapshot is None:
            return []
        from mlp_engine.trace import layer_outputs

        network = self.snapshot.frame.network
        hidden = network.sizes[1:-1]
        if not hidden:
            return message("This network has no hidden layer.", width, height)
        side = next((side for side in range(16, 2, -1) if _height(hidden, side, width) <= height), 2)
        across = max(1, width // (2 * side + 1))
        grid = Plane.of(self.snapshot.run.dataset, self.chosen_slice).grid(2 * side, 2 * side)
        lines: list[Line] = []
        shown = 0
        for layer, outputs in enumerate(layer_outputs(network, grid)[:-1]):
            activation = network.layers[layer].activation
            onward = (
                network.matrix(layer + 1) if layer == len(hidden) - 1 and network.sizes[-1] == 1 else None
            )
            for first in range(0, hidden[layer], across):
                if len(lines) + side + 1 > height:
                    break
                tiles: list[list[Line]] = []
                for neuron in range(first, min(first + across, hidden[layer])):
                    values = outputs[:, neuron].reshape(2 * side, 2 * side)
                    shares = {"sigmoid": values, "step": values, "tanh": (values + 1) / 2}.get(activation)
                    name = f"h{neuron + 1}" if len(hidden) == 1 else f"{layer + 1}.{neuron + 1}"
                    weight = f" ×{onward[neuron, 0]:+.1f}" if onward is not None else ""
                    weight *= len(name + weight) <= 2 * side
                    levels = to_levels(signed_shares(values) if shares is None else shares)
                    tiles.append(
                        [*picture(self.look, levels, "map"), [(fitted(name + weight, 2 * side), "dim")]]
                    )
                lines += side_by_side(tiles, 2 * side + 1)
                shown += len(tiles)
        self.note = [(f"{shown} of {sum(hidden)}", "dim")] if shown < sum(hidden) else []
        return centred(lines, width + 1, height)


def _height(hidden: tuple[int, ...], side: int, width: int) -> int:
    across = width // (2 * side + 1)
    return sum(-(-size // across) * (side + 1) for size in hidden) if across else 10**6
