"""What is shown of a network's insides is what the kernels computed."""

from dataclasses import replace

import numpy as np
import pytest

from mlp_engine.network import Network
from mlp_engine.probes import LossProbe, gradient_sizes
from mlp_engine.settings import Settings
from mlp_engine.trace import layer_outputs
from tests.engine.problems import dropout_masks, pictures, quantities, table, trained, trainer_for, weighted
from tests.engine.twin import ACTIVATE, SLOPE, Twin, targets_of

ONLINE = Settings(
    (6, 5), "silu", batch_size=1, dropout=0.3, l2=0.01, momentum=0.5, schedule="decay", epochs=2
)
CASES = {
    "classes": (weighted(table(30, 3, 4)), ONLINE),
    "pixels": (pictures(30, 9, 3), ONLINE),
    "a quantity": (weighted(quantities(30, 3)), replace(ONLINE, head="linear", loss="squared")),
}


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("case", CASES)
def test_a_trace_foretells_the_next_update(case, optimizer):
    examples, settings = CASES[case]
    trainer = trainer_for(examples, replace(settings, optimizer=optimizer), np.float64)
    for _ in range(35):
        trace, row = trainer.trace(), trainer.order[trainer.position]
        trainer.advance(1)
        assert trace.label == examples.labels[row]
        assert trace.weight == (1 if examples.weights is None else examples.weights[row])
        for layer, kind in enumerate(trace.network.layers):
            assert np.array_equal(trace.updated[layer], trainer.network.matrix(layer))
            np.testing.assert_allclose(trace.outputs[layer], trace.activations[layer] * trace.masks[layer])
            np.testing.assert_allclose(
                trace.activations[layer], ACTIVATE[kind.activation](trace.sums[layer][None])[0]
            )
            np.testing.assert_allclose(
                trace.gradients[layer], np.outer(trace.before(layer), trace.deltas[layer])
            )
            assert trace.finite_difference(layer, -1, 0) == pytest.approx(
                trace.gradients[layer][-1, 0], abs=1e-7
            )
        np.testing.assert_allclose(trace.slopes[0], SLOPE["silu"](trace.sums[0]))


def test_adams_numbers_add_up_to_its_step():
    trainer = trainer_for(table(30, 3, 4), Settings((4,), "tanh", batch_size=1, optimizer="adam"))
    trainer.advance(3)
    trace = trainer.trace()
    adam, gradient = trace.adam, trace.gradients[0]
    mean, square = adam.corrected(0)
    assert (adam.updates, adam.mean_share) == (4, pytest.approx(1 - 0.9**4))
    np.testing.assert_allclose(adam.means[0], 0.9 * adam.means_before[0] + 0.1 * gradient)
    np.testing.assert_allclose(adam.squares[0], 0.999 * adam.squares_before[0] + 0.001 * gradient**2)
    np.testing.assert_allclose(trace.step(0), -trace.rate * mean / (np.sqrt(square) + adam.epsilon))


def test_dropout_is_even_and_unrelated_between_neurons_examples_and_seeds():
    examples, settings = table(300, 2, 2), Settings((100, 100), dropout=0.25)
    first, second, head = dropout_masks(examples, settings)
    assert (np.unique(first).tolist(), np.unique(head).tolist()) == ([0, 1 / 0.75], [1])
    assert np.mean(first == 0) == pytest.approx(0.25, abs=0.01)
    other_seed = dropout_masks(examples, replace(settings, seed=2))[0]
    for other in (second, other_seed, np.roll(first, 1, 0), np.roll(first, 1, 1), np.roll(first, 16, 1)):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.02


@pytest.mark.parametrize(("hidden", "rows"), [((5, 3), 500), ((5, 3), 0), ((70_000, 2, 70_000), 1000)])
def test_layer_outputs_of_many_rows(hidden, rows):
    network, inputs = Network.create(4, 3, Settings(hidden, "tanh")), table(rows, 4, 3).inputs
    outputs = layer_outputs(network, inputs)
    assert [values.shape for values in outputs] == [(rows, size) for size in (*hidden, 3)]
    for values, expected in zip(outputs, Twin(network, "squared").outputs(inputs[::37])[1:], strict=True):
        np.testing.assert_allclose(values[::37], expected, atol=1e-4)


def test_gradient_sizes_see_a_vanishing_gradient_and_change_nothing():
    examples, settings = weighted(table(90, 4, 3)), Settings((8,) * 10, "sigmoid", epochs=1, dropout=0.2)
    network = trained(examples, settings).network
    before, twin = network.parameters.copy(), Twin(network, settings.loss)
    rows = examples.weights > 0
    counts = examples.weights[rows] / examples.weights[rows].mean()
    expected = twin.gradients(examples.inputs[rows], targets_of(examples)[rows], counts)
    sizes = gradient_sizes(network, settings, examples)
    assert sizes == pytest.approx([np.sqrt(np.mean(layer**2)) for layer in expected], rel=1e-3)
    assert sizes[0] < 1e-4 * sizes[-1]
    assert np.array_equal(network.parameters, before)


def test_a_probe_gives_the_loss_of_other_weights():
    examples, settings = weighted(table(90, 4, 3)), Settings(epochs=1)
    network, other = (trained(examples, replace(settings, seed=seed)).network for seed in (1, 2))
    probe = LossProbe(network, settings, examples)
    for each in (other, network):
        expected = Twin(each, settings.loss).error(examples.inputs, targets_of(examples), examples.weights)
        assert probe.loss(each.parameters) == pytest.approx(expected, 1e-5)
