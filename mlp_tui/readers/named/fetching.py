"""Downloading a named dataset. A file appears whole and verified, or not at all."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pooch

from mlp_tui.errors import MlpError, explained
from mlp_tui.files import write_numbered
from mlp_tui.readers.named.sources import Progress, Source

_TIMEOUT_SECONDS = 30


def fetch_source(source: Source, progress: Progress | None) -> None:
    doubtful = source.unverified()
    absent = [name for name in source.checksums if source.locate(name) in (None, *doubtful)]
    if not absent:
        return
    pooch.get_logger().setLevel("ERROR")
    with explained("write to", source.folder):
        source.folder.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(prefix=".download-", dir=source.folder) as draft:
                for path in [_fetch(source, name, Path(draft), progress) for name in absent]:
                    place = source.folder / path.name
                    if place in doubtful:  # It may be all that somebody has of their own work.
                        write_numbered(source.folder, f"{path.name}.replaced", "", place.read_bytes())
                    path.replace(place)
        finally:
            with suppress(OSError):
                source.folder.rmdir()  # Succeeds only if nothing arrived.


def _fetch(source: Source, name: str, folder: Path, progress: Progress | None) -> Path:
    url = source.base_url + name
    by_hand = f"Try again, or fetch {url} yourself and put it in {source.folder}."
    bar = _Bar(name, progress) if progress else False
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16, timeout=_TIMEOUT_SECONDS)
    try:
        path = Path(pooch.retrieve(url, None, name, folder, downloader=downloader))
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = f"the server answered {status}" if status else error.strerror or "the connection failed"
        raise MlpError(f"Could not download {name}: {reason}. {by_hand}") from error
    if not source.is_genuine(name, path):
        raise MlpError(f"The download of {name} does not match its checksum, so it was not kept. {by_hand}")
    return path


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch uses."""

    name: str
    report: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        # pooch counts whole chunks, and so overshoots.
        self.report(self.name, min(self.done, self.total or self.done), self.total or None)

    def reset(self) -> None:
        """pooch resets a finished bar only to fill it again."""

    close = reset
