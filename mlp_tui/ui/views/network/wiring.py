"""The diagram: a column of small maps for each layer, and the wires between them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from textual.reactive import reactive

from mlp_tui.ui.paint.dots import Dots, card
from mlp_tui.ui.paint.lines import Line, cut, linked, padded, window
from mlp_tui.ui.paint.pictures import picture, to_levels
from mlp_tui.ui.paint.tints import tint
from mlp_tui.ui.views.gates.tiles import Neuron, name_of, signed_outputs
from mlp_tui.ui.widgets.canvas import Canvas
from mlp_tui.ui.widgets.map import Scene
from mlp_tui.ui.widgets.status import one_member

if TYPE_CHECKING:
    from mlp_engine.network import Network

LEAST_SIDE, LEAST_GAP = 2, 5  # Rows of a map, and cells between two columns.
MOST_WIRES = 24  # Between two layers, beside those of the chosen neuron. More would be a blur.
_ALONG = np.linspace(0, 1, 14)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)  # A wire leaves and arrives level.


@dataclass(frozen=True)
class Stack:
    """Where a layer's maps go. Each is `side` rows high, and has its name in the row below."""

    column: int
    side: int
    tops: dict[int, int]  # For each neuron that has room.

    @classmethod
    def fitting(cls, column: int, size: int, largest: int, height: int, chosen: Neuron) -> Stack:
        side = min(largest, height // size - 1)
        if side < LEAST_SIDE:  # It has to scroll anyway, so a few maps may as well be legible.
            side = max(LEAST_SIDE, min(largest, height // 9))
        room = max(1, height // (side + 1))
        shown = window(size, room, chosen.number if chosen.column == column else 0)
        pitch = min(height // len(shown), 2 * side + 2)
        first = (height - pitch * (len(shown) - 1) - side - 1) // 2
        return cls(column, side, {number: first + row * pitch for row, number in enumerate(shown)})

    @property
    def width(self) -> int:
        return 2 * self.side + 2

    def socket(self, number: int, other: Stack, its_number: int) -> float:
        """The row where a wire meets a map. Wires fan out along its edge, so that each can be followed."""
        order = (its_number - min(other.tops) + 0.5) / len(other.tops)
        return self.tops[number] + self.side * (0.15 + 0.7 * order)


class Wiring(Canvas):
    scene: reactive[Scene | None] = reactive(None)
    chosen: reactive[Neuron] = reactive(Neuron(1, 0))

    def __init__(self, choose: Callable[[Neuron], object]) -> None:
        super().__init__("Neurons and weights")
        self._choose = choose
        self.status: Line = []  # Of the run.
        self.shows_status = False  # Only if no other panel does.

    def draw(self, width: int, height: int) -> list[Line]:
        if (scene := self.scene) is None or height < 4 or width < 20:
            return []
        network = scene.networks[0]
        # The row of headings gives way if that lets the whole of the widest layer in.
        headed = max(network.sizes) * (LEAST_SIDE + 1) != height or len(network.sizes) > 3
        if headed:
            height -= 1
        stacks = self._stacks(network.sizes, width, height)
        spare = width - sum(stack.width for stack in stacks)
        gaps = np.diff(np.linspace(0, spare, len(stacks)).astype(int)).tolist()
        values = {side: _values(scene, side) for side in {stack.side for stack in stacks}}
        blocks, left_out = [], 0
        for index, stack in enumerate(stacks):
            if index:
                wires, omitted = self._wires(network, stacks[index - 1], stack, gaps[index - 1], height)
                blocks.append(wires)
                left_out += omitted
            blocks.append(self._maps(scene, stack, values[stack.side][stack.column], height))
        self.note = one_member(len(scene.networks)) or (self.status if self.shows_status else [])
        remark = "the strongest wires" if left_out else "bolder is stronger"
        self.legend = [("━ weight < 0 ", "blue"), (" ━ > 0", "orange")]
        if width > 46:
            self.legend.append((f"  {remark}", "dim"))
        rows = [[span for line in row for span in line] for row in zip(*blocks, strict=True)]
        return [_heads(network.sizes, stacks, gaps, width), *rows] if headed else rows

    def _stacks(self, sizes: tuple[int, ...], width: int, height: int) -> list[Stack]:
        """The largest maps that leave the wires their share of the width. Further layers scroll."""
        room = max(2, (width + LEAST_GAP) // (2 * LEAST_SIDE + 2 + LEAST_GAP))
        shown = window(len(sizes), room, self.chosen.column)
        for largest in range(max(LEAST_SIDE, height // 4), LEAST_SIDE - 1, -1):
            stacks = [Stack.fitting(column, sizes[column], largest, height, self.chosen) for column in shown]
            if sum(stack.width for stack in stacks) <= width * 0.55:
                break
        return stacks

    def _maps(self, scene: Scene, stack: Stack, values: NDArray[Any], height: int) -> list[Line]:
        lines: list[Line] = [[] for _ in range(height)]
        kind = scene.networks[0].layers[stack.column - 1].activation if stack.column else "linear"
        for number, top in stack.tops.items():
            neuron = Neuron(stack.column, number)
            chosen = neuron == self.chosen
            left, right, role = ("▐", "▌", "good") if chosen else (" ", " ", "text")
            tile = self._tile(scene, signed_outputs(values[:, number], kind), stack.side)
            name = cut(name_of(scene, neuron), stack.width).center(stack.width)
            framed: list[Line] = [[(left, role), *line, (right, role)] for line in tile]
            framed.append([(name, "bold paper on good" if chosen else "dim")])
            for row, line in enumerate(framed, top):
                lines[row] = linked(line, partial(self._choose, neuron)) if stack.column else line
        return [padded(line, stack.width) for line in lines]

    def _tile(self, scene: Scene, signed: NDArray[Any], side: int) -> list[Line]:
        if not scene.is_curve:  # The ramp's ends are pale, and would hide which way a neuron leans.
            return picture(self.look, to_levels(0.5 + 0.23 * signed.reshape(2 * side, 2 * side)), "signed")
        return card(0.5 + 0.42 * signed, 2 * side, side, "accent")

    def _wires(
        self, network: Network, start: Stack, end: Stack, width: int, height: int
    ) -> tuple[list[Line], int]:
        """The wires between two layers, with the chosen neuron's on top, and how many were left out."""
        weights = network.matrix(start.column)[:-1]  # It may hold millions, so it is not copied.
        strongest = max(1.0, float(weights.max()), -float(weights.min()))
        wires = []
        for source in start.tops:
            for target in end.tops:
                lit = self.chosen in ((start.column, source), (end.column, target))
                share = abs(float(weights[source, target])) / strongest
                wires.append((lit, share if share <= 1 else 1.0, source, target))  # It may have overflowed.
        of_chosen = sum(lit for lit, *_ in wires)
        drawn = sorted(wires)[-(MOST_WIRES + of_chosen) :]
        dots = Dots(width, height)
        boldest = 1 if height < 20 else 2 if len(drawn) > 12 else 3
        for _, strength, source, target in drawn:
            first = start.socket(source, end, target)
            last = end.socket(target, start, source)
            role = tint(self.look, "orange" if weights[source, target] > 0 else "blue", strength**0.7)
            up = 1 - (first + (last - first) * _EASED) / height
            dots.line(_ALONG, up, role, 1 + int(strength * (boldest - 0.01)))
        return dots.lines(), len(wires) - len(drawn)


def _values(scene: Scene, side: int) -> list[NDArray[Any]]:
    """For each layer, inputs first: a column for each neuron, and a row for each pixel of its map."""
    from mlp_engine.trace import layer_outputs

    pixels = (4 * side, 1) if scene.is_curve else (2 * side, 2 * side)
    inputs, nearest = scene.samples(scene.plane, *pixels)
    return [values[nearest.ravel()] for values in (inputs, *layer_outputs(scene.networks[0], inputs))]


def _heads(sizes: tuple[int, ...], stacks: list[Stack], gaps: list[int], width: int) -> Line:
    """Above each layer, what it is or, if some are left out, how many of its neurons are shown."""
    text, left = "", 0
    for stack, gap in zip(stacks, [*gaps, 0], strict=True):
        size, column = sizes[stack.column], stack.column
        head = "inputs" if column == 0 else "answer" if column == len(sizes) - 1 else f"layer {column}"
        if len(stack.tops) < size:
            head = f"{len(stack.tops)} of {size}"
        if stack is stacks[0] and column:
            head = f"‹ {head}"
        if stack is stacks[-1] and column < len(sizes) - 1:
            head = f"{head} ›"
        start = min(left + (stack.width - len(head)) // 2, width - len(head))
        text = text.ljust(start) + head + " "
        left = left + stack.width + gap
    return [(text, "text")]
