"""The fast kernels against plain numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_engine.examples import Examples
from mlp_engine.network import Layer, Network
from mlp_engine.settings import ACTIVATIONS, HEADS, Settings
from tests.engine.problems import dropout_masks, pictures, quantities, table, trained, trainer_for, weighted
from tests.engine.twin import ACTIVATE, Twin, targets_of

# On both sides of every vector, tile, strip, block and panel.
SIZES = st.sampled_from([1, 2, 7, 15, 16, 17, 33, 47, 48, 49, 100, 128, 130, 191, 192, 193, 260])


def numbers(examples):
    return examples.inputs / (255 if examples.inputs.dtype == np.uint8 else 1)


def assert_twins(examples, settings, dtype, tolerance):
    trainer = trainer_for(examples, settings, dtype)
    network, twin = trainer.network, Twin(trainer.network, settings.loss)
    trainer.run()
    twin.train(
        numbers(examples), targets_of(examples), settings, examples.weights, dropout_masks(examples, settings)
    )
    for index, weights in enumerate(twin.weights):
        np.testing.assert_allclose(network.matrix(index), weights, rtol=0, atol=tolerance)
    expected = twin.outputs(numbers(examples))[-1]
    np.testing.assert_allclose(network.predict(examples.inputs), expected, rtol=0, atol=tolerance)
    for index in range(len(network.layers)):
        network.matrix(index)[:] = 0
    assert not network.parameters.any(), "the padding must stay zero"


@given(
    make=st.sampled_from([table, pictures]),
    features=SIZES,
    hidden=st.lists(SIZES, max_size=3),
    classes=st.sampled_from([3, 10, 16, 17, 40]),
    activation=st.sampled_from(ACTIVATIONS),
    head=st.sampled_from(HEADS),
    entropy=st.booleans(),
    batch=st.sampled_from([1, 2, 5, 16, 17, 32, 1000]),
    momentum=st.sampled_from([0, 0.9]),
    l2=st.sampled_from([0, 0.01]),
)
def test_any_network(make, features, hidden, classes, activation, head, entropy, batch, momentum, l2):
    loss = "cross-entropy" if entropy and head in ("sigmoid", "softmax") else "squared"
    rule = {"rate": 1e-4, "momentum": momentum, "l2": l2, "batch_size": batch, "epochs": 1, "shuffle": False}
    settings = Settings(tuple(hidden), activation, head, "uniform", "uniform", loss, **rule)
    assert_twins(make(71, features, classes), settings, np.float64, 1e-12)


@given(
    features=SIZES,
    hidden=st.lists(SIZES, max_size=2),
    classes=st.sampled_from([None, 3, 26]),
    activation=st.sampled_from(ACTIVATIONS[1:]),
    optimizer=st.sampled_from(["sgd", "adam"]),
    batch=st.sampled_from([1, 5, 17, 1000]),
    weigh=st.booleans(),
    rule=st.fixed_dictionaries(
        {
            "momentum": st.sampled_from([0, 0.6]),
            "beta2": st.sampled_from([0.999, 0.9]),
            "l2": st.sampled_from([0, 0.3]),
            "dropout": st.sampled_from([0, 0.3]),
            "shrink": st.sampled_from([0, 0.5, 30]),
        }
    ),
)
def test_any_rule(features, hidden, classes, activation, optimizer, batch, weigh, rule):
    examples = table(23, features, classes) if classes else quantities(23, features)
    head, loss = ("softmax", "cross-entropy") if classes else ("linear", "squared")
    rule |= {"optimizer": optimizer, "batch_size": batch, "rate": 3e-4, "epochs": 1, "shuffle": False}
    settings = Settings(tuple(hidden), activation, head, "uniform", "uniform", loss, **rule)
    assert_twins(weighted(examples) if weigh else examples, settings, np.float64, 1e-10)


@pytest.mark.parametrize("threads", [1, 3])
def test_adam_with_everything_in_float32(use_threads, threads):
    use_threads(threads)
    rule = {"optimizer": "adam", "l2": 0.1, "dropout": 0.15, "shrink": 0.05, "epochs": 1, "shuffle": False}
    assert_twins(
        weighted(table(150, 99, 3)), Settings((128, 50), "silu", rate=1e-3, **rule), np.float32, 2e-5
    )


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("make", [table, pictures])
@pytest.mark.parametrize(
    ("batch", "momentum", "l2"), [(1, 0, 0), (1, 0.5, 0), (5, 0, 0.01), (33, 0, 0), (100, 0.9, 0.01)]
)
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 2e-5), (np.float64, 1e-12)])
def test_odd_sizes_with_a_short_last_batch(use_threads, threads, make, batch, momentum, l2, dtype, tolerance):
    use_threads(threads)
    settings = Settings(
        (203, 130, 7), rate=0.003, momentum=momentum, l2=l2, batch_size=batch, epochs=1, shuffle=False
    )
    assert_twins(make(201, 99, 3), settings, dtype, tolerance)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "softmax"])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 3e-7), (np.float64, 1e-15)])
def test_our_own_exp_holds_over_the_whole_range(activation, dtype, tolerance):
    network = Network(1, [Layer(2, activation)], dtype)
    network.matrix(0)[0] = 1, -1
    sums = np.linspace(-200, 200, 40_001).astype(dtype)[:, None]
    expected = ACTIVATE[activation](sums * [1.0, -1.0])
    np.testing.assert_allclose(network.predict(sums), expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("head", "loss", "scale"),
    [("softmax", "cross-entropy", 1), ("sigmoid", "cross-entropy", 1), ("tanh", "squared", 2 / 19)],
)
def test_reported_scores(head, loss, scale):
    test = table(450, 9, 19, seed=1)
    trainer = trained(table(100, 9, 19), Settings(head=head, loss=loss, epochs=2), test=test)
    twin = Twin(trainer.network, loss)
    assert trainer.kept.test.loss == pytest.approx(
        scale * twin.error(test.inputs, np.eye(19)[test.labels]), 1e-5
    )
    assert trainer.kept.test.accuracy == np.mean(twin.outputs(test.inputs)[-1].argmax(axis=1) == test.labels)


def test_classes_can_share_outputs_as_bits():
    inputs = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    network = Network(2, [Layer(2, "step")])
    network.matrix(0)[:] = [[1, 0], [0, 1], [-0.5, -0.5]]
    assert network.answer(inputs, classes=4)[0].tolist() == [0, 1, 2, 3]
    trainer = trained(Examples(inputs, [0, 1, 1, 1], 2), Settings((), head="sigmoid", rate=1, epochs=200))
    assert trainer.network.sizes == (2, 1)
    assert trainer.network.answer(inputs)[0].tolist() == [0, 1, 1, 1]
