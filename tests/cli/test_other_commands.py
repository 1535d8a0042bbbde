import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from mlp_tui import paths
from mlp_tui.cli import COMMANDS
from mlp_tui.readers.catalogue import mnist_test


def test_help_lists_every_command_without_loading_a_heavy_library():
    script = "import sys; from mlp_tui.cli import run; run(['--help']); print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in result.stdout for name in COMMANDS)
    assert not {"numpy", "numba", "pandas", "scipy", "textual", "rich", "PIL"} & set(result.stderr.split())


def test_version_is_the_changelogs_newest(cli):
    changelog = (paths.ASSETS.parent / "CHANGELOG.md").read_text("utf-8")
    assert changelog.split("\n## ")[1].split()[0] == cli("--version").out.split()[-1]


@pytest.mark.parametrize(
    "words", [[], ["watch", "xor"], ["--ascii", "--theme", "light"], ["lesson", "mine.toml"]]
)
def test_without_a_terminal_the_app_points_to_train(cli, tmp_path, words):
    (tmp_path / "mine.toml").write_text('[setup]\ndata = "xor"')
    assert "mlp-tui train" in cli(*words).error()


def test_lessons_are_listed_and_a_broken_one_is_named(cli, home):
    (home / "lessons").mkdir(parents=True)
    (home / "lessons" / "mine.toml").write_text('title = "My own"\n[setup]\ndata = "xor"')
    (home / "lessons" / "broken.toml").write_text("title = ")
    result = cli("lesson")
    assert result.status == 0 and "My own" in result.out and "broken.toml" in result.err
    assert "mine" in cli("lesson", "absent").error()


def test_export_writes_the_first_test_digits(cli, tmp_path):
    assert cli("export", 3, "new/digits").status == 0
    files = sorted((tmp_path / "new" / "digits").iterdir())
    assert [file.name for file in files] == ["0-7.pgm", "1-2.pgm", "2-1.pgm"]
    with Image.open(files[2]) as picture:
        assert np.array_equal(np.ravel(picture), mnist_test().test.inputs[2])
    assert [entry["text"] for entry in cli("recognize", *files, "--json").json] == ["7", "2", "1"]


def test_evaluate_scores_the_test_rows_by_name_and_by_file(cli):
    trained = cli("train", "penguins", "--epochs", 5, "--output", "p.mlp", "--json").json
    assert cli("evaluate", "p.mlp", "penguins", "--json").json["confusion"] == trained["confusion"]
    assert cli("evaluate", "p.mlp", paths.ASSETS / "penguins.csv", "--json").json["test_examples"] == 86
    assert f"{trained['test_accuracy']:.2%} on 86 examples" in cli("evaluate", "p.mlp", "penguins").out


@pytest.mark.parametrize(
    "words", ["penguins --target sex", "penguins --drop island", "circle --inputs squares,sines", "and"]
)
def test_evaluate_repeats_the_score_of_the_run_with_no_options(cli, words):
    trained = cli("train", *words.split(), "--epochs", 20, "--json").json
    assert (
        cli("evaluate", trained["model"], words.split()[0], "--json").json["confusion"]
        == trained["confusion"]
    )


def test_help_is_whole_and_sorts_the_options_of_a_run(cli):
    assert "..." not in cli("help").out.split("Commands:")[1]
    text = cli("help", "train").out
    assert (
        text.index("--output")
        < text.index("The network:")
        < text.index("How it learns:")
        < text.index("--rate")
    )


def test_a_share_may_be_a_percentage(cli):
    assert (
        cli("train", "moons", "--validation", "20%", "--epochs", 1, "--json").json["validation_examples"]
        == 60
    )


def test_a_folder_stands_for_its_pictures(cli):
    cli("export", 2, "digits")
    assert [entry["text"] for entry in cli("recognize", "digits", "--json").json] == ["7", "2"]


def test_runs_fit_a_narrow_terminal_and_line_up_whatever_their_names(cli, monkeypatch):
    cli("train", "xor", "--seed", 2)
    cli("train", "or")
    cli("runs", "rename", "or-1", "或者")
    heading, wide, plain = cli("runs", "list").out.splitlines()[:3]
    assert wide.index("learned") + 2 == plain.index("learned") == heading.index("status")
    monkeypatch.setattr("mlp_tui.cli.printing.is_terminal", lambda stream: True)
    monkeypatch.setenv("COLUMNS", "60")
    lines = cli("runs").out.splitlines()[:3]
    assert max(map(len, lines)) <= 60 and lines[2].endswith("seed 2")


def test_a_terminal_is_shown_the_newest_runs_and_a_pipe_all(cli, home, monkeypatch):
    cli("train", "or")
    for number in range(2, 26):
        shutil.copy2(home / "models" / "or-1.mlp", home / "models" / f"or-{number}.mlp")
    assert cli("runs").out.count("learned") == 25
    monkeypatch.setattr("mlp_tui.cli.runs.is_terminal", lambda stream: True)
    shown = cli("runs").out
    assert shown.count("learned") == 20 and "or-25 " in shown and "newest of 25" in shown
    assert cli("runs", "--all").out.count("learned") == len(cli("runs", "--json").json) == 25
