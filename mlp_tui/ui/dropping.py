"""A file dropped on a terminal arrives as its pasted path: bare, quoted, escaped or as a file:// URL."""

import os
import shlex
from contextlib import suppress
from pathlib import Path


def dropped_paths(pasted: str) -> list[Path]:
    """The existing files or folders that the text names, or none."""
    if "\0" in pasted:
        return []
    readings = [[line.strip().strip("\"'") for line in pasted.splitlines() if line.strip()]]
    with suppress(ValueError):  # An apostrophe in a bare path.
        readings.append(shlex.split(pasted, posix=os.name != "nt"))
    for words in readings:
        names = [os.path.expanduser(_from_url(word.strip('"'))) for word in words]  # noqa: PTH111
        if names and all(map(os.path.exists, names)):
            return [Path(name) for name in names]
    return []


def _from_url(word: str) -> str:
    from urllib.request import url2pathname

    return url2pathname("/" + word[7:].partition("/")[2]) if word.startswith("file://") else word
