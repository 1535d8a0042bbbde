import sys
from pathlib import Path
from typing import Any

import click

from mlp_tui.cli.options import RunCommand, display_options, output_option, run_options
from mlp_tui.cli.printing import is_terminal, say
from mlp_tui.errors import MlpError
from mlp_tui.options import Options


def open_app(context: click.Context, **start: Any) -> None:
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        raise MlpError("The app needs a terminal. Without one, use `mlp-tui train DATA`.")
    from mlp_tui.ui.launch import Display, Start, launch

    farewell = launch(Start(**start), Display(**context.meta.get("display", {})))
    try:
        for line in farewell.lines:
            say(line)
    except OSError:  # After a hang-up there is no terminal to print to.
        pass
    context.exit(farewell.status)


@click.command(cls=RunCommand)
@run_options
@output_option
@display_options
@click.pass_context
def watch(context: click.Context, /, data: str, output: Path | None, **given: Any) -> None:
    """Train on DATA in the app.

    DATA is a name (mnist, xor, spiral, sine, penguins, ...), a table, a truth table, or images.
    """
    if output:
        from mlp_tui.runs.model import check_output

        check_output(output)
    open_app(context, options=Options(data, **given), output=output)
