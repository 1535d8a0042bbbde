import numpy as np
import pytest

from mlp_tui.insight.descents import RULES, STEPS, descend, usual_rates
from mlp_tui.insight.surface import Surface
from mlp_tui.insight.weight_plane import Way, WeightPlane, positions, rehearse
from mlp_tui.options import Options
from mlp_tui.runs.run import Run


def line():
    return Run(Options("sine", hidden="none", epochs=20))


def test_with_two_weights_the_map_is_the_mean_squared_error():
    run = line()
    surface, x, y = Surface(run), run.dataset.train.inputs[:, 0], run.dataset.train.labels
    weights, biases = np.meshgrid(surface.across, surface.up)
    errors = weights[..., None] * x + biases[..., None] - y
    assert not surface.plane.is_slice
    assert surface.losses == pytest.approx((errors**2).mean(axis=2), rel=1e-5)


@pytest.mark.parametrize("options", [{}, {"loss": "cross-entropy"}, {"members": 3}, {"hidden": "4,4"}])
def test_a_slice_has_the_losses_that_training_reports(options):
    run = Run(Options("xor", epochs=300, **options))
    surface = Surface(run)
    for row, column in [(0, 0), (17, 60), (40, 40), (80, 3)]:
        other = Run(Options("xor", **options | {"members": 1}))
        network = other.trainer.network
        network.parameters[positions(network)] = surface.plane.weights_at(
            (surface.across[column], surface.up[row])
        )
        other.trainer.adjust(rate=1e-30)
        other.trainer.advance(4)
        assert surface.losses[row, column] == pytest.approx(other.trainer.history[1].test.loss, rel=1e-5)


@pytest.mark.parametrize("options", [Options("xor"), Options("moons", epochs=9, members=2, dropout=0.2)])
def test_the_rehearsal_is_the_run_and_leaves_it_alone(options):
    run = Run(options)
    way = rehearse(run)
    assert run.trainer.seen == 0
    network = run.to_the_end().network
    assert way.whole and (way.weights[-1] == network.parameters[positions(network)]).all()


def test_the_plane_is_the_one_in_which_the_run_moved():
    chance = np.random.default_rng(1)
    weights = chance.normal(size=(30, 2)) @ chance.normal(size=(2, 9)) + chance.normal(size=9)
    plane = WeightPlane.of(Way(np.arange(30), weights, True))
    places, distances = plane.shadow(weights)
    assert plane.weights_at(places) == pytest.approx(weights) and distances.max() < 1e-5
    aside = np.linalg.svd(plane.directions)[2][-1]
    assert plane.shadow(weights[3] + 2 * aside)[1] == pytest.approx(2)


@pytest.mark.parametrize("options", [{"epochs": 0}, {"rate": 1e9, "activation": "linear"}, {"init": "zeros"}])
def test_a_run_that_goes_nowhere_still_has_a_plane(options):
    surface = Surface(Run(Options("xor", **options)))
    assert surface.plane.directions @ surface.plane.directions.T == pytest.approx(np.eye(2), abs=1e-9)
    assert all(0 < rate < np.inf for rate in usual_rates(surface).values())


def test_the_three_follow_their_equations():
    run = line()
    surface, rate = Surface(run), 0.05
    x, y = np.column_stack([run.dataset.train.inputs, np.ones(100)]), run.dataset.train.labels
    for name in RULES:
        place, mean, square = np.array([1.0, -1.5]), 0, 0
        descent = descend(surface, name, place, rate, steps=30)
        for step in range(1, 31):
            gradient = (x @ place - y) @ x / 100
            if name == "Adam":
                mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
                place = place - rate * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.999**step))
            else:
                mean = RULES[name][1] * mean - rate * gradient
                place = place + mean
            assert descent.places[step] == pytest.approx(place, abs=1e-4)
        assert descent.losses[-1] == pytest.approx(((x @ place - y) ** 2).mean(), rel=1e-4)


def test_momentum_and_adam_reach_the_bottom_of_the_bowl_first_and_a_high_rate_diverges():
    surface = Surface(line())
    ends = {
        name: descend(surface, name, surface.usual_start, rate) for name, rate in usual_rates(surface).items()
    }
    assert ends["SGD"].losses[-1] > max(ends["momentum"].losses[-1], ends["Adam"].losses[-1]) + 0.01
    assert len(descend(surface, "SGD", surface.usual_start, 5.0).losses) < STEPS


def test_a_descent_leaves_a_slice_unless_it_is_confined():
    surface = Surface(Run(Options("xor")))
    free, held = (descend(surface, "Adam", surface.low, 0.1, confined=each) for each in (False, True))
    assert free.distances[-1] > 1 and held.distances.max() < 1e-3
    assert held.losses[0] == pytest.approx(surface.losses[0, 0])
