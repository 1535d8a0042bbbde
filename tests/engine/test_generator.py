import itertools
import math

import numpy as np
import pytest

from mlp_engine.network import Layer, Network
from mlp_engine.random import Random
from mlp_engine.settings import Settings
from tests.engine.problems import table, trained

MODULUS = 2**31 - 1


def plain_draws(seed):
    state = seed % (MODULUS - 1) + 1
    while True:
        state = state * 48271 % MODULUS
        yield (state - 1) / (MODULUS - 1)


def test_published_states():
    random, states = Random(1), []
    for _ in range(3):
        random.uniform(1)
        states.append(random.state)
    assert states == [96542, 365211588, 435306125]


@pytest.mark.parametrize("seed", [0, 1, MODULUS - 2, MODULUS - 1, 2**70])
def test_draws_follow_the_rule(seed):
    assert Random(seed).uniform(20_001).tolist() == list(itertools.islice(plain_draws(seed), 20_001))


def test_shuffle_follows_the_rule():
    order, expected, random, draws = (
        np.arange(999, dtype=np.int32),
        list(range(999)),
        Random(4),
        plain_draws(4),
    )
    for _ in range(2):
        random.shuffle(order)
        for i in range(999, 1, -1):
            other = math.floor(next(draws) * i)
            expected[i - 1], expected[other] = expected[other], expected[i - 1]
        assert order.tolist() == expected


def test_uniform_weights_come_neuron_by_neuron_and_then_the_biases():
    network, draws = Network(3, [Layer(2, "sigmoid")], np.float64), plain_draws(1)
    network.initialise(["uniform"], seed=1)
    expected = [(2 * next(draws) - 1) / math.sqrt(3) for _ in range(8)]
    assert [*network.matrix(0)[:-1].T.flat, *network.matrix(0)[-1]] == pytest.approx(expected, abs=1e-15)


@pytest.mark.parametrize(
    ("scheme", "variance", "kurtosis"), [("he", 2 / 301, 3), ("lecun", 1 / 301, 3), ("glorot", 2 / 502, 1.8)]
)
def test_initial_spread(scheme, variance, kurtosis):
    network = Network(301, [Layer(201, "relu")])
    network.initialise([scheme], seed=1)
    weights, biases = network.matrix(0)[:-1], network.matrix(0)[-1]
    assert abs(weights.mean()) < 0.02 * math.sqrt(variance)
    assert weights.var() == pytest.approx(variance, rel=0.03)
    assert np.mean(weights**4) / variance**2 == pytest.approx(kurtosis, rel=0.06)
    assert not biases.any()


@pytest.mark.parametrize("init", ["uniform", "he"])
def test_neighbouring_seeds_are_different_runs(init):
    examples = table(600, 20, 4)
    runs = [trained(examples, Settings(init=init, head_init=init, seed=seed, epochs=1)) for seed in (1, 2, 3)]
    for one, other in itertools.combinations(runs, 2):
        # The published rule makes the draws of small seeds related, so a few places do coincide.
        assert np.mean(one.order == other.order) < 0.1
        assert np.mean(np.sign(one.network.matrix(0)) != np.sign(other.network.matrix(0))) > 0.25
        assert (
            np.mean(one.network.answer(examples.inputs)[0] != other.network.answer(examples.inputs)[0]) > 0.2
        )
