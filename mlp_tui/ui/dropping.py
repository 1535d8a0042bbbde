"""A file dropped on a terminal arrives as its pasted path: bare, quoted, escaped or as a file:// URL."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

LONGEST_PASTE = 50_000  # Characters: some hundreds of paths. Splitting takes time by the square.


def dropped_paths(pasted: str) -> list[Path]:
    """The existing files or folders that the text names, or none."""
    if "\0" in pasted or len(pasted) > LONGEST_PASTE:
        return []
    readings = [[line.strip().strip("\"'") for line in pasted.splitlines() if line.strip()]]
    # PowerShell puts its call operator first, and doubles an apostrophe.
    readings.append([word.replace("''", "'") for word in re.findall(r"& '((?:[^']|'')+)'", pasted)])
    readings.append(re.findall(r'& "([^"]+)"', pasted))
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
