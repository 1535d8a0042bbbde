"""`mlp-tui runs`, and going on from a run."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import mlp_tui

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"


def test_runs_are_listed_newest_first_with_their_curves(cli):
    assert cli("runs", "--json").json == [] and "No runs" in cli("runs").out
    moons = cli("train", "moons", "--epochs", 4, "--rate", 0.05, "--activation", "tanh", "--json").json
    sine = cli("train", "sine", "--epochs", 3, "--json").json
    os.utime(moons["model"], (1e9, 1e9))
    listed = cli("runs", "--json").json
    assert [run["name"] for run in listed] == ["sine-1", "moons-1"] and listed[1]["date"].startswith(
        "2001-09-0"
    )
    for run, report in zip(listed, (sine, moons), strict=True):
        assert all(run[key] == report[key] for key in ("model", "layers", "status", "command", "history"))
    assert (listed[1]["data"], listed[1]["changes"]) == ("moons", {"rate": "0.05", "epochs": "4"})
    assert f"{moons['test_accuracy']:.2%}" in cli("runs").out and "R² " in cli("runs").out


def test_files_of_release_0_1_and_of_other_programs_are_listed_and_a_damaged_one_is_named(cli, home):
    shutil.copytree(SAMPLES, home / "models")
    (home / "models" / "bare.mlp").write_text("mlp 1 inputs 2 layers 1 layer 1 step 1 1 1 -0.5")
    (home / "models" / "torn.mlp").write_text("mlp 1 inputs 2 layers 2 layer 1 step 1 1 1")
    result = cli("runs", "--json")
    listed = {run["name"]: run for run in result.json}
    assert listed["bare"]["layers"] == [2, 1] and "torn.mlp" in result.err and "torn" not in listed
    for name in ("circle", "penguins", "strokes"):
        model = mlp_tui.load(listed[name]["model"])
        assert listed[name]["layers"] == list(model.network.sizes) and listed[name]["history"] == []
    assert listed["circle"]["data"] == "circle" and listed["circle"]["command"].startswith("mlp-tui train")


def test_delete_removes_only_what_is_named_and_nothing_if_a_name_is_wrong(cli, home):
    for _ in range(3):
        cli("train", "or")
    cli("train", "or", "--output", home / "outside.mlp")
    for wrong in ("or-9", "../outside", home / "outside.mlp", "*"):
        assert "no run called" in cli("runs", "delete", "or-1", wrong).error()
    assert (
        cli("runs", "delete", "or-1", "or-3.mlp").status == cli("runs", "rename", "or-2", "kept").status == 0
    )
    assert [run["name"] for run in cli("runs", "--json").json] == ["kept"] and (home / "outside.mlp").exists()


def test_a_long_run_keeps_a_thinned_curve_with_both_ends():
    history = mlp_tui.train("xor").record.history
    assert 100 < len(history) < 1100 and (history[0]["epoch"], history[-1]["epoch"]) == (0, 4052)


def test_going_on_starts_from_the_weights_with_the_same_data_and_options(cli):
    first = cli(
        "train", "spiral", "--noise", 0.2, "--hidden", "9,5", "--rate", 0.01, "--epochs", 20, "--json"
    ).json
    for words in (["spiral", "--from", first["model"]], ["--from", "spiral-1"]):
        second = cli("train", *words, "--json").json
        assert second["history"][0]["test_loss"] == first["history"][-1]["test_loss"]
        assert (second["layers"], second["history"][-1]["rate"], second["epochs"]) == ([2, 9, 5, 1], 0.01, 20)
        assert second["history"][-1]["train_loss"] < first["history"][-1]["train_loss"]
    assert mlp_tui.load(first["model"]).record.history[-1]["epoch"] == 20


@pytest.mark.parametrize(
    ("words", "named"),
    [("moons --hidden 4", "--hidden"), ("mnist", "784"), ("sine", "inputs"), ("penguins", "inputs")],
)
def test_going_on_refuses_what_does_not_fit(cli, words, named):
    cli("train", "moons", "--epochs", 1)
    assert named in cli("train", *words.split(), "--from", "moons-1").error()


def test_going_on_with_another_table_keeps_the_encoding_and_remembers_both(cli, patients):
    patients[:250].to_csv("early.csv", index=False)
    patients[250:].iloc[:, ::-1].to_csv("late.csv", index=False)
    first = cli("train", "early.csv", "--target", "sick", "--epochs", 5, "--json").json
    second = cli("train", "late.csv", "--from", first["model"], "--json").json
    assert mlp_tui.load(first["model"]).inputs == mlp_tui.load(second["model"]).inputs
    for table, report in (("early.csv", first), ("late.csv", second)):
        assert (
            cli("evaluate", second["model"], table, "--json").json["test_examples"] == report["test_examples"]
        )


def test_going_on_never_tests_on_rows_that_the_first_run_learned(cli, patients):
    first = cli("train", "p.csv", "--target", "sick", "--epochs", 2, "--json").json
    patients[::-1].to_csv("turned.csv", index=False)
    second = cli("train", "turned.csv", "--from", first["model"], "--json").json
    assert 10 < second["test_examples"] < first["test_examples"] / 2


def test_python_goes_on_from_a_model_and_leaves_it_alone():
    first = mlp_tui.train("sine", epochs=2)
    before = first.network.parameters.copy()
    second = mlp_tui.train("sine", from_=first, epochs=50)
    assert second.report["test_rmse"] < first.report["test_rmse"]
    assert np.array_equal(first.network.parameters, before)
