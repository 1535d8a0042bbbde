from typing import Any

import click

from mlp_tui.cli.options import data_options, json_option
from mlp_tui.cli.printing import print_json, print_score, warn
from mlp_tui.options import Options


@click.command()
@click.argument("model")
@click.argument("data")
@data_options
@json_option
def evaluate(model: str, data: str, as_json: bool, **given: Any) -> None:
    """Score a saved network.

    A named dataset is scored on its test part, and a file on every row.
    """
    from mlp_tui.runs import evaluation
    from mlp_tui.runs.model import load

    options = Options.parse(data, given)
    result = evaluation.evaluate(load(model), data, options.table, options.noise)
    warn(result.warnings)
    if as_json:
        print_json(result.report() | {"warnings": result.warnings})
    else:  # A file's rows may be the very ones that were learned, so this is no test accuracy.
        print_score(result.report(), "Accuracy")
