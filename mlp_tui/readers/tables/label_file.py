"""Labels that come in a file of their own."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from mlp_tui.cells.header import unnamed
from mlp_tui.cells.meaning import is_word
from mlp_tui.cells.opening import read_table
from mlp_tui.cells.table import Table, match_name
from mlp_tui.cells.wording import Warn, listed, on_lines, quoted
from mlp_tui.errors import MlpError
from mlp_tui.readers.tables.roles import guess_role
from mlp_tui.readers.tables.target import is_continuous


def with_labels(table: Table, path: Path, wanted: str | None, warn: Warn) -> tuple[Table, str]:
    """The table with the labels as one more column, and that column's name."""
    labels = read_table(path, warn, spaces_separate=False)
    if len(labels.names) == 1 and abs(surplus := len(labels.cells) - len(table.cells)) == 1:
        # One column can hide whether its first line is a name, as with pandas' "0". The count tells.
        header = surplus > 0
        if header != labels.has_header and (not header or _may_be_name(labels, table)):
            labels = read_table(path, warn, spaces_separate=False, header=header)
    source = _label_column(labels, wanted)
    if not is_continuous(labels.cells[source]):
        labels = labels.with_labels_in([source])
    column = _aligned(table, labels, source)
    name = source if labels.has_header and is_word(source) else "label"
    while name in table.names:
        name += " (from its own file)"

    def written(columns: list[int], lines: pd.Index) -> pd.DataFrame:
        own = [position for position in columns if position < len(table.names)]
        parts = [table.written(own, lines)] if own else []
        if own != columns:
            parts.append(column.loc[lines].to_frame(name))
        return pd.concat(parts, axis=1)

    return replace(table, cells=pd.concat([table.cells, column.rename(name)], axis=1), written=written), name


def _may_be_name(labels: Table, table: Table) -> bool:
    column = labels.cells.iloc[:, 0]
    first = column.iloc[0]
    return bool((column == first).sum() == 1 or (first == 0 and table.has_header and "0" in table.names))


def _label_column(labels: Table, wanted: str | None) -> str:
    if wanted is not None and (name := match_name(wanted, labels.names)):
        return name
    names = labels.names
    if len(names) > 1:
        names = [n for n in names if guess_role(labels.cells[n], n == labels.names[0])[0] != "dropped"]
    if len(names) == 1 or (not names and len(labels.names) == 2):
        return (names or labels.names)[-1]
    if wanted is not None:
        return labels.find(wanted)
    raise MlpError(
        f"Say which column of {labels.source} holds the labels, with --target: {listed(labels.names)}."
    )


def _aligned(table: Table, labels: Table, source: str) -> pd.Series:
    """Pair rows by an id that both files name, or else in order."""
    for position, name in enumerate(labels.names):
        ours = match_name(name, table.names)
        if ours and name not in (source, unnamed(position)) and is_word(name) and "Unnamed" not in name:
            ids = pd.Index(labels.cells[name].to_numpy())
            if ids.is_unique:
                found = ids.get_indexer(pd.Index(table.cells[ours].to_numpy()))
                if (found < 0).any():
                    lines = on_lines(table.cells.index[found < 0])
                    raise MlpError(f"{labels.source} lacks the {quoted(name)} of {lines} of {table.source}.")
                return labels.cells[source].iloc[found].set_axis(table.cells.index)
    for damaged in (table, labels):
        if damaged.malformed:
            raise MlpError(
                f"Mend {on_lines(damaged.malformed)} of {damaged.source}: with a malformed row left out, "
                "the rows and their labels would not line up."
            )
    if len(labels.cells) != len(table.cells):
        raise MlpError(
            f"{table.source} has {len(table.cells):,} rows, but {labels.source} has {len(labels.cells):,} "
            "labels. Each row needs one."
        )
    return labels.cells[source].set_axis(table.cells.index)
