import numpy as np
import pandas as pd
import pytest

import mlp_tui


@pytest.fixture(scope="module")
def payments():
    """One in thirty is a fraud, and the amount tells only a little."""
    generator = np.random.default_rng(3)
    fraud = generator.random(4000) < 1 / 30
    return pd.DataFrame(
        {"amount": generator.normal(fraud * 1.1), "hour": generator.normal(size=4000), "fraud": fraud * 1}
    )


def test_a_rare_class_gets_its_scores_and_the_right_advice(cli, payments):
    payments.to_csv("rare.csv", index=False)
    result = cli("train", "rare.csv", "--target", "fraud", "--epochs", 10)
    assert "AUC 0.7" in result.out and "recall" in result.out
    assert "--class-weight balanced" in result.err and "Check the inputs" not in result.err


def test_class_weight_and_row_weights_steer_training(payments):
    weighted = payments.assign(share=np.where(payments.fraud, 29, 1))
    for rows, options in ((payments, {"class_weight": "balanced"}), (weighted, {"weight": "share"})):
        report = mlp_tui.train(rows, target="fraud", epochs=10, **options).report
        assert report["test_recall"][1] > 0.5 and report["test_balanced_accuracy"] > 0.62
        assert report["diagnosis"] != "no better than the baseline" and "ams" not in report


def test_a_rare_class_that_cannot_be_told_is_at_the_baseline(payments):
    with pytest.warns(UserWarning, match="No better than the baseline"):
        mlp_tui.train(payments, target="fraud", drop="amount", epochs=5)


@pytest.mark.filterwarnings("ignore:.*event weights")
def test_event_weights_give_ams_and_steer_nothing():
    generator = np.random.default_rng(0)
    signal = np.arange(600) % 2
    events = pd.DataFrame({"mass": generator.normal(signal), "kind": signal})
    events["w"] = generator.uniform(1, 3, 600) * np.where(signal, 0.005, 1)
    plain = mlp_tui.train(events, target="kind", drop="w", epochs=3)
    for option in ("weight", "event_weight"):
        model = mlp_tui.train(events, target="kind", epochs=3, **{option: "w"})
        assert model.report["ams"] > 0 and np.array_equal(model.network.parameters, plain.network.parameters)
