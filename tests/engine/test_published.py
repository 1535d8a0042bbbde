"""The numbers that the C++ original publishes."""

import numpy as np
import pytest

from mlp_engine import metrics
from mlp_engine.examples import Examples
from mlp_engine.settings import Settings
from mlp_tui import datasets
from tests.engine.problems import trained

CLASSIC = {"activation": "sigmoid", "head": "sigmoid", "init": "uniform", "head_init": "uniform"}
CLASSIC |= {"loss": "squared", "batch_size": 1}
PERCEPTRON = Settings(
    (),
    head="step",
    head_init="ones",
    loss="squared",
    rate=0.1,
    batch_size=1,
    epochs=1000,
    shuffle=False,
    goal=0,
)
ROWS = np.array([[1.0, 1], [0, 1], [1, 0], [0, 0]])
OR, XOR = Examples(ROWS, [1, 1, 1, 0], 2), Examples(ROWS, [0, 1, 1, 0], 2)


def test_mnist_table():
    mnist = datasets.load("mnist")
    train, test = (Examples(part.inputs, part.labels, 10) for part in (mnist.train, mnist.test))
    trainer = trained(train, Settings((100,), rate=0.1, **CLASSIC), test=test)
    accuracies = [10.10, 93.94, 95.73, 96.19, 96.63, 96.97, 97.34, 97.20, 97.42, 97.45, 97.37]
    errors = [0.0181, 0.0091, 0.0070, 0.0058, 0.0049, 0.0043, 0.0038, 0.0035, 0.0032, 0.0029]
    assert [100 * epoch.test.accuracy for epoch in trainer.history] == pytest.approx(accuracies, abs=0.05)
    assert [epoch.train.loss for epoch in trainer.history[1:]] == pytest.approx(errors, abs=6e-5)
    guesses = trainer.network.answer(test.inputs)[0]
    assert np.flatnonzero(guesses != test.labels)[:5].tolist() == [8, 61, 115, 149, 247]
    confusion = metrics.confusion(test.labels, guesses, 10)
    assert (confusion[8, 3], confusion[7, 2]) == (14, 16)
    assert metrics.baseline(test.labels) == 0.1135


def test_the_perceptron_learns_or_in_two_epochs():
    trainer = trained(OR, PERCEPTRON)
    assert (trainer.status, trainer.epoch) == ("learned", 2)
    assert trainer.network.matrix(0).ravel() == pytest.approx([1, 1.1, -0.9])


def test_the_perceptron_gives_up_on_xor():
    trainer = trained(XOR, PERCEPTRON)
    assert (trainer.status, trainer.epoch) == ("gave up", 1000)


def test_the_network_learns_xor():
    trainer = trained(XOR, Settings((3,), rate=0.5, epochs=10_000, goal=0.001, **CLASSIC))
    assert (trainer.status, trainer.epoch) == ("learned", 4052)
    assert trainer.network.predict(ROWS).ravel() == pytest.approx([0.038, 0.964, 0.977, 0.027], abs=6e-4)
