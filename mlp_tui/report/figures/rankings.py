"""Rows of things compared: runs by their scores, and a table's columns by how much they mattered."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from mlp_tui.problem.targets import Quantity
from mlp_tui.report.figures.style import BLUE, DIM, chart, colour, finished, percent, words
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject
from mlp_tui.runs.importance import importance
from mlp_tui.text import amount

MOST_COLUMNS = 15


def scores(subjects: Sequence[Subject]) -> Illustration | None:
    """For runs on one problem."""
    first, target = subjects[0], subjects[0].model.target
    key, spell = ("accuracy", "{:.1%}".format) if target.names else ("rmse", amount)
    scored = [subject for subject in subjects if subject.scores.get(f"test_{key}") is not None]
    if not scored:
        return None
    measure = (
        f"RMSE of {words(target.name)} (lower is better)" if isinstance(target, Quantity) else "Accuracy"
    )
    title = f"{'Test scores' if first.holds_out else 'Scores'} on {first.data}"
    baselines = {subject.scores.get(f"baseline_{key}") for subject in scored}
    baseline = baselines.pop() if len(baselines) == 1 else None  # Other test rows have another.
    names = [words(subject.label(subjects), 30) for subject in scored]
    axes = _rows(title, measure, "Run", names if baseline is None else [*names, "baseline"])
    for row, subject in enumerate(scored):
        hue = colour(subjects.index(subject))
        score = subject.scores[f"test_{key}"]
        if interval := subject.scores.get("test_interval"):
            axes.plot(interval, [row, row], color=hue, linewidth=7, alpha=0.3, solid_capstyle="butt")
        _dot(axes, score, row, hue, spell(score))
    if baseline is not None:
        _dot(axes, baseline, len(scored), DIM, spell(baseline))
    axes.margins(x=0.08)
    if target.names:
        axes.xaxis.set_major_formatter(percent)
        low, high = axes.get_xlim()  # The margin may pass 100%, but no tick should.
        axes.set_xticks([tick for tick in axes.get_xticks() if max(0, low) <= tick <= min(1.001, high)])
    caption = "The baseline gives every example the same answer."
    if any(subject.scores.get("test_interval") for subject in scored):
        caption = f"Each bar is a 95% interval. {caption}"
    return finished(axes, "scores", caption)


def columns(subject: Subject) -> Illustration | None:
    rises = subject.evaluation and importance(subject.evaluation.model, subject.evaluation.part)
    if not rises:
        return None
    names = list(rises)[:MOST_COLUMNS]
    values = list(rises.values())[:MOST_COLUMNS]
    measure = "log loss" if subject.model.classes else "RMSE"
    axes = _rows(
        "Which columns mattered", f"Rise in {measure} when it is shuffled", "Column", list(map(words, names))
    )
    axes.barh(range(len(values)), values, 0.68, color=BLUE)
    for row, value in enumerate(values):
        text = amount(float(f"{value:.3g}"))
        axes.annotate(text, (max(0, value), row), (4, 0), textcoords="offset points", va="center", color=DIM)
    axes.margins(x=0.16)
    some = f"The first {MOST_COLUMNS} of {len(rises):,}. " if len(rises) > MOST_COLUMNS else ""
    caption = (
        "Each column in turn is shuffled among the test rows. Columns that say the same cover for each other."
    )
    return finished(axes, "columns", some + caption)


def _rows(title: str, across: str, up: str, names: Sequence[str]) -> Axes:
    axes = chart(title, across, up, max(3.2, 1.6 + 0.36 * len(names)))
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.7)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return axes


def _dot(axes: Axes, value: float, row: int, hue: str, text: str) -> None:
    axes.plot(value, row, "o", color=hue, markersize=9)
    axes.annotate(text, (value, row), (0, 8), textcoords="offset points", ha="center", fontsize=11, color=hue)
