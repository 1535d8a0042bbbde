"""The live network, fitting a curve, the loss surface and the race."""

import asyncio
import random

import numpy as np
import pytest

from mlp_tui.options import Options
from mlp_tui.readers import named
from mlp_tui.runs.run import Run
from mlp_tui.ui.app import MlpApp
from mlp_tui.ui.state.pace import FLAT_OUT
from mlp_tui.ui.views.gates.fit import OVERFITTING
from mlp_tui.ui.widgets.canvas import Canvas
from tests.ui.driving import click_on, kept_networks, running, screen_text, until
from tests.ui.test_random_input import EVENTS, SEED, offline, shake

LETTERS = "nnnFFFSSSVVVxkrRzZ.+]"
READY = {"n": "mean slope", "F": "What each neuron adds", "S": "■ Adam", "V": "adopts"}


async def opened(pilot, key, bench=None):
    bench = bench or pilot.app.playground
    await until(pilot, lambda: bench.snapshot)
    await pilot.press(key)
    await until(pilot, READY[key])
    return pilot.app.screen.view


async def finished(pilot, bench):
    bench.set_pace(FLAT_OUT)
    await until(
        pilot, lambda: all(each.snapshot and not each.learning for each in bench.racers or bench.sessions)
    )


@pytest.mark.parametrize("key", READY)
async def test_a_view_leaves_the_weights_alone_and_rests_while_hidden(key, monkeypatch):
    async with running("sine", epochs=40) as pilot:
        bench = pilot.app.playground
        view = await opened(pilot, key)
        await pilot.press("down", "down", "up", "right_square_bracket", "escape")
        await pilot.pause(0.2)
        work, racers = [], [each.snapshot for each in bench.racers]
        monkeypatch.setattr(view, "update", work.append)
        for canvas in view.query(Canvas):
            monkeypatch.setattr(canvas, "draw", lambda *size: work.append(size) or [])
            monkeypatch.setattr(canvas, "refresh", lambda *regions, **kinds: work.append(regions))
        bench.set_pace(FLAT_OUT)
        await until(pilot, lambda: not bench.session.learning)
        await pilot.pause(0.2)
        assert not work
        assert [each.snapshot.frame.seen for each in bench.racers] == [each.frame.seen for each in racers]
        alone = Run(Options("sine", epochs=40)).to_the_end().network
        assert bench.snapshot.frame.network.parameters.tobytes() == alone.parameters.tobytes()
        monkeypatch.undo()


async def test_a_neuron_is_chosen_by_keys_or_by_a_click():
    async with running("xor") as pilot:
        await opened(pilot, "n")
        await pilot.press("down")
        await until(pilot, "h2 = sigmoid(z)")
        await pilot.press("right")
        await until(pilot, "output = sigmoid(z)")
        await click_on(pilot, " h3  ", 1)
        await until(pilot, "h3 = sigmoid(z)")
        await finished(pilot, pilot.app.playground)
        bias = pilot.app.playground.snapshot.frame.network.matrix(0)[-1, 2]
        await until(pilot, f"z = {bias:.2g}".replace("-", "−"))


async def test_a_deep_and_wide_network_scrolls_to_the_chosen_neuron():
    async with running("moons", hidden=[40] * 9, epochs=1) as pilot:
        await opened(pilot, "n")
        await until(pilot, "of 40 ›")
        await pilot.press(*["right"] * 8, "up")
        await until(pilot, lambda: screen_text(pilot).count("h9.40") == 2)


async def test_few_noisy_points_and_a_large_network_overfit():
    async with running("xor") as pilot:
        bench = pilot.app.playground
        await opened(pilot, "F")
        await pilot.press("x")
        assert bench.options == Options("sine", **OVERFITTING)
        await finished(pilot, bench)
        history = bench.snapshot.frame.history
        held_out = np.sqrt([epoch.test.loss for epoch in history])
        assert history[-1].train.loss < 0.001 and held_out[-1] > 1.15 * held_out.min()
        await pilot.press("up")
        await until(pilot, "without h2.32")
        await click_on(pilot, "spiral")
        await until(pilot, lambda: pilot.app.screen.view.NAME == "run")


async def test_a_table_with_one_number_and_a_quantity_is_a_curve_in_its_own_units(tmp_path):
    doses = np.random.default_rng(1).uniform(100, 500, 150).round(1)
    rows = [f"{dose if row % 20 else ''},{(dose - 300) ** 2 / 10:.2f}" for row, dose in enumerate(doses)]
    (tmp_path / "doses.csv").write_text("\n".join(["dose,effect", *rows]))
    async with running(tmp_path / "doses.csv", target="effect", members=2, epochs=30) as pilot:
        await until(pilot, "Straight line")
        view = await opened(pilot, "F")
        await finished(pilot, pilot.app.playground)
        snapshot, scene = pilot.app.playground.snapshot, view.parts.scene
        places = scene.plane.low[0] + (np.arange(9) + 0.5) / 9 * np.ptp(scene.plane.span(0))
        encoded = snapshot.dataset.inputs.encode({"dose": places.tolist()})
        assert scene.plane.grid(9, 1) == pytest.approx(encoded, abs=1e-5)
        assert 100 < len(scene.plane.rows_of(scene.marked)) < len(scene.marked)
        assert "dose" in screen_text(pilot) and "member 1 of 2" in screen_text(pilot)


async def test_the_start_of_a_descent_follows_keys_and_clicks():
    async with running("xor") as pilot:
        survey = (await opened(pilot, "S")).survey
        await until(pilot, "A slice of 13 dimensions")
        await pilot.press("x")
        await until(pilot, lambda: "two weights." in screen_text(pilot) and survey.descents)
        start, rate = survey.start, survey.descents[0].rate
        await pilot.press("right", "down", "right_square_bracket")
        await until(pilot, lambda: survey.descents[0].rate == 2 * rate)
        assert survey.descents[2].places[0] == pytest.approx(
            start + np.array([0.05, -0.05]) * survey.surface.span
        )
        await pilot.click(offset=(42, 18))
        await until(pilot, lambda: survey.descents[0].places[0][1] < survey.surface.places[-1][1])
        await finished(pilot, pilot.app.playground)
        await until(pilot, lambda: np.array_equal(survey.here[:2], survey.surface.places[-1]))


async def test_the_winner_of_a_race_is_adopted_and_every_run_is_kept(home):
    async with running("xor") as pilot:
        bench = pilot.app.playground
        await opened(pilot, "V")
        await pilot.press("v", *"0.6,5,1", "enter")
        await until(pilot, "rate 0.6")
        await finished(pilot, bench)
        await until(pilot, "adopts rate 5")
        await pilot.press("enter")
        await until(pilot, "Perceptron")
        assert bench.options.rate == 5 and bench.snapshot.frame.status == "learned" and not bench.racers
    assert {0.6, 1, 5} <= {model.record.options.rate for model in kept_networks(home)}


async def test_a_race_on_train_needs_no_run_and_is_kept_if_the_app_ends_meanwhile(home):
    async with running() as pilot:
        bench = pilot.app.workshop
        await pilot.press("2")
        bench.choose(Options("penguins", members=2, hidden=8, epochs=5000))
        await until(pilot, lambda: bench.dataset and bench.dataset.name == "penguins")
        await pilot.press("V")
        await until(pilot, "by validation loss; test rows play no part")
        await until(pilot, lambda: all(each.snapshot and each.snapshot.frame.epoch for each in bench.racers))
        await pilot.press("escape")
    assert len({model.record.options.rate for model in kept_networks(home)}) == 5


TRUTH_TABLE = "exemples 64;\nentrees 6;\nsorties 3;\n" + "".join(
    "/".join(f"{n:06b}{n % 7:03b}") + ";\n" for n in range(64)
)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("wide.txt", {"epochs": 30}),
        ("circle", {"members": 3, "epochs": 5, "inputs": "product", "hidden": "none"}),
        ("steps", {"rate": 1e6, "optimizer": "sgd", "activation": "relu"}),
        ("sine", {"epochs": 0, "points": 2}),
        ("penguins", {"target": "body_mass_g", "members": 2, "hidden": 8, "epochs": 5}),
    ],
)
async def test_odd_runs_are_drawn_at_any_size_and_survive_random_input(data, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(named, "download", offline)
    monkeypatch.setattr(MlpApp, "action_quit", lambda app: None)  # A random click may find it.
    (tmp_path / "wide.txt").write_text(TRUTH_TABLE)
    async with running(data, **options) as pilot:
        bench = pilot.app.workshop if data == "penguins" else pilot.app.playground
        await until(pilot, lambda: bench.snapshot)
        await finished(pilot, bench)
        for key in "SV" if data == "penguins" else "nSVF":
            await pilot.press(key)
            view = pilot.app.screen.view
            await until(pilot, lambda view=view: not hasattr(view, "survey") or view.survey.descents)
            for size in [(60, 20), (170, 50), (80, 24)]:
                await pilot.resize_terminal(*size)
                await pilot.press("down", "k", "Z")
                await asyncio.sleep(0.05)
            assert pilot.app.screen.view is view and key == view.KEY
        await shake(pilot, random.Random(SEED), EVENTS // 8, LETTERS)
        await pilot.press("escape")  # Waits for the events that are still queued.
    assert not pilot.app.return_code


async def test_random_input_before_there_is_a_run(monkeypatch):
    monkeypatch.setattr(named, "download", offline)
    monkeypatch.setattr(MlpApp, "action_quit", lambda app: None)
    async with running() as pilot:
        await opened(pilot, "V")
        await pilot.press("e", "n", "S", "V")
        await until(pilot, "There is no data to race on yet")
        await pilot.press("escape")
        pilot.app.playground.choose(Options("xor"))
        await opened(pilot, "V")
        await finished(pilot, pilot.app.playground)
        await pilot.press("e", "n")
        await shake(pilot, random.Random(SEED), EVENTS // 8, LETTERS + "12")
        await pilot.press("escape")
    assert not pilot.app.return_code
