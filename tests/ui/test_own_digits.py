import sys

import numpy as np
import pytest
from PIL import Image
from textual import events

from mlp_tui import paths
from tests.pictures.strokes import STROKES
from tests.ui.driving import running, screen_text, until


def sample(digit):
    return paths.ASSETS / "digits" / f"{digit}-sample.pgm"


async def own_digits(pilot):
    await pilot.press("3", "d")
    shelf = pilot.app.test.state.shelf
    await until(pilot, lambda: shelf.items and all(item.reading for item in shelf.items))
    return shelf


def mouse(pilot, kind, column, row, button=1):
    x, y = pilot.app.screen.view.paper.region.offset + (column + 1, row + 1)  # noqa: RUF005
    pilot.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))


async def draw(pilot, strokes):
    for first, *rest in strokes:
        mouse(pilot, events.MouseDown, *first)
        await pilot.pause()
        for point in rest:
            mouse(pilot, events.MouseMove, *point)
        mouse(pilot, events.MouseUp, *rest[-1])
        await pilot.pause()


async def answer(pilot):
    await pilot.pause()
    drawing = pilot.app.test.state.drawing
    await until(pilot, lambda: not drawing._queue.busy)
    return drawing.reading.text


async def test_the_samples_are_read_and_the_screen_says_where_to_drop_more(home):
    async with running(size=(160, 40)) as pilot:
        shelf = await own_digits(pilot)
        assert [item.reading.text for item in shelf.items] == list("0123456789")
        await until(pilot, str(home / "digits"))


@pytest.mark.parametrize("folder", ["assets", "assets/digits", "home/digits"])
async def test_a_pgm_dropped_into_a_folder_appears_without_a_restart(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with running() as pilot:
        await own_digits(pilot)
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "[red]mine.pgm").write_bytes(sample(4).read_bytes())
        await until(pilot, "[red]mine.pgm  4")
        await until(pilot, "says 4")


async def test_a_file_being_copied_shows_its_reason_and_is_read_once_whole(home):
    async with running() as pilot:
        await own_digits(pilot)
        file, whole = home / "digits" / "slow.pgm", sample(6).read_bytes()
        file.write_bytes(whole[:5000])
        await until(pilot, "slow.pgm  cannot be read")
        await until(pilot, pilot.app.test.state.shelf.chosen.fault.split()[-1])
        file.write_bytes(whole)
        await until(pilot, "slow.pgm  6")


async def test_a_dragged_picture_with_several_digits_gets_a_box_for_each(tmp_path):
    Image.fromarray(np.hstack([np.array(Image.open(sample(n))) for n in (3, 8, 5)])).save(
        tmp_path / "a b.png"
    )
    Image.new("L", (200, 200), 240).save(tmp_path / "blank.png")
    async with running(size=(120, 40)) as pilot:
        await pilot.press("3")
        pilot.app.post_message(events.Paste((tmp_path / "a b.png").as_uri()))
        await until(pilot, "a b.png  385")
        assert screen_text(pilot).count("┌") == 3
        await pilot.press("down")
        await until(pilot, "says 8")
        await pilot.press("f", *str(tmp_path / "blank"), "enter")
        await until(pilot, "blank.png  no digit found")


async def test_shifting_and_switching_the_preparation_off_change_what_the_network_sees():
    async with running() as pilot:
        await own_digits(pilot)
        view = pilot.app.screen.view
        centred = view.seen.image.shares
        await pilot.press("]", "shift+right")
        assert np.array_equal(view.seen.image.shares[:, 2:], centred[:, :-2])
        await pilot.press(*"]]]]]")
        assert "✓ 0" not in screen_text(pilot) and view.answer.title != "Outputs"
        await pilot.press("0", "p")
        await until(pilot, lambda: not np.array_equal(view.seen.image.shares, centred))


async def test_ten_digits_drawn_with_whole_cell_mouse_events_are_all_read():
    async with running() as pilot:
        await pilot.press("3", "e")
        await until(pilot, "Draw a digit")
        read = []
        for strokes in STROKES.values():
            await pilot.press("c")
            await draw(pilot, strokes)
            read.append(await answer(pilot))
        assert read == list("0123456789")


async def test_the_pad_works_by_keys_alone_and_saves_among_the_users_digits(home):
    async with running() as pilot:
        await pilot.press("3", "e", *["left"] * 3, "space", *["right"] * 6, *["end", "down"] * 4, "space")
        assert await answer(pilot) == "7"
        pad = pilot.app.test.state.drawing.pad
        seven = pad.pixels
        await pilot.press("x", "space", "up", "up", "space")
        assert pad.pixels.sum() < seven.sum()
        await pilot.press("u", "s", "c")
        assert not pad.pixels.any()
        await until(pilot, "Saved to")
        assert [file.name for file in (home / "digits").iterdir()] == ["drawing-1.pgm"]
        assert np.array_equal(np.array(Image.open(home / "digits" / "drawing-1.pgm")), ~seven)
        await pilot.press("d")
        await until(pilot, "says 7")


async def test_inside_explains_the_digit_in_view_and_not_a_test_image():
    async with running(size=(120, 40)) as pilot:
        await own_digits(pilot)
        await pilot.press("right", "right", "]")
        seen = pilot.app.screen.view.seen.image.shares
        await pilot.press("n")
        await until(pilot, "Why 2?")
        assert np.array_equal(pilot.app.screen.view.story.seen.image.shares, seen)
        await pilot.press("escape", "e", "space", *["down"] * 9)
        assert await answer(pilot) == "1"
        await pilot.press("n")
        await until(pilot, "your drawing")


async def test_a_dropped_folder_gives_its_pictures_or_a_message(tmp_path):
    (tmp_path / "scans").mkdir()
    async with running() as pilot:
        await pilot.press("3")
        await until(pilot, "#0 of")
        pilot.app.post_message(events.Paste(str(tmp_path / "scans")))
        await until(pilot, "There is no picture in")
        (tmp_path / "scans" / "mine.pgm").write_bytes(sample(5).read_bytes())
        pilot.app.post_message(events.Paste(str(tmp_path / "scans")))
        await until(pilot, "mine.pgm  5")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let a working folder be deleted")
async def test_a_deleted_working_folder_harms_nothing(tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    async with running() as pilot:
        (tmp_path / "gone").rmdir()
        await own_digits(pilot)
        await pilot.press("f")
        await until(pilot, "../")
        await pilot.press("escape", "1", "right")
        await until(pilot, "Network 2-6-1")
