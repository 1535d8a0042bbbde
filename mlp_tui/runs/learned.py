"""Which of some examples a network has learned, and so must not be scored on."""

from __future__ import annotations

import math
import zlib
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.options import Group
from mlp_tui.problem.dataset import Part
from mlp_tui.problem.inputs import Columns, Inputs, image_hashes
from mlp_tui.problem.splits import stratified_split
from mlp_tui.problem.targets import Classes, Target
from mlp_tui.runs.fingerprints import Hashes, Mask, row_hashes
from mlp_tui.runs.record import Record

FALSE_ALARMS = 1e-4  # At most this share of new tables is taken for learned ones.
MARGIN = 0.05  # By this share of their rows, new tables may repeat the old more than it repeats itself.


class Predictor(Protocol):
    """As much of a `Model` as scoring needs."""

    @property
    def inputs(self) -> Inputs: ...
    @property
    def target(self) -> Target: ...
    @property
    def record(self) -> Record: ...
    def outputs(self, inputs: NDArray[Any]) -> NDArray[Any]: ...


def learned_rows(model: Predictor, part: Part) -> Mask | None:
    """Which of the examples the model learned, or may have. None if they are not from its own data."""
    record = model.record
    if record.images and part.inputs.dtype == np.uint8:
        return np.isin(image_hashes(part.inputs), np.frombuffer(record.images, "<u4"))
    if not isinstance(model.inputs, Columns):
        return None
    found = [_learned_by_version_1(model, part)]  # A run may have gone on from such a network.
    if record.tables:
        hashes = row_hashes(part)
        found.append(_in_whole_tables(record, hashes))
        if found[-1] is None:
            found.append(_copies_among(hashes, _learned_hashes(model, model.inputs)))
    return _in_any(found)


def _in_any(masks: list[Mask | None]) -> Mask | None:
    known = [mask for mask in masks if mask is not None]
    return np.any(known, axis=0) if known else None


def _in_whole_tables(record: Record, hashes: Hashes) -> Mask | None:
    return _in_any([table.learned_among(hashes) for table in record.tables])


def _learned_by_version_1(model: Predictor, part: Part) -> Mask | None:
    """Its notes know only the test rows: those of a stratified split, or a whole file."""
    if model.record.test_rows_crc is not None and isinstance(model.target, Classes):
        rows = np.arange(len(part))
        for tested in (stratified_split(part.labels)[1], rows):
            if zlib.crc32(part.inputs[tested].tobytes()) == model.record.test_rows_crc:
                return ~np.isin(rows, tested)
    return None


def _learned_hashes(model: Predictor, columns: Columns) -> Hashes:
    """A network's file must not tell of any one row. So these come from memory, or from the table itself."""
    from mlp_tui.readers.tables.for_model import load_for_model

    record, nothing = model.record, np.empty(0, np.uint64)
    if remembered := [table.in_memory for table in record.tables if table.in_memory is not None]:
        return np.concatenate(remembered)
    files = {name: record.files[name].find(Path()) for name in record.files.keys() & {"data", "labels"}}
    if record.options is None or (table := files.get("data")) is None:
        return nothing
    options = record.options.only(Group.READING).changed(labels=files.get("labels"))
    try:
        hashes = row_hashes(load_for_model(table, columns, model.target, options, lambda warning: None))
    except MlpError:  # Its file of labels is gone.
        return nothing
    learned = _in_whole_tables(record, hashes)
    return nothing if learned is None else hashes[learned]


def _copies_among(hashes: Hashes, learned: Hashes) -> Mask | None:
    """None if they are no more than new rows would have, in a table whose rows repeat by nature."""
    distinct = np.unique(hashes)
    if not len(learned) or not len(distinct):
        return None
    once = np.count_nonzero(np.unique(learned, return_counts=True)[1] == 1)
    usual = 1 - once / (len(learned) + 1)  # Good and Turing's estimate that a new row repeats an old one.
    share = float(np.isin(distinct, learned).mean())
    if share < usual + MARGIN or _chance_of(share, usual, len(distinct)) > FALSE_ALARMS:
        return None
    return np.isin(hashes, learned)


def _chance_of(share: float, usual: float, rows: int) -> float:
    """At most how likely so high a share is among that many rows: Chernoff's bound."""
    surprise = share * math.log(share / usual)
    if share < 1:
        surprise += (1 - share) * math.log((1 - share) / (1 - usual))
    return math.exp(-rows * surprise)
