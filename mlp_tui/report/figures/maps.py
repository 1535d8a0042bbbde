"""All that a network does, where it has only one or two inputs."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from mlp_tui.problem.extras import expand
from mlp_tui.problem.features import SQUASH_LIMIT
from mlp_tui.problem.inputs import Columns, Inputs, Numbers
from mlp_tui.problem.targets import Quantity
from mlp_tui.report.figures.style import BLUE, INK, ORANGE, SIGNED, chart, colour, finished, legend, words
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject

STEPS = 160
MOST_POINTS, MOST_CLASSES = 2000, 10


def decision_map(subject: Subject) -> Illustration | None:
    evaluation, inputs = subject.evaluation, subject.model.inputs
    if evaluation is None or not _is_plane(inputs) or len(subject.model.classes) > MOST_CLASSES:
        return None
    model, every = evaluation.model, slice(None, None, len(evaluation.part) // MOST_POINTS + 1)
    points, labels = evaluation.part.inputs[every, :2], evaluation.part.labels[every]
    across, up = (_span(inputs, values, 0.06 if subject.holds_out else 0.25) for values in points.T)
    grid = np.stack(np.meshgrid(across, up), axis=2).reshape(-1, 2).astype(np.float32)
    outputs = model.outputs(expand(grid, inputs.extras))
    mesh, (x, y) = _in_own_units(inputs, across, up), _in_own_units(inputs, *points.T)
    axes = chart("What it answers everywhere", words(inputs.names[0]), words(inputs.names[1]), 5.2)
    if isinstance(inputs, Numbers):
        axes.set_aspect("equal")
    if isinstance(model.target, Quantity):
        values = model.target.guesses(outputs).reshape(STEPS, STEPS)
        shades = axes.contourf(*mesh, values, 16, cmap=SIGNED)
        low, high = shades.get_clim()
        axes.scatter(x, y, 30, labels, cmap=SIGNED, vmin=low, vmax=high, edgecolors=INK, linewidths=0.5)
        axes.figure.colorbar(shades, label=words(model.target.name))
        return finished(
            axes, "map", "The background is its prediction, and each dot a test example's true value."
        )
    chances = model.probabilities(outputs).reshape(STEPS, STEPS, -1)
    entries: list[tuple[Artist, str]] = []
    for label, name in enumerate(model.classes):
        lead = chances[..., label] - np.delete(chances, label, axis=2).max(axis=2)
        tints = [1 - strength * (1 - np.array(to_rgb(colour(label)))) for strength in (0.06, 0.13, 0.2, 0.28)]
        axes.contourf(*mesh, lead, (0, 0.3, 0.6, 0.9, 1.01), colors=list(map(tuple, tints)))
        if lead.min() < 0 < lead.max():
            axes.contour(*mesh, lead, [0], colors=INK, linewidths=0.8)
        size, own = 34 if len(labels) > 16 else 220, labels == label
        axes.scatter(x[own], y[own], size, colour(label), edgecolors="white", linewidths=0.7, zorder=3)
        entries.append((Line2D([], [], color=colour(label), marker="o", linestyle=""), words(name)))
    if (wrong := labels != evaluation.guesses[every]).any():
        rings = axes.scatter(x[wrong], y[wrong], size, "none", edgecolors=INK, zorder=4)
        entries.append((rings, "misjudged"))
    legend(axes, entries)
    dots = "test examples" if subject.holds_out else "answers wanted"
    return finished(
        axes, "map", f"The background is its answer, deeper where it is surer. The dots are the {dots}."
    )


def fitted_curve(subject: Subject) -> Illustration | None:
    evaluation, inputs, target = subject.evaluation, subject.model.inputs, subject.model.target
    if (
        evaluation is None
        or not isinstance(target, Quantity)
        or not isinstance(inputs, Numbers)
        or inputs.count != 1
    ):
        return None
    part = evaluation.part
    across = np.linspace(part.inputs.min(), part.inputs.max(), 4 * STEPS, dtype=np.float32)
    axes = chart("The fitted curve", "x", words(target.name))
    dots = axes.scatter(part.inputs[:, 0], part.labels, 24, BLUE, alpha=0.55, linewidths=0)
    (line,) = axes.plot(
        across, target.guesses(subject.model.outputs(across[:, None])), color=ORANGE, linewidth=3
    )
    axes.grid()
    legend(axes, [(dots, "test examples"), (line, "the network")])
    return finished(axes, "fit", "The network's answer for every x, through points that it never saw.")


def _is_plane(inputs: Inputs) -> bool:
    if isinstance(inputs, Columns):
        return inputs.encoding.plane is not None
    return isinstance(inputs, Numbers) and inputs.count == 2


def _span(inputs: Inputs, values: NDArray[Any], margin: float) -> NDArray[Any]:
    """Even steps over the values and a margin. A table's inputs end at a limit that stands for infinity."""
    low, high = float(values.min()), float(values.max())
    reach = margin * (high - low or 1)
    if isinstance(inputs, Columns):
        reach = min(reach, abs(SQUASH_LIMIT - max(-low, high)) / 4)
    return np.linspace(low - reach, high + reach, STEPS)


def _in_own_units(
    inputs: Inputs, across: NDArray[Any], up: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    if isinstance(inputs, Columns) and (plane := inputs.encoding.plane):
        return plane[0].raw(across.astype(float)), plane[1].raw(up.astype(float))
    return across, up
