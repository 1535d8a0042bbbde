"""A report's scores, in words and columns."""

from typing import Any

import click

from mlp_tui.cli.printing import cells_wide, print_columns, say
from mlp_tui.text import amount, counted, printable, shortened

MAX_MATRIX_CLASSES = 26
MOST_COLUMNS = 10
UNEVEN = 3  # Once one class is this many times as common as another, accuracy says too little.
_BAR_WIDTH = 20
_CORNER = "is \\ said"


def print_scores(report: dict[str, Any], title: str = "Test", sampled: bool = True) -> None:
    """The detail first, then the score with its interval, beside the baseline and any linear model.

    Rows that are not `sampled`, such as a gate's, are all there are, so the score has no interval.
    """
    if report.get("importance"):
        _print_importance(report)
    if report["task"] == "classes":
        _print_classes(report, title, sampled)
    else:
        _print_quantity(report, title)


def _print_classes(report: dict[str, Any], title: str, sampled: bool) -> None:
    sizes = [sum(counts) for counts in report["confusion"]]
    if len(sizes) <= MAX_MATRIX_CLASSES:
        _print_confusion(report)
    low, high = report["test_interval"]
    linear = "" if report.get("linear") is None else f", linear model {report['linear']:.2%}"
    ams = f", AMS {report['ams']:.2f}" if "ams" in report else ""
    say()
    say(f"{title} accuracy {report['test_accuracy']:.2%}", bold=True, nl=False)
    baseline = f"majority baseline {report['baseline_accuracy']:.2%}"
    count = report["test_examples"]
    rows = counted(count, "example") if sampled else f"all {count:,} rows"
    say(f" on {rows} ({baseline}{linear}){ams}")
    if sampled:
        say(f"95% interval {low:.1%} to {high:.1%}", dim=True)
    rare = min((label for label, size in enumerate(sizes) if size), key=sizes.__getitem__)
    if max(sizes) > UNEVEN * sizes[rare] and sampled:
        precision, recall = (_share(report[key][rare]) for key in ("test_precision", "test_recall"))
        say(f"AUC {report['test_auc']:.3f}, balanced accuracy {report['test_balanced_accuracy']:.1%}")
        name = shortened(report["classes"][rare], 30)
        say(f"The rarest class, {name}: recall {recall}, precision {precision}")


def _print_confusion(report: dict[str, Any]) -> None:
    matrix = report["confusion"]
    names = [shortened(printable(name), 14) for name in report["classes"]]
    side = max(map(cells_wide, [*names, _CORNER]))
    widths = [max(cells_wide(name), len(str(max(map(max, matrix))))) + 2 for name in names]
    say()
    say(_CORNER.rjust(side) + "".join(map(_to_the_right, names, widths)) + "    right", dim=True)
    for truth, counts in enumerate(matrix):
        cells = (
            click.style(str(count or ".").rjust(width), bold=said == truth, dim=not count)
            for said, (count, width) in enumerate(zip(counts, widths, strict=True))
        )
        share = f"{counts[truth] / sum(counts):9.1%}" if sum(counts) else ""
        click.echo(click.style(_to_the_right(names[truth], side), dim=True) + "".join(cells) + share)


def _to_the_right(text: str, width: int) -> str:
    return " " * (width - cells_wide(text)) + text


def _print_quantity(report: dict[str, Any], title: str) -> None:
    low, high = map(amount, report["test_interval"])
    linear = "" if report.get("linear") is None else f", linear model {amount(report['linear'])}"
    r2 = "" if report["test_r2"] is None else f", R² {report['test_r2']:.3f}"
    say()
    say(f"{title} RMSE {amount(report['test_rmse'])}", bold=True, nl=False)
    baseline = f"baseline of the mean {amount(report['baseline_rmse'])}"
    say(f" on {counted(report['test_examples'], 'example')} ({baseline}{linear})")
    say(f"95% interval {low} to {high}", dim=True)
    say(f"MAE {amount(report['test_mae'])}{r2}")


def _print_importance(report: dict[str, Any]) -> None:
    ranked = list(report["importance"].items())[:MOST_COLUMNS]
    largest = max(ranked[0][1], 1e-30)
    measure = "RMSE" if report["task"] == "number" else "log loss"
    rows = [
        (
            name,
            f"{rise:+.3f}" if measure == "log loss" else amount(rise, sign=True),
            "=" * round(_BAR_WIDTH * max(0, rise) / largest),
        )
        for name, rise in ranked
    ]
    say()
    print_columns(("column", f"{measure} if shuffled", ""), rows)


def _share(value: float | None) -> str:
    return "none (it is never the answer)" if value is None else f"{value:.1%}"
