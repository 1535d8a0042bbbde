from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import json_option, run_options
from mlp_tui.cli.printing import ProgressBar, print_columns, print_json, say, warn
from mlp_tui.options import Options
from mlp_tui.signals import on_ending_signal
from mlp_tui.text import amount, counted

if TYPE_CHECKING:
    from mlp_tui.runs.comparison import Comparison


@click.command()
@click.option("--vary", metavar="NAME=A,B", multiple=True, help="An option and its values. May be repeated.")
@click.option("--seeds", type=click.IntRange(1), default=1, metavar="N", help="Runs of each combination.")
@run_options
@json_option
def compare(data: str, vary: tuple[str, ...], seeds: int, as_json: bool, **given: Any) -> int:
    """Train every combination of some options, and rank them.

    The ranking is by validation rows, or for a gate by its own rows, and never by test rows. Two layers are
    written hidden=64x32. No run is kept, but the best one's command is shown.
    """
    with on_ending_signal(os._exit):
        from mlp_engine import threads
        from mlp_tui.runs.comparison import Comparison, parse_variations

        options = Options(data, **given)
        comparison = Comparison(options, parse_variations(vary), seeds)
    warn(comparison.dataset.warnings)
    bar, drawing, stop, endings = ProgressBar(), Lock(), Event(), []

    def show(done: int) -> None:
        with drawing:
            bar.show(done / comparison.count, f"{done:,} of {counted(comparison.count, 'run')}")

    def end(status: int) -> None:
        endings.append(status)
        stop.set()

    with on_ending_signal(end), threads.limit(options.threads):
        try:
            show(0)
            comparison.run(show, stop)
        finally:
            bar.clear()
    if as_json:
        print_json(comparison.report())
    elif comparison.ranked():
        _print_ranking(comparison)
    warn(["Interrupted. Only the runs that had finished are ranked."] if endings else [])
    return endings[0] if endings else 0


def _print_ranking(comparison: Comparison) -> None:
    classes, ranked = comparison.dataset.classes, comparison.ranked()
    key, title = ("test_accuracy", "test accuracy") if classes else ("test_rmse", "test RMSE")
    percent = "{:.2%}".format
    rows = [
        (
            str(place),
            contender.label or "the recipe",
            _spread(comparison.values(contender), percent if "accuracy" in comparison.measure else amount),
            _spread((report[key] for report in contender.reports), percent if classes else amount),
            _spread((report["epochs"] for report in contender.reports), "{:,.0f}".format),
            ", ".join(
                f"{count} {status}"
                for status, count in Counter(each["status"] for each in contender.reports).items()
            ),
        )
        for place, contender in enumerate(ranked, 1)
    ]
    print_columns(("", "options", comparison.measure, title, "epochs", "runs"), rows)
    say()
    over = (
        " Each figure is a mean ± its standard deviation over the seeds."
        if len(ranked[0].reports) > 1
        else ""
    )
    say(f"Ranked by {comparison.measure}; the test score plays no part.{over}", dim=True)
    if "members" in ranked[0].varied:
        say("An ensemble's validation score is its members' own, without the gain from averaging.", dim=True)
    say(f"The best: {ranked[0].reports[0]['command']}")


def _spread(values: Iterable[float | None], spell: Callable[[float], str]) -> str:
    from mlp_tui.runs.comparison import mean_and_spread

    mean, spread = mean_and_spread(values)
    if mean is None:
        return "none"
    return f"{spell(mean)} ± {spell(float(f'{spread:.2g}'))}" if spread else spell(mean)
