"""Each page's `python` and `sh` blocks are run in order, in a folder that holds only penguins.csv."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mlp_tui import paths
from mlp_tui.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/*.md"))
_BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def examples(page):
    """Each runnable block's language and code. Empty lines in front make an error name the page's line."""
    text = page.read_text("utf-8")
    for block in _BLOCK.finditer(text):
        if block[2] in ("python", "sh"):
            code = re.sub(f"(?m)^{block[1]}", "", block[3])
            yield block[2], "\n" * text.count("\n", 0, block.start(3)) + code


def run_shell(code):
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    python = shlex.quote(sys.executable)
    prelude = f'mlp-tui() {{ {python} -m mlp_tui "$@"; }}; python() {{ {python} "$@"; }}; '
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", prelude + code],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, f"{code.strip()}\n{os.fsdecode(result.stderr)}"


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    shutil.copy(paths.ASSETS / "penguins.csv", folder)
    monkeypatch.chdir(folder)
    names = {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "sh":
            run_shell(code)
        else:
            exec(compile(code, page, "exec"), names)


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = _BLOCK.sub("", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_commands_page_has_every_option(cli, command):
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    flags = re.findall(r"(?m)^  (--[\w-]+)", cli(*command.split(), "--help").out)
    assert f"`mlp-tui {command}" in page and [flag for flag in flags if f"`{flag}" not in page] == []
