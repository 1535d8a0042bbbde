"""The network as neurons and wires, filled in as far as the walk has come."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise, product

from mlp_tui.ui.paint.dots import Dots
from mlp_tui.ui.paint.lines import Line, Link, cut, figure, fitted, window
from mlp_tui.ui.state.walk import PHASES, Spot

Column = dict[int, tuple[int, int]]  # Each neuron's left edge and middle row.
_LEAST_WIRE = 3
MOST_NEURONS = 8  # Of a layer. More wires than this would be a blur.
_BOXED_ROWS = 4  # With so many rows for each, neurons are drawn as boxes.
_LABELLED_WIRE = 20  # Cells. A lit wire so long carries its weight.


def diagram(spot: Spot, width: int, height: int, clicked: Callable[[int, int], object]) -> list[Line]:
    sizes = spot.trace.network.sizes
    node = _node_width(width // len(sizes))
    shown = window(len(sizes), max(2, (width + _LEAST_WIRE) // (node + _LEAST_WIRE)), spot.layer + 1)
    step = min((width - node - 2) // (len(shown) - 1), 64)
    left = (width - node - step * (len(shown) - 1)) // 2
    tall = 2 if node >= 12 else 3  # A wide neuron has its name beside its value.
    dots = Dots(width, height)
    if max(sizes[index] for index in shown) > min(MOST_NEURONS, height // tall):
        height -= 1  # A row to say how many neurons are left out.
    columns: list[Column] = []
    for number, index in enumerate(shown):
        focus = {spot.layer + 1: spot.neuron, spot.layer: spot.source}.get(index, 0)
        neurons = window(sizes[index], max(1, min(MOST_NEURONS, height // tall)), focus)
        middles = [int((row + 0.5) * height / len(neurons) - (3 - tall) / 2) for row in range(len(neurons))]
        columns.append(
            {neuron: (left + number * step, y) for neuron, y in zip(neurons, middles, strict=True)}
        )
    _wire(dots, spot, columns, shown.start, node)
    boxed = node >= 12 and height >= _BOXED_ROWS * max(map(len, columns))
    links: list[tuple[int, int, Link]] = []
    for index, column in zip(shown, columns, strict=True):
        for neuron, (x, y) in column.items():
            for down, text, role in _neuron(spot, index - 1, neuron, node, boxed):
                dots.write(x + (node - len(text)) // 2, y + down, text, role)
                links.append((x, y + down, Link(node, partial(clicked, index - 1, neuron))))
        if hidden := sizes[index] - len(column):
            dots.write(x + node // 2 - 2, height, f"+{hidden}", "dim")
    return dots.lines(links)


def _node_width(room: int) -> int:
    """`room` is what each layer has for its neurons and its wires."""
    for needed, width in ((36, 16), (19, 12), (11, 8)):
        if room >= needed:
            return width
    return 6


def _neuron(spot: Spot, layer: int, neuron: int, width: int, boxed: bool) -> list[tuple[int, str, str]]:
    """Its texts, each with how many rows below its middle it goes."""
    trace, phase = spot.trace, PHASES.index(spot.phase)
    pending = spot.covered and layer == spot.layer
    known = spot.phase != "forward" or (layer <= spot.layer and not pending)
    value = (trace.outputs[layer] if layer >= 0 else trace.inputs)[neuron]
    text = figure(round(value, 3), 3) if known else "?"
    name = spot.short_name(layer, neuron, width - len(text) - 3)
    if known and 8 < width < len(name) + len(text) + 3:  # A digit gives way to the name beside it.
        text = figure(round(value, 2), 2)
    if known and layer >= 0 and not trace.masks[layer][neuron]:
        text = "off"
    name = name.encode("ascii", "replace").decode() if max(name) > "\u02ff" else name  # One cell a letter.
    chosen = (layer, neuron) == (spot.layer, spot.neuron)
    role = "bold paper on accent" if chosen else "bright on bar" if known else "dim on bar"
    if width > 8:
        texts = [(0, fitted(f" {name}", width - len(text) - 2) + f" {text} ", role)]
    else:
        texts = [(-1, cut(name, width), "dim"), (0, fitted(text.center(width), width), role)]
    below = 2 if boxed else 1
    if boxed:
        fill = "accent" if chosen else "bar"
        texts += [(-1, "▄" * width, fill), (1, "▀" * width, fill)]
    if layer >= 0 and (phase > 2 or (phase == 2 and layer >= spot.layer)):
        delta = trace.deltas[layer][neuron]
        blame = figure(delta, 2 if abs(delta) >= 0.001 else 1)
        blame = "?" if pending and spot.phase == "deltas" else blame
        texts.append((below, f"δ {blame}" if len(blame) < width - 1 else f"δ{blame}", "violet"))
    elif layer == len(trace.outputs) - 1:
        texts.append((below, f"y = {figure(trace.targets[neuron], 3)}", "good"))
    return texts


def _wire(dots: Dots, spot: Spot, columns: list[Column], first_layer: int, node: int) -> None:
    wires = []
    for layer, (sources, targets) in enumerate(pairwise(columns), first_layer):
        weights = spot.trace.network.matrix(layer)
        for (source, start), (target, end) in product(sources.items(), targets.items()):
            if spot.phase == "deltas":
                lit, chosen = (layer - 1, source) == (spot.layer, spot.neuron), False
            else:
                lit = (layer, target) == (spot.layer, spot.neuron) and spot.phase != "loss"
                chosen = lit and source == spot.source
            sign = "orange" if weights[source, target] > 0 else "blue"
            role = "bright" if chosen else sign if lit else "line"
            wires.append((2 if chosen else int(lit), role, start, end, float(weights[source, target])))
    for rank, role, (x0, y0), (x1, y1), weight in sorted(wires):
        across = [(x0 + node) / dots.width, x1 / dots.width]
        up = [1 - (y + 0.5) / dots.height for y in (y0, y1)]
        dots.line(across, up, role, 2 if rank and dots.height > 20 else 1)
        if rank and x1 - x0 - node >= _LABELLED_WIRE:
            along = 0.7 if spot.phase == "deltas" else 0.3  # Away from the neuron where the lit wires meet.
            column = x0 + node + along * (x1 - x0 - node)
            row = y0 + along * (y1 - y0)
            text = f" × {figure(weight, 3)} "
            dots.write(round(column) - len(text) // 2, round(row), text, f"bold {role}")
