import numpy as np
import pytest

import mlp_tui
from tests.ui.driving import choose_dial, click_on, kept_networks, running, screen_text, until

FLAT_OUT = ["plus"] * 4


def frame(session):
    return session.snapshot.frame


async def test_the_perceptron_gives_up_on_xor_and_the_network_learns_it():
    async with running() as pilot:
        await until(pilot, "learning")
        await pilot.press(*FLAT_OUT)
        await until(pilot, "Learned in 4,052 epochs")
        await until(pilot, "gave up")
        text = screen_text(pilot)
        assert text.count("Not linearly separable") == 1
        assert all(f"{output} ✓" in text for output in ("0.04", "0.96", "0.98", "0.03"))


async def test_arrows_choose_the_problem_and_z_flips_the_third_input():
    async with running() as pilot:
        await until(pilot, "Network 2-3-1")
        await pilot.press("left", "left")
        await until(pilot, "Learned in 2 epochs")
        await pilot.press("left")
        await until(pilot, "x3=1")
        await pilot.press("z")
        await until(pilot, "x3=0")


async def test_pauses_steps_and_pace_leave_the_weights_of_a_plain_run():
    async with running("xor") as pilot:
        gates = pilot.app.playground
        await until(pilot, "learning")
        await pilot.press("space")
        await until(pilot, "paused")
        seen = frame(gates.session).seen
        await pilot.press(".", ".", ".")
        await until(pilot, lambda: frame(gates.session).seen == seen + 3)
        await pilot.press("space", "minus", "2", "1", *FLAT_OUT)
        await until(pilot, "Learned in")
        assert np.array_equal(
            frame(gates.session).network.parameters, mlp_tui.train("xor").network.parameters
        )


async def test_a_restart_keeps_a_ghost_and_capital_r_takes_the_next_seed():
    async with running("xor", size=(120, 40)) as pilot:
        await pilot.press(*FLAT_OUT)
        await until(pilot, "Learned in 4,052")
        await pilot.press("R")
        await until(pilot, lambda: "Learned in" in screen_text(pilot) and "4,052" not in screen_text(pilot))
        await until(pilot, "before")
        assert pilot.app.playground.session.ghost.frame.epoch == 4052
    assert "--seed 2" in "".join(pilot.app.said_on_leaving)


async def test_the_rate_changes_in_mid_run_and_the_farewell_says_so():
    async with running("xor") as pilot:
        session = pilot.app.playground.session
        await until(pilot, lambda: session.snapshot and frame(session).seen)
        await pilot.press("o")
        await choose_dial(pilot, "Rate")
        await pilot.press("right")
        await until(pilot, "rate 1 ")
        assert pilot.app.playground.session is session
    assert "changed by hand" in "".join(pilot.app.said_on_leaving)


async def test_options_reshape_the_network_and_extra_inputs_rescue_the_perceptron():
    async with running("circle") as pilot:
        await until(pilot, "Network 2-6-1")
        await pilot.press("o", "down", "down", "right", "down", "left")
        await until(pilot, "Network 2-5-5-1")
        await choose_dial(pilot, "Extra inputs")
        await pilot.press("right", "escape", *FLAT_OUT)
        await until(pilot, "Perceptron 4-1")
        await until(pilot, "Learned in")
        await pilot.press("h")
        await until(pilot, "2.5")


async def test_a_gate_can_be_solved_by_hand_and_the_weights_stay(home):
    async with running("or") as pilot:
        await pilot.press("p")
        await until(pilot, "1.00 x1 + 1.00 x2 − 1.00 > 0")
        await until(pilot, "2 of 4 right")
        await pilot.press("up", "right", "right")
        await until(pilot, "− 0.80 > 0")
        await until(pilot, "Solved: 4 of 4")
        await pilot.press("escape", "p")
        await pilot.pause(0.2)
        await until(pilot, "− 0.80 > 0")
    (kept,) = (model.network for model in kept_networks(home) if model.network.sizes == (2, 1))
    assert kept.matrix(0)[:, 0].round(3).tolist() == pytest.approx([1, 1, -0.8])


async def test_points_are_placed_by_key_and_by_mouse_and_saved_as_a_table(home, cli):
    async with running() as pilot:
        gates = pilot.app.playground
        await pilot.press("e", "left", "left", "a", "up", "a", *["right"] * 5, "d")
        await pilot.click(pilot.app.screen.view.network.map, offset=(28, 10), button=3)
        await pilot.press(*FLAT_OUT)
        await until(pilot, "finished")
        assert frame(gates.session).kept.test.accuracy == 1
        assert [label for *_, label in gates.points] == [0, 0, 1, 1]
        await pilot.press("c", "a", "right", "a", "x")
        assert len(gates.points) == 1
    first, second = sorted((home / "models").glob("*.csv"))
    assert len(second.read_text().splitlines()) == 2
    scores = cli("evaluate", first.with_suffix(".mlp"), first, "--json").json
    assert scores["confusion"] == [[2, 0], [0, 2]]


async def test_earlier_points_come_back_and_their_files_stay_as_they_were(home):
    (home / "models").mkdir(parents=True)
    texts = {2: "x1,x2,label\n1,1,blue\n-1,0.5,orange\n", 10: "x1,x2,label\n2,2,orange\n", 11: "my notes"}
    files = {number: home / "models" / f"my-points-{number}.csv" for number in texts}
    for number, file in files.items():
        file.write_text(texts[number])
    async with running() as pilot:
        gates = pilot.app.playground
        await pilot.press("e")
        await until(pilot, "E brings back your earlier points")
        await pilot.press("E")
        await until(
            pilot, lambda: any("no longer has rows" in note.message for note in pilot.app._notifications)
        )
        await pilot.press("E")
        assert gates.points == ((2, 2, 1),)
        await pilot.press("E", "a")
        assert gates.points == ((1, 1, 0), (-1, 0.5, 1), (0, 0, 0))
    assert {number: file.read_text() for number, file in files.items()} == texts
    assert (home / "models" / "my-points-1.csv").read_text() == texts[2] + "0,0,blue\n"


async def test_the_empty_plane_takes_a_click_before_e_is_pressed():
    async with running("steps") as pilot:
        await until(pilot, "Straight line")
        await pilot.press("right")
        await until(pilot, "There are no points yet")
        await until(pilot, "−2┤")
        await pilot.click(pilot.app.screen.view.network.map, offset=(33, 1))
        ((x, y, _),) = await until(pilot, lambda: pilot.app.playground.points)
        assert x > 2 and y > 2


async def test_a_huge_network_is_mapped_from_fewer_places():
    async with running("circle", hidden=(700, 700), epochs=1, limit=2) as pilot:
        scene = await until(pilot, lambda: pilot.app.screen.view.network.map.scene)
        inputs, nearest = scene.samples(scene.plane, 80, 60)
        assert len(inputs) < 80 * 60 / 4
        assert np.abs(inputs[nearest.ravel()] - scene.plane.grid(80, 60)).max() < 0.11


async def test_a_table_with_two_numbers_opens_on_the_map(tmp_path):
    rows = [f"{n % 17},{n * 7 % 23 * 100},{'[bold]big' if n % 17 > 8 else 'small'}" for n in range(120)]
    (tmp_path / "two.csv").write_text("\n".join(["width,mass,label", *rows]))
    async with running(tmp_path / "two.csv", size=(120, 40)) as pilot:
        await until(pilot, "↑ mass")
        await until(pilot, "2000┤")
        assert pilot.app.current_mode == "gates"
        await until(pilot, "[bold]big")


async def test_a_users_own_truth_table_joins_the_problems(home):
    (home / "truth_tables").mkdir(parents=True)
    table = "exemples 4; entrees 2; sorties 2; 0/0/0/0; 0/1/0/1; 1/0/0/1; 1/1/1/0;"
    (home / "truth_tables" / "adder.txt").write_text(table)
    async with running() as pilot:
        await until(pilot, "Network 2-3-1")
        await pilot.press("right", *FLAT_OUT)
        await until(pilot, "Network 2-3-2")
        await until(pilot, "Learned in")


async def test_the_opening_demonstration_leaves_no_file(home):
    async with running() as pilot:
        await until(pilot, lambda: (snapshot := pilot.app.playground.snapshot) and snapshot.frame.seen)
    assert pilot.app.said_on_leaving == []
    assert not (home / "models").exists()


async def test_turning_the_rate_after_a_run_compares_two_whole_runs():
    async with running("xor", rate=5) as pilot:
        await pilot.press(*FLAT_OUT)
        await until(pilot, "Learned in 452")
        await pilot.press("o")
        await choose_dial(pilot, "Rate")
        await pilot.press("v", *"0.5", "enter")
        await until(pilot, "Learned in 4,052")
        assert pilot.app.playground.session.ghost.frame.epoch == 452


async def test_a_finished_run_is_on_disk_before_the_app_ends(tmp_path, home):
    (tmp_path / "not.txt").write_text("exemples 2; entrees 1; 0/1; 1/0;")
    async with running(tmp_path / "not.txt") as pilot:
        await pilot.press(*FLAT_OUT)
        await until(pilot, lambda: [m for m in kept_networks(home) if m.record.status == "learned"])
        assert [model.network.sizes for model in kept_networks(home)] == [(1, 3, 1)]


async def test_the_first_screen_explains_itself():
    async with running() as pilot:
        await until(pilot, "corrections per epoch")
        for words in ("colour shows the answer", "x1", "x2", "epoch", "says 0", "handwriting", "lessons"):
            await until(pilot, words)


async def test_a_curve_is_fitted_beside_a_straight_line():
    async with running("sine") as pilot:
        await pilot.press(*FLAT_OUT)
        await until(pilot, lambda: screen_text(pilot).count("finished") == 2)
        snapshot = pilot.app.playground.snapshot
        rmse = snapshot.run.evaluation(snapshot.frame).scores["test_rmse"]
        for words in ("Straight line 1-1", "its answer", f"held out {rmse:.4g}"):
            await until(pilot, words)


async def test_the_heading_names_what_differs_from_the_recipe():
    async with running("xor", activation="tanh") as pilot:
        await until(pilot, "classic with activation tanh")
        await pilot.press("o")
        await choose_dial(pilot, "Activation")
        await pilot.press("backspace")
        await until(pilot, lambda: "tanh" not in screen_text(pilot))


async def test_clicks_choose_a_problem_turn_a_dial_and_enlarge_a_neuron():
    async with running() as pilot:
        await click_on(pilot, "circle")
        await until(pilot, "Network 2-6-1")
        await click_on(pilot, "options")
        await click_on(pilot, "Width")
        await click_on(pilot, "6         ›", offset=10)
        await until(pilot, "Network 2-8-1")
        await pilot.press("h")
        await click_on(pilot, "h3")
        await until(pilot, "1 of 8")


async def test_help_is_quick_beside_a_truth_table_with_many_inputs(tmp_path):
    rows = np.random.default_rng(0).integers(0, 2, (20_000, 19))
    lines = ["exemples 20000; entrees 18;", *("/".join(map(str, row)) + ";" for row in rows)]
    (tmp_path / "wide.txt").write_text("\n".join(lines))
    async with running(tmp_path / "wide.txt") as pilot:
        await until(pilot, "Network 18-3-1")
        await pilot.press("z", "question_mark")
        await until(pilot, "Choose the problem")
