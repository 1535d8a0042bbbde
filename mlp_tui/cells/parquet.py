"""Parquet files, through pyarrow, which is an extra."""

from pathlib import Path

import pandas as pd

from mlp_tui.cells.records import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from mlp_tui.errors import MlpError
from mlp_tui.files import MAX_UNPACKED_BYTES


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1\x15")  # Its mark, and then a first field: no column's name starts so.


def read_parquet(path: Path) -> pd.DataFrame:
    """The rows, numbered from 1."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise MlpError(f"{path} is a Parquet file, and reading one needs `pip install pyarrow`.") from error
    try:
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream)
            about = file.metadata
            size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
            _check_size(path, about.num_rows, about.num_columns, size)
            frame: pd.DataFrame = file.read().to_pandas()
            nested = [field.name for field in file.schema_arrow if pyarrow.types.is_nested(field.type)]
    except MlpError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, KeyError) as error:
        raise MlpError(f"{path} is a damaged or incomplete Parquet file. Save or fetch it again.") from error
    if frame.empty:
        raise MlpError(f"{path} has no rows.")
    if any(frame.index.names):  # An index with a name was a column once.
        frame = frame.reset_index(allow_duplicates=True)
    for name in frame.columns.intersection(nested):
        frame[name] = frame[name].map(str, na_action="ignore")
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _check_size(path: Path, rows: int, columns: int, size: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS or size > MAX_UNPACKED_BYTES:
        raise MlpError(
            f"{path} is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns, {MAX_CELLS:,} cells "
            f"or {MAX_UNPACKED_BYTES // 2**30} GB. Save a part of it."
        )
