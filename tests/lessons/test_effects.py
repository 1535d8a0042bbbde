"""Each shipped lesson's claim comes true, soon enough, and on the screen."""

from dataclasses import replace

import numpy as np
import pytest

from mlp_tui import paths
from mlp_tui.handwriting import read_picture, read_pixels, shifted
from mlp_tui.lessons import find_lesson, list_lessons
from mlp_tui.runs.diagnosis import diagnose
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.run import Run
from tests.ui.driving import running, screen_text, until


def trained(name, **changes):
    run = Run(find_lesson(name).options.changed(**changes))
    run.trainer.run()
    return run, run.trainer.frame()


def test_a_neuron_is_a_line():
    _, frame = trained("line")
    points = np.random.default_rng(0).uniform(-1, 2, (500, 2))
    *weights, bias = frame.network.matrix(0)[:, 0]
    assert frame.status == "learned"
    assert np.array_equal(frame.network.predict(points)[:, 0], points @ weights + bias > 0)


def test_xor_needs_a_hidden_layer():
    assert trained("xor")[1].status == "learned"
    assert trained("xor", recipe="perceptron")[1].status == "gave up"


def test_backpropagation_meets_an_input_of_zero_whose_weights_get_no_gradient():
    trace = Run(find_lesson("backprop").options).trainer.trace()
    silent = list(trace.inputs).index(0)
    assert not trace.gradients[0][silent].any()
    assert trace.gradients[0][-1, 0] == pytest.approx(trace.finite_difference(0, 2, 0), abs=1e-9)


def test_the_rate_speeds_learning_up_and_then_ruins_it():
    assert 8 < trained("rate", rate=0.5)[1].epoch / trained("rate")[1].epoch < 10
    assert trained("rate", rate=100.0)[1].status == "gave up"


def test_the_spiral_needs_capacity():
    assert trained("capacity")[1].kept.test.accuracy < 0.8
    assert trained("capacity", hidden=(16, 16))[1].kept.test.accuracy >= 0.98


def test_overfitting_shows_and_early_stopping_cures_it():
    run, frame = trained("overfitting")
    assert diagnose(frame, run.dataset).name == "overfitting"
    stopped = trained("overfitting", patience=5)[1]
    assert stopped.status == "stopped early"
    assert stopped.kept.validation.loss < 0.8 * frame.kept.validation.loss


def test_the_readers_weights_turn_from_noise_into_strokes_tied_to_their_place():
    def smoothness(network):
        tiles = network.matrix(0)[:-1].reshape(28, 28, -1)
        return np.corrcoef(tiles[1:].ravel(), tiles[:-1].ravel())[0, 1]

    run, frame = trained("digits")
    assert smoothness(trained("digits", epochs=0)[1].network) < 0.05 < 0.5 < smoothness(frame.network)
    model = run.model(frame)
    (one,) = read_picture(paths.ASSETS / "digits" / "1-sample.pgm", model).digits
    assert one.digit == 1 != read_pixels(shifted(one.pixels, 2, 0), model).digit
    test = run.dataset.test
    moved = np.roll(test.inputs.reshape(-1, 28, 28), 2, axis=2).reshape(-1, 784)
    assert (
        Evaluation(run.model(frame), replace(test, inputs=moved)).scores["test_accuracy"]
        < frame.kept.test.accuracy - 0.1
    )


def test_the_traps_are_set_aside_and_would_flatter():
    run, frame = trained("traps")
    assert [column.name for column in run.dataset.columns if column.role == "dropped"] == [
        "id",
        "survey",
        "band",
    ]
    assert frame.kept.test.accuracy < 0.9
    assert trained("traps", category="band")[1].kept.test.accuracy == 1


SIGNS = {
    "line": "weight of x2",
    "xor": "Perceptron 2-1",
    "backprop": "Forward, layer 1",
    "rate": "rate 5",
    "capacity": "Network 2-3-1",
    "overfitting": "validation",
    "digits": "of 40",
    "traps": "repeats the label",
}


def test_eight_lessons_ship():
    lessons, faults = list_lessons()
    assert ([lesson.name for lesson in lessons], faults) == (list(SIGNS), [])


@pytest.mark.parametrize("name", SIGNS)
async def test_a_lesson_fits_a_small_terminal_with_its_view(name):
    lesson = find_lesson(name)
    async with running(lesson=lesson) as pilot:
        await until(pilot, SIGNS[name])
        assert lesson.question[-12:] in " ".join(screen_text(pilot).replace("▎", " ").split())


async def test_lessons_are_listed_in_the_app():
    async with running() as pilot:
        await pilot.press("L", "down", "down", "down", "enter")
        await until(pilot, "The rate is the size of each step")
        await until(pilot, "rate 5")
