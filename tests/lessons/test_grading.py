import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui.network_file import network_bytes, read_networks


@pytest.fixture(scope="module")
def handed_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handed-in")
    mlp_tui.train("spiral", epochs=150).save(folder / "good.mlp")
    mlp_tui.train("spiral", hidden=3, epochs=10).save(folder / "bad.mlp")
    return folder


def with_notes(source, target, **changes):
    networks, notes = read_networks(Path(source))
    Path(target).write_bytes(network_bytes(networks, notes | changes))


def lesson(data, goal, more=""):
    Path("homework.toml").write_text(f"[setup]\ndata = {json.dumps(data)}\n{more}\n[goal]\n{goal}\n")
    return "homework.toml"


def test_each_file_gets_a_row_in_order_whatever_it_holds(cli, handed_in):
    Path("=essay.txt").write_text("My network is very good.")
    Path("cut.mlp").write_bytes((handed_in / "good.mlp").read_bytes()[:900])
    cli("train", "xor", "--inputs", "product", "--hidden", 2, "--epochs", 1, "--output", "xor.mlp")
    cli("train", "sine", "--epochs", 1, "--output", "sine.mlp")
    files = [
        handed_in / "bad.mlp",
        "=essay.txt",
        "cut.mlp",
        "absent",
        ".",
        "xor.mlp",
        "sine.mlp",
        handed_in / "good.mlp",
    ]
    rows = cli("grade", "capacity", *files, "--json").json
    assert [(row["file"], row["passed"]) for row in rows] == [
        (str(file), file == files[-1]) for file in files
    ]
    assert rows[-1]["score"] == cli("evaluate", files[-1], "--json").json["test_accuracy"]
    assert "98% right" in rows[0]["why"] and "takes 1 input" in rows[-2]["why"]
    result = cli("grade", "capacity", *files)
    table = list(csv.DictReader(result.out.splitlines()))
    assert result.status == 0 and [row["passed"] for row in table] == ["false"] * 7 + ["true"]
    assert table[1]["file"] == "'=essay.txt" and table[1]["why"].startswith("'=")


def test_notes_change_nothing(cli, handed_in):
    boast = read_networks(handed_in / "good.mlp")[1]
    with_notes(handed_in / "bad.mlp", "boast.mlp", **boast)
    with_notes(handed_in / "bad.mlp", "swapped.mlp", classes=["orange", "blue"])
    with_notes(handed_in / "bad.mlp", "odd.mlp", record=7, quantity={"scale": 0})
    Path("bare.mlp").write_text((handed_in / "bad.mlp").read_text().partition("mlp-tui")[0])
    rows = cli(
        "grade",
        "capacity",
        handed_in / "bad.mlp",
        "boast.mlp",
        "swapped.mlp",
        "odd.mlp",
        "bare.mlp",
        "--json",
    ).json
    assert len({(row["passed"], row["score"], row["why"]) for row in rows}) == 1 and not rows[0]["passed"]


def test_a_network_is_tested_on_the_lessons_data_not_its_own(cli):
    assert cli("train", "blobs", "--epochs", 5, "--output", "easy.mlp", "--json").json["test_accuracy"] > 0.98
    assert cli("grade", "capacity", "easy.mlp", "--json").json[0]["score"] < 0.7


def test_extra_inputs_are_allowed_and_found_without_the_notes(cli):
    cli(
        "train",
        "circle",
        "--hidden",
        "none",
        "--inputs",
        "product,squares",
        "--epochs",
        30,
        "--output",
        "m.mlp",
    )
    with_notes("m.mlp", "m.mlp", extra_inputs=[])
    (row,) = cli("grade", lesson("circle", "accuracy = 0.98\nparameters = 6"), "m.mlp", "--json").json
    assert row["passed"] and row["parameters"] == 6


def test_every_member_counts_and_none_can_be_hidden(cli):
    cli("train", "blobs", "--hidden", 2, "--members", 3, "--epochs", 5, "--output", "three.mlp")
    Path("shy.mlp").write_text(Path("three.mlp").read_text().replace('"members": 3', '"members": 1'))
    three, shy = cli(
        "grade", lesson("blobs", "accuracy = 0.9\nparameters = 20"), "three.mlp", "shy.mlp", "--json"
    ).json
    assert three["why"] == "The goal is at most 20 parameters, and it has 27." and not shy["passed"]
    assert not cli("grade", lesson("blobs", "accuracy = 0.9\nlayers = 2"), "three.mlp", "--json").json[0][
        "passed"
    ]


def test_a_quantity_is_scored_in_the_lessons_units(cli):
    rmse = cli("train", "sine", "--output", "m.mlp", "--json").json["test_rmse"]
    with_notes("m.mlp", "m.mlp", quantity={"name": "y", "centre": 5.0, "scale": 1e-9, "usual": 0.0})
    (row,) = cli("grade", lesson("sine", "rmse = 0.2"), "m.mlp", "--json").json
    assert row["passed"] and row["score"] == pytest.approx(rmse)


def test_a_table_is_encoded_as_the_lesson_does_so_a_leak_is_no_use(cli):
    x, y, z = np.random.default_rng(0).normal(size=(3, 300)).round(3)
    kind = np.where(x + z > 0, "a", "b")
    pd.DataFrame({"x": x, "y": y, "w": y * x, "z": z, "kind": kind}).to_csv("t.csv", index=False)
    homework, quick = (
        lesson("t.csv", "accuracy = 0.9", 'drop = "z"'),
        ("--members", 1, "--hidden", 8, "--epochs", 30),
    )
    for name, options in {"fair": ("z",), "plain": ("z", "--ramps", 0), "leak": ("w",)}.items():
        own = cli("train", "t.csv", *quick, "--drop", *options, "--output", name, "--json").json[
            "test_accuracy"
        ]
        (row,) = cli("grade", homework, name, "--json").json
        assert not row["passed"] and (own > 0.9 if name == "leak" else row["score"] == own)


def test_a_teacher_can_grade_on_rows_that_were_kept_back(cli):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(400, 3)).round(3), columns=list("xyz"))
    table["kind"] = np.where(table.x + table.y > 0, "a", "b")
    for name, rows in {
        "t.csv": table[:200],
        "practice.csv": table[200:300],
        "secret.csv": table[300:],
    }.items():
        rows.to_csv(name, index=False)
    cli("train", "t.csv", "--test", "practice.csv", "--members", 1, "--epochs", 20, "--output", "m.mlp")
    (row,) = cli("grade", lesson("t.csv", "accuracy = 0.85", 'test = "secret.csv"'), "m.mlp", "--json").json
    assert (
        row["passed"]
        and row["score"] == cli("evaluate", "m.mlp", "secret.csv", "--json").json["test_accuracy"]
    )


def test_a_lesson_that_cannot_grade_says_why(cli, handed_in):
    assert "has no goal" in cli("grade", "xor", handed_in / "good.mlp").error()
    assert "must be an accuracy" in cli("grade", lesson("spiral", "rmse = 1"), handed_in / "good.mlp").error()


def test_a_handed_in_file_cannot_stand_in_for_the_lesson(cli, handed_in):
    Path(lesson("spiral", "accuracy = 0.01")).rename("capacity")
    assert not cli("grade", "capacity", handed_in / "bad.mlp", "--json").json[0]["passed"]
