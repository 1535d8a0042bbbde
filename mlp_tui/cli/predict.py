import re
import sys
from pathlib import Path
from typing import Any

import click

from mlp_tui import paths
from mlp_tui.cli.options import table_options
from mlp_tui.cli.printing import is_terminal, say, warn
from mlp_tui.errors import MlpError, explained
from mlp_tui.options import Options
from mlp_tui.text import counted

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".arff", ".json", ".gz")
_LONGEST_HEADER = 2**24


@click.command()
@click.argument("model")
@click.argument("table", type=paths.typed)
@click.option("-o", "--output", type=paths.typed, metavar="FILE", help="Write here, not to the screen.")
@table_options(named=("missing", "header", "encoding", "sheet"))
def predict(model: str, table: Path, output: Path | None, **given: Any) -> None:
    """Answer each row of a table.

    MODEL is a network file or the name of a run. Writes CSV: the table's rows, the prediction, and for
    classes the probability of each.
    """
    from mlp_tui.cells.predictions import predictions_csv
    from mlp_tui.files import write_atomically
    from mlp_tui.runs.model import load
    from mlp_tui.runs.table_files import rows_in

    file = None if output == Path("-") else output
    if file:
        _check_output(file, table)
    trained = load(model)
    warnings: list[str] = []
    written, encoded = rows_in(table, trained.inputs, Options(**given), warnings.append)
    outputs, target = trained.outputs(encoded), trained.target
    chances = trained.probabilities(outputs) if target.names else None
    content = predictions_csv(written, target.names, target.guesses(outputs), chances).encode()
    warn(warnings)
    if not file:
        click.echo(content, nl=False)
        return
    write_atomically(file, content)
    if is_terminal(sys.stdout):
        say(f"Wrote {counted(len(written), 'row')} to {file}")


def _check_output(output: Path, table: Path) -> None:
    """Predictions may replace earlier predictions or an empty file, and nothing else."""
    from mlp_tui.files import check_writable

    if output.suffix.lower() in _OTHER_FORMATS:
        raise MlpError(f"The predictions are plain CSV, so name the file {output.with_suffix('.csv').name}.")
    with explained("write", output):
        if output.exists() and table.exists() and output.samefile(table):
            raise MlpError(f"{output} is the table itself. Choose another --output.")
        if output.exists() and not _holds_predictions(output):
            raise MlpError(f"{output} holds something other than predictions. Choose another --output.")
    check_writable(output)


def _holds_predictions(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_LONGEST_HEADER)
    return not start or bool(re.search(rb",prediction(_new)*(,\"?probability_|\r?\n)", start))
