"""Quoting a word so that a shell passes it on unchanged."""

import os
import re
import shlex
import sys
from collections.abc import Callable

from mlp_tui.text import printable

Quote = Callable[[str], str]
# PowerShell cuts a word at its dot or colon if it starts with one dash.
_PLAIN_ON_WINDOWS = re.compile(r"--[\w-]+|[\w\\/.][\w\\/.,:+=-]*")


def for_this_shell() -> Quote:
    if sys.platform != "win32" or "MSYSTEM" in os.environ:  # Git Bash sets it.
        return for_posix
    return for_cmd if "PROMPT" in os.environ else for_powershell


def for_posix(word: str) -> str:
    """A terminal shows the result without obeying it."""
    if printable(word) == word:
        return shlex.quote(word)
    escaped = (chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in os.fsencode(word))
    return f"$'{''.join(escaped)}'"


def for_cmd(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # cmd expands %NAME% even within quotes, but has no variable to put for %"NAME"%.
    return "%".join(map(_double_quoted, word.split("%")))


def for_powershell(word: str) -> str:
    """Where it can, it writes what cmd would read too, in case that is the shell after all."""
    if not re.search('[$`%"“”„]|\\\\$', word):
        return for_cmd(word)
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _double_quoted(text: str) -> str:
    """A program on Windows reads a doubled quote as one, and halves the backslashes before a quote."""
    return '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", text).replace('"', '""') + '"'
