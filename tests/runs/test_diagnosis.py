import pytest

from mlp_tui.options import Options
from mlp_tui.runs.diagnosis import diagnose
from mlp_tui.runs.diagnosis.stalls import separable
from mlp_tui.runs.run import Run

OVERFITTING = {
    "limit": 500,
    "hidden": 30,
    "activation": "relu",
    "loss": "cross-entropy",
    "rate": 0.02,
    "epochs": 60,
}
DEEP = {"hidden": (6,) * 6}
SIGMOIDS = DEEP | {"activation": "sigmoid"}
# The options that follow each piece of advice.
FOLLOWING = {
    "Try tanh": {"activation": "tanh"},
    "Try tanh, with auto weights": {"activation": "tanh", "init": "auto"},
    "Start from auto weights": {"init": "auto"},
    "Try a lower rate, or tanh": {"rate": 0.003},
    "Try a lower rate": {"rate": 0.02},
    "Try less momentum, or a lower rate": {"momentum": 0.5},
    "Try a higher rate, or more epochs": {"rate": None, "epochs": None},
    "Try less dropout": {"dropout": 0},
    "Try less of it": {"l2": 1e-4},
    "Add a hidden layer": {"hidden": 12},
    "Try L2, or more examples": {"points": 300},
}


def judged(data, options):
    run = Run(Options(data, **options))
    frame = run.to_the_end()
    return diagnose(frame, run.dataset), frame


def learn(run, epochs):
    for _ in range(epochs):
        run.trainer.advance(run.trainer.epoch_size)


def diagnosis(data, options):
    found, _ = judged(data, options)
    return found and found.name


@pytest.mark.parametrize(
    ("name", "data", "sick", "healthy"),
    [
        ("diverged", "penguins", {"rate": 1e6}, {}),
        ("stuck", "xor", {"init": "zeros"}, {}),
        ("stuck", "xor", {"rate": 1e6}, {"rate": 5}),
        ("stuck", "spiral", {"hidden": 3}, {}),
        ("stuck", "mnist", {"rate": 1e6, "limit": 2000, "epochs": 1}, {"limit": 2000}),
        (
            "not linearly separable",
            "xor",
            {"recipe": "perceptron"},
            {"recipe": "perceptron", "inputs": "product"},
        ),
        ("not linearly separable", "circle", {"hidden": 0}, {"hidden": 0, "inputs": "squares"}),
        ("overfitting", "mnist", OVERFITTING, OVERFITTING | {"patience": 3}),
        ("dead ReLUs", "spiral", {"activation": "relu", "rate": 1}, {"activation": "relu"}),
        ("no better than the baseline", "penguins", {"rate": 1e-9, "seed": 2}, {"recipe": "titanic"}),
    ],
)
def test_a_fault_is_named_and_a_healthy_twin_is_left_alone(name, data, sick, healthy):
    assert diagnosis(data, sick) == name
    assert diagnosis(data, healthy) is None


@pytest.mark.parametrize(
    ("name", "data", "sick"),
    [
        ("vanishing gradients", "circle", SIGMOIDS),
        ("vanishing gradients", "circle", SIGMOIDS | {"members": 2}),
        ("vanishing gradients", "xor", {"hidden": (3,) * 6}),
        ("vanishing gradients", "mnist", {"hidden": (32,) * 6, "activation": "sigmoid", "limit": 1000}),
        ("vanishing gradients", "sine", SIGMOIDS | {"optimizer": "sgd", "rate": 0.001}),
        ("vanishing gradients", "circle", DEEP | {"init": "small"}),
        ("vanishing gradients", "circle", DEEP | {"init": "small", "activation": "silu"}),
        ("exploding gradients", "circle", DEEP | {"init": "ones", "activation": "relu"}),
        (
            "exploding gradients",
            "blobs",
            {"hidden": (16,) * 30, "init": "he", "activation": "linear", "rate": 0.003, "epochs": 5},
        ),
        ("exploding gradients", "sine", DEEP | {"init": "ones", "activation": "silu", "rate": 0.003}),
        ("dead SiLUs", "sine", {"hidden": (16,) * 4, "activation": "silu", "rate": 1, "epochs": 60}),
        ("dead ReLUs", "sine", {"hidden": (16,) * 4, "activation": "relu", "rate": 1, "epochs": 60}),
        ("stuck", "circle", {"l2": 0.3}),
        ("stuck", "spiral", {"l2": 0.01}),
        ("stuck", "sine", {"hidden": 0}),
        ("stuck", "spiral", {"rate": 0.5}),
        ("stuck", "spiral", {"momentum": 0.99}),
        ("stuck", "spiral", {"rate": 1e-5}),
        ("stuck", "mnist", {"rate": 1e-4, "limit": 1000}),
        ("stuck", "xor", {"epochs": 100}),
        ("stuck", "circle", {"activation": "step"}),
        ("stuck", "spiral", {"dropout": 0.7}),
        ("no better than the baseline", "sine", {"rate": 3}),
        ("no better than the baseline", "xor", {"hidden": (64, 32), "epochs": 1}),
        ("short of the goal", "xor", {"rate": 0.1}),
        (
            "overfitting",
            "sine",
            {"points": 20, "noise": 0.5, "hidden": 64, "epochs": 3000},
        ),
    ],
)
def test_following_the_advice_cures_it(name, data, sick):
    found, before = judged(data, sick)
    assert found.name == name
    cured, after = judged(data, sick | FOLLOWING[found.advice])
    assert cured is None
    assert before.status == "diverged" or after.kept.test.loss < 0.7 * before.kept.test.loss


def test_gradients_that_a_high_rate_blows_up_are_blamed_on_the_rate():
    sick = {"hidden": (16,) * 4, "activation": "linear", "rate": 1, "schedule": "constant", "epochs": 20}
    found, before = judged("sine", sick)
    assert (found.name, found.advice) == ("exploding gradients", "Try a rate of 0.001")
    assert judged("sine", sick | {"rate": 0.001})[1].kept.test.loss < 1.2 < before.kept.test.loss


def test_small_gradients_are_no_fault_if_adam_learns_from_them():
    assert diagnosis("circle", SIGMOIDS | {"optimizer": "adam"}) is None


def test_vanishing_gradients_are_named_while_the_run_goes_on():
    run = Run(Options("circle", **SIGMOIDS))
    learn(run, 20)
    assert diagnose(run.trainer.frame(), run.dataset).name == "vanishing gradients"


@pytest.mark.parametrize(
    "data", ["xor", "and", "circle", "moons", "blobs", "spiral", "sine", "bump", "steps", "penguins"]
)
def test_a_default_run_is_left_alone_from_start_to_end(data):
    run = Run(Options(data))
    while run.trainer.status == "learning":
        learn(run, 1 + run.trainer.epoch // 3)
        assert diagnose(run.trainer.frame(), run.dataset) is None


def test_overfitting_is_dated_from_the_lowest_loss():
    found, frame = judged("mnist", OVERFITTING | {"validation": 0.2})
    lowest = min(frame.history, key=lambda epoch: epoch.validation.loss)
    assert found.finding.endswith(f"since epoch {lowest.number}")


def test_a_handful_of_held_out_examples_does_not_show_overfitting():
    assert diagnosis("mnist", OVERFITTING | {"validation": 0.02, "limit": 1000}) is None


def test_noise_is_not_taken_for_being_stuck():
    assert diagnosis("moons", {"noise": 0.8}) is None


def test_only_inseparable_data_is_called_so_and_only_without_a_hidden_layer():
    assert diagnosis("and", {"recipe": "perceptron", "epochs": 1}) != "not linearly separable"
    assert diagnosis("xor", {"hidden": 1}) == "stuck"


def test_separability_with_an_output_for_each_class():
    assert separable(Run(Options("blobs")).dataset.train, 2, 2)
    assert separable(Run(Options("xor")).dataset.train, 2, 2) is False


def test_the_command_prints_the_same_line(cli):
    assert "Not linearly separable: no straight line" in cli("train", "xor", "--recipe", "perceptron").err
