"""All that a network does, where it has only one or two inputs."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from mlp_tui.problem.inputs import Numbers
from mlp_tui.problem.plane import Plane, has_curve, has_picture, is_line
from mlp_tui.problem.targets import Quantity
from mlp_tui.report.figures.style import (
    BLUE,
    INK,
    ORANGE,
    SIGNED,
    chart,
    colour,
    finished,
    legend,
    tinted,
    words,
)
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.model import Model

Array = NDArray[Any]
STEPS = 160
MOST_POINTS, MOST_CLASSES = 2000, 10
_LEADS, _TINTS = (0, 0.3, 0.6, 0.9, 1.01), (0.06, 0.13, 0.2, 0.28)  # A class's lead, and its band's colour.


class _Scene:
    """Some of the test examples, in the user's own units, and the plane around them."""

    def __init__(self, evaluation: Evaluation[Model]) -> None:
        part, self.model = evaluation.part, evaluation.model
        self.plane = plane = Plane.around(self.model.inputs, part)
        rows = plane.rows_of(part)
        rows = rows[:: len(rows) // MOST_POINTS + 1]
        self.x, self.y = (plane.low + plane.shares(part.inputs[rows]) * (plane.high - plane.low)).T
        self.labels = part.labels[rows]
        self.guesses = evaluation.guesses[rows]

    def steps(self, axis: int, count: int = STEPS) -> Array:
        """Where the plane's grid lies along one axis."""
        low, high = self.plane.span(axis)
        return low + (np.arange(count) + 0.5) / count * (high - low)


def decision_map(subject: Subject) -> Illustration | None:
    inputs, target = subject.model.inputs, subject.model.target
    is_plane = has_picture(inputs) and not is_line(inputs)
    if not subject.evaluation or not is_plane or len(target.names) > MOST_CLASSES:
        return None
    scene = _Scene(subject.evaluation)
    across, up = map(words, scene.plane.names)
    axes = chart("What it answers everywhere", across, up, 5.2)
    outputs = scene.model.outputs(scene.plane.grid(STEPS, STEPS))
    mesh = scene.steps(0), scene.steps(1)[::-1]
    axes.set(xlim=scene.plane.span(0), ylim=scene.plane.span(1))
    if isinstance(inputs, Numbers):
        axes.set_aspect("equal")
    if isinstance(target, Quantity):
        shades = axes.contourf(*mesh, target.guesses(outputs).reshape(STEPS, STEPS), 16, cmap=SIGNED)
        dots = axes.scatter(scene.x, scene.y, 24, scene.labels, cmap=SIGNED, edgecolors=INK, linewidths=0.4)
        dots.set_clim(*shades.get_clim())
        axes.figure.colorbar(shades, label=words(target.name))
        caption = "The background is its prediction, and each dot a test example's true value."
        return finished(axes, "map", caption)
    _shade(axes, mesh, scene.model.probabilities(outputs).reshape(STEPS, STEPS, -1))
    _mark(axes, scene)
    shown = "test examples" if subject.holds_out else "answers wanted"
    caption = f"The background is its answer, deeper where it is surer. The dots are the {shown}."
    return finished(axes, "map", caption)


def fitted_curve(subject: Subject) -> Illustration | None:
    target = subject.model.target
    if not subject.evaluation or not has_curve(subject.model.inputs, target):
        return None
    assert isinstance(target, Quantity)
    scene, count = _Scene(subject.evaluation), 4 * STEPS
    axes = chart("The fitted curve", words(scene.plane.names[0]), words(target.name))
    dots = axes.scatter(scene.x, scene.labels, 24, BLUE, alpha=0.55, linewidths=0)
    answers = target.guesses(scene.model.outputs(scene.plane.grid(count, 1)))
    (line,) = axes.plot(scene.steps(0, count), answers, color=ORANGE, linewidth=3)
    axes.set_xlim(*scene.plane.span(0))
    axes.grid()
    legend(axes, [(dots, "test examples"), (line, "the network")])
    return finished(axes, "fit", "The network's answer all along, through points that it never saw.")


def _shade(axes: Axes, mesh: tuple[Array, Array], chances: Array) -> None:
    for label in range(chances.shape[2]):
        lead = chances[..., label] - np.delete(chances, label, axis=2).max(axis=2)
        tints = [tinted(colour(label), tint) for tint in _TINTS]
        axes.contourf(*mesh, lead, _LEADS, colors=tints)
        if lead.min() < 0 < lead.max():
            axes.contour(*mesh, lead, [0], colors=INK, linewidths=0.8)


def _mark(axes: Axes, scene: _Scene) -> None:
    size = 34 if len(scene.labels) > 16 else 220
    entries: list[tuple[Artist, str]] = []
    for label, name in enumerate(scene.model.classes):
        own = scene.labels == label
        axes.scatter(
            scene.x[own], scene.y[own], size, colour(label), edgecolors="white", linewidths=0.7, zorder=3
        )
        entries.append((Line2D([], [], color=colour(label), marker="o", linestyle=""), words(name)))
    if (wrong := scene.labels != scene.guesses).any():
        rings = axes.scatter(scene.x[wrong], scene.y[wrong], size, "none", edgecolors=INK, zorder=4)
        entries.append((rings, "misjudged"))
    legend(axes, entries)
