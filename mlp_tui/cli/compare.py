from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Iterable
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

import click

from mlp_tui.cli.options import RunCommand, json_option, run_options
from mlp_tui.cli.printing import ProgressBar, print_columns, print_json, say, warn
from mlp_tui.options import OPTIONS, Options
from mlp_tui.signals import on_ending_signal
from mlp_tui.text import amount, counted

if TYPE_CHECKING:
    from mlp_tui.runs.comparison import Comparison


@click.command(cls=RunCommand)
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

        options, varied = Options(data, **given), parse_variations(vary)
        comparison = Comparison(options, varied, seeds)
    warn(comparison.dataset.warnings)
    for name in varied.keys() & options.given.keys():
        warn([f"{OPTIONS[name].flag} is left out, since --vary sets it."])
    bar = ProgressBar()
    drawing = Lock()
    stop = Event()
    endings = []

    def show(done: int) -> None:
        with drawing:
            bar.show(done / comparison.count, f"{done:,} of {counted(comparison.count, 'run')}")

    def end(status: int) -> None:
        endings.append(status)
        stop.set()

    with on_ending_signal(end), threads.limit(options.threads):
        try:
            show(0)
            comparison.run(show, stop, brief=not as_json)
        finally:
            bar.clear()
    if as_json:
        print_json(comparison.report())
    elif comparison.ranked():
        _print_ranking(comparison)
        _print_verdict(comparison)
    if endings:
        warn(["Interrupted. Only the runs that had finished are ranked."])
        return endings[0]
    return 0


def _print_ranking(comparison: Comparison) -> None:
    is_quantity = not comparison.dataset.classes
    test_key, test_heading = ("test_rmse", "test RMSE") if is_quantity else ("test_accuracy", "test accuracy")
    rows = []
    for place, contender in enumerate(comparison.ranked(), 1):
        statuses = Counter(report["status"] for report in contender.reports)
        rows.append(
            (
                str(place),
                contender.label or "the recipe",
                _spread(comparison.values(contender), comparison.measure),
                _spread((report[test_key] for report in contender.reports), test_heading),
                _spread(contender.epochs, "epochs"),
                ", ".join(f"{count} {status}" for status, count in statuses.items()),
            )
        )
    print_columns(("", "options", comparison.measure, test_heading, "epochs", "runs"), rows, spare=["epochs"])
    say()


def _print_verdict(comparison: Comparison) -> None:
    best, *others = comparison.ranked()
    seeds = len(best.reports)
    say(f"Ranked by {comparison.measure}; the test score plays no part.", dim=True)
    if seeds > 1:
        say("Each figure is a mean ± its standard deviation over the seeds.", dim=True)
    if "members" in best.varied:
        say("An ensemble's validation score is its members' own, without the gain from averaging.", dim=True)
    if all(report["status"] == "diverged" for report in best.reports):
        say("Every run diverged. Try lower rates.")
        return
    if others and seeds == 1:
        say("With one seed each, a small lead may be luck. Add --seeds 5 to see.", dim=True)
    elif others and _may_be_luck(comparison.values(best), comparison.values(others[0])):
        say("The lead is small beside the spread: other seeds might swap the first two.")
    say(f"The best: {best.reports[0]['command']}")


def _may_be_luck(first: list[float], second: list[float]) -> bool:
    """Whether their means are within two standard errors of each other."""
    from mlp_tui.runs.comparison import mean_and_spread

    (mean, spread) = mean_and_spread(first)
    (other_mean, other_spread) = mean_and_spread(second)
    if mean is None or spread is None or other_mean is None or other_spread is None:
        return False
    return abs(mean - other_mean) < 2 * math.sqrt(spread**2 / len(first) + other_spread**2 / len(second))


def _spread(values: Iterable[float | None], heading: str) -> str:
    from mlp_tui.runs.comparison import mean_and_spread

    mean, spread = mean_and_spread(values)
    if mean is None:
        return "none"
    if heading.endswith("accuracy"):
        return f"{mean:.2%} ± {spread:.2%}" if spread else f"{mean:.2%}"
    if heading == "epochs":
        return f"{mean:,.0f} ± {spread:,.0f}" if spread else f"{mean:,.0f}"
    return f"{amount(mean)} ± {amount(float(f'{spread:.2g}'))}" if spread else amount(mean)
