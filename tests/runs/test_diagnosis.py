import pytest

from mlp_tui.options import Options
from mlp_tui.runs.diagnosis import diagnose, separable
from mlp_tui.runs.run import Run

OVERFITTING = {
    "limit": 500,
    "hidden": 30,
    "activation": "relu",
    "loss": "cross-entropy",
    "rate": 0.02,
    "epochs": 60,
}


def diagnosis(data, options):
    run = Run(Options(data, **options))
    run.trainer.run()
    found = diagnose(run.trainer.frame(), run.dataset)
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
