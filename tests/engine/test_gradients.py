"""The real update of a 3-4-3-2 network, against finite differences."""

import numpy as np
import pytest

from mlp_engine.network import Layer, Network
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from tests.engine.problems import dropout_masks, quantities, table, weighted
from tests.engine.twin import Twin, targets_of

SMOOTH = ["sigmoid", "tanh", "linear", "relu", "silu"]
HEADS = [(head, "squared") for head in [*SMOOTH, "softmax"]]
HEADS += [("sigmoid", "cross-entropy"), ("softmax", "cross-entropy")]
NUDGE, RATE = 1e-6, 0.25


@pytest.mark.parametrize("batch", [1, 5])
@pytest.mark.parametrize("steepness", [1.0, 1.7])
@pytest.mark.parametrize(("head", "loss"), HEADS)
@pytest.mark.parametrize("activation", SMOOTH)
def test_update_follows_the_slope_of_the_error(activation, head, loss, steepness, batch):
    layers = [Layer(4, activation, steepness), Layer(3, activation, steepness), Layer(2, head, steepness)]
    network = Network(3, layers, np.float64)
    network.initialise(["uniform"] * 3, seed=7)
    for index in range(3):
        network.matrix(index)[-1] += 0.4  # Keeps ReLUs alive.
    settings = Settings(head=head, loss=loss, rate=RATE, batch_size=batch, epochs=1)
    assert_follows_slope(network, settings, table(batch, 3, 2))


@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize("quantity", [False, True])
@pytest.mark.parametrize("activation", SMOOTH)
def test_with_row_weights_dropout_and_quantities(activation, quantity, dropout):
    examples = weighted(quantities(9, 3) if quantity else table(9, 3, 2))
    head, loss = ("linear", "squared") if quantity else ("softmax", "cross-entropy")
    rule = {"rate": RATE, "epochs": 1, "shuffle": False, "dropout": dropout}
    settings = Settings((6, 5), activation, head, "uniform", "uniform", loss, **rule)
    assert_follows_slope(Network.create(3, examples.classes, settings, dtype=np.float64), settings, examples)


def assert_follows_slope(network, settings, examples):
    twin, masks = Twin(network, settings.loss), dropout_masks(examples, settings)
    counts = 1 if examples.weights is None else examples.weights
    Trainer(network, settings, examples).run()

    for index, weights in enumerate(twin.weights):
        slopes = np.empty_like(weights)
        for place, weight in np.ndenumerate(weights.copy()):
            errors = []
            for nudged in (weight + NUDGE, weight - NUDGE, weight):
                weights[place] = nudged
                errors.append(twin.error(examples.inputs, targets_of(examples), counts, masks))
            slopes[place] = (errors[0] - errors[1]) / (2 * NUDGE)
        assert np.abs(slopes).max() > 1e-4
        np.testing.assert_allclose((weights - network.matrix(index)) / RATE, slopes, rtol=0, atol=1e-7)
