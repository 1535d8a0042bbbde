"""Where a run's answers went wrong: confusion, residuals, and the images that it misread."""

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mlp_tui.problem.inputs import Pixels
from mlp_tui.problem.targets import Quantity
from mlp_tui.report.figures.style import (
    BLUE,
    DIM,
    HEIGHT,
    SHARES,
    WIDTH,
    blank,
    chart,
    finished,
    percent,
    words,
    write_in_cell,
)
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject

MOST_CLASSES, MOST_COUNTED = 40, 16  # In a confusion matrix, and in one whose cells hold their counts.
MOST_VECTOR_POINTS = 2000  # More are drawn as a picture, or the file would be slow to open.
GALLERY = 3, 6


def confusion(subject: Subject) -> Illustration | None:
    if subject.evaluation is None or not subject.model.classes:
        return None
    counts = np.array(subject.scores["confusion"])
    met = counts.sum(axis=0) + counts.sum(axis=1)
    shown = np.sort(np.argsort(-met, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(met))])
    shares = (counts / counts.sum(axis=1, keepdims=True).clip(1))[np.ix_(shown, shown)]
    names = [words(subject.scores["classes"][index], 16) for index in shown]
    few = len(names) <= MOST_COUNTED
    axes = chart("Confusion", "Answer given", "True class", HEIGHT if len(names) <= 6 else 5.6)
    gap = 1 if few else 0
    mesh = axes.pcolormesh(shares, cmap=SHARES, vmin=0, vmax=1, edgecolors="white", linewidth=gap)
    places, size = np.arange(len(names)) + 0.5, 11 if few else 7
    if len(names) * (max(map(len, names)) + 1) > (40 if few else 90):  # Side by side they would overlap.
        axes.set_xticks(places, names, fontsize=size, rotation=45, ha="right")
    else:
        axes.set_xticks(places, names, fontsize=size)
    axes.set_yticks(places, names, fontsize=size)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if few:
        for row, column in np.argwhere(shares):
            count = counts[shown[row], shown[column]]
            size = 14 if len(names) <= 6 else 9
            write_in_cell(axes, column + 0.5, row + 0.5, f"{count:,}", size, shares[row, column] > 0.7)
    axes.figure.colorbar(mesh, label="Share of the true class", format=FuncFormatter(percent))
    caption = "A row for each class, and what it was taken for."
    if np.count_nonzero(met) > MOST_CLASSES:
        caption += f" These are the {MOST_CLASSES} commonest of {len(counts):,}."
    return finished(axes, "confusion", caption)


def residuals(subject: Subject) -> Illustration | None:
    if subject.evaluation is None or not isinstance(target := subject.model.target, Quantity):
        return None
    truths = subject.evaluation.part.labels
    guesses = subject.evaluation.guesses
    name = words(target.name)
    figure = blank("Predictions and residuals", 1.7 * WIDTH)
    agreement, errors = figure.subplots(1, 2)
    many = len(truths) > MOST_VECTOR_POINTS
    size, opacity = (2, 0.25) if many else (5, 0.55)
    for axes, values, label in (
        (agreement, truths, f"True {name}"),
        (errors, truths - guesses, "Residual (true − predicted)"),
    ):
        axes.plot(guesses, values, "o", color=BLUE, ms=size, mew=0, alpha=opacity, rasterized=many)
        axes.set(xlabel=f"Predicted {name}", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(5))
        axes.grid()
    agreement.axline((guesses[0], guesses[0]), slope=1, color=DIM, linewidth=1.2)
    errors.axhline(0, color=DIM, linewidth=1.2)
    caption = "A dot is a test example; a perfect answer lies on the line. Any pattern is left to learn."
    return finished(figure, "residuals", caption)


def worst_mistakes(subject: Subject) -> Illustration | None:
    evaluation, inputs = subject.evaluation, subject.model.inputs
    if evaluation is None or not isinstance(inputs, Pixels) or not subject.model.classes:
        return None
    if not len(wrong := evaluation.mistakes):
        return None
    sureness = evaluation.model.probabilities(evaluation.outputs[wrong]).max(axis=1)
    rows, across = GALLERY
    figure, spell = blank("The surest mistakes"), evaluation.model.target.spell
    axes = figure.add_subplot(xlim=(0, across), ylim=(rows * 1.25, 0), xticks=(), yticks=())
    for place, example in enumerate(wrong[np.argsort(-sureness, kind="stable")][: rows * across]):
        left, top = place % across, place // across * 1.25
        pixels = evaluation.part.inputs[example].reshape(inputs.shape)
        axes.imshow(pixels, "gray", extent=(left + 0.04, left + 0.96, top + 0.92, top), interpolation="none")
        truth, guess = (
            words(spell(labels[example]), 6) for labels in (evaluation.part.labels, evaluation.guesses)
        )
        axes.text(left + 0.5, top + 0.97, f"{truth} → {guess}", ha="center", va="top", fontsize=10)
    axes.spines[:].set_visible(False)
    axes.set(xlabel="True class → answer given", ylabel="Surest first")
    caption = f"Of the {len(wrong):,} test images that it misread, those that it was surest of."
    return finished(figure, "mistakes", caption)
