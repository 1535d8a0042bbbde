"""Which figures a report has. Only this package imports matplotlib."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mlp_tui.report.figures.answers import confusion, residuals, worst_mistakes
from mlp_tui.report.figures.curves import curves
from mlp_tui.report.figures.maps import decision_map, fitted_curve
from mlp_tui.report.figures.rankings import columns, scores
from mlp_tui.report.figures.style import styled
from mlp_tui.report.figures.weights import weight_matrices, weight_tiles
from mlp_tui.report.illustration import Illustration
from mlp_tui.report.subjects import Subject, grouped

# Each gives None for a run that it does not suit.
_OF_ONE_RUN = (
    decision_map, fitted_curve, confusion, residuals, worst_mistakes, columns, weight_tiles, weight_matrices
)  # fmt: skip


def draw_all(subjects: Sequence[Subject]) -> tuple[list[Illustration], list[list[Illustration]]]:
    """The figures that the runs share, and each one's own."""
    with styled():
        shared: list[Illustration] = []
        for alike in grouped(subjects, lambda subject: subject.problem):
            shared += [*curves(alike), *filter(None, [scores(alike)])]
        own = [[figure for draw in _OF_ONE_RUN if (figure := draw(subject))] for subject in subjects]
    if len(subjects) > 1:
        own = [
            [replace(figure, name=f"run-{number}-{figure.name}") for figure in figures]
            for number, figures in enumerate(own, 1)
        ]
    return _numbered(shared), own


def _numbered(figures: Sequence[Illustration]) -> list[Illustration]:
    """loss, loss-2, loss-3 and so on."""
    seen: Counter[str] = Counter()
    renamed = []
    for figure in figures:
        seen[figure.name] += 1
        renamed.append(
            figure if seen[figure.name] == 1 else replace(figure, name=f"{figure.name}-{seen[figure.name]}")
        )
    return renamed
