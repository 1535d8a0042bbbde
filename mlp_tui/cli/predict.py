from pathlib import Path
from typing import Any

import click

from mlp_tui import paths
from mlp_tui.cli.options import table_options
from mlp_tui.cli.printing import warn
from mlp_tui.errors import MlpError, explained
from mlp_tui.options import Options


@click.command()
@click.argument("model")
@click.argument("table", type=paths.typed)
@click.option("--output", type=paths.typed, metavar="FILE", help="Write here, not to the screen.")
@table_options(named=("missing", "header", "encoding", "sheet"))
def predict(model: str, table: Path, output: Path | None, **given: Any) -> None:
    """Answer each row of a table.

    Writes CSV: the table's rows, the prediction, and for classes the probability of each.
    """
    from mlp_tui.cells.predictions import predictions_csv
    from mlp_tui.files import write_atomically
    from mlp_tui.problem.encoder import encode_cells
    from mlp_tui.problem.extras import expand
    from mlp_tui.readers.tables.for_model import read_for_model
    from mlp_tui.runs.history import find_model
    from mlp_tui.runs.model import load

    if output:
        _check_output(output, table)
    trained = load(find_model(model))
    inputs, target = trained.inputs.as_columns(), trained.target
    if inputs is None:
        raise MlpError(f"{model} was not trained on a table. For pictures, use `mlp-tui recognize`.")
    warnings: list[str] = []
    rows = read_for_model(table, inputs.encoding, Options(**given), warnings.append)
    outputs = trained.outputs(expand(encode_cells(inputs.encoding, rows.cells), inputs.extras))
    written = rows.written(list(range(len(rows.names))), rows.cells.index)
    if not rows.has_header:
        written = written.set_axis(rows.names, axis=1)
    chances = trained.probabilities(outputs) if target.names else None
    content = predictions_csv(written, target.names, target.guesses(outputs), chances).encode()
    warn(warnings)
    if output:
        write_atomically(output, content)
    else:
        click.echo(content, nl=False)


def _check_output(output: Path, table: Path) -> None:
    from mlp_tui.network_file import is_network_file

    with explained("write", output):
        if not output.exists():
            return
        if not output.is_file() or is_network_file(output) or (table.exists() and output.samefile(table)):
            raise MlpError(f"{output} is a network, a folder or the table itself. Choose another --output.")
