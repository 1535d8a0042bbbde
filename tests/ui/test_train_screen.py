import shlex

import numpy as np
import pytest
from textual import events

import mlp_tui
from mlp_tui import paths
from mlp_tui.options import OPTIONS
from mlp_tui.runs import store
from tests.ui.driving import choose_dial, kept_networks, running, screen_text, until

FLAT_OUT = ["plus"] * 12


def frame(pilot):
    snapshot = pilot.app.workshop.snapshot
    return snapshot and snapshot.frame


async def test_a_run_is_set_up_by_keys_and_gives_the_weights_of_the_command():
    async with running() as pilot:
        await pilot.press("2")
        await until(pilot, "60,000 train")
        await pilot.press("down", "down", "v", *"24", "enter")
        for label, keys in (("Rate", ["right"]), ("Epochs", ["left"] * 3), ("Examples", ["right"] * 4)):
            await choose_dial(pilot, label)
            await pilot.press(*keys)
        await pilot.press("enter")
        await until(pilot, "784-24-10")
        await pilot.press("space", ".", "space", *FLAT_OUT)
        await until(pilot, "finished")
        model = mlp_tui.train("mnist", hidden=24, rate=0.2, epochs=2, limit=3000)
        assert np.array_equal(frame(pilot).network.parameters, model.network.parameters)
        for epoch in model.report["history"]:
            await until(pilot, f"{epoch['test_accuracy']:.2%}")


async def test_the_slowest_pace_learns_one_example_for_each_key():
    async with running("mnist", limit=500) as pilot:
        await until(pilot, "learning")
        await pilot.press(*["minus"] * 12)
        await until(pilot, "key by key")
        seen = frame(pilot).seen
        await pilot.press(".", "space")
        await until(pilot, lambda: frame(pilot).seen == seen + 2)


async def test_a_run_goes_on_behind_another_screen():
    async with running("mnist", limit=5000, epochs=50) as pilot:
        await until(pilot, "learning")
        await pilot.press("1")
        seen = frame(pilot).seen
        await until(pilot, "Train▸")
        await until(pilot, lambda: frame(pilot).seen > seen + 1000)


@pytest.mark.parametrize("recipe", ["classic", "fast"])
async def test_the_printed_command_repeats_a_run_that_was_stopped_anywhere(recipe, cli, home):
    async with running("mnist", recipe=recipe, limit=3000, hidden=20) as pilot:
        await until(pilot, lambda: frame(pilot) and frame(pilot).seen > 300)
        await pilot.press("x")
        await until(pilot, "Stopped, and kept in")
    command = next(line for line in pilot.app.said_on_leaving if "Repeat it" in line).partition("mlp-tui ")[2]
    kept = mlp_tui.load(next((home / "models").iterdir()))
    again = mlp_tui.load(cli(*shlex.split(command), "--json").json["model"])
    assert np.array_equal(again.network.parameters, kept.network.parameters)


async def test_a_replaced_run_is_kept_and_becomes_a_ghost(home, monkeypatch):
    monkeypatch.setattr(store, "FIRST_MOMENTS", 0.2)
    async with running("mnist", limit=2000, hidden=10, epochs=500, size=(120, 40)) as pilot:
        await until(pilot, lambda: frame(pilot) and frame(pilot).epoch > 2)
        await pilot.press("R")
        await until(pilot, "before")
    assert [model.record.settings["seed"] for model in kept_networks(home)][:1] == [1]


async def test_restarting_again_and_again_does_not_hoard(home, monkeypatch):
    monkeypatch.setattr(store, "FIRST_MOMENTS", 60)
    async with running("mnist", limit=2000, hidden=10, epochs=500) as pilot:
        for _ in range(6):
            await until(pilot, lambda: frame(pilot) and frame(pilot).seen)
            await pilot.press("r")
        await until(pilot, lambda: frame(pilot) and frame(pilot).seen)
    assert len(kept_networks(home)) == 1


async def test_a_ghost_with_another_loss_stays_off_the_error_axis():
    async with running("mnist", limit=1000, hidden=10, epochs=2, size=(120, 40)) as pilot:
        await pilot.press(*FLAT_OUT)
        await until(pilot, "finished")
        await pilot.press("o")
        await choose_dial(pilot, "Loss")
        await pilot.press("right", "enter")
        await until(pilot, "loss cross-entropy")
        await until(pilot, "Cross-entropy error")
        assert screen_text(pilot).count("before") == 1  # On the accuracy alone.


async def test_the_form_holds_every_option_that_applies():
    async with running(size=(120, 70)) as pilot:
        await pilot.press("2")
        await until(pilot, "Recipe")
        shown = {option.name for option in OPTIONS.values() if f"│ {option.label}  " in screen_text(pilot)}
        assert shown == {option.name for option in OPTIONS.values() if option.suits("images")}


async def test_a_quantity_is_shown_in_its_own_units_and_an_ensemble_by_its_members():
    options = {"target": "body_mass_g", "members": 3, "epochs": 20}
    async with running(paths.ASSETS / "penguins.csv", size=(140, 40), **options) as pilot:
        await until(pilot, "RMSE of body_mass_g")
        await pilot.press(*FLAT_OUT)
        await until(pilot, "on the test rows")
        snapshot = pilot.app.workshop.snapshot
        scores = snapshot.run.evaluation(snapshot.frame).scores
        expected = [
            f"RMSE {scores['test_rmse']:.4g}",
            f"R² {scores['test_r2']:.3f}",
            "Predicted against true",
        ]
        for words in (*expected, "members", "member 1 of 3", snapshot.dataset.split.why[:30]):
            await until(pilot, words)


async def test_output_gets_the_finished_network_only(tmp_path):
    output = tmp_path / "out.mlp"
    async with running("mnist", limit=2000, hidden=10, output=output) as pilot:
        await until(pilot, lambda: frame(pilot) and frame(pilot).seen)
        await pilot.press("space", "s")
        await until(pilot, "Saved to")
        assert not output.exists()
        await pilot.press("space", *FLAT_OUT)
        await until(pilot, output.exists)
        assert np.array_equal(mlp_tui.load(output).network.parameters, frame(pilot).network.parameters)


async def test_weights_show_as_pictures_and_t_tests_them():
    async with running("mnist", limit=2000, hidden=30) as pilot:
        await until(pilot, "learning")
        await pilot.press("w")
        await until(pilot, "1–10 of 30")
        await pilot.press("right")
        await until(pilot, "11–20 of 30")
        await pilot.press("t")
        await until(pilot, lambda: pilot.app.current_mode == "test" and "784-30-10" in screen_text(pilot))


async def test_the_distorted_digit_is_the_one_shown():
    async with running("mnist", limit=500, augment=True) as pilot:
        await until(pilot, lambda: "Input, distorted" in screen_text(pilot) and frame(pilot).glimpse)
        snapshot = pilot.app.workshop.snapshot
        seen = snapshot.frame.glimpse
        assert np.abs(seen.inputs * 255 - snapshot.run.dataset.train.inputs[seen.row]).max() > 50


async def test_a_table_trains_with_validation_and_its_best_epoch_marked():
    async with running("penguins", size=(120, 40), members=1) as pilot:
        await until(pilot, "bill_length_mm")
        await pilot.press(*FLAT_OUT)
        await until(pilot, "on the test rows")
        assert all(words in screen_text(pilot) for words in ("validation", "◆ best", "baseline 44.2%"))


async def test_a_doubtful_target_opens_the_columns_where_roles_can_be_changed():
    async with running(paths.ASSETS / "penguins.csv") as pilot:
        await until(pilot, "bill_depth_mm")
        assert pilot.app.screen.view.NAME == "columns"
        for words in ("Which column should it predict?", "↑ rows"):
            await until(pilot, words)
        await pilot.press("enter")
        await until(pilot, "258 train")
        await until(pilot, "enter starts learning")
        await pilot.press("down", "right")
        await until(pilot, lambda: pilot.app.workshop.columns[1].role == "dropped")
        await until(pilot, lambda: pilot.app.workshop.loaded)
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.workshop.session and frame(pilot))
        assert "island" not in "".join(pilot.app.workshop.snapshot.run.dataset.encoding.feature_names)


async def test_a_dropped_table_keeps_its_text_as_text(tmp_path):
    file = tmp_path / "[red]my table.csv"
    labels = "[bold]yes", "n\x1b[31mo"
    rows = [f"{n},{n * n % 7},{n % 5},{labels[n % 2]}" for n in range(40)]
    file.write_text("\n".join(["[/x]a,b,c,label", *rows]))
    async with running(size=(140, 40)) as pilot:
        await pilot.press("2")
        pilot.app.post_message(events.Paste(shlex.quote(str(file))))
        await until(pilot, "[/x]a")
        await pilot.press("enter")
        await until(pilot, "[bold]yes")
        await until(pilot, "[red]my table")
        assert "\x1b" not in screen_text(pilot)


@pytest.mark.parametrize(
    ("cells", "words"),
    [(["1,2,3,a"], "row"), ([f"{n},{n % 3},{n % 4},a" for n in range(30)], "one")],
    ids=["one row", "one class"],
)
async def test_a_useless_table_gets_a_sentence_and_the_app_lives_on(tmp_path, cells, words):
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c,label", *cells]))
    async with running() as pilot:
        await pilot.press("2")
        pilot.app.post_message(events.Paste(str(tmp_path / "t.csv")))
        workshop = pilot.app.workshop
        assert words in await until(pilot, lambda: workshop.loaded and workshop.loaded.fault)
        await pilot.press("enter", "1")
        await until(pilot, "Perceptron")


async def test_a_rate_of_a_million_diverges_in_a_sentence(home):
    async with running("penguins", rate=1e6, optimizer="sgd", members=1) as pilot:
        await until(pilot, "Diverged: the weights grew without bound")
        await pilot.press("s", "t", "w", "w", "b")
        assert pilot.app.is_running
    assert not (home / "models").exists()


async def test_what_the_command_got_wrong_ends_the_app_with_the_reason():
    async with running("penguins", target="wingspan") as pilot:
        await until(pilot, lambda: pilot.app.refusal)
    assert "wingspan" in str(pilot.app.refusal)


async def test_a_later_run_does_not_replace_the_output(tmp_path):
    output = tmp_path / "out.mlp"
    async with running("mnist", limit=500, hidden=10, epochs=1, output=output) as pilot:
        await until(pilot, "learning")
        await pilot.press(*FLAT_OUT)
        await until(pilot, "Saved to")
        first = output.read_bytes()
        await pilot.press("R")
        await until(pilot, lambda: "seed 2" in screen_text(pilot) and "finished" in screen_text(pilot))
    assert output.read_bytes() == first


@pytest.mark.parametrize(("file", "screen"), [("digits/3-sample.pgm", "test"), ("penguins.csv", "train")])
async def test_a_file_dropped_on_gates_goes_to_its_screen_and_ends_no_run(file, screen):
    async with running("mnist", limit=5000, hidden=10, epochs=500) as pilot:
        await until(pilot, "learning")
        session = pilot.app.workshop.session
        await pilot.press("1")
        pilot.app.post_message(events.Paste(str(paths.ASSETS / file)))
        await until(pilot, lambda: pilot.app.current_mode == screen)
        assert pilot.app.workshop.session is session
        assert session.moving
