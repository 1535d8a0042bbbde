"""Noticing that some rows were taken from a network's own table, without being able to tell it of any one.

Each learned row sets one bit, chosen by its hash. A new row meets a set bit about one time in four, so one
row says little. But if far more rows than that do, the network has learned many of them. Those that meet
a clear bit are then a fair sample of the rows that it never saw.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlp_tui.notes import Notes, as_base64, damaged, note, noted_bytes

_BITS_FOR_A_ROW = 3
_MARGIN = 0.1  # By this share of the rows, new rows may resemble the old more than usual.
_FALSE_ALARMS = 1e-4  # At most this share of new tables is taken for learned ones.


@dataclass(frozen=True)
class Sieve:
    bits: bytes
    usual: float  # The share of new rows that meet a set bit, by chance or since such a table repeats rows.

    @classmethod
    def of(cls, learned: NDArray[np.uint64]) -> Sieve:
        bits = np.zeros(8 * math.ceil(_BITS_FOR_A_ROW * len(learned) / 8), bool)
        bits[learned % np.uint64(len(bits))] = True
        unique = np.count_nonzero(np.unique(learned, return_counts=True)[1] == 1) / len(learned)
        return cls(np.packbits(bits).tobytes(), round(1 - unique * (1 - float(bits.mean())), 4))

    def suspects_among(self, hashes: NDArray[np.uint64]) -> NDArray[np.bool_] | None:
        """The rows that may have been learned. None if they are no more than a new table would have."""
        bits = np.unpackbits(np.frombuffer(self.bits, np.uint8)).astype(bool)
        distinct = bits[np.unique(hashes) % np.uint64(len(bits))]
        share = float(distinct.mean()) if len(distinct) else 0.0
        if share < self.usual + _MARGIN or _chance_of(share, self.usual, len(distinct)) > _FALSE_ALARMS:
            return None
        return np.asarray(bits[hashes % np.uint64(len(bits))])

    def to_notes(self) -> Notes:
        return {"bits": as_base64(self.bits), "usual": self.usual}

    @classmethod
    def from_notes(cls, notes: Notes) -> Sieve:
        bits, usual = noted_bytes(notes, "bits"), note(notes, "usual", float)
        if not (bits and 0 < usual <= 1):
            raise damaged("sieve")
        return cls(bits, usual)


def _chance_of(share: float, usual: float, rows: int) -> float:
    """At most how likely so high a share is among that many rows: Chernoff's bound."""
    surprise = share * math.log(share / usual)
    if share < 1:
        surprise += (1 - share) * math.log((1 - share) / (1 - usual))
    return math.exp(-rows * surprise)
