from dataclasses import replace

import numpy as np
import pytest

from mlp_engine.examples import Examples
from mlp_engine.probes import LossProbe
from mlp_engine.trace import layer_outputs
from mlp_tui.insight.health import MOST_MOMENTS, Checkup, GradientHistory, check_up, smoothed
from mlp_tui.insight.hidden_space import Projector, layers_after, ring
from mlp_tui.options import Options
from mlp_tui.runs.run import Run


@pytest.mark.parametrize(("data", "activation"), [("circle", "sigmoid"), ("xor", "tanh"), ("sine", "silu")])
def test_each_layers_gradient_agrees_with_finite_differences(data, activation):
    run = Run(Options(data, hidden=(4, 3), activation=activation, epochs=3, limit=100))
    frame, train = run.to_the_end(), run.dataset.train
    examples = Examples(train.inputs, *run.dataset.target.for_engine(train.labels))
    probe = LossProbe(frame.network.copy(np.float64), frame.settings, examples)
    halved = 1 if frame.settings.loss == "cross-entropy" else 0.5  # The squared error is ½ (a − y)².
    for number, layer in enumerate(check_up(frame, run.dataset).layers):
        weights, slopes = probe.network.matrix(number), []
        for place in np.ndindex(weights.shape):
            weights[place] += 1e-6
            above = probe.loss()
            weights[place] -= 2e-6
            slopes.append(halved * (above - probe.loss()) / 2e-6)
            weights[place] += 1e-6
        assert layer.gradient == pytest.approx(np.sqrt(np.mean(np.square(slopes))), rel=2e-3)


@pytest.mark.parametrize(("activation", "counts"), [("relu", (2, 0)), ("tanh", (0, 2))])
def test_neurons_with_a_huge_bias_are_counted_and_fill_the_first_bin(activation, counts):
    run = Run(Options("circle", hidden=(5,), activation=activation))
    run.trainer.network.matrix(0)[-1, :2] = -100
    layer = check_up(run.trainer.frame(), run.dataset).layers[0]
    assert (layer.dead, layer.saturated) == counts
    assert layer.histogram(20).sum() == len(layer.values)
    assert layer.histogram(20)[0] >= 0.4 * len(layer.values)


def test_a_history_keeps_its_gaps_and_its_start():
    history = GradientHistory()
    for epoch in range(3 * MOST_MOMENTS):
        history.add(Checkup(epoch, []))
    history.interrupt(epoch + 1)
    history.add(Checkup(epoch + 1, []))  # It was on its way, and belongs before the gap.
    assert len(history.stretches) == 1
    history.add(Checkup(10**5, []))
    first, second = history.stretches
    assert second == [[10**5]] and first[0] == [0] and first[-1] == [epoch + 1]
    assert len(first) <= MOST_MOMENTS and np.diff(np.ravel(first)).max() < 20


def test_smoothing_finds_the_middle_of_a_jumping_gradient_but_hides_no_explosion():
    jumping = np.column_stack([np.arange(480), np.tile([1e-2, 1e-4], 240)])
    assert smoothed(jumping)[20:, 1] == pytest.approx(1e-3, rel=0.15)
    jumping[[0, 200, 300], 1] = 5, 1e4, 0
    assert smoothed(jumping)[[0, 200, 300], 1] == pytest.approx([5, 1e4, 0])


def test_two_neurons_are_shown_exactly_and_the_rest_of_the_network_answers_from_them():
    run = Run(Options("circle", hidden=(5, 2), epochs=20))
    network = run.to_the_end().network
    projector = Projector(run.dataset, network)
    spaces = projector.spaces(network, [2])
    assert np.array_equal(spaces[0].points, projector.shown.inputs)
    assert np.array_equal(spaces[2].points, layer_outputs(network, projector.shown.inputs)[1])
    assert layers_after(network, 2).predict(spaces[2].points) == pytest.approx(
        network.predict(projector.shown.inputs)
    )


@pytest.mark.parametrize("fit", [True, False])
@pytest.mark.parametrize("data", ["spiral", "sine"])
def test_a_projection_moves_little_from_frame_to_frame(data, fit):
    run = Run(Options(data, hidden=(8, 8), rate=0.01))
    projector, pictures = Projector(run.dataset, run.trainer.network), []
    for _ in range(150):
        run.trainer.advance(20)
        pictures.append(projector.spaces(run.trainer.network, [2], fit)[2].points)
    moves = np.abs(np.diff(pictures, axis=0)).mean(axis=2).mean(axis=1)
    assert moves.max() < 0.3 * np.std(pictures)


def test_learning_pulls_held_out_digits_to_their_tags():
    run = Run(Options("mnist", recipe="fast", limit=8000))
    projector = Projector(run.dataset, run.trainer.network)
    before, after = (
        projector.spaces(frame.network, [2])[2] for frame in (run.trainer.frame(), run.to_the_end())
    )
    far, near = (
        np.linalg.norm(each.points - ring(10)[projector.shown.labels], axis=1).mean()
        for each in (before, after)
    )
    assert near < 0.6 * far and after.score > before.score + 0.1


def test_a_wide_layer_cannot_pull_apart_labels_that_are_random():
    run = Run(Options("mnist", hidden=(400,), limit=300))
    train, test = (
        replace(part, labels=np.random.default_rng(0).permutation(part.labels))
        for part in (run.dataset.train, run.dataset.test)
    )
    assert (
        Projector(replace(run.dataset, train=train, test=test), run.trainer.network)
        .spaces(run.trainer.network, [1])[1]
        .score
        < 0.16
    )
