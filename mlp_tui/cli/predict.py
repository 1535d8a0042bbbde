from pathlib import Path

import click

from mlp_tui import paths
from mlp_tui.cli.printing import warn
from mlp_tui.errors import MlpError, explained


@click.command()
@click.argument("model", type=paths.typed)
@click.argument("table", type=paths.typed)
@click.option("--output", type=paths.typed, metavar="FILE", help="Write here, not to the screen.")
@click.option("--missing", metavar="MARK", multiple=True, help="A further value that means missing.")
@click.option("--header/--no-header", default=None, help="Whether the first row names the columns.")
def predict(
    model: Path, table: Path, output: Path | None, missing: tuple[str, ...], header: bool | None
) -> None:
    """Classify the rows of a table.

    Writes CSV: the table's rows, the prediction, and a probability for each class.
    """
    from mlp_tui.cells.predictions import predictions_csv
    from mlp_tui.files import write_atomically
    from mlp_tui.problem.dataset import TableOptions
    from mlp_tui.problem.encoder import encode_cells
    from mlp_tui.readers.shapes import expand
    from mlp_tui.readers.tables.load import read_for_model
    from mlp_tui.runs.model import load

    if output:
        _check_output(output, table)
    trained = load(model)
    if trained.encoding is None:
        raise MlpError(f"{model} was not trained on a table. For pictures, use `mlp-tui recognize`.")
    warnings: list[str] = []
    options = TableOptions(missing=missing, header=header)
    rows = read_for_model(table, trained.encoding, options, warnings.append, verbatim=True)
    assert rows.verbatim is not None
    inputs = expand(encode_cells(trained.encoding, rows.cells), trained.extra_inputs)
    guesses, outputs = trained.network.answer(inputs, len(trained.classes))
    written = rows.verbatim if rows.has_header else rows.verbatim.set_axis(rows.names, axis=1)
    content = predictions_csv(written, trained.classes, guesses, trained.probabilities(outputs)).encode()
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
