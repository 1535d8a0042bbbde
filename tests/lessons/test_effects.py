"""Each shipped lesson's effect occurs, and doing what it tells the student has the promised result."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mlp_engine.random import unrelated_seeds
from mlp_engine.trace import layer_outputs
from mlp_tui import paths
from mlp_tui.handwriting import read_picture, read_pixels, shifted
from mlp_tui.insight.descents import RULES, descend, usual_rates
from mlp_tui.insight.flipping import smallest_flip
from mlp_tui.insight.surface import Surface
from mlp_tui.lessons import find_lesson, list_lessons
from mlp_tui.lessons.grading import Examiner
from mlp_tui.problem.dataset import Part
from mlp_tui.runs.diagnosis import diagnose
from mlp_tui.runs.diagnosis.stalls import separable
from mlp_tui.runs.evaluation import Evaluation
from mlp_tui.runs.run import Run
from mlp_tui.runs.vitals import vitals

lesson = cache(find_lesson)


class Tried:
    """A lesson's run, with some of its dials turned."""

    def __init__(self, name, /, **changes):
        self.lesson = lesson(name)
        self.run = Run(self.lesson.options.changed(**changes))
        self.frame = self.run.to_the_end()
        self.network, self.dataset = self.frame.network, self.run.dataset
        self.accuracy, self.loss = self.frame.kept.test.accuracy, self.frame.kept.test.loss

    @property
    def passes(self):
        return Examiner(self.lesson).judge(self.frame.networks).passed

    @property
    def diagnosis(self):
        found = diagnose(self.frame, self.dataset)
        return found and found.name

    @property
    def gradients(self):
        return [layer.gradient for layer in vitals(self.network, self.frame.settings, self.dataset)]

    def scores_on_training(self):
        return Evaluation(self.run.evaluation(self.frame).model, self.dataset.train).scores


def losses_of(name, doublings=0):
    """For each of the three optimisers, as on the surface."""
    surface = Surface(Run(lesson(name).options))
    rates = usual_rates(surface)
    return {
        rule: descend(surface, rule, surface.usual_start, rates[rule] * 2**doublings).losses for rule in RULES
    }


def test_every_lesson_is_whole_and_has_its_test():
    lessons, faults = list_lessons()
    assert len(lessons) >= 16 and not faults
    for each in lessons:
        assert each.steps and each.question and each.answer
        assert any(name.startswith(f"test_{each.name}_") for name in globals()), each.name


def test_line_is_solved_by_raising_the_bias_or_by_the_rule():
    start = Tried("line", epochs=0)
    assert not start.passes
    start.network.matrix(0)[-1] += 0.1
    assert start.passes
    ruled = Tried("line", stop_after=4)
    assert ruled.passes and ruled.network.matrix(0)[-1, 0] != -1


def test_xor_defeats_a_line_and_two_hidden_lines_cut_off_its_corners():
    assert Tried("xor", recipe="perceptron").frame.status == "gave up"
    xor = Tried("xor")
    sides = layer_outputs(xor.network, [[0, 0], [0, 1], [1, 0], [1, 1]])[0].T > 0.5
    lone_corners = {tuple(np.flatnonzero(side == (side.sum() == 1))) for side in sides}
    assert xor.frame.status == "learned" and {(0,), (3,)} <= lone_corners


def test_activation_must_bend():
    assert Tried("activation").accuracy < 0.6 and Tried("activation", hidden=(4,) * 10).accuracy < 0.6
    assert Tried("activation", activation="tanh").passes and Tried("activation", activation="relu").passes


def test_inputs_that_are_squares_make_a_circle_straight():
    choices = (None, "squares", "product", "sines")
    assert [inputs for inputs in choices if Tried("inputs", inputs=inputs).passes] == ["squares"]


def test_descent_slows_towards_the_one_bottom_and_long_steps_fly_off():
    surface = Surface(Run(lesson("descent").options))
    rate = usual_rates(surface)["SGD"]
    path = descend(surface, "SGD", surface.usual_start, rate)
    assert not surface.plane.is_slice and (np.diff(path.losses) < 1e-6).all()
    steps = np.linalg.norm(np.diff(path.places, axis=0), axis=1)
    assert steps[-1] < steps[0] / 4
    ends = [descend(surface, "SGD", start, 0.1).places[-1] for start in (surface.low, surface.high)]
    assert ends[0] == pytest.approx(ends[1], abs=0.01)
    assert losses_of("descent", doublings=8)["SGD"][-1] > path.losses[0]


def test_backprop_gives_no_gradient_to_an_input_of_zero_but_some_to_the_bias():
    trace = Run(lesson("backprop").options).trainer.trace()
    assert not trace.gradients[0][list(trace.inputs).index(0)].any() and trace.gradients[0][-1].all()
    assert trace.gradients[0][-1, 0] == pytest.approx(trace.finite_difference(0, 2, 0), abs=1e-9)


def test_rate_speeds_learning_up_and_then_saturates_the_neurons():
    usual = Tried("rate", rate=0.5).frame.epoch
    assert 3500 < usual < 4500 and 8 < usual / Tried("rate").frame.epoch < 10
    ruined = Tried("rate", rate=100.0)
    assert ruined.frame.status == "gave up" and max(ruined.gradients) < 1e-4


def test_momentum_and_adam_leave_sgd_behind_and_momentum_overshoots():
    losses, faster = losses_of("momentum"), losses_of("momentum", doublings=2)
    assert max(losses["momentum"][-1], losses["Adam"][-1]) < losses["SGD"][-1] / 10
    assert np.diff(losses["momentum"]).max() > 1e-4 >= np.diff(losses["SGD"]).max()
    assert faster["SGD"][-1] > faster["momentum"][-1]


def test_fit_reaches_the_noise_with_three_neurons():
    twelve, three = Tried("fit"), Tried("fit", hidden=3)
    assert 0.09 < twelve.loss**0.5 < 0.12 and not twelve.passes
    assert three.passes and not Tried("fit", hidden=2).passes


def test_capacity_is_needed_for_the_spiral():
    assert Tried("capacity").accuracy < 0.8 and not Tried("capacity", hidden=8).passes
    wide, deep = Tried("capacity", hidden=10), Tried("capacity", hidden=(6, 6))
    helped = Tried("capacity", hidden=5, inputs="sines")
    assert [each.network.parameter_count for each in (wide, deep, helped) if each.passes] == [41, 67, 31]


def test_hidden_layers_make_the_circle_separable_given_a_third_neuron():
    def divided(tried):
        train = tried.dataset.train
        return separable(Part(layer_outputs(tried.network, train.inputs)[1], train.labels), 2, 1)

    assert divided(Tried("hidden")) and not divided(Tried("hidden", epochs=0))
    assert not divided(Tried("hidden", hidden=(2, 2)))


def test_initialisation_must_differ_and_keep_its_size():
    assert Tried("initialisation").accuracy == 0.5
    ones, small = Tried("initialisation", init="ones"), Tried("initialisation", init="small")
    assert 0.5 < ones.accuracy < 0.8 and np.ptp(ones.network.matrix(0), axis=1).max() < 1e-4
    assert small.diagnosis == "vanishing gradients" and not small.passes
    assert Tried("initialisation", init="auto").passes


def test_vanishing_gradients_are_cured_by_tanh_and_by_adam():
    sick = Tried("vanishing")
    assert sick.accuracy < 0.6 and sick.diagnosis == "vanishing gradients"
    faded, even = (
        Tried("vanishing", epochs=0).gradients,
        Tried("vanishing", activation="tanh", epochs=0).gradients,
    )
    assert faded[0] < faded[-1] / 1000 and even[0] > even[-1] / 10
    assert Tried("vanishing", activation="tanh").passes and Tried("vanishing", optimizer="adam").passes
    assert not Tried("vanishing", hidden=6).passes


def test_luck_decides_for_two_neurons_but_not_for_four():
    def learned(hidden):
        return [
            Tried("luck", hidden=hidden, seed=seed).frame.status == "learned"
            for seed in unrelated_seeds(1, 5)
        ]

    assert Tried("luck").diagnosis == "stuck" and any(learned(2)) and all(learned(4))


def test_overfitting_shows_and_early_stopping_scores_better():
    whole, stopped = Tried("overfitting"), Tried("overfitting", patience=20)
    assert whole.diagnosis == "overfitting" and not whole.passes
    assert stopped.frame.status == "stopped early" and stopped.passes
    assert stopped.accuracy > whole.accuracy + 0.04 and stopped.loss < whole.loss / 2
    assert all(Tried("overfitting", patience=notch).passes for notch in (3, 5, 10, 50))
    assert stopped.frame.kept.train.accuracy < whole.frame.kept.train.accuracy


def test_regularisation_trades_training_error_for_held_out_error_up_to_a_point():
    free = Tried("regularisation")
    assert free.diagnosis == "overfitting" and not free.passes
    for cured in (Tried("regularisation", l2=0.03), Tried("regularisation", l2=0, dropout=0.1)):
        assert (
            cured.passes and cured.scores_on_training()["test_rmse"] > free.scores_on_training()["test_rmse"]
        )
    assert Tried("regularisation", l2=0.3).loss > free.loss


def test_digits_weights_turn_from_noise_into_strokes_tied_to_their_place():
    def smoothness(network):
        tiles = network.matrix(0)[:-1].reshape(28, 28, -1)
        return np.corrcoef(tiles[1:].ravel(), tiles[:-1].ravel())[0, 1]

    reader = Tried("digits")
    assert smoothness(Tried("digits", epochs=0).network) < 0.05 < 0.5 < smoothness(reader.network)
    model, test = reader.run.model(reader.frame), reader.dataset.test
    (one,) = read_picture(paths.ASSETS / "digits" / "1-sample.pgm", model).digits
    assert one.digit == 1 != read_pixels(shifted(one.pixels, 2, 0), model).digit
    moved = np.roll(test.inputs.reshape(-1, 28, 28), 2, axis=2).reshape(-1, 784)
    assert Evaluation(model, replace(test, inputs=moved)).scores["test_accuracy"] < reader.accuracy - 0.1


def test_why_a_faint_change_flips_an_answer_and_a_fainter_one_a_mistake():
    reader = Tried("why")
    evaluation = reader.run.evaluation(reader.frame)

    def usual_flip(rows):
        return np.median(
            [smallest_flip(evaluation.model, evaluation.part.inputs[row]).size for row in rows[:7]]
        )

    right = np.flatnonzero(evaluation.guesses == evaluation.part.labels)
    assert reader.accuracy > 0.9 and usual_flip(evaluation.mistakes) < usual_flip(right) < 0.1


def test_traps_are_set_aside_and_would_flatter():
    fair = Tried("traps", members=1)
    assert {"id", "band"} <= {column.name for column in fair.dataset.columns if column.role == "dropped"}
    assert fair.accuracy < 0.9 and Tried("traps", members=1, category="band").accuracy == 1
