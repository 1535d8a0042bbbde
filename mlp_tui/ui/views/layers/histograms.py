"""For each layer, a histogram of its outputs, and how many of its neurons are dead or saturated."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from mlp_tui.ui.paint.lines import Line, bar, centred, figure, message, spread, width_of
from mlp_tui.ui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from mlp_tui.insight.health import Checkup, LayerHealth

# From the inputs to the output.
_RAINBOW = ("pink", "violet", "blue", "accent", "good", "lime", "warn", "orange")
_RISING = np.array(list(" ▁▂▃▄▅▆▇█"))
_LEAST_ROWS = 2  # For a layer.


def layer_role(layer: int, count: int) -> str:
    hues = _RAINBOW if count > 4 else ("blue", "violet", "good", "orange")
    return hues[round(layer * (len(hues) - 1) / (count - 1))] if count > 1 else hues[-1]


def name_of_layer(layer: int, count: int, short: bool = False) -> str:
    if layer == count - 1:
        return "out" if short else "output"
    return str(layer + 1) if short else f"layer {layer + 1}"


class Histograms(Canvas):
    def __init__(self) -> None:
        super().__init__("What the neurons give")
        self.checkup: Checkup | None = None
        self.overflowed = False
        self.first = 0  # The layer at the top, if not all fit.

    def fits(self, height: int) -> bool:
        return self.checkup is None or _LEAST_ROWS * len(self.checkup.layers) <= height

    def on_mouse_scroll_down(self) -> None:
        self.first += 1
        self.refresh()

    def on_mouse_scroll_up(self) -> None:
        self.first -= 1
        self.refresh()

    def draw(self, width: int, height: int) -> list[Line]:
        self.note = self.legend = []
        if self.checkup is None:
            return message("The numbers have overflowed." if self.overflowed else "", width, height)
        layers = self.checkup.layers
        count = len(layers)
        room = max(1, min(count, height // _LEAST_ROWS))
        self.first = max(0, min(self.first, count - room))
        if room < count:
            self.note = [(f"{self.first + 1}–{self.first + room} of {count}", "dim")]
        if self.overflowed:
            self.legend = [("before the overflow", "warn")]
        elif any(_flat_bins(layer, 2).any() for layer in layers[:-1]):
            self.legend = [("█", "bad"), (" no slope here to learn by", "dim")]
        side = max(len(figure(end, 2)) for layer in layers for end in layer.span) + 2
        each = height // room
        gap = 1 if each > 4 else 0
        lines: list[Line] = []
        for number in range(self.first, self.first + room):
            layer, role = layers[number], layer_role(number, count)
            hidden = number < count - 1
            lines.append(_heading(layer, name_of_layer(number, count), role, width, hidden))
            lines += _histogram(layer, role, width, each - 1 - gap, side, hidden) + [[]] * gap
        return centred(lines[: len(lines) - gap], 0, height)


def _heading(layer: LayerHealth, name: str, role: str, width: int, hidden: bool) -> Line:
    left: Line = [(f" {name} ", f"bold {role}"), (f"{layer.activation} ", "dim")]
    if width >= 54:
        left += [
            ("· gradient ", "dim"),
            (f"{layer.gradient:.1e}".replace("e-0", "e-").replace("-", "−"), "text"),
        ]
    if not hidden or layer.activation == "linear":  # An output that is sure and right is at an end too.
        return left
    if layer.activation in ("sigmoid", "tanh"):
        stuck, word = layer.saturated, "saturated"
    else:
        stuck, word = layer.dead, "dead"
    share = stuck / layer.size
    tone = "bold bad" if share >= 0.25 else "text" if stuck else "dim"
    words: Line = [(f"{stuck:,} of {layer.size:,} {word} ", tone)]
    if width_of(left + words) + 11 < width:
        words += [*bar(share, 8, "bad"), (" ", "text")]
    return spread(left if width_of(left + words) < width else left[:1], words, width)


def _flat_bins(layer: LayerHealth, bins: int) -> np.ndarray:
    """The bins in which the activation has next to no slope."""
    from mlp_tui.runs.vitals import FLAT

    if layer.activation in ("sigmoid", "tanh"):
        ends = max(1, round(bins * (1 - FLAT) / 2))
        return (np.arange(bins) < ends) | (np.arange(bins) >= bins - ends)
    return np.arange(bins) < (1 if layer.activation == "relu" else 0)


def _histogram(layer: LayerHealth, role: str, width: int, height: int, side: int, hidden: bool) -> list[Line]:
    bins = max(2, width - 2 * side)
    step = 2 if len(layer.values) < 40 * bins and bins > 20 else 1  # Few values need wider bins.
    counts = layer.histogram(bins // step)
    flat = _flat_bins(layer, bins // step)
    if layer.activation == "relu":  # Small outputs do have a slope, so only the zeros stay in the first bin.
        zeros = int(np.searchsorted(layer.values, 0, "right"))
        counts = np.append(zeros, layer.histogram(bins // step - 1))
        counts[1] -= zeros
    # By the square root, since one tall bin would flatten all the others.
    eighths = np.ceil(np.sqrt(counts / counts.max()) * 8 * height).astype(int).repeat(step)
    flat = flat.repeat(step) & hidden
    start = int(flat.argmin())
    end = len(flat) - int(flat[::-1].argmin())
    lines: list[Line] = []
    for row in reversed(range(height)):
        text = "".join(_RISING[(eighths - 8 * row).clip(0, 8)])
        low, high = (figure(value, 2) if row == 0 else "" for value in layer.span)
        line: Line = [(f"{low:>{side - 1}} ", "dim"), (text[:start], "bad"), (text[start:end], role)]
        lines.append([*line, (text[end:], "bad"), (f" {high}", "dim")])
    return lines
