"""Reading within a size limit, and writing without ever leaving half a file."""

import gzip
import os
import shutil
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from mlp_tui.errors import MlpError, explained

MAX_UNPACKED_BYTES = 2**31
_RETRY_SECONDS = (0.02, 0.3, 2.0)  # A virus scanner can hold a file for a second or two.
_DEFLATE_RATIO = 1032  # No gzip file unpacks to more than this many times its size.
# Unicode and the Windows code pages. Thai and Big5 are left out: Western text was often taken for them.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"),
    *(f"cp{page}" for page in (932, 949, *range(1250, 1259))),
)


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that may be gzipped, whatever its name says."""
    with explained("read", path), path.open("rb") as file:
        try:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise MlpError(f"{path} is a damaged or incomplete gzip file. Fetch it again.") from error


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell its format by."""
    with explained("read", path):
        if path.exists() and not path.is_file():  # Looking into a pipe would use up its first rows.
            raise MlpError(f"{path} is a folder, a pipe or a device. Give the name of a file.")
    with unpacked(path) as file:
        return file.read(4096)


def read_bytes(path: Path, limit: int = MAX_UNPACKED_BYTES) -> bytes:
    """The file's contents, unpacked if it is gzipped."""
    excess = f"more than {limit // 2**20:,} MB, the limit for such a file"
    pieces, size = [], 0
    with unpacked(path) as file:
        stored = path.stat().st_size
        if stored > limit:
            raise MlpError(f"{path} holds {excess}.")
        claimed = _claimed_size(path) if isinstance(file, gzip.GzipFile) else stored
        expected = claimed if claimed <= stored * _DEFLATE_RATIO else stored
        if expected > limit:
            raise MlpError(f"{path} is incomplete, or unpacks to {excess}.")
        while piece := file.read(max(expected, 2**24)):  # Most files come in one piece, and are not copied.
            pieces.append(piece)
            size += len(piece)
            if size > limit:
                raise MlpError(f"{path} holds {excess}.")
    return b"".join(pieces)


def _claimed_size(path: Path) -> int:
    """A whole gzip file ends with its unpacked size, modulo 4 GB."""
    if path.stat().st_size < 4:
        return 0
    with path.open("rb") as file:
        file.seek(-4, os.SEEK_END)
        return int.from_bytes(file.read(), "little")


def guess_encoding(content: bytes) -> str:
    import chardet

    # The whole file counts, since its only accent may be in the last row.
    guess = chardet.detect(
        content, max_bytes=MAX_UNPACKED_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )
    return guess["encoding"] or "utf-8"  # It names none for text that holds control characters.


def decode(content: bytes, path: Path, encoding: str | None = None) -> str:
    encoding = encoding or guess_encoding(content)
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise MlpError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or gbk.") from error
    except ValueError as error:
        raise MlpError(f"{path} is not a text file, or not in {encoding}. Save it as UTF-8.") from error


def check_writable(path: Path) -> None:
    """For refusing before the work is done. Replacing a file would not heed that it is read-only."""
    with explained("write", path):
        folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise MlpError(f"Cannot write {path}: {folder} is not a writable folder.")
        if path.exists() and not os.access(path, os.W_OK):
            raise MlpError(f"{path} is read-only, so it will not be replaced. Choose another name.")


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the file and rename, so that a kill or a full disk leaves the earlier one whole."""
    with explained("write", path):
        target = Path(os.path.realpath(path))  # A link stays a link.
        _through_draft(target, content, lambda draft: draft.replace(target))


def write_numbered(folder: Path, stem: str, suffix: str, content: bytes) -> Path:
    """Write under a name that nobody has, not even a second copy of the program."""

    def claim(draft: Path) -> Path:
        number = 1
        while True:
            path = folder / f"{stem}-{number}{suffix}"
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                number += 1
                continue
            try:
                return draft.replace(path)
            except OSError:
                path.unlink()
                raise

    with explained("write to", folder):
        return _through_draft(folder / f"{stem}{suffix}", content, claim)


def remove_drafts(folder: Path) -> None:
    """Clear up after a kill in mid-save. A writer that is still at work starts its draft again."""
    with suppress(OSError):
        for draft in folder.glob(f".{'[0-9a-f]' * 32}.part"):
            draft.unlink()


def _through_draft(target: Path, content: bytes, rename: Callable[[Path], Path]) -> Path:
    for pause in _RETRY_SECONDS:
        with _draft(target, content) as draft:
            try:
                return rename(draft)
            except (FileNotFoundError, PermissionError):  # It was cleared up, or a virus scanner holds it.
                time.sleep(pause)
    with _draft(target, content) as draft:
        return rename(draft)


@contextmanager
def _draft(target: Path, content: bytes) -> Iterator[Path]:
    """A hidden file beside `target`, safely on disk, and as private as the file that it replaces."""
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    with suppress(FileExistsError):  # A file is in the way, which opening the draft will say better.
        draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
