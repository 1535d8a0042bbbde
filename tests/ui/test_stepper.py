import numpy as np
import pytest

from mlp_tui.options import Options
from mlp_tui.runs.run import Run
from mlp_tui.ui.screens.stepper.formulas import figure
from tests.ui.driving import running, screen_text, until

STEPS = 9  # Of one example in a network with one hidden layer.


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("xor", {}),
        ("xor", {"recipe": "xor_net", "loss": "squared"}),
        ("moons", {"hidden": (4, 3), "activation": "relu", "l2": 0.01, "momentum": 0.5}),
        ("penguins", {"hidden": 5, "activation": "tanh", "batch_size": 1}),
    ],
)
def test_a_trace_holds_the_engines_update_and_agrees_with_finite_differences(data, options):
    run = Run(Options.parse(data, options))
    run.trainer.advance(3)
    trace = run.trace()
    run.trainer.advance(1)
    for layer, gradients in enumerate(trace.gradients):
        assert np.allclose(trace.updated[layer], run.trainer.network.matrix(layer), atol=1e-6, rtol=0)
        assert np.allclose(gradients, np.outer(trace.before(layer), trace.deltas[layer]), atol=1e-12)
        for place in np.ndindex(gradients.shape):
            assert trace.finite_difference(layer, *place) == pytest.approx(gradients[place], abs=1e-7)


async def test_stepping_through_an_epoch_leaves_the_weights_of_running_it():
    plain = Run(Options("xor", epochs=1))
    plain.trainer.run()
    async with running("xor") as pilot:
        await until(pilot, "learning")
        await pilot.press("b", "r")
        await until(pilot, "epoch 1 · example 1")
        await pilot.press(*["right"] * (STEPS + 2), *["left"] * 5, *["right"] * (3 * STEPS + 3))
        await until(pilot, "epoch 2 · example 1")
        frame = await until(pilot, lambda: (f := pilot.app.gates.session.snapshot.frame).epoch and f)
        assert np.array_equal(frame.network.parameters, plain.trainer.network.parameters)


async def test_each_step_shows_the_engines_numbers_for_the_chosen_weight():
    trace = Run(Options("xor")).trace()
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
    async with running("penguins") as pilot:
        await until(pilot, "learning")
        await pilot.press("b")
        await until(pilot, "batch size to 1")
