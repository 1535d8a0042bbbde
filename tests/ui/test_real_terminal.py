"""Signals, restoring the terminal and colour depth, which a pilot cannot see."""

import random
import re
import signal
import sys
import time

import pytest

import mlp_tui

pytest.importorskip("termios")
from tests.ui.driving import kept_networks
from tests.ui.terminal import PATIENCE, Terminal

RUN = ("watch", "mnist", "--limit", "2000", "--hidden", "10", "--epochs", "500")
ENDINGS = {"q": 0, "\x03": 130, "SIGTERM": 143, "SIGHUP": 129}
CRASHES = {
    "drawing": "from mlp_tui.ui.views.train.weights import WeightPictures as W; W.draw = lambda *_: 1 / 0",
    "the worker": "from mlp_tui.ui.state.worker import Worker as W; go = W._learn\n"
    "W._learn = lambda self, run, *rest: 1 / 0 if run.trainer.epoch > 1 else go(self, run, *rest)",
}


def end(terminal, ending):
    if ending.startswith("SIG"):
        terminal.process.send_signal(signal.Signals[ending])
    else:
        terminal.press(ending)
    return terminal.finish()


def kept_network(home):
    (file,) = (home / "models").iterdir()
    assert mlp_tui.load(file).network.sizes == (784, 10, 10)
    return file


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_ending_restores_the_terminal_and_keeps_the_run(ending, home):
    with Terminal(*RUN) as terminal:
        terminal.wait_for("2/500")
        assert end(terminal, ending) == ENDINGS[ending]
        assert terminal.restored
        assert f"Saved to {kept_network(home)}" in terminal.farewell
        assert "Repeat it: mlp-tui train mnist" in terminal.farewell


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_ending_works_while_compiling(ending, tmp_path):
    with Terminal(NUMBA_CACHE_DIR=str(tmp_path / "empty")) as terminal:
        terminal.wait_for("compiling")
        terminal.read(1)
        assert end(terminal, ending) == ENDINGS[ending]
        assert terminal.restored
        assert "Traceback" not in terminal.farewell


def test_a_second_ctrl_c_does_not_cut_the_save_short(home):
    with Terminal("watch", "mnist", "--limit", "2000", "--hidden", "1500", "--epochs", "500") as terminal:
        terminal.wait_for("images/s")
        terminal.read(0.5)
        terminal.press("\x03")
        while not terminal.restored:
            terminal.read(0.01)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.finish() == 130
        assert "Traceback" not in terminal.farewell
        assert [model.network.sizes for model in kept_networks(home)] == [(784, 1500, 10)]


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_points_and_a_drawing_outlive_a_signal(ending, home):
    with Terminal() as terminal:
        terminal.wait_for("Network 2-3-1")
        for keys, words in (
            ("e", "Click"),
            ("a\x1b[Cd", "of 2"),
            ("W", "Draw a"),
            (" \x1b[B\x1b[B ", "says"),
        ):
            terminal.press(keys)
            terminal.wait_for(words)
        terminal.read(0.5)
        end(terminal, ending)
    assert len((home / "models" / "my-points-1.csv").read_text().splitlines()) == 3
    assert (home / "digits" / "drawing-1.pgm").exists()


@pytest.mark.parametrize("with_sighup", [True, False])
def test_a_closed_window_ends_the_app_and_keeps_the_run(with_sighup, home):
    with Terminal(*RUN) as terminal:
        terminal.wait_for("2/500")
        time.sleep(1.5)  # Nobody reads, so the app is in the middle of a write.
        terminal.hang_up(with_sighup)
        terminal.process.wait(PATIENCE)
        kept_network(home)


@pytest.mark.parametrize("place", CRASHES)
def test_a_crash_restores_the_terminal_keeps_the_run_and_fails(place, home):
    script = f"{CRASHES[place]}\nfrom mlp_tui.cli import main; main()"
    with Terminal(*RUN, command=(sys.executable, "-c", script)) as terminal:
        terminal.wait_for("2/500")
        terminal.press("w")
        assert terminal.finish() == 1
        assert terminal.restored
        assert "ZeroDivisionError" in terminal.farewell
        assert str(kept_network(home)) in terminal.farewell


def test_a_run_survives_resizing_to_nothing_and_back():
    with Terminal(*RUN) as terminal:
        terminal.wait_for("Accuracy")
        terminal.resize(40, 10)
        terminal.wait_for("60×20")
        terminal.resize(160, 48)
        terminal.wait_for("Accuracy")
        assert end(terminal, "q") == 0


def test_sixteen_colours_get_shade_characters_also_under_lang_c():
    with Terminal(*RUN, TERM="xterm", COLORTERM="", LANG="C", LC_ALL="C") as terminal:
        terminal.wait_for("▓")
        assert b"38;2;" not in terminal.output
        assert "▀" not in terminal.text


def test_no_color_draws_in_greys_alone():
    with Terminal(NO_COLOR="1") as terminal:
        terminal.wait_for("Network 2-3-1")
        terminal.read(0.5)
        colours = set(re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", bytes(terminal.output)))
        assert len(colours) > 5
        assert all(red == green == blue for red, green, blue in colours)


def test_a_bad_file_is_refused_in_a_sentence_with_the_terminal_restored(tmp_path):
    (tmp_path / "gate.txt").write_text("exemples 4; entrees 2; 1/1/0;")
    with Terminal("watch", tmp_path / "gate.txt") as terminal:
        assert terminal.finish() == 1
        assert terminal.restored
        assert "promises 4 rows but has 1" in terminal.farewell


def test_keys_clicks_and_resizes_from_before_the_first_frame():
    chance = random.Random(1)
    keys = [
        *"123123bcdehmnoprstwxz.+- \t",
        *(f"\x1b[{arrow}" for arrow in "ABCD"),
        "\x1b[<0;20;9M\x1b[<0;20;9m",
    ]
    with Terminal() as terminal:
        for number in range(150):
            terminal.press(chance.choice(keys))
            if number % 30 == 0:
                terminal.resize(chance.randrange(30, 200), chance.randrange(10, 60))
            terminal.read(0.01)
        terminal.resize(80, 24)
        terminal.wait_for("help")
        assert end(terminal, "\x03") == 130
        assert terminal.restored
