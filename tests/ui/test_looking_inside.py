"""Layer health, hidden space, and why this answer."""

import asyncio
import random
import re

import numpy as np
import pytest

import mlp_tui
from mlp_tui import paths
from mlp_tui.insight import flipping, health, hidden_space
from mlp_tui.ui.state.pace import FLAT_OUT
from tests.ui.driving import click_on, running, screen_text, until
from tests.ui.test_random_input import EVENTS, SEED, shake

PENGUINS = str(paths.ASSETS / "penguins.csv")


async def started(pilot):
    return await until(
        pilot,
        lambda: (
            getattr(pilot.app.screen, "state", None)
            and pilot.app.screen.state.snapshot
            and pilot.app.screen.state
        ),
    )


async def ended(pilot, bench):
    bench.set_pace(FLAT_OUT)
    await until(pilot, lambda: bench.snapshot and bench.snapshot.frame.status != "learning")


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or original(*given))
    return calls


@pytest.mark.parametrize(("key", "words"), [("l", "saturated"), ("u", "a projection")])
async def test_a_watched_run_ends_with_the_weights_of_an_unwatched_one(key, words):
    options = {"hidden": (6, 4), "epochs": 6, "dropout": 0.1}
    async with running("circle", **options) as pilot:
        bench = await started(pilot)
        await pilot.press(key, "r")
        await until(pilot, words)
        await until(pilot, "finished")
        watched = bench.snapshot.frame.network.parameters
    assert np.array_equal(watched, mlp_tui.train("circle", **options).network.parameters)


@pytest.mark.parametrize(
    ("key", "owner", "name"), [("l", health, "check_up"), ("u", hidden_space.Projector, "spaces")]
)
async def test_nothing_is_measured_while_the_view_is_hidden(key, owner, name, monkeypatch):
    calls = count_calls(monkeypatch, owner, name)
    async with running("circle", epochs=100_000) as pilot:
        bench = await started(pilot)
        assert not calls
        for there, away in ((key, "escape"), (key, "2")):
            await pilot.press(there)
            await until(pilot, lambda: len(calls) > 2)
            view = pilot.app.screen.view
            await pilot.press(away)
            await until(pilot, lambda view=view: not view.measuring.busy)
            calls.clear()
            seen = bench.snapshot.frame.seen
            await until(pilot, lambda seen=seen: bench.snapshot.frame.seen > seen + 400)
            assert not calls


async def test_health_says_from_when_it_has_measured():
    async with running("circle", hidden=(6,) * 6, activation="sigmoid", epochs=1_000_000) as pilot:
        bench = await started(pilot)
        await until(pilot, lambda: bench.snapshot.frame.epoch)
        await pilot.press("l")
        await until(pilot, lambda: re.search(r"from epoch [\d.]+ · r shows it whole", screen_text(pilot)))
        gradients = pilot.app.screen.view.gradients
        seen = bench.snapshot.frame.seen
        await pilot.press("2")
        await until(
            pilot, lambda: not pilot.app.gates.view.measuring.busy and bench.snapshot.frame.seen > seen + 600
        )
        await pilot.press("1")
        await until(pilot, lambda: len(gradients.history.stretches) >= 2)
        await pilot.press("r")
        await until(pilot, lambda: "shows it whole" not in screen_text(pilot) and "┤" in screen_text(pilot))
        assert gradients.history.stretches[0][0][0] == 0


async def test_health_shows_the_diagnosis_and_its_advice():
    async with running("circle", hidden=(6,) * 6, activation="sigmoid", epochs=400) as pilot:
        bench = await started(pilot)
        await pilot.press("l")
        await ended(pilot, bench)
        await until(pilot, "Vanishing gradients")
        await until(pilot, lambda: bench.snapshot.diagnosis.advice in " ".join(screen_text(pilot).split()))


async def test_hidden_space_is_exact_for_two_neurons_and_says_when_it_is_not():
    async with running("circle", hidden=(5, 2)) as pilot:
        await started(pilot)
        await pilot.press("u")
        await until(pilot, "Hidden 2: 2 neurons")
        assert "exact" in screen_text(pilot) and "neuron 1" in screen_text(pilot)
        await pilot.press("up")
        await until(pilot, "a projection")
        await pilot.press("tab")
        await until(pilot, lambda: pilot.app.screen.view.cloud.clouds.spaces[1].method == "widest")
        await click_on(pilot, " inputs ")
        await until(pilot, "Inputs: 2 numbers")


async def test_why_tells_the_whole_story_of_a_digit_and_costs_nothing_once_closed(monkeypatch):
    calls = count_calls(monkeypatch, flipping, "smallest_flip")
    async with running() as pilot:
        await pilot.press("3")
        await until(pilot, "#0 of")
        model = pilot.app.test.state.model
        weights = model.network.parameters.copy()
        assert not calls
        await pilot.press("n")
        for words in ("Why 7?", "Then it says", "% a pixel", "5 labelled 7", "of 60,000"):
            await until(pilot, words)
        await pilot.press("full_stop", "tab", "space")
        for words in ("Why 2?", "1 neuron off", "Then it says"):
            await until(pilot, words)
        await pilot.press("v")
        await until(pilot, "5 labelled 2")
        await pilot.press("escape")
        calls.clear()
        await pilot.press("right", "right")
        await until(pilot, "#3 of")
        await asyncio.sleep(0.1)
        assert not calls and np.array_equal(model.network.parameters, weights)


async def test_why_says_so_when_the_training_data_is_gone(tmp_path):
    table = tmp_path / "birds.csv"
    table.write_bytes((paths.ASSETS / "penguins.csv").read_bytes())
    mlp_tui.train(table, target="species", members=1, epochs=20).save(tmp_path / "birds.mlp")
    async with running() as pilot:
        await pilot.press("3")
        pilot.app.test.state.load(tmp_path / "birds.mlp")
        await until(pilot, "birds.mlp")
        table.unlink()
        await pilot.press("n")
        for words in ("Why Adelie?", "→ Chin", "as it was then"):
            await until(pilot, words)


ODD_RUNS = {
    "no hidden layer": ("circle", {"hidden": ()}),
    "one neuron": ("xor", {"hidden": (1,)}),
    "a curve": ("sine", {"hidden": (2, 1, 8), "epochs": 30}),
    "an ensemble": (PENGUINS, {"target": "species", "members": 2, "epochs": 4}),
    "a quantity": (PENGUINS, {"target": "body_mass_g", "members": 1, "epochs": 4}),
    "diverged": ("sine", {"hidden": (8,) * 12, "activation": "linear", "optimizer": "sgd", "rate": 10}),
    "pictures without hidden layers": ("mnist", {"hidden": (), "limit": 200}),
}


@pytest.mark.parametrize("name", ODD_RUNS)
async def test_the_views_stand_random_input_on_odd_runs(name, monkeypatch):
    data, options = ODD_RUNS[name]
    chance = random.Random(SEED)
    async with running(data, **options) as pilot:
        monkeypatch.setattr(pilot.app, "action_quit", lambda: None)
        bench = await started(pilot)
        screen = pilot.app.screen
        for view in ("health", "hidden"):
            screen.open_view(view)
            bench.restart()
            await ended(pilot, bench)
            await until(pilot, lambda: not screen.view.measuring.busy)
            await until(pilot, "Gradient size" if view == "health" else "╭")
            assert view == screen.view.NAME
        assert (bench.snapshot.frame.status == "diverged") == (name == "diverged")
        if name != "diverged":
            await pilot.press("t")
            await until(pilot, lambda: pilot.app.test.state.browser and pilot.app.screen is pilot.app.test)
            await pilot.press("n")
            await until(
                pilot, lambda: "Nearest" in screen_text(pilot) and "Searching" not in screen_text(pilot)
            )
        await shake(pilot, chance, EVENTS // 16, "nnnnvZZmM.,a" if name != "diverged" else "lluuZZr")
        await pilot.press("escape")  # Returns once all the earlier events have been handled.
    assert not pilot.app.return_code


async def test_the_views_wait_for_a_run_that_has_not_started():
    async with running() as pilot:
        await pilot.press("2", "l")
        await until(pilot, "no run to look into")
        bench = pilot.app.workshop
        await until(pilot, lambda: bench.loaded)
        bench.start(paused=True)
        await pilot.press("l")
        await until(pilot, "log scale, now")
        await pilot.press("u")
        await until(pilot, "Hidden 1: 100 neurons")
        assert bench.snapshot.frame.seen == 0


@pytest.mark.filterwarnings("ignore:No better")
async def test_why_follows_a_drawing_to_a_network_for_pictures_of_another_size(tmp_path):
    chance = np.random.default_rng(0)
    np.savez(
        tmp_path / "small.npz", x=chance.integers(256, size=(20, 8, 8), dtype=np.uint8), y=np.arange(20) % 2
    )
    mlp_tui.train(tmp_path / "small.npz", epochs=1).save(tmp_path / "small.mlp")
    async with running() as pilot:
        await pilot.press("W", "space", *["down"] * 9, "]")
        await until(pilot, "It reads 1")
        await pilot.press("n")
        await until(pilot, "Then it says")
        pilot.app.test.state.load(tmp_path / "small.mlp")
        await until(pilot, "read by small.mlp")
        await until(pilot, "of 16")
