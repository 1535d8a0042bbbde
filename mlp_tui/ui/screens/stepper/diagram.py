"""The network as neurons and wires, filled in as far as the walk has come."""

from itertools import groupby, pairwise, product

import numpy as np

from mlp_tui.ui.lines import Line, fitted, window
from mlp_tui.ui.screens.stepper.formulas import figure
from mlp_tui.ui.screens.stepper.walk import PHASES, Spot

Cells = dict[tuple[int, int], tuple[str, str]]
_DOT_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_LEAST_WIRE = 3
MOST_NEURONS = 8  # Of a layer. More wires than this would be a blur.


def diagram(spot: Spot, width: int, height: int) -> list[Line]:
    sizes = spot.trace.network.sizes
    node = 12 if width >= 19 * len(sizes) else 8 if width >= 11 * len(sizes) else 6
    shown = window(len(sizes), max(2, (width + _LEAST_WIRE) // (node + _LEAST_WIRE)), spot.layer + 1)
    step = min((width - node) // (len(shown) - 1), 36)
    left = (width - node - step * (len(shown) - 1)) // 2
    tall = 2 if node == 12 else 3  # A wide neuron has its name beside its value.
    crowded = max(sizes[index] for index in shown) > min(MOST_NEURONS, height // tall)
    height -= crowded  # A row to say how many neurons are left out.
    places: list[dict[int, tuple[int, int]]] = []
    for column, index in enumerate(shown):
        focus = {spot.layer + 1: spot.neuron, spot.layer: spot.source}.get(index, 0)
        neurons = window(sizes[index], max(1, min(MOST_NEURONS, height // tall)), focus)
        middles = [int((row + 0.5) * height / len(neurons) - (3 - tall) / 2) for row in range(len(neurons))]
        places.append({neuron: (left + column * step, y) for neuron, y in zip(neurons, middles, strict=True)})

    cells = _wires(spot, places, shown.start, node)
    for index, column_places in zip(shown, places, strict=True):
        if hidden := sizes[index] - len(column_places):
            x = next(iter(column_places.values()))[0]
            cells |= {(x + i, height): (c, "dim") for i, c in enumerate(f"+{hidden}".center(node))}
        for neuron, (x, y) in column_places.items():
            for down, text, role in _neuron(spot, index - 1, neuron, node):
                cells |= {
                    (x + i, y + down): (c, role) for i, c in enumerate(text) if c != " " or " on " in role
                }
    rows = ([cells.get((x, y), (" ", "text")) for x in range(width)] for y in range(height + crowded))
    return [
        [("".join(c for c, _ in run), role) for role, run in groupby(row, lambda c: c[1])] for row in rows
    ]


def _neuron(spot: Spot, layer: int, neuron: int, width: int) -> list[tuple[int, str, str]]:
    """Its texts, each with how many rows below its middle it goes."""
    trace, phase = spot.trace, PHASES.index(spot.phase)
    known = spot.phase != "forward" or layer <= spot.layer
    value = (trace.outputs[layer] if layer >= 0 else trace.inputs)[neuron]
    text, name = figure(round(value, 3), 3) if known else "?", spot.name(layer, neuron)
    chosen = (layer, neuron) == (spot.layer, spot.neuron)
    role = "bold paper on accent" if chosen else "bright on bar" if known else "dim on bar"
    if width > 8:
        texts = [(0, fitted(f" {name}".ljust(width - len(text) - 1) + text, width), role)]
    else:
        texts = [(-1, name.center(width), "dim"), (0, fitted(text.center(width), width), role)]
    if layer >= 0 and (phase > 2 or (phase == 2 and layer >= spot.layer)):
        delta = trace.deltas[layer][neuron]
        blame = figure(delta, 2) if abs(delta) >= 0.001 or not delta else f"{delta:.0e}".replace("e-0", "e-")
        texts.append(
            (1, f"δ{' ' * (len(blame) < width - 1)}{blame.replace('-', '−')}".center(width), "violet")
        )
    elif layer == len(trace.outputs) - 1:
        texts.append((1, f"y = {trace.targets[neuron]:g}".center(width), "good"))
    return texts


def _wires(spot: Spot, places: list[dict[int, tuple[int, int]]], first_layer: int, node: int) -> Cells:
    wires = []
    for layer, (sources, targets) in enumerate(pairwise(places), first_layer):
        weights = spot.trace.network.matrix(layer)
        for (source, start), (target, end) in product(sources.items(), targets.items()):
            if spot.phase == "deltas":
                lit, chosen = (layer - 1, source) == (spot.layer, spot.neuron), False
            else:
                lit = (layer, target) == (spot.layer, spot.neuron) and spot.phase != "loss"
                chosen = lit and source == spot.source
            sign = "orange" if weights[source, target] > 0 else "blue"
            wires.append((lit + chosen, "bright" if chosen else sign if lit else "line", start, end))
    dots: dict[tuple[int, int], tuple[int, int, str]] = {}
    for rank, role, (x0, y0), (x1, y1) in sorted(wires, key=lambda wire: wire[0]):
        count = max(2 * (x1 - x0 - node), 4 * abs(y1 - y0)) + 1
        across = np.linspace(2 * (x0 + node), 2 * x1 - 1, count).round().astype(int).tolist()
        down = np.linspace(4 * y0 + 1.6, 4 * y1 + 1.6, count).round().astype(int).tolist()
        for x, y in zip(across, down, strict=True):
            earlier, bits, _ = dots.get((x // 2, y // 4), (rank, 0, role))
            dots[x // 2, y // 4] = rank, bits * (earlier == rank) | _DOT_BITS[x % 2][y % 4], role
    return {cell: (chr(0x2800 + bits), role) for cell, (_, bits, role) in dots.items()}
