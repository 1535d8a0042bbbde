import numpy as np
import pytest

from mlp_engine.trace import layer_outputs
from mlp_tui.insight.contributions import contributions
from mlp_tui.insight.neuron import close_up
from mlp_tui.options import Options
from mlp_tui.runs.run import Run


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "silu", "linear"])
def test_a_close_up_has_the_neurons_outputs_and_the_slope_of_its_curve(activation):
    run = Run(Options("moons", hidden="3,4", activation=activation, epochs=3))
    network, inputs = run.to_the_end().network, run.dataset.train.inputs
    seen = close_up(network, 1, 2, inputs)
    assert seen.examples.outputs == pytest.approx(layer_outputs(network, inputs)[1][:, 2], abs=1e-5)
    rises = np.gradient(seen.curve.outputs, seen.curve.sums)
    assert seen.curve.slopes[1:-1] == pytest.approx(rises[1:-1], abs=0.01)


@pytest.mark.parametrize("hidden", ["12", "5,7"])
def test_the_contributions_add_up_to_the_curve(hidden):
    run = Run(Options("bump", hidden=hidden, epochs=20))
    network, inputs = run.to_the_end().network, run.dataset.test.inputs
    answers = network.predict(inputs)[:, 0]
    assert contributions(network, inputs).sum(axis=0) == pytest.approx(answers - answers.mean(), abs=1e-4)
