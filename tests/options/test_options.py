"""Options as people give them, and the command line that repeats a run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlp_tui
from mlp_tui import MlpError, paths
from mlp_tui.cli.train import train
from mlp_tui.options import OPTIONS, Options

needs_bash = pytest.mark.skipif(not shutil.which("bash") or os.name != "posix", reason="needs bash")
AWKWARD = [
    *("my data.csv", "it's.csv", '"quoted".csv', "$HOME `id`.csv", "a;b&c|d>e.csv", "*.csv", "-n.csv"),
    *("#1.csv", "!!.csv", "back\\slash.csv", "two\nlines.csv", "\x1b[31mé'.csv", "~$lock.csv", "{a,b}.csv"),
]


def through_bash(command):
    """The arguments that `mlp-tui` would be started with."""
    script = f"""mlp-tui() {{ printf '%s\\0' "$@"; }}\n{command}"""
    printed = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    return os.fsdecode(printed).split("\0")[:-1]


@needs_bash
@pytest.mark.parametrize("name", AWKWARD + ["latin-\udce9.csv"] * (sys.platform == "linux"))
def test_the_saved_command_repeats_the_run(cli, name):
    Path(name).write_text((paths.ASSETS / "penguins.csv").read_text().replace("year", "--it's $year"))
    options = {"hidden": (5, 3), "rate": 1e-2 / 3, "epochs": 2, "missing": ["-999", "?"], "header": True}
    first = mlp_tui.train(name, target="species", drop="--it's $year", output="first.mlp", **options)
    assert first.record.command.isprintable()
    assert cli(*through_bash(first.record.command), "--output", "second.mlp").status == 0
    second = mlp_tui.load("second.mlp")
    assert np.array_equal(second.network.parameters, first.network.parameters)
    assert second.inputs == first.inputs


@needs_bash
def test_every_option_survives_the_command_line():
    given = {
        "recipe": "fast", "hidden": (), "activation": "tanh", "init": "he", "loss": "squared", "rate": 1e-7,
        "schedule": "decay", "momentum": 0.0, "l2": 0.0, "batch_size": 3, "epochs": 0, "stop_after": 5,
        "limit": 9, "seed": 0, "validation": 0.0, "patience": 2, "augment": False, "noise": 0.0,
        "inputs": ("sines", "product"), "target": "-1", "drop": ("a b", "2"), "number": ("n",),
        "category": ("c",), "weight": "w", "missing": ("", "-"), "header": False, "test": "t.csv",
        "labels": "l.csv", "test_labels": "k.csv", "balanced": True,
    }  # fmt: skip
    given |= {
        "optimizer": "adam",
        "dropout": 0.25,
        "class_weight": "balanced",
        "from": "a b.mlp",
        "points": 7,
    }
    for name, option in OPTIONS.items():  # Those that have a dial, or take any text, need no example here.
        if option.recorded and name not in given:
            given[name] = option.stops[-1] if option.stops else "it's"
    for options in (Options("rows.csv", **given), Options("xor")):
        parsed = train.make_context("train", through_bash(options.command())[1:]).params
        del parsed["output"], parsed["as_json"]
        assert Options(parsed.pop("data"), **parsed) == options


@pytest.mark.parametrize(
    "typed", ["64,32", "64, 32", "64 32", "64-32", "64x32", "[64, 32]", [64, 32], np.array([64, 32])]
)
def test_hidden_sizes_as_people_type_them(typed):
    assert Options("xor", **{"hidden": typed}).hidden == (64, 32)


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"epoch": 3}, "Did you mean epochs"),
        ({"epochs": 2.5}, "whole number"),
        ({"epochs": True}, "whole number"),
        ({"rate": "fast"}, "a number"),
        ({"rate": 10**400}, "a number"),
        ({"augment": "maybe"}, "true or false"),
        ({"hidden": (4, -1)}, "above 0"),
        ({"test": [[1, 2]]}, "name of a file"),
    ],
)
def test_a_value_of_the_wrong_kind_is_named(given, named):
    with pytest.raises(MlpError, match=named):
        Options("xor", **given)
