"""Knowing a run's data again, without keeping any of it: a file by its bytes, a table by its rows."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mlp_tui import paths
from mlp_tui.errors import explained
from mlp_tui.notes import Notes, as_base64, damaged, note, noted_bytes, noted_list

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Part

Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]
_MOST_BUCKETS, _ROWS_IN_A_BUCKET = 64, 16  # So many rows to a sum that no row can be worked out from it.
_BLOCK_VALUES = 2**17


@dataclass(frozen=True)
class FilePrint:
    """A file, or a folder of files, as it was when a run read it."""

    place: str  # With ~ for the home folder, whose name is nobody else's business.
    size: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> FilePrint:
        place = os.path.abspath(path)  # noqa: PTH100
        with suppress(ValueError, RuntimeError):
            place = str("~" / Path(place).relative_to(Path.home()))
        with explained("read", path):
            return cls(place, _size(path), _sha256(path))

    def matches(self, path: Path) -> bool:
        """A pipe or a device is never opened, and nor is a file of another size."""
        try:
            return (
                (path.is_file() or path.is_dir())
                and _size(path) == self.size
                and _sha256(path) == self.sha256
            )
        except (OSError, ValueError):
            return False

    def find(self, *folders: Path) -> Path | None:
        """Where it was, or else under the same name in one of the folders."""
        with suppress(ValueError):  # A NUL.
            place = paths.typed(self.place)
            return next(filter(self.matches, (place, *(folder / place.name for folder in folders))), None)
        return None

    @classmethod
    def from_notes(cls, notes: object) -> FilePrint:
        return cls(note(notes, "place", str), note(notes, "size", int), note(notes, "sha256", str))


def _files_within(folder: Path) -> list[Path]:
    return [*paths.files_in(folder, "*"), *paths.files_in(folder, "*/*")]


def _size(path: Path) -> int:
    """A folder's is the number of its files."""
    return len(_files_within(path)) if path.is_dir() else path.stat().st_size


def _sha256(path: Path) -> str:
    """A folder is known by its files' names and sizes, so none of them is opened."""
    if path.is_dir():
        listing = [(file.relative_to(path).parts, file.stat().st_size) for file in _files_within(path)]
        return hashlib.sha256(ascii(sorted(listing)).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class RowsPrint:
    """Which rows of a table a network learned. It holds for the table sorted, saved anew, extended or mended.

    The rows' hashes are dealt into buckets, and only each bucket's size and sum are kept, with a bit for
    each row in order of bucket and hash.
    """

    sizes: tuple[int, ...]
    sums: tuple[int, ...]
    learned: bytes
    in_memory: Hashes | None = field(default=None, compare=False)  # Those of the learned rows. Never saved.

    def __reduce__(self) -> tuple[type[RowsPrint], tuple[object, ...]]:
        """Nor pickled."""
        return RowsPrint, (self.sizes, self.sums, self.learned)

    @classmethod
    def of(cls, hashes: Hashes, learned: Mask) -> RowsPrint:
        buckets = max(1, min(_MOST_BUCKETS, len(hashes) // _ROWS_IN_A_BUCKET))
        order, sizes, sums = _dealt(hashes, buckets)
        bits = np.packbits(learned[order]).tobytes()
        return cls(tuple(sizes.tolist()), tuple(sums.tolist()), bits, hashes[learned])

    def learned_among(self, hashes: Hashes) -> Mask | None:
        """The rows that were learned, or may have been. None if this is another table."""
        count = sum(self.sizes)
        if len(hashes) > count:  # Rows may have been added below or above.
            for earlier in (slice(count), slice(-count, None)):
                if (found := self._among(hashes[earlier], whole=True)) is not None:
                    learned = np.zeros(len(hashes), bool)
                    learned[earlier] = found
                    return learned
        return self._among(hashes, whole=False)

    def _among(self, hashes: Hashes, whole: bool) -> Mask | None:
        """None unless every bucket is as it was or, without `whole`, at least one is."""
        order, sizes, sums = _dealt(hashes, len(self.sizes))
        intact = (sizes == self.sizes) & (sums == self.sums)
        if not (intact.all() if whole else intact[sizes > 0].any()):
            return None
        bits = np.unpackbits(np.frombuffer(self.learned, np.uint8), count=sum(self.sizes)).astype(bool)
        learned = np.ones(len(hashes), bool)  # In a bucket that has changed, any row may have been.
        learned[order[np.repeat(intact, sizes)]] = bits[np.repeat(intact, self.sizes)]
        return learned

    def to_notes(self) -> Notes:
        return {"sizes": self.sizes, "sums": self.sums, "learned": as_base64(self.learned)}

    @classmethod
    def from_notes(cls, notes: object) -> RowsPrint:
        sizes = noted_list(notes, "sizes", int)
        sums = noted_list(notes, "sums", int)
        learned = noted_bytes(notes, "learned")
        in_range = all(0 <= number < 2**32 for number in (*sizes, *sums))
        if not (in_range and len(sizes) == len(sums) and 0 < sum(sizes) <= 8 * len(learned)):
            raise damaged("learned")
        return cls(sizes, sums, learned)


def row_hashes(part: Part) -> Hashes:
    """One for each example, from the network's own inputs, so that a file's spelling makes no difference."""
    width = part.inputs.shape[1]
    factors = _stirred(np.arange(1, width + 1, dtype=np.uint64)) | np.uint64(1)
    hashes = _stirred((part.labels.astype(np.float32) + 0).view(np.uint32).astype(np.uint64))
    step = max(1, _BLOCK_VALUES // width)
    for start in range(0, len(part), step):
        block = part.inputs[start : start + step] + np.float32(0)  # Adding 0 turns -0 into 0.
        hashes[start : start + step] += block.view(np.uint32) @ factors
    return _stirred(hashes)


def _stirred(numbers: Hashes) -> Hashes:
    """SplitMix64's last step: every bit of the result depends on every bit given."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    return numbers ^ numbers >> np.uint64(31)


def _dealt(hashes: Hashes, buckets: int) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint32]]:
    """The rows in order of hash, and each bucket's size and sum. A bucket is a range of hashes."""
    order = np.argsort(hashes, kind="stable")
    bucket = ((hashes >> np.uint64(32)) * np.uint64(buckets) >> np.uint64(32)).astype(np.intp)
    sums = np.zeros(buckets, np.uint32)
    np.add.at(sums, bucket, hashes.astype(np.uint32))
    return order, np.bincount(bucket, minlength=buckets), sums
