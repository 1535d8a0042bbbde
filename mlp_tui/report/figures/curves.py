"""Loss and accuracy over the epochs."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from mlp_tui.problem.targets import Quantity
from mlp_tui.report.figures.style import (
    BLUE,
    DIM,
    GREEN,
    ORANGE,
    chart,
    colour,
    finished,
    legend,
    percent,
    words,
)
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject, grouped

LOG_FROM = 20  # A range of this many times gets a logarithmic axis.
MOST_MARKED = 12  # Epochs. A curve of so few shows each as a dot.
_PARTS = {"train": ("training", BLUE), "validation": ("validation", GREEN), "test": ("test", ORANGE)}
_LOSSES = {"squared": "Mean squared error", "cross-entropy": "Cross-entropy"}
_DASHED = (0, (3, 1.6))
Entries = list[tuple[Artist, str]]


def curves(subjects: Sequence[Subject]) -> Iterator[Illustration]:
    """For runs on one problem. Losses of different kinds get a figure each."""
    colours = {subject: colour(number) for number, subject in enumerate(subjects)}
    recorded = [subject for subject in subjects if subject.model.record.curves]
    if not recorded:
        return
    if isinstance(target := recorded[0].model.target, Quantity):
        yield _figure(recorded, colours, "rmse", "Error", f"RMSE of {words(target.name)}")
        return
    for alike in grouped(recorded, lambda subject: subject.model.record.loss):
        yield _figure(alike, colours, "loss", "Loss", _LOSSES.get(alike[0].model.record.loss or "", "Loss"))
    yield _figure(recorded, colours, "accuracy", "Accuracy", "Answered rightly")


def _figure(
    subjects: Sequence[Subject], colours: dict[Subject, str], measure: str, title: str, up: str
) -> Illustration:
    axes = chart(f"{title} on {subjects[0].data}", "Epoch", up)
    if len(colours) == 1:
        entries = _parts(axes, subjects[0], measure)
    else:
        entries = _runs(axes, subjects, colours, measure)
    values = np.concatenate([[], *(np.asarray(line.get_ydata()) for line in axes.lines)])
    if measure == "accuracy":
        axes.yaxis.set_major_formatter(percent)
    elif len(values) and values.min() > 0 and values.max() > LOG_FROM * values.min():
        axes.set(yscale="log", ylabel=f"{up} (log scale)")
        few_decades = values.max() < 1000 * values.min()
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3) if few_decades else (1,)))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.grid(axis="y")
    if entries:
        legend(axes, entries)
    caption = f"{title} after each epoch."
    if subjects[0].holds_out:
        caption += " The training score is averaged over the epoch, as it learns."
    return finished(axes, "accuracy" if measure == "accuracy" else "loss", caption)


def _parts(axes: Axes, subject: Subject, measure: str) -> Entries:
    """For a run on its own: a line each for its training, validation and test examples."""
    parts = _PARTS if subject.holds_out else {"test": ("all of its rows", BLUE)}
    lines = ((_line(axes, subject, f"{part}_{measure}", hue), name) for part, (name, hue) in parts.items())
    return [(line, name) for line, name in lines if line]


def _runs(axes: Axes, subjects: Sequence[Subject], colours: dict[Subject, str], measure: str) -> Entries:
    """For several runs: a solid line for each one's test examples, and a dashed one for its training."""
    entries: Entries = []
    for subject in subjects:
        if subject.holds_out and (line := _line(axes, subject, f"train_{measure}", colours[subject])):
            line.set(linestyle=_DASHED, linewidth=1.2, alpha=0.7, marker="")
        if line := _line(axes, subject, f"test_{measure}", colours[subject]):
            entries.append((line, words(subject.label(subjects), 44)))
    if subjects[0].holds_out:
        entries.append((Line2D([], [], color=DIM), "test"))
        entries.append((Line2D([], [], color=DIM, linestyle=_DASHED, linewidth=1.2), "training"))
    return entries


def _line(axes: Axes, subject: Subject, key: str, hue: str) -> Line2D | None:
    points = subject.model.record.curve(key)
    if not points:
        return None
    marker = "o" if len(points) <= MOST_MARKED else ""
    return axes.plot(*np.array(points, float).T, color=hue, marker=marker, markersize=5)[0]
