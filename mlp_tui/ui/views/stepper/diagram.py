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


def diagram(spot: Spot, width: int, height: int, clicked: Callable[[int, int], object]) -> list[Line]:
    sizes = spot.trace.network.sizes
    node = 12 if width >= 19 * len(sizes) else 8 if width >= 11 * len(sizes) else 6
    shown = window(len(sizes), max(2, (width + _LEAST_WIRE) // (node + _LEAST_WIRE)), spot.layer + 1)
    step = min((width - node - 2) // (len(shown) - 1), 48)
    left = (width - node - step * (len(shown) - 1)) // 2
    tall = 2 if node == 12 else 3  # A wide neuron has its name beside its value.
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
    links: list[tuple[int, int, Link]] = []
    for index, column in zip(shown, columns, strict=True):
        for neuron, (x, y) in column.items():
            for down, text, role in _neuron(spot, index - 1, neuron, node):
                dots.write(x + (node - len(text)) // 2, y + down, text, role)
                links.append((x, y + down, Link(node, partial(clicked, index - 1, neuron))))
        if hidden := sizes[index] - len(column):
            dots.write(x + node // 2 - 2, height, f"+{hidden}", "dim")
    return dots.lines(links)


def _neuron(spot: Spot, layer: int, neuron: int, width: int) -> list[tuple[int, str, str]]:
    """Its texts, each with how many rows below its middle it goes."""
    trace, phase = spot.trace, PHASES.index(spot.phase)
    pending = spot.covered and layer == spot.layer
    known = spot.phase != "forward" or (layer <= spot.layer and not pending)
    value = (trace.outputs[layer] if layer >= 0 else trace.inputs)[neuron]
    text, name = figure(round(value, 3), 3) if known else "?", spot.name(layer, neuron)
    if known and layer >= 0 and not trace.masks[layer][neuron]:
        text = "off"
    name = name.encode("ascii", "replace").decode() if max(name) > "\u02ff" else name  # One cell a letter.
    chosen = (layer, neuron) == (spot.layer, spot.neuron)
    role = "bold paper on accent" if chosen else "bright on bar" if known else "dim on bar"
    if width > 8:
        texts = [(0, fitted(f" {name}", width - len(text) - 2) + f" {text} ", role)]
    else:
        texts = [(-1, cut(name, width), "dim"), (0, fitted(text.center(width), width), role)]
    if layer >= 0 and (phase > 2 or (phase == 2 and layer >= spot.layer)):
        delta = trace.deltas[layer][neuron]
        blame = figure(delta, 2 if abs(delta) >= 0.001 else 1)
        blame = "?" if pending and spot.phase == "deltas" else blame
        texts.append((1, f"δ {blame}" if len(blame) < width - 1 else f"δ{blame}", "violet"))
    elif layer == len(trace.outputs) - 1:
        texts.append((1, f"y = {figure(trace.targets[neuron], 3)}", "good"))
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
            wires.append((lit + chosen, "bright" if chosen else sign if lit else "line", start, end))
    for rank, role, (x0, y0), (x1, y1) in sorted(wires):
        across = [(x0 + node) / dots.width, x1 / dots.width]
        up = [1 - (y + 0.5) / dots.height for y in (y0, y1)]
        dots.line(across, up, role, 2 if rank and dots.height > 20 else 1)
