"""Reading within a size limit, and writing without ever leaving half a file."""

import gzip
import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from mlp_tui.errors import MlpError, explained

MAX_UNPACKED_BYTES = 2**31


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that may be gzipped, whatever its name says."""
    with explained("read", path), path.open("rb") as file:
        try:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise MlpError(f"{path} is a damaged or incomplete gzip file. Fetch it again.") from error


def read_bytes(path: Path, limit: int = MAX_UNPACKED_BYTES) -> bytes:
    """The file's contents, unpacked if it is gzipped."""
    too_large = MlpError(f"{path} holds more than {limit // 2**20:,} MB, the limit for such a file.")
    pieces, size = [], 0
    with unpacked(path) as file:
        if path.stat().st_size > limit:
            raise too_large
        while piece := file.read(2**24):
            pieces.append(piece)
            size += len(piece)
            if size > limit:
                raise too_large
    return b"".join(pieces)


def decode(content: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise MlpError(f"{path} is not a text file.")
    return str(match)


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the file and rename, so that a kill or a full disk leaves the earlier one whole."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    with explained("write", path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def claim_name(folder: Path, stem: str, suffix: str) -> Path:
    """Create an empty file under a name that nobody has, not even a second copy of the program."""
    with explained("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        number = 1
        while True:
            path = folder / f"{stem}-{number}{suffix}"
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                number += 1
            else:
                return path
