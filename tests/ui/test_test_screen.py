import re

import numpy as np
import pytest
from textual import events

import mlp_tui
from mlp_tui import paths
from tests.ui.driving import click_on, running, screen_text, until


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "classic.mlp"
    mlp_tui.train("mnist").save(path)
    return path


async def opened(pilot, network=None):
    await pilot.press("3")
    await until(pilot, "the shipped reader")
    if network:
        pilot.app.post_message(events.Paste(str(network)))
        await until(pilot, network.name)
    return pilot.app.test.state.browser


async def test_the_shipped_reader_is_there_on_first_launch():
    async with running() as pilot:
        browser = await opened(pilot)
        assert browser.scores["test_accuracy"] >= 0.993
        for words in ("#0 of 10,000", "✓ 7", "baseline 11.3%", "95% interval", "none: no digit"):
            await until(pilot, words)


async def test_keys_browse_and_jump_to_the_published_mistakes_without_moving_the_score(classic):
    async with running() as pilot:
        browser = await opened(pilot, classic)
        walk = [("right", 1), ("down", 8), ("m", 61), ("m", 115), ("up", 61), ("M", 8), ("left", 7)]
        for key, index in [*walk, ("pagedown", 107), ("end", 9999), ("right", 0), ("pageup", 0)]:
            await pilot.press(key)
            await until(pilot, f"#{index} of")
            await until(pilot, "97.37% right")
        await pilot.press("r")
        assert browser.index != 0


async def test_a_cell_of_the_matrix_browses_just_its_digits(classic):
    async with running() as pilot:
        browser = await opened(pilot, classic)
        await pilot.press("c", "down", *["left"] * 4)
        await until(pilot, "14 that are 8, answered 3")
        await until(pilot, "94.9%")
        await pilot.press("enter", "left")
        await until(pilot, "14 of 14")
        answer = browser.answer(browser.index)
        assert (answer.truth, answer.guess) == (8, 3)
        await pilot.press("escape")
        await until(pilot, "of 10,000")


async def test_the_matrix_has_every_digit_and_no_row_for_a_class_without_examples():
    async with running() as pilot:
        await opened(pilot)
        await pilot.press("c")
        await until(pilot, "true class ↓")
        assert "part of" not in screen_text(pilot)
        assert re.findall(r"│ *([\d?]+) [ \d·]+ \S+ *│$", screen_text(pilot), re.M) == list("0123456789")
        await pilot.press("down", "down", "down", *["left"] * 7)
        await until(pilot, "that are 0, answered 0")


async def test_a_click_chooses_a_cell(classic):
    async with running(size=(120, 40)) as pilot:
        await opened(pilot, classic)
        lines = screen_text(pilot).splitlines()
        y, line = next((y, line) for y, line in enumerate(lines) if " 987 " in line)
        await pilot.click(offset=(line.rindex(" 16 ") + 1, y))
        await until(pilot, "1 of 16 that are 7, answered 2")


async def test_mistakes_can_come_surest_first(classic):
    async with running() as pilot:
        browser, confidences = await opened(pilot, classic), []
        chances = browser.model.target.probabilities(browser.evaluation.outputs)
        for key in "ommmm":
            await pilot.press(key)
            confidences.append(chances[browser.index].max())
        assert confidences == sorted(chances[browser.evaluation.mistakes].max(axis=1))[:-6:-1]


async def test_switching_neurons_off_moves_the_accuracy_of_a_copy(classic):
    saved = classic.read_bytes()
    async with running() as pilot:
        await opened(pilot, classic)
        await pilot.press("n")
        await until(pilot, "Why 7?")
        await pilot.press("v")
        await click_on(pilot, "◆", offset=6)
        await until(pilot, lambda: "neuron 1.1 " not in screen_text(pilot))
        assert "off in a copy" not in screen_text(pilot)
        await pilot.press(*["tab", "space"] * 8)
        await until(
            pilot,
            lambda: re.search(r"8 neurons off in a copy: 9[0-6].\d+% right; was 97.37%", screen_text(pilot)),
        )
        await pilot.press("n", "n")
        await until(pilot, "#0 of")
    assert classic.read_bytes() == saved


def test_a_pixels_push_is_its_value_times_its_slope(classic):
    from mlp_engine.network import Layer, Network
    from mlp_engine.trace import input_pushes

    trained = mlp_tui.load(classic).network
    sums = Network(784, [trained.layers[0], Layer(10, "linear")], np.float64)
    sums.parameters[:] = trained.parameters
    pixels = np.random.default_rng(0).random(784) * (np.arange(784) % 5 == 0)
    nudged = sums.predict([pixels * (1 + sign * 1e-6 * (np.arange(784) == 405)) for sign in (1, -1)])
    lead = nudged[:, 3] - np.delete(nudged, 3, axis=1).mean(axis=1)
    assert input_pushes(trained, pixels, 3)[405] == pytest.approx((lead[0] - lead[1]) / 2e-6, rel=1e-3)


@pytest.mark.filterwarnings("ignore:No label")
async def test_a_saved_table_network_is_tested_on_its_own_held_out_rows(home, tmp_path):
    model = mlp_tui.train(paths.ASSETS / "penguins.csv", target="sex", drop="year", epochs=20, members=2)
    model.save(home / "models" / "sex.mlp")
    async with running() as pilot:
        await opened(pilot)
        await pilot.press("l")
        await until(pilot, "2 x ")
        await pilot.press("down", "down", "enter")
        await until(pilot, f"{model.report['test_accuracy']:.2%} right")
        await until(pilot, f"of {model.report['test_examples']}")
        await pilot.press("m")
        await until(pilot, "mistake 1")
        await until(pilot, "bill_length_mm")
        await pilot.press("n")
        await until(pilot, "+ for")
        pilot.app.post_message(events.Paste(str(paths.ASSETS / "penguins.csv")))
        await until(pilot, "it never saw")
        await until(pilot, "Confusion")
        await pilot.press("w")
        await until(pilot, "rise in log loss")
        assert next(iter(model.report["importance"])) in screen_text(pilot).split("█")[0]
        await pilot.press("down")
        await until(pilot, f"╭─ {list(pilot.app.test.state.importance())[1]} ")


async def test_a_network_that_does_not_fit_says_so(tmp_path):
    (tmp_path / "tiny.mlp").write_text("mlp 1 inputs 5 layers 1 layer 1 sigmoid 1 1 1 1 1 1 0")
    async with running() as pilot:
        await opened(pilot, tmp_path / "tiny.mlp")
        pilot.app.post_message(events.Paste(str(paths.TRUTH_TABLES / "xor.txt")))
        await until(pilot, "takes 5 inputs")


async def test_a_network_whose_table_has_changed_asks_for_data(tmp_path):
    header, *rows = (paths.ASSETS / "penguins.csv").read_text().splitlines()
    table = tmp_path / "birds.csv"
    table.write_text("\n".join([header, *rows]))
    mlp_tui.train(table, target="species", epochs=5).save(tmp_path / "birds.mlp")
    table.write_text("\n".join([header, *sorted(rows)]))
    async with running() as pilot:
        assert await opened(pilot, tmp_path / "birds.mlp") is None
        await until(pilot, "Press f")


async def test_a_click_on_a_thumbnail_goes_to_that_mistake(classic):
    async with running(size=(120, 40)) as pilot:
        await opened(pilot, classic)
        await click_on(pilot, "✗")
        await until(pilot, "#8 of")


async def test_a_quantitys_mistakes_come_largest_first_on_its_scatter(tmp_path):
    mlp_tui.train("sine").save(tmp_path / "sine.mlp")
    async with running(size=(120, 40)) as pilot:
        browser, misses = await opened(pilot, tmp_path / "sine.mlp"), []
        errors = np.abs(browser.evaluation.guesses - browser.part.labels)
        for _ in range(3):
            await pilot.press("down")
            misses.append(errors[browser.index])
        assert misses == sorted(errors)[:-4:-1]
        for words in (
            "the 3rd largest error",
            "Predicted against true",
            f"R² {browser.scores['test_r2']:.3f}",
        ):
            await until(pilot, words)
        await pilot.press("c", "down")
        await until(pilot, "the 4th largest error")
        assert "truth" not in screen_text(pilot)
        await pilot.press("n")
        await until(pilot, "Why this value?")


async def test_a_shape_is_tested_on_a_map():
    async with running("circle") as pilot:
        await until(pilot, "Network 2-6-1")
        await pilot.press("t")
        await until(pilot, "The test examples")
        await until(pilot, "says blue")
        await pilot.press("n")
        await until(pilot, "If one column changed")
        assert "says blue" in screen_text(pilot)


async def test_a_saved_shape_is_not_drawn_as_a_gate(tmp_path):
    mlp_tui.train("circle", epochs=1).save(tmp_path / "circle.mlp")
    async with running(size=(120, 40)) as pilot:
        await opened(pilot, tmp_path / "circle.mlp")
        await until(pilot, "says blue")
        assert "ora…" not in screen_text(pilot)


async def test_a_gate_has_no_interval_since_all_its_rows_are_tested():
    async with running() as pilot:
        await until(pilot, lambda: pilot.app.playground.snapshot)
        await pilot.press("t")
        await until(pilot, "#0 of 4")
        assert "interval" not in screen_text(pilot)


async def test_a_table_dropped_on_a_reader_of_images_is_not_taken_for_a_picture():
    async with running(size=(120, 40)) as pilot:
        await opened(pilot)
        pilot.app.post_message(events.Paste(str(paths.ASSETS / "penguins.csv")))
        await until(pilot, "not trained on a table")
        assert not pilot.app.test.state.shelf.items
