"""What holds on every screen: sizes, colours, help."""

import math
import random
import subprocess
import sys

import pytest

from mlp_tui.ui.dropping import dropped_paths
from mlp_tui.ui.keys import declared
from mlp_tui.ui.paint.curves import Series, curves
from mlp_tui.ui.paint.lines import width_of
from mlp_tui.ui.start import Display
from tests.ui.driving import click_on, running, screen_text, until


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (250, 70)])
async def test_every_screen_fills_the_terminal_and_its_footer_fits(size):
    async with running("mnist", limit=1000, hidden=10) as pilot:
        await until(pilot, "learning")
        await pilot.resize_terminal(*size)
        for key, words in (("2", "Accuracy"), ("1", "want"), ("3", "baseline")):
            await pilot.press(key)
            await until(pilot, words)
            lines = screen_text(pilot).splitlines()
            assert {len(line) for line in lines} == {size[0]}
            assert lines[-1].rstrip().endswith("? help  q quit")


@pytest.mark.parametrize(("width", "ending"), [(160, "B quiz"), (120, "B quiz"), (100, "^p more")])
async def test_no_view_drops_out_of_the_footer_in_silence(width, ending):
    async with running(size=(width, 40)) as pilot:
        await until(pilot, lambda: screen_text(pilot).splitlines()[-2].rstrip().endswith(ending))


async def test_a_tiny_terminal_gets_a_notice_and_can_still_quit():
    async with running(size=(40, 10)) as pilot:
        await until(pilot, "60×20")
        await pilot.press("q")
    assert pilot.app.return_code == 0


async def test_the_light_theme_is_remembered():
    async with running() as pilot:
        await pilot.press("T")
    async with running() as pilot:
        assert pilot.app.theme == "light"


async def test_ascii_mode_draws_nothing_else():
    async with running("mnist", limit=1000, hidden=10, display=Display(ascii_only=True)) as pilot:
        await until(pilot, "train")
        for key in (
            "w",
            "1",
            "h",
            "question_mark",
            "escape",
            "L",
            "escape",
            "H",
            "escape",
            "o",
            "ctrl+p",
            "escape",
            "3",
        ):
            await pilot.press(key)
            await pilot.pause(0.2)
            assert screen_text(pilot).isascii()


@pytest.mark.parametrize("name", ["gates", "train", "test"])
async def test_help_lists_every_view_and_every_key_of_each(name):
    async with running(size=(120, 150)) as pilot:
        await pilot.app.action_show(name)
        screen = pilot.app.screen
        await pilot.press("question_mark")
        await until(pilot, "The lessons")
        sentences = [binding.tooltip for kind in (type(screen), *screen.VIEWS) for binding in declared(kind)]
        sentences += [view.ABOUT for view in screen.VIEWS if view.KEY]
        assert [each for each in sentences if each[:60] not in screen_text(pilot)] == []


@pytest.mark.parametrize(
    ("typed", "words"),
    [("backprop", "gradients"), ("dropout", "silenced"), ("eraser", "eraser ╮"), ("capacity", "Goal:")],
)
async def test_the_palette_finds_a_feature_by_its_name(typed, words):
    async with running() as pilot:
        await until(pilot, "Network 2-3-1")
        await pilot.press("ctrl+p", *typed)
        await until(pilot, lambda: screen_text(pilot).lower().count(typed) > 1)
        await pilot.pause(0.3)
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.main and words in screen_text(pilot))


async def test_each_panel_zooms_by_key_or_by_a_click_on_its_title():
    async with running("mnist", limit=1000, hidden=10) as pilot:
        await until(pilot, "Test accuracy")
        titles = []
        for _ in range(5):
            await pilot.press("Z")
            await until(pilot, lambda: screen_text(pilot).count("╭") == 1)
            titles.append(pilot.app.screen.view.zoomed.title)
        assert len(set(titles)) == 5
        await pilot.press("escape")
        await click_on(pilot, "Outputs")
        await until(pilot, lambda: "Accuracy" not in screen_text(pilot) and "Outputs" in screen_text(pilot))


async def test_a_picker_floats_over_the_screen_and_a_lesson_folds():
    async with running() as pilot:
        await until(pilot, "Network 2-3-1")
        await click_on(pilot, "lessons")
        await until(pilot, "capacity")
        await until(pilot, "1 Gates")
        await click_on(pilot, "capacity")
        await until(pilot, "Three hidden neurons")
        await pilot.press("i")
        await until(pilot, "shows the lesson")
        assert "Three hidden neurons" not in screen_text(pilot)


def test_the_engine_is_not_loaded_before_the_first_frame():
    script = "import sys, mlp_tui.ui.app; print({'numba', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_dropped_path_may_be_bare_quoted_escaped_or_a_url(tmp_path):
    file = tmp_path / "it's my é.png"
    file.touch()
    escaped = str(file).replace(" ", "\\ ").replace("'", "\\'")
    for pasted in (str(file), f'"{file}" ', escaped, file.as_uri() + "\r\n"):
        assert dropped_paths(pasted) == [file]
    assert dropped_paths(f"{escaped} {escaped}") == [file, file]
    assert dropped_paths("& '" + str(file).replace("'", "''") + "'") == [file]


@pytest.mark.parametrize("pasted", ["a\0b", "~nobody", "x" * 5000, "x" * 1_600_000, "'"], ids=range(5))
def test_other_text_is_no_path(pasted):
    assert dropped_paths(pasted) == []


def test_wild_curves_are_drawn_within_their_room():
    chance, drawn = random.Random(1), 0
    odd = [math.nan, math.inf, -math.inf, 0, 1, -1, 1e300, 1e-300, 0.5, 0.5]
    for _ in range(400):
        xs = [chance.choice([n, n, n, *odd]) for n in range(chance.randrange(30))]
        points = [(x, chance.choice([chance.random(), *odd])) for x in xs]
        width, height = chance.randrange(90), chance.randrange(30)
        kind = chance.choice(["log", "linear", "percent", "count"])
        lines = curves([Series("", "text", points)], kind, chance.choice([0, 1, 30, 1e6]), width, height)
        assert len(lines) <= height and all(width_of(line) <= width for line in lines)
        drawn += bool(lines)
    assert drawn > 50


def test_of_two_curves_that_coincide_both_show():
    points = [(epoch, 1 / epoch) for epoch in range(1, 30)]
    lines = curves([Series("", "blue", points), Series("", "orange", points)], "log", 30, 60, 12)
    shown = [role for line in lines for text, role in line for _ in text]
    assert min(shown.count("blue"), shown.count("orange")) > 20


async def test_the_file_picker_walks_folders_and_keeps_odd_names_as_text(tmp_path, monkeypatch):
    folder = tmp_path / "[b]quite \x1b[31modd"
    folder.mkdir()
    (folder / "nand.txt").write_text("exemples 4; entrees 2; 1/1/0; 0/1/1; 1/0/1; 0/0/1;")
    monkeypatch.chdir(tmp_path)
    async with running() as pilot:
        await pilot.press("f", *"qui")
        await until(pilot, "[b]quite \\x1b[31modd/")
        await pilot.press("enter", *"zz", "enter", "down", "backspace", "backspace", "down", "enter")
        await until(pilot, " nand ")


async def test_a_view_that_is_asked_for_while_quitting_is_not_opened():
    async with running() as pilot:
        await pilot.press("3")
        await until(pilot, "baseline")
        screen = pilot.app.test
        pilot.app.exit()
        screen.open_view("my digits")
        assert not screen.state.shelf.is_listed
