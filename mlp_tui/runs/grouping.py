"""Which of a table's test rows belong together, as one patient's do.

Such rows say less than as many unrelated ones, so a score on them has a wider interval. A run's record keeps
this, so that the interval is as wide whenever the network is tested again.
"""

from __future__ import annotations

import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from mlp_tui.notes import Notes, as_base64, note, noted_bytes
from mlp_tui.runs.fingerprints import Hashes, row_hashes

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Dataset, Part


@dataclass(frozen=True)
class Grouping:
    column: str | None  # The one that names the groups, if any does.
    drifting: bool  # Whether the table changes with time.
    groups: bytes  # Four for each of the run's own test rows, in the order of the rows' hashes.
    crc: int  # Of those hashes, to know the rows by.

    @classmethod
    def of(cls, dataset: Dataset) -> Grouping | None:
        train, test = dataset.train, dataset.test
        if test.groups is None and train.group_column is None:
            return None
        hashes = row_hashes(test)
        order = np.argsort(hashes, kind="stable")
        groups = b"" if test.groups is None else test.groups[order].astype("<u4").tobytes()
        return cls(train.group_column, train.drifting, groups, _crc(hashes[order]))

    def applied_to(self, part: Part) -> Part:
        """The run's own test rows get the groups that they had. Others are grouped as `--test` rows are."""
        from mlp_tui.readers.tables.splitting import stretches
        from mlp_tui.readers.tables.ties.subjects import group_numbers

        hashes = row_hashes(part)
        order = np.argsort(hashes, kind="stable")
        if len(self.groups) == 4 * len(part) and _crc(hashes[order]) == self.crc:
            groups = np.frombuffer(self.groups, "<u4")[np.argsort(order)]
        elif part.rows is not None and self.column in part.rows:
            groups = group_numbers(part.rows[self.column])
        elif self.drifting:
            groups = stretches(np.arange(len(part)))
        else:
            return part
        return replace(part, groups=groups, drifting=self.drifting)

    def to_notes(self) -> Notes:
        groups = as_base64(self.groups)
        return {"column": self.column, "drifting": self.drifting, "groups": groups, "crc": self.crc}

    @classmethod
    def from_notes(cls, notes: Notes) -> Grouping:
        column = note(notes, "column", str, None)
        drifting = note(notes, "drifting", bool)
        return cls(column, drifting, noted_bytes(notes, "groups"), note(notes, "crc", int))


def _crc(hashes: Hashes) -> int:
    return zlib.crc32(hashes.astype("<u8").tobytes())
