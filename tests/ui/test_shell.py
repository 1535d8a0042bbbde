"""What holds on every screen: sizes, colours, help."""

import subprocess
import sys

import pytest

from mlp_tui.ui.dropping import dropped_paths
from mlp_tui.ui.start import Display
from tests.ui.driving import running, screen_text, until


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


async def test_a_tiny_terminal_gets_a_notice_and_can_still_quit():
    async with running(size=(40, 10)) as pilot:
        await until(pilot, "60×20")
        await pilot.press("q")
    assert pilot.app.return_code == 0


async def test_the_light_theme_is_remembered():
    async with running() as pilot:
        await pilot.press("T")
    async with running() as pilot:
        assert pilot.app.look.theme == "light"


async def test_ascii_mode_draws_nothing_else():
    async with running("mnist", limit=1000, hidden=10, display=Display(ascii_only=True)) as pilot:
        await until(pilot, "train")
        for key in ("w", "1", "h", "question_mark", "escape", "L", "escape", "3"):
            await pilot.press(key)
            await pilot.pause(0.2)
            assert screen_text(pilot).isascii()


@pytest.mark.parametrize(
    ("screen", "views"),
    [
        ("1", ["Backpropagation", "hidden neuron", "by hand", "own points", "Options"]),
        ("2", ["pictures", "columns"]),
    ],
)
async def test_help_lists_every_view(screen, views):
    async with running(size=(100, 50)) as pilot:
        await pilot.press(screen, "question_mark")
        await until(pilot, "Lessons")
        assert [view for view in views if view not in screen_text(pilot)] == []


def test_a_dropped_path_may_be_bare_quoted_escaped_or_a_url(tmp_path):
    file = tmp_path / "it's my é.png"
    file.touch()
    escaped = str(file).replace(" ", "\\ ").replace("'", "\\'")
    for pasted in (str(file), f'"{file}" ', escaped, file.as_uri() + "\r\n"):
        assert dropped_paths(pasted) == [file]
    assert dropped_paths(f"{escaped} {escaped}") == [file, file]
    assert dropped_paths("~nobody \0 " + "x" * 5000) == []


WILD_CURVES = """
import random
from mlp_tui.ui.plotting import Series, chart
random.seed(1)
odd = [float("nan"), float("inf"), -float("inf"), 0, 1, -1, 1e300, 1e-300, 0.5, 0.5]
drawn = 0
for _ in range(400):
    xs = [random.choice([n, n, n, *odd]) for n in range(random.randrange(30))]
    points = [(x, random.choice([random.random(), *odd])) for x in xs]
    size = random.randrange(90), random.randrange(30)
    axis = random.choice(["log", "linear", "percent"])
    drawn += bool(chart([Series("", "text", points)], *size, random.choice([1, 30, 1e6, *odd[:4]]), axis))
print(drawn)
"""


def test_wild_curves_do_not_abort_the_process():
    result = subprocess.run([sys.executable, "-c", WILD_CURVES], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    assert int(result.stdout) > 50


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
