"""Parquet files, through pyarrow, which is an extra."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mlp_tui.cells.records import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from mlp_tui.cells.table import Table, table_in_memory
from mlp_tui.cells.wording import Warn
from mlp_tui.errors import MlpError
from mlp_tui.files import MAX_UNPACKED_BYTES

_TEXT_TYPES = ("string", "large_string", "binary", "large_binary")


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1\x15")  # Its mark, and then a first field: no column's name starts so.


def read_parquet(path: Path, warn: Warn, answers: Collection[str]) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise MlpError(f"{path} is a Parquet file, and reading one needs `pip install pyarrow`.") from error
    try:
        with path.open("rb") as stream:
            about = pyarrow.parquet.read_metadata(stream)
            size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
            _check_size(path, about.num_rows, about.num_columns, size)
            # As a dictionary, a text that fills a million cells takes its memory once.
            texts = [field.name for field in about.schema.to_arrow_schema() if str(field.type) in _TEXT_TYPES]
            file = pyarrow.parquet.ParquetFile(stream, metadata=about, read_dictionary=texts)
            frame: pd.DataFrame = file.read().to_pandas()
    except (MlpError, MemoryError):
        raise
    except (pyarrow.ArrowException, OSError, ValueError, KeyError) as error:
        raise MlpError(f"{path} is a damaged or incomplete Parquet file. Save or fetch it again.") from error
    if frame.empty:
        raise MlpError(f"{path} has no rows.")
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex):  # It was a column once.
        frame = frame.reset_index(allow_duplicates=True)
    table = table_in_memory(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), warn, answers, str(path))
    return replace(table, categories=table.categories - set(texts))


def _check_size(path: Path, rows: int, columns: int, size: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS or size > MAX_UNPACKED_BYTES:
        raise MlpError(
            f"{path} is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns, {MAX_CELLS:,} cells "
            f"or {MAX_UNPACKED_BYTES // 2**30} GB. Save a part of it."
        )
