from typing import Any

import click

from mlp_tui.cli.options import RunCommand, json_option, table_options
from mlp_tui.cli.printing import print_json, say, warn
from mlp_tui.cli.scores import print_scores
from mlp_tui.options import Group, Options


@click.command(cls=RunCommand, short_help="Score a saved network on examples it has not learned.")
@click.argument("model")
@click.argument("data", required=False)
@table_options(Group.READING)
@click.option("--every-row", is_flag=True, help="Score a table's rows even if the network learned them.")
@json_option
def evaluate(model: str, data: str | None, every_row: bool, as_json: bool, **given: Any) -> None:
    """Score a saved network on examples that it has not learned.

    MODEL is a network file or the name of a run. Without DATA, it is tested as its run was.
    """
    from mlp_tui.runs import retesting
    from mlp_tui.runs.history import find_model
    from mlp_tui.runs.model import load

    options, file = Options(data or "", **given), find_model(model)
    if data is None and (options.given or every_row):
        raise click.UsageError("Those options say how to read DATA, so give that too.")
    trained = load(file)
    if data is None:
        result = retesting.held_out(trained, file)
    else:
        result = retesting.evaluate(trained, options, every_row)
    warn(result.warnings)
    if as_json:
        print_json(result.report())
        return
    say(f"{model}: {trained.shape}, on {result.name}", bold=True)
    print_scores(result.scores, "Every-row" if every_row else "Test", result.sampled)
