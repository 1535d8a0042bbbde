"""The recipe `table` needs no tuning, whatever the table's shape."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlp_tui
from mlp_tui import paths


def spiral(random):
    turn, arm = random.uniform(0.3, 10, 600), random.integers(0, 2, 600)
    return np.c_[turn * np.cos(turn + arm * np.pi), turn * np.sin(turn + arm * np.pi)], arm


def wide_and_correlated(random):
    kind = random.integers(0, 2, 160)
    tilt = np.linspace(-0.3, 0.3, 300) * kind[:, None]
    return random.normal(0, 3, (160, 1)) + tilt + random.normal(0, 0.3, (160, 300)), kind


def a_dozen_rows(random):
    kind = np.arange(12) % 2
    return random.normal(0, 0.1, (12, 3)) + kind[:, None], kind


def huge_units(random):
    values = random.normal(size=(400, 2))
    return values * [1e12, 1e-9] + [5e14, 0], values.sum(axis=1) > 0


@pytest.mark.parametrize("make", [spiral, wide_and_correlated, a_dozen_rows, huge_units])
def test_defaults_learn(make):
    values, kinds = make(np.random.default_rng(0))
    frame = pd.DataFrame(values).add_prefix("x").assign(kind=kinds)
    assert mlp_tui.train(frame, target="kind").report["test_accuracy"] >= 0.95


@pytest.mark.filterwarnings("ignore")
def test_it_stops_early_and_keeps_the_best_epoch():
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(400, 5))).add_prefix("x").assign(kind=random.integers(0, 2, 400))
    report = mlp_tui.train(noise, target="kind", members=1).report
    best = min(report["history"][1:], key=lambda epoch: epoch["validation_loss"])
    assert report["status"] == "stopped early"
    assert (report["kept_epoch"], report["test_accuracy"]) == (best["epoch"], best["test_accuracy"])


def test_an_ensemble_is_one_model_whose_bits_do_not_depend_on_the_cores(cli):
    words = ("train", "penguins", "--epochs", 5, "--json")
    one, three = (cli(*words, "--threads", threads).json for threads in (1, 3))
    assert Path(one["model"]).read_bytes() == Path(three["model"]).read_bytes()
    model, rows = mlp_tui.load(one["model"]), pd.read_csv(paths.ASSETS / "penguins.csv")
    each = [network.predict(model.inputs.encode(rows)) for network in model.networks]
    assert one["members"] == len({outputs.tobytes() for outputs in each}) == 8
    assert model.predict_proba(rows) == pytest.approx(np.mean(each, axis=0), abs=1e-6)
    assert cli("evaluate", one["model"], "--json").json["confusion"] == one["confusion"]
    assert cli("train", "--from", one["model"], "--json").json["members"] == 8
