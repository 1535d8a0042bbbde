"""Whole pages: their layout, their punctuation, and what is printed on them."""

import re

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

import mlp_tui
from mlp_tui.handwriting import read_picture
from mlp_tui.rebuild.samples import draw
from tests.pictures.scenes import photo, plain, pool_of_light, writing

# Strokes in a cell that is 60 wide and 100 high, like a digit's.
SIGNS = {
    "-": [[(15, 52), (45, 51)]],
    ".": [[(29, 82), (32, 82), (32, 85), (28, 85)]],
    "=": [[(12, 43), (48, 43)], [(12, 60), (48, 60)]],
    "~": [[(12, 60), (48, 60)], [(12, 78), (48, 78)]],  # An equals sign that sits low.
    "+": [[(10, 52), (50, 51)], [(31, 31), (30, 72)]],
    "x": [[(14, 34), (46, 72)], [(46, 34), (14, 72)]],
    "/": [[(58, 8), (2, 94)]],
    "(": [[(40, 4), (27, 26), (23, 50), (27, 76), (40, 97)]],
    ")": [[(20, 4), (33, 26), (37, 50), (33, 76), (20, 97)]],
    "A": [[(8, 85), (30, 17), (52, 85)], [(16, 60), (44, 60)]],
    "B": [[(14, 85), (14, 17), (38, 19), (44, 33), (16, 49), (46, 57), (48, 74), (36, 84), (14, 85)]],
    " ": [],
}


def line_of(text, gap=0):
    cells = []
    for character in text:
        cell = Image.new("L", (60, 100))
        for stroke in SIGNS.get(character, ()):
            ImageDraw.Draw(cell).line(stroke, 255, 4, "curve")
        cells += [draw(int(character), 100)[:, 20:80] if character.isdigit() else cell, np.zeros((100, gap))]
    return np.pad(np.hstack(cells), 50) / 255


def read(ink, reader, trouble=plain):
    return read_picture(photo(trouble(ink, None), np.random.default_rng(0)), reader)


@pytest.mark.parametrize("text", ["3.14", "-27", "8-5", "-0.5", "12 345", "10 11 12", "7  -2.5", "1 22 3"])
def test_points_minus_signs_and_gaps_are_kept(text, reader):
    assert read(line_of(text), reader).text.split() == text.split()


@pytest.mark.parametrize("text", ["2+4", "3x7=21", "1~2", "(8-5)/3", "4A5B6"])
def test_a_mark_that_is_no_digit_is_a_question_mark(text, reader):
    reading = read(line_of(text, gap=8), reader)
    assert reading.text == re.sub(r"[^-0-9]", "?", text)
    assert [found.text for found in reading.digits] == re.findall("[0-9]", text)
    assert all(
        len(found.scores) == 10 and found.scores.sum() == pytest.approx(1) for found in reading.symbols
    )


def test_a_network_with_ten_classes_reads_pages_too():
    model = mlp_tui.train("mnist", recipe="fast")
    assert read(np.vstack([line_of("3.25"), line_of("-60 ")]), model).text == "3.25\n-60"


@pytest.mark.parametrize("gap", [0, 40, 110])
def test_evenly_spaced_digits_stay_one_number(gap, reader):
    assert read(line_of("71140", gap), reader).text == "71140"


def test_a_full_stop_after_a_number_is_left_out(reader):
    assert read(line_of("25."), reader).text == "25"


def test_digits_in_the_dark_around_a_pool_of_light_are_read(reader):
    text = "23456\n78923"
    assert read(writing(text, size=130, pitch=0.95), reader, pool_of_light).text == text


def test_pencil_beside_ink_is_read(reader):
    assert read(np.vstack([line_of("358"), 0.3 * line_of("926")]), reader).text == "358\n926"


def test_small_digits_among_large_ones_are_read(reader):
    ink = line_of("91 7")
    ink[85:125, 180:220] = draw(0, 40, 0.04) / 255
    assert read(ink, reader).text == "9107"
    page = np.vstack([writing("5", size=400), writing("2138", (100, 640), 50)])
    assert read(page, reader).text == "5\n2138"


@pytest.mark.parametrize("side", [32, 200])
@pytest.mark.parametrize("digit", range(10))
def test_a_tight_crop_with_a_broken_stroke_is_read(digit, side, reader):
    ink = draw(digit, 300, 0.025)
    ink[95:104, :150] = 0
    rows, _ = ndimage.find_objects((ink > 127).astype(int))[0]
    crop = Image.fromarray(ink[rows, 45:255]).resize((side, side), Image.Resampling.BOX)
    assert read_picture(np.asarray(crop), reader).text == str(digit)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_page_is_read_whichever_way_up_and_its_boxes_stay_in_place(turns, reader):
    ink = np.rot90(np.vstack([line_of("4735"), line_of("2437")]), turns)
    reading = read(ink, reader)
    assert reading.text == "4735\n2437"
    covered = np.zeros(ink.shape, bool)
    for left, top, right, bottom in (found.picture_box for found in reading.digits):
        covered[top:bottom, left:right] = True
    assert covered[ink > 0.5].all() and covered.mean() < 0.25


def test_sideways_sixes_are_doubtful_since_they_may_be_nines(reader):
    reading = read(np.rot90(line_of("6969")), reader)
    assert reading.text == "6969" and all(found.doubtful for found in reading.digits)


@pytest.mark.parametrize("tilt", [0, 3])
@pytest.mark.parametrize("drop", [0, 14])
@pytest.mark.parametrize("form", ["separate", "joined", "underline"])
def test_a_forms_boxes_are_not_read(form, drop, tilt, reader):
    ink = np.roll(line_of("40719 ", gap=20), drop, axis=0)
    printed = Image.new("L", ink.shape[::-1])
    for left in range(40, 520, 80):
        corners = {"separate": (left + 5, 55, left + 75, 147), "joined": (left, 55, left + 81, 147)}
        ImageDraw.Draw(printed).rectangle(corners.get(form, (left, 146, left + 80, 147)), None, 255, 2)
    page = ndimage.rotate(np.maximum(ink, np.asarray(printed) / 255), tilt, order=1)
    assert read(page, reader).text == "40719"
