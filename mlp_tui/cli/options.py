"""Options that several commands share, declared once."""

import math
from collections.abc import Callable
from typing import Any

import click

from mlp_engine.settings import ACTIVATIONS, INITS, LOSSES, MAX_EPOCHS, SCHEDULES
from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.options import layer_sizes
from mlp_tui.recipes import RECIPES

Decorator = Callable[[Any], Any]


class _Finite(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is not a finite number.", param, ctx)


_COUNT, _AMOUNT, _SHARE = click.IntRange(1), _Finite(0), _Finite(0, 1, max_open=True)


def _all_of(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _choice(flag: str, choices: tuple[str, ...], about: str) -> Decorator:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(flag, type=kind, metavar="NAME", help=f"{about}: {', '.join(choices)}.")


def _sizes(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    try:
        return None if text is None else layer_sizes(text)
    except MlpError as error:
        raise click.BadParameter(str(error)) from error


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)

data_options = _all_of(
    click.option("--target", metavar="COLUMN", help="The column to predict, by name or by number from 1."),
    click.option("--drop", metavar="COLUMNS", multiple=True, help="Columns to leave out."),
    click.option("--number", metavar="COLUMNS", multiple=True, help="Columns to use as numbers."),
    click.option("--category", metavar="COLUMNS", multiple=True, help="Columns to use as categories."),
    click.option("--weight", metavar="COLUMN", help="Event weights, for the AMS score."),
    click.option(
        "--missing", metavar="MARK", multiple=True, help="A value that means missing, such as -999."
    ),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--labels", metavar="FILE", help="The labels, if they have a file of their own."),
    click.option("--balanced", is_flag=True, help="Use a named dataset's class-balanced subset."),
    click.option("--noise", type=_AMOUNT, metavar="X", help="The scatter of a shape's points."),
)

run_options = _all_of(
    click.argument("data"),
    _choice("--recipe", tuple(RECIPES), "Settings to start from"),
    click.option("--hidden", metavar="SIZES", callback=_sizes, help="Hidden layers, such as 64,32, or none."),
    _choice("--activation", ACTIVATIONS, "Of the hidden layers"),
    _choice("--init", INITS, "First weights"),
    _choice("--loss", LOSSES, "What to minimise"),
    click.option("--rate", type=_Finite(0, min_open=True), metavar="X", help="The learning rate."),
    _choice("--schedule", SCHEDULES, "How the rate moves"),
    click.option("--momentum", type=_SHARE, metavar="X", help="The share of each step carried to the next."),
    click.option("--l2", type=_AMOUNT, metavar="X", help="The pull of weights towards 0."),
    click.option("--batch-size", type=_COUNT, metavar="N", help="Examples in each update; 1 is online."),
    click.option("--epochs", type=click.IntRange(0, MAX_EPOCHS), metavar="N", help="Passes over the data."),
    click.option(
        "--stop-after", type=click.IntRange(0), metavar="N", help="Stop after N examples, as if by hand."
    ),
    click.option("--limit", type=_COUNT, metavar="N", help="Learn from only N examples."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="The same seed gives the same weights."),
    click.option("--validation", type=_SHARE, metavar="FRACTION", help="Training examples to hold back."),
    click.option(
        "--patience", type=_COUNT, metavar="N", help="Stop after N epochs without progress on them."
    ),
    click.option("--augment/--no-augment", default=None, help="Distort each image before learning it."),
    click.option(
        "--inputs", metavar="NAMES", multiple=True, help="With two features: squares,product,sines."
    ),
    click.option("--output", type=paths.typed, metavar="FILE", help="Where to save the network."),
    data_options,
    click.option("--test", metavar="FILE", help="Test rows, in place of a split."),
    click.option("--test-labels", metavar="FILE", help="Their labels, if they have a file of their own."),
)


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    """Display options may stand before or after the command's name."""
    if value:
        context.meta.setdefault("display", {})[option.name] = value


def _display(*names: str, **details: Any) -> Decorator:
    return click.option(*names, expose_value=False, callback=_remember, **details)


display_options = _all_of(
    _display("--theme", type=click.Choice(["dark", "light"]), help="Colours for this launch."),
    _display("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only, for poor fonts."),
    _display("--fps", type=click.IntRange(1, 60), metavar="N", help="Frames a second; fewer for slow links."),
)
