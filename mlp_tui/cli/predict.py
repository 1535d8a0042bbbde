from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlp_tui import paths
from mlp_tui.cli.options import table_options
from mlp_tui.cli.printing import warn
from mlp_tui.errors import MlpError, explained
from mlp_tui.options import Options

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from mlp_tui.problem.inputs import Inputs, Pixels, Warn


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
    from mlp_tui.problem.inputs import Pixels
    from mlp_tui.runs.history import find_model
    from mlp_tui.runs.model import load

    if output:
        _check_output(output, table)
    trained = load(find_model(model))
    warnings: list[str] = []
    if isinstance(trained.inputs, Pixels):
        written, encoded = _images_in(table, trained.inputs)
    else:
        written, encoded = _rows_in(table, trained.inputs, Options(**given), warnings.append)
    outputs, target = trained.outputs(encoded), trained.target
    chances = trained.probabilities(outputs) if target.names else None
    content = predictions_csv(written, target.names, target.guesses(outputs), chances).encode()
    warn(warnings)
    if output:
        write_atomically(output, content)
    else:
        click.echo(content, nl=False)


def _rows_in(table: Path, inputs: Inputs, options: Options, warn: Warn) -> tuple[pd.DataFrame, NDArray[Any]]:
    """The rows as they were written, and as the network's inputs."""
    from mlp_tui.problem.encoder import encode_cells
    from mlp_tui.problem.extras import expand
    from mlp_tui.readers.tables.for_model import read_for_model

    columns = inputs.as_columns()
    assert columns is not None
    rows = read_for_model(table, columns.encoding, options, warn)
    written = rows.written(list(range(len(rows.names))), rows.cells.index)
    if not rows.has_header:
        written = written.set_axis(rows.names, axis=1)
    return written, expand(encode_cells(columns.encoding, rows.cells), columns.extras)


def _images_in(table: Path, inputs: Pixels) -> tuple[pd.DataFrame, NDArray[Any]]:
    """An image is given by its number, since nobody wants its pixels back."""
    import pandas as pd

    from mlp_tui.readers.images.pixel_table import is_pixel_table, read_rows

    if not (table.is_file() and is_pixel_table(table)):
        raise MlpError("This network was not trained on a table. For pictures, use `mlp-tui recognize`.")
    images, labels = read_rows(table)
    if images.shape[1:] != inputs.shape:
        raise MlpError(f"This network reads {inputs.describe()}, but {table} has images of another size.")
    written = pd.DataFrame(
        {"image": range(1, len(images) + 1)} | ({} if labels is None else {"label": labels})
    )
    return written.astype(str), inputs.encode(images)


def _check_output(output: Path, table: Path) -> None:
    from mlp_tui.network_file import is_network_file

    with explained("write", output):
        if not output.exists():
            return
        if not output.is_file() or is_network_file(output) or (table.exists() and output.samefile(table)):
            raise MlpError(f"{output} is a network, a folder or the table itself. Choose another --output.")
