import numpy as np
import pytest

import mlp_tui
from mlp_tui.runs import store
from tests.ui.driving import kept_networks, running, screen_text, until


@pytest.fixture
def kept(home):
    """Three runs, which the dialog lists from the last to the first."""
    runs = {"a": ("sine", {}), "b": ("circle", {"rate": 0.2}), "c": ("circle", {})}
    for name, (data, options) in runs.items():
        mlp_tui.train(data, epochs=30, **options).save(home / "models" / f"{name}.mlp")
    return home / "models"


async def opened(pilot):
    await pilot.press("H")
    await until(pilot, "━ c")


async def test_runs_are_listed_and_overlaid_only_on_an_axis_that_they_share(kept):
    async with running(size=(120, 40)) as pilot:
        await opened(pilot)
        for words in ("circle", "2-6-1", "rate 0.2", "R² ", "▆", "epoch"):
            await until(pilot, words)
        await pilot.press("space", "down", "space", "down", "space")
        await until(pilot, "1 run left out")
        assert "━ b" in screen_text(pilot) and "━ a" not in screen_text(pilot)
        await pilot.press("a")
        await until(pilot, "↑ test accuracy")


async def test_enter_tests_a_run(kept):
    async with running() as pilot:
        await opened(pilot)
        await pilot.press("down", "enter")
        await until(pilot, "b.mlp, 2-6-1")


async def test_a_run_is_continued_from_its_weights(kept):
    async with running() as pilot:
        await opened(pilot)
        await pilot.press("down", "c")
        await until(pilot, lambda: pilot.app.playground.problem == "circle")
        await pilot.press(*["plus"] * 4)
        await until(pilot, lambda: pilot.app.playground.session.state == "finished")
        went_on = pilot.app.playground.snapshot.frame.network
    expected = mlp_tui.train("circle", from_=kept / "b.mlp").network
    assert np.array_equal(went_on.parameters, expected.parameters)


async def test_a_run_is_renamed_and_is_deleted_only_after_a_question(kept, home):
    async with running() as pilot:
        await opened(pilot)
        await pilot.press("r", *"best", "enter")
        await until(pilot, "━ best")
        await pilot.press("d", "enter")
        assert len(kept_networks(home)) == 3
        await pilot.press("d", "down", "enter")
        await until(pilot, lambda: "best" not in screen_text(pilot))
        assert sorted(file.name for file in kept.iterdir()) == ["a.mlp", "b.mlp"]


async def test_without_runs_it_says_how_they_come():
    async with running() as pilot:
        await pilot.press("H", "space", "c", "r", "d", "enter")
        await until(pilot, "No runs yet")


async def test_a_run_under_way_is_called_learning_and_is_not_deleted(monkeypatch):
    monkeypatch.setattr(store, "FIRST_MOMENTS", 0)
    async with running("mnist", limit=2000, hidden=10, epochs=5000, size=(120, 40)) as pilot:
        await until(pilot, lambda: pilot.app.saver.kept)
        await pilot.press("H")
        await until(pilot, "784-10-10, learning")
        await pilot.press("d")
        await until(pilot, "It is still learning")
        await pilot.press("escape", "x", "H")
        await until(pilot, "784-10-10, interrupted")
