import math
import re
from itertools import product

import numpy as np
import pytest

from mlp_tui.options import Options
from mlp_tui.runs.run import Run
from mlp_tui.ui.paint.lines import figure
from mlp_tui.ui.state.walk import PHASES, Spot
from mlp_tui.ui.views.stepper.formulas import formulas
from tests.ui.driving import click_on, running, screen_text, until

STEPS = 9  # Of one example in a network with one hidden layer.


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("xor", {}),
        ("moons", {"hidden": (4, 3), "activation": "relu", "l2": 0.01, "momentum": 0.5}),
        ("moons", {"activation": "silu", "optimizer": "adam", "l2": 0.1, "dropout": 0.5}),
        ("sine", {"hidden": 3}),
        ("penguins", {"hidden": 5, "batch_size": 1, "class_weight": "balanced", "members": 1, "ramps": 0}),
    ],
)
def test_the_numbers_in_each_formula_give_its_result(data, options):
    run = Run(Options(data, **options))
    run.trainer.advance(3)
    trace, worked_out = run.trainer.trace(), 0
    for phase, layer, neuron, source in product(PHASES, range(len(trace.sums)), range(3), range(3)):
        if neuron < len(trace.sums[layer]) and source < len(trace.before(layer)):
            spot = Spot(trace, phase, layer, neuron, source, run.dataset.inputs.names)
            for line in formulas(spot, 10_000):
                _, *sides = (
                    "".join(text for text, _ in line).partition("  m′")[0].partition("  v′")[0].split(" = ")
                )
                if len(sides) == 2 and not re.search("Σ|shrunk", sides[0]):
                    assert value_of(sides[0]) == pytest.approx(value_of(sides[1]), rel=0.02, abs=2e-3), line
                    worked_out += 1
    assert worked_out > 20


def value_of(written):
    for sign, python in {"−": "-", "×": "*", "½": "0.5", "²": "**2", "e^": "e**", "[": "(", "]": ")"}.items():
        written = written.replace(sign, python)
    written = re.sub(r"√([\d.e-]+)", r"sqrt(\1)", written).replace(", else", " else")
    return eval(written, {"e": math.e, "ln": math.log, "sqrt": math.sqrt, "tanh": math.tanh})


async def test_stepping_through_an_epoch_leaves_the_weights_of_running_it():
    plain = Run(Options("xor", epochs=1))
    plain.trainer.run()
    async with running("xor") as pilot:
        await until(pilot, "learning")
        await pilot.press("b", "r")
        await until(pilot, "epoch 1 · example 1")
        await pilot.press(*["right"] * (STEPS + 2), *["left"] * 5, *["right"] * (3 * STEPS + 3))
        await until(pilot, "epoch 2 · example 1")
        frame = await until(pilot, lambda: (f := pilot.app.playground.snapshot.frame).epoch and f)
        assert np.array_equal(frame.network.parameters, plain.trainer.network.parameters)


async def test_on_a_picture_it_starts_at_a_pixel_with_ink():
    async with running("mnist", limit=200) as pilot:
        await until(pilot, "finished")
        await pilot.press("b")
        await until(pilot, "Into h1")
        spot = pilot.app.train.view.spot
        assert spot.trace.inputs[spot.source] > 0.9
        assert "{},{} ".format(*divmod(spot.source, 28)) in screen_text(pilot)


async def test_each_step_shows_the_engines_numbers_for_the_chosen_weight():
    trace = Run(Options("xor")).trainer.trace()
    async with running("xor") as pilot:
        await until(pilot, "learning")
        await pilot.press("b", "r")
        await until(pilot, "epoch 1 · example 1")
        await pilot.press("down", "tab", "tab")
        expected = [
            trace.outputs[0][1],
            trace.outputs[1][0],
            trace.error,
            trace.deltas[1][0],
            trace.deltas[0][1],
            trace.gradients[1][0, 0],
            trace.gradients[0][2, 1],
            trace.updated[1][0, 0],
            trace.updated[0][2, 1],
        ]
        for number in expected:
            await until(pilot, f"= {figure(number)} ")
            await pilot.press("right")
        await pilot.press("left", "left", "left")
        await until(pilot, "by nudging")
        assert f"= {figure(expected[6])} " in screen_text(pilot).partition("by nudging")[2]


async def test_batches_are_explained_and_not_stepped():
    async with running("penguins", members=1) as pilot:
        await until(pilot, "learning")
        await pilot.press("b")
        await until(pilot, "The stepper follows")


async def test_a_finished_network_is_stepped_through_on_a_copy():
    async with running("xor") as pilot:
        await pilot.press(*["plus"] * 4)
        await until(pilot, "Learned in")
        session = pilot.app.playground.session
        trained = session.snapshot.frame.network
        await pilot.press("b")
        await until(pilot, "a copy, trained")
        assert np.allclose(pilot.app.screen.view.spot.trace.network.matrix(0), trained.matrix(0))
        await pilot.press(*["right"] * 5 * STEPS, "b")
        await until(pilot, "Learned in 4,052")
        assert pilot.app.playground.session is session
        assert np.array_equal(session.snapshot.frame.network.parameters, trained.parameters)


async def test_clicks_choose_a_stage_a_neuron_and_a_weight():
    async with running("xor", size=(120, 40)) as pilot:
        await until(pilot, "learning")
        await pilot.press("b")
        await click_on(pilot, "h3")
        await until(pilot, "Into h3")
        await click_on(pilot, "update")
        await until(pilot, "Into out")
        await click_on(pilot, "│ bias", offset=3)
        await until(pilot, "The weight bias → out")
