"""A table's file as the inputs of a trained model, for it to answer."""

from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.encoder import encode_cells
from mlp_tui.problem.extras import expand
from mlp_tui.problem.inputs import Inputs, Pixels, Warn
from mlp_tui.readers.images.pixel_table import is_pixel_table, read_rows
from mlp_tui.readers.tables.for_model import read_for_model


def rows_in(table: Path, inputs: Inputs, options: Options, warn: Warn) -> tuple[pd.DataFrame, NDArray[Any]]:
    """The rows as they were written, and as the network's inputs."""
    if isinstance(inputs, Pixels):
        return _images_in(table, inputs)
    columns = inputs.as_columns()
    assert columns is not None
    rows = read_for_model(table, columns.encoding, options, warn)
    written = rows.written(list(range(len(rows.names))), rows.cells.index)
    if not rows.has_header:
        written = written.set_axis(rows.names, axis=1)
    return written, expand(encode_cells(columns.encoding, rows.cells), columns.extras)


def _images_in(table: Path, inputs: Pixels) -> tuple[pd.DataFrame, NDArray[Any]]:
    """An image is given by its number, since nobody wants its pixels back."""
    if not (table.is_file() and is_pixel_table(table)):
        raise MlpError("This network was not trained on a table. For pictures, use `mlp-tui recognize`.")
    images, labels = read_rows(table)
    if images.shape[1:] != inputs.shape:
        raise MlpError(f"This network reads {inputs.describe()}, but {table} has images of another size.")
    written = pd.DataFrame({"image": range(1, len(images) + 1)})
    if labels is not None:
        written["label"] = labels
    return written.astype(str), inputs.encode(images)
