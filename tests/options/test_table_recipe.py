"""The recipe `table` needs no tuning, whatever the table's shape."""

import numpy as np
import pandas as pd
import pytest

import mlp_tui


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
    report = mlp_tui.train(noise, target="kind").report
    best = min(report["history"][1:], key=lambda epoch: epoch["validation_loss"])
    assert report["status"] == "stopped early"
    assert (report["kept_epoch"], report["test_accuracy"]) == (best["epoch"], best["test_accuracy"])
