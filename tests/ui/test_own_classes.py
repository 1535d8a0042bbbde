import random

import numpy as np
from PIL import Image
from textual import events

from mlp_tui import paths
from mlp_tui.pictures.drawings import drawings_in, save_drawing
from mlp_tui.pictures.pad import Pad
from tests.ui.driving import click_on, kept_networks, running, screen_text, until
from tests.ui.test_own_digits import answer, draw, sample
from tests.ui.test_random_input import EVENTS, SEED, shake


def strokes_of(name, wobble):
    """Scripted, in the cells of a pad of 38 by 19."""
    if name == "[b]hill":
        return [[(6, 15), (18 + wobble, 3), (31, 15 - wobble)]]
    return [[(7, 7 + wobble // 2), (30, 7)], [(7 + wobble, 12), (30, 12)]]


def pixels_of(name, wobble):
    pad = Pad(112)
    for first, *rest in strokes_of(name, wobble):
        pad.press(first[0] / 38, first[1] / 19)
        for x, y in rest:
            pad.move(x / 38, y / 19)
    return pad.pixels


def fill(folder):
    for name in ("[b]hill", "="):
        for wobble in (-2, 0, 2):
            save_drawing(folder, name, pixels_of(name, wobble))


def counts(folder):
    return {name: len(files) for name, files in drawings_in(folder).items()}


async def test_name_draw_train_and_read_by_following_the_screen(home):
    async with running() as pilot:
        await pilot.press("W")
        await click_on(pilot, "k teaches it symbols of your own")
        for name, hint in (("[b]hill", "a names your first class"), ("=", "a names a second class")):
            await until(pilot, hint)
            await pilot.press("a", *name, "enter")
            for left, wobble in zip((3, 2, 1), (-2, 0, 2), strict=True):
                await until(pilot, f"Draw {name} with the mouse; enter keeps it. {left} more to go.")
                await draw(pilot, strokes_of(name, wobble))
                await pilot.press("enter")
        await click_on(pilot, "t trains it")
        await until(pilot, "held out: 2 of 2 right")
        for name in ("=", "[b]hill"):
            await pilot.press("c")
            await draw(pilot, strokes_of(name, 1))
            await until(pilot, f"It reads {name}.")
        await pilot.press("n")
        for words in ("Why [b]hill?", "Then it says =", "2 labelled [b]hill"):
            await until(pilot, words)
        await pilot.press("escape", "e")
        await until(pilot, "Draw a symbol")
        assert await answer(pilot) == "[b]hill"
        photo = home / "photo.png"
        Image.fromarray(~pixels_of("=", -1)).resize((400, 400)).save(photo)
        pilot.app.post_message(events.Paste(str(photo)))
        await until(pilot, "photo.png  =")
    assert counts(home / "symbols" / "symbols-1") == {"[b]hill": 3, "=": 3}
    assert [set(model.classes) for model in kept_networks(home)] == [{"[b]hill", "="}]
    assert len(list((home / "digits").iterdir())) == 2  # The two tries. The examples have left no copies.


async def test_a_later_launch_goes_on_with_the_set_by_keys_alone(home):
    folder = home / "symbols" / "symbols-1"
    fill(folder)
    async with running() as pilot:
        await pilot.press("3", "k")
        await until(pilot, "6 drawings")
        await pilot.press("a", *"bar", "enter")
        for length in (6, 8):
            await pilot.press(*["up"] * 8, "space", *["down"] * length, "space", "enter")
        await pilot.press("t")
        await until(pilot, "held out: 3 of 3 right")
        await pilot.press("o", "enter")
        await until(pilot, "a names your first class")
        await pilot.press("space", "down", "space", "enter", *"dot", "enter")
        await until(pilot, "1 drawing")
        await pilot.press("t")
        await until(pilot, "two classes")
    assert counts(folder) == {"[b]hill": 3, "=": 3, "bar": 2}
    assert counts(folder.with_name("symbols-2")) == {"dot": 1}


async def test_an_example_that_is_taken_back_can_move_to_another_class_and_is_never_lost(home):
    folder = home / "symbols" / "symbols-1"
    fill(folder)
    async with running() as pilot:
        await pilot.press("3", "k")
        await until(pilot, "Draw =")
        await pilot.press("z", "tab", "enter", "z", "z")
    assert counts(folder) == {"[b]hill": 2, "=": 2}
    kept = [~np.array(Image.open(file)) for file in sorted((home / "digits").iterdir())]
    assert np.array_equal(kept, [pixels_of("=", 2), pixels_of("[b]hill", 2)])


async def test_a_drawing_that_cannot_be_filed_stays_among_the_digits(home):
    home.mkdir()
    (home / "symbols").write_text("a file in the folder's place")
    async with running() as pilot:
        await pilot.press("3", "k", "a", "enter")
        await until(pilot, "Give the class a name")
        await pilot.press("a", "x", "enter", "space", "down", "down", "space", "enter")
        await until(pilot, "Cannot write")
        await until(pilot, "0 drawings")
    assert len(list((home / "digits").iterdir())) == 1


async def test_watching_a_folder_shows_its_classes_and_names_the_unreadable_files(tmp_path):
    fill(tmp_path / "mine")
    (tmp_path / "mine" / "=" / "torn.png").write_bytes(b"\x89PNG")
    async with running(str(tmp_path / "mine")) as pilot:
        for words in ("Your pictures", "2 classes · 4 train · 2 test", "[b]hill", "torn.png"):
            await until(pilot, words)
        await pilot.press("escape")
        await until(pilot, "Outputs")


async def test_a_folder_of_idx_files_goes_straight_to_its_run():
    async with running(str(paths.ASSETS / "mnist")) as pilot:
        await until(pilot, "Outputs")


async def test_signs_and_gaps_show_and_each_mark_is_boxed(tmp_path):
    def digit(number):
        return np.array(Image.open(sample(number)).convert("L").resize((90, 90)))

    def paper(width):
        return np.full((90, width), np.median(digit(3)), np.uint8)

    minus, point = paper(50), paper(26)
    minus[43:49, 10:45] = point[66:75, 9:18] = digit(3).min()
    line = np.hstack([minus, digit(3)[:, 15:-15], point, digit(5)[:, 15:-15], paper(130), digit(7)])
    Image.fromarray(np.pad(line, 30, "edge")).save(tmp_path / "sum.png")
    async with running(size=(160, 40)) as pilot:
        await pilot.press("3")
        pilot.app.post_message(events.Paste(str(tmp_path / "sum.png")))
        await until(pilot, "sum.png  -3.5 7")
        await until(pilot, "A minus sign.")
        assert screen_text(pilot).count("┌") >= 4


async def test_teaching_stands_random_input(home, monkeypatch):
    fill(home / "symbols" / "symbols-1")
    async with running() as pilot:
        monkeypatch.setattr(pilot.app, "action_quit", lambda: None)
        await pilot.press("3", "k")
        await until(pilot, "6 drawings")
        await shake(pilot, random.Random(SEED), EVENTS // 4, "kkkkaatzzonucZ")
        await pilot.press("escape")  # Returns once all the earlier events have been handled.
    assert not pilot.app.return_code
