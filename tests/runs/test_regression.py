"""A quantity as the target, through every interface."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import mlp_tui
from mlp_tui import MlpError


@pytest.mark.parametrize("curve", ["sine", "bump", "steps"])
def test_each_curve_is_fitted(cli, curve):
    report = cli("train", curve, "--json").json
    assert (report["task"], report["layers"][0], report["diagnosis"]) == ("number", 1, None)
    assert report["test_r2"] > 0.9 and report["test_rmse"] < report["baseline_rmse"] / 3
    assert report["test_accuracy"] is report["classes"] is report["confusion"] is None
    assert cli("evaluate", report["model"], curve, "--json").json["test_rmse"] == report["test_rmse"]


def test_a_curve_has_noise_and_a_number_of_points():
    few, noisy = mlp_tui.train("sine", points=12, epochs=20), mlp_tui.train("sine", noise=0.5)
    assert (few.report["train_examples"], few.report["test_examples"]) == (12, 200)
    assert 0.45 < noisy.report["test_rmse"] < 0.65
    assert noisy.predict([0.0, 0.785]) == pytest.approx([0, 1.5], abs=0.4)


def test_a_continuous_target_is_predicted_in_its_own_units(cli, patients):
    costs = pd.read_csv("costs.csv")
    costs[:300].to_csv("a.csv", index=False), costs[300:].to_csv("b.csv", index=False)
    result = cli("train", "a.csv", "--target", "cost", "--test", "b.csv", "--output", "m.mlp", "--json")
    report, written = result.json, pd.read_csv(io.StringIO(cli("predict", "m.mlp", "b.csv").out))
    assert list(written) == [*costs, "prediction"]
    assert written.prediction.to_numpy() == pytest.approx(mlp_tui.load("m.mlp").predict(costs[300:]))
    assert (
        report["test_r2"] == pytest.approx(metrics.r2_score(written.cost, written.prediction))
        and report["test_r2"] > 0.85
    )
    assert report["test_mae"] == pytest.approx(metrics.mean_absolute_error(written.cost, written.prediction))
    assert report["test_rmse"] == pytest.approx(
        metrics.root_mean_squared_error(written.cost, written.prediction)
    )
    assert report["baseline_rmse"] == pytest.approx(
        np.sqrt(((written.cost - costs.cost[:300].mean()) ** 2).mean())
    )
    assert report["test_interval"][0] < report["test_rmse"] < report["test_interval"][1] < report["linear"]
    assert list(report["importance"]) == ["dose", "ward", "height"]
    assert f"Test RMSE {report['test_rmse']:.4g}" in cli("evaluate", "m.mlp", "b.csv").out


def test_the_target_can_be_told_to_be_a_quantity_or_classes(patients):
    table = patients.assign(grade=(patients.dose * 2).round().clip(-3, 3))
    assert mlp_tui.train(table, target="grade", epochs=1).report["task"] == "classes"
    assert mlp_tui.train(table, target="grade", number="grade", epochs=1).report["task"] == "number"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"loss": "cross-entropy"}, "quantity"),
        ({"recipe": "perceptron"}, "yes or no"),
        ({"class_weight": "balanced"}, "for classes"),
    ],
)
def test_what_is_for_classes_is_refused(options, named):
    with pytest.raises(MlpError, match=named):
        mlp_tui.train("sine", **options)


def test_a_quantity_has_no_probabilities():
    with pytest.raises(MlpError, match="quantity"):
        mlp_tui.train("sine", epochs=20).predict_proba([[0.0]])


@pytest.mark.parametrize(("name", "target"), [("ames", "Sale_Price"), ("concrete", "compressive_strength")])
def test_real_tables(shared, name, target):
    train, test = (shared / "suite" / f"{name}-{part}.csv.gz" for part in ("train", "test"))
    assert mlp_tui.train(train, target=target, test=test, members=2).record.scores["test_r2"] > 0.75
