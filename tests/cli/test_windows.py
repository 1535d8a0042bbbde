"""The shells, pipes and code pages of Windows. Most of it can be tried on any platform."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlp_tui
from mlp_tui import paths, shells
from mlp_tui.options import asked

WORDS = [
    *("plain.csv", "64,32", "-1.5", "C:\\My data\\a b.csv", "it's", "a&b|c>d^e(f);g", "$HOME `n", "@x #y"),
    *("100%", "%PATH%", 'a "b" & c', "C:\\a b\\", 'a\\"b', "“so” it’s $5", "été 企鹅", "!x! {a,b} *"),
]
SHOW = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.mark.skipif(sys.platform != "win32", reason="needs cmd")
def test_words_survive_cmd():
    command = " ".join(map(shells.for_cmd, [sys.executable, "-c", SHOW, *WORDS]))
    assert json.loads(subprocess.check_output(command, shell=True, stdin=subprocess.DEVNULL)) == WORDS


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell 7")
def test_words_survive_powershell(tmp_path):
    script, words = tmp_path / "repeat.ps1", [word for word in WORDS if "*" not in word]
    script.write_text(
        " ".join(["&", *map(shells.for_powershell, [sys.executable, "-c", SHOW, *words])]), "utf-8"
    )
    assert json.loads(subprocess.check_output(["pwsh", "-NoProfile", "-File", script])) == words


@pytest.mark.parametrize("quote", [shells.for_cmd, shells.for_powershell])
def test_the_command_is_shown_for_the_shell_and_saved_for_one(cli, save, plants, monkeypatch, quote):
    save(plants, "my plants.csv")
    monkeypatch.setattr(asked, "for_this_shell", lambda: quote)
    report = cli("train", "my plants.csv", "--target", "height", "--epochs", 1, "--json").json
    assert report["command"].startswith('mlp-tui train "my plants.csv" ')
    assert mlp_tui.load(report["model"]).record.command.startswith("mlp-tui train 'my plants.csv' ")


def test_wildcards_are_expanded_and_brackets_are_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class [2]").mkdir()
    files = [Path("class [2]", name) for name in ("a.mlp", "b.mlp", "c.txt")]
    for file in files:
        file.touch()
    found = paths.expanded([str(Path("class [2]", "*.mlp")), "none*.mlp"])
    assert found == [str(files[0]), str(files[1]), "none*.mlp"]


def test_a_legacy_code_page_gets_plain_signs(cli, spawn):
    cli("train", "sine", "--epochs", 20)
    out, err = spawn("runs", env={"PYTHONIOENCODING": "cp1251"}).communicate(timeout=120)
    assert "R^2 " in out and "#" in out and "\\u25" not in out and not err


def test_a_closed_pipe_is_quiet(spawn):
    process = spawn("--help")
    process.stdout.close()
    assert process.stderr.read() == "" and process.wait(120) == 1
