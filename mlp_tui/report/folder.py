"""Writing a report's files, over nothing but an earlier report's.

The page's last line lists a checksum for each file, so one that has been edited since counts as the user's.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.files import check_writable, write_atomically

PAGE = "index.html"
_STAMP = re.compile(rb"<!-- mlp-tui report: ([0-9a-f ]+) -->\n")


def fresh_folder() -> Path:
    """A new one, under the user's folder."""
    reports, number = paths.home() / "reports", 1
    with explained("write to", reports):
        reports.mkdir(parents=True, exist_ok=True)
        while True:
            try:
                (reports / f"report-{number}").mkdir()
            except FileExistsError:
                number += 1
            else:
                return reports / f"report-{number}"


def check_folder(folder: Path) -> None:
    """What can be refused before the figures are drawn."""
    with explained("write to", folder):
        if os.path.lexists(folder) and not folder.is_dir():
            raise MlpError(f"{folder} is a file. Give a folder for the report.")
        _check_free(folder / PAGE, _earlier_files(folder))
    check_writable(folder / PAGE)


def write_files(folder: Path, page: str, others: Mapping[str, bytes]) -> list[Path]:
    files = {**others, PAGE: page.encode()}
    checksums = " ".join(_checksum(name, content) for name, content in files.items())
    files[PAGE] += f"<!-- mlp-tui report: {checksums} -->\n".encode()
    with explained("write to", folder):
        earlier = _earlier_files(folder)
        for name, content in files.items():
            if not _holds(folder / name, content):  # As after a report that was interrupted.
                _check_free(folder / name, earlier)
        for name, content in files.items():
            write_atomically(folder / name, content)
        for path in earlier:
            if path.name not in files:
                path.unlink()
    return [folder / name for name in (PAGE, *others)]


def _earlier_files(folder: Path) -> set[Path]:
    """Those that a report wrote, and that are still as it wrote them."""
    page = (folder / PAGE).read_bytes() if _is_plain_file(folder / PAGE) else b""
    if not (stamp := _STAMP.search(page)):
        return set()
    listed = stamp[1].decode().split()
    candidates = filter(_is_plain_file, [*folder.glob("*.svg"), folder / "history.csv"])
    found = {path for path in candidates if _checksum(path.name, path.read_bytes()) in listed}
    return found | ({folder / PAGE} if _checksum(PAGE, _STAMP.sub(b"", page)) in listed else set())


def _check_free(path: Path, earlier: set[Path]) -> None:
    if os.path.lexists(path) and path not in earlier:
        raise MlpError(
            f"{path} is not as a report left it, so it will not be replaced. Choose another folder."
        )


def _holds(path: Path, content: bytes) -> bool:
    return _is_plain_file(path) and path.stat().st_size == len(content) and path.read_bytes() == content


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _checksum(name: str, content: bytes) -> str:
    return hashlib.sha256(os.fsencode(name) + b"\0" + content).hexdigest()[:16]
