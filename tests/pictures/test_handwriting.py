import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw
from scipy import ndimage

import mlp_tui
from mlp_tui.errors import MlpError
from mlp_tui.handwriting import label_of, read_picture, read_pixels, shifted
from mlp_tui.paths import ASSETS, READER
from mlp_tui.pictures.digits.judge import on_a_page
from mlp_tui.pictures.filters import dilated, eroded, stroke_width
from mlp_tui.problem.inputs import Numbers
from mlp_tui.readers.catalogue import mnist_test
from mlp_tui.rebuild.samples import draw, write_samples
from mlp_tui.rebuild.scripted import scripted_examples
from tests.pictures.scenes import TROUBLES, photo, plain, specks, writing


def read_scene(ink, reader, trouble=plain):
    random = np.random.default_rng(0)
    return read_picture(photo(trouble(ink, random), random), reader)


def sketch(*strokes, size=(200, 200)):
    image = Image.new("L", size)
    for stroke in strokes:
        ImageDraw.Draw(image).line(stroke, 255, 6, "curve")
    return np.asarray(image) / 255


@pytest.mark.parametrize("trouble", TROUBLES)
@pytest.mark.parametrize("text", ["", "7", "4096", "1583\n2741"])
def test_troubled_photos_are_read_and_blank_ones_are_not(trouble, text, reader):
    read = read_scene(writing(text, (360, 480), 100), reader, trouble).text
    # A speck at the foot of the line, between two digits, is just what a decimal point is.
    assert (read.replace(".", "") if trouble is specks else read) == text


@pytest.mark.parametrize("slope", [-0.3, 0.15, 0.3])
def test_sloping_lines_keep_their_order(slope, reader):
    text = "0123456\n789\n9876543"
    assert read_scene(writing(text, size=70, slope=slope), reader).text == text


@pytest.mark.parametrize("text", ["20", "2580", "1209"])
def test_digits_that_touch_are_parted(text, reader):
    ink = writing(text, pen=0.025, pitch=0.45)
    assert ndimage.label(ink > 0.5)[1] < len(text)
    assert read_scene(ink, reader).text == text


@pytest.mark.parametrize(
    ("digit", "strokes"),
    [
        ("5", [[(78, 50), (72, 95), (110, 90), (128, 120), (110, 155), (70, 150)], [(92, 40), (145, 34)]]),
        ("4", [[(75, 35), (58, 105), (108, 105)], [(124, 35), (120, 170)]]),
        ("7", [[(55, 42), (125, 40)], [(138, 44), (90, 170)]]),
        ("1", [[(75, 65), (102, 35), (100, 150)], [(70, 163), (130, 163)]]),
    ],
)
def test_a_digit_of_two_separate_strokes_stays_one(digit, strokes, reader):
    ink = sketch(*strokes)
    assert ndimage.label(ink)[1] == 2
    assert read_scene(ink, reader).text == digit


def test_close_ones_stay_two(reader):
    assert read_scene(sketch([(95, 40), (80, 160)], [(125, 40), (110, 160)]), reader).text == "11"


def test_a_ring_around_a_number_is_not_read(reader):
    ring = np.abs(np.hypot(*np.indices((300, 300)) - 150) - 120) < 2
    assert read_scene(np.maximum(writing("42", (300, 300)), ring), reader).text == "42"


@pytest.mark.parametrize("pen", [0.004, 0.02, 0.05])
def test_any_pen_comes_out_as_mnist_has_it(pen, reader):
    pixels = read_scene(writing("3", size=300, pen=pen), reader).digits[0].pixels
    assert np.count_nonzero(pixels.any(axis=1)) == 20
    assert ndimage.center_of_mass(pixels) == pytest.approx((14, 14), abs=0.6)
    assert 1.9 < stroke_width(pixels / 255) < 4


def test_a_scrawl_is_doubtful_and_a_clear_digit_is_not(reader):
    assert not read_scene(writing("2"), reader).digits[0].doubtful
    scribbles = np.random.default_rng(0).integers(40, 160, (30, 1, 14)).tolist()
    readings = [read_scene(sketch(*scribble), reader) for scribble in scribbles]
    assert np.mean([found.doubtful for reading in readings for found in reading.symbols]) > 0.8


def test_without_preparation_an_off_centre_digit_stays_there(reader):
    page = np.pad(~draw(7), ((0, 150), (150, 0)), constant_values=255)
    (raw,) = read_picture(page, reader, prepare=False).digits
    assert raw.pixels[:14, 14:].sum() == raw.pixels.sum() > 0
    assert read_picture(np.full((50, 50), 200, np.uint8), reader, prepare=False).text == ""


def test_shifting_a_digit_spoils_its_score(reader):
    (found,) = read_picture(draw(7), reader).digits
    assert read_pixels(found.pixels, reader).scores == pytest.approx(found.scores)
    assert np.array_equal(shifted(found.pixels, 2, -1), np.roll(found.pixels, (-1, 2), (0, 1)))
    corners = [shifted(found.pixels, right, down) for right in (-7, 7) for down in (-7, 7)]
    assert np.mean([read_pixels(pixels, reader).scores[7] for pixels in corners]) < 0.5


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40)), st.sampled_from([1, 4]))
def test_any_array_gives_a_reading(reader, pixels, zoom):
    reading = read_picture(pixels.repeat(zoom, 0).repeat(zoom, 1), reader)
    assert "".join(reading.text.split()) == "".join(found.text for found in reading.symbols)


@given(arrays(np.uint8, (9, 14)), st.sampled_from([1, 3, 7, 21]), st.sampled_from([1, 5, 31]))
def test_the_morphology_agrees_with_scipy(pixels, height, width):
    window = height, width
    assert np.array_equal(dilated(pixels, window), ndimage.maximum_filter(pixels, window, mode="nearest"))
    assert np.array_equal(eroded(pixels, window), ndimage.minimum_filter(pixels, window, mode="nearest"))


def test_other_networks_and_arrays_are_refused(reader):
    with pytest.raises(MlpError, match="does not read pictures"):
        read_picture(draw(1), replace(reader, inputs=Numbers(784)))
    with pytest.raises(MlpError, match="uint8"):
        read_picture(np.zeros((5, 5, 3)), reader)


@pytest.mark.parametrize(
    ("name", "label"),
    [("7.pgm", 7), ("3_a.png", 3), ("12-9.pgm", 9), ("0-7.pgm", 7), ("2024.jpg", None), ("me.png", None)],
)
def test_the_label_comes_from_the_name(name, label):
    assert label_of(Path(name)) == label


def test_the_shipped_samples_are_current_and_read_right(reader, tmp_path):
    write_samples(tmp_path)
    for made in sorted(tmp_path.glob("*.pgm")):
        shipped = ASSETS / "digits" / made.name
        assert np.allclose(Image.open(shipped), Image.open(made), atol=1)
        assert read_picture(shipped, reader).text == str(label_of(shipped))


def test_the_shipped_reader_is_small_and_accurate(reader):
    test = mnist_test().test
    assert READER.stat().st_size < 3_000_000
    assert np.mean(reader.predict(test.inputs) == test.labels) >= 0.9945


def test_scripted_examples_depend_on_the_seed_alone_and_are_what_the_reader_learned(reader):
    test = mnist_test().test
    pixels, labels = scripted_examples(test.inputs, test.labels, 300, seed=5)
    assert np.array_equal(pixels, scripted_examples(test.inputs, test.labels, 300, seed=5)[0])
    assert set(labels) == set(range(12))
    assert np.mean([on_a_page(row).argmax() for row in reader.predict_proba(pixels)] == labels) > 0.9


@pytest.mark.parametrize(
    ("folder", "least"),
    [("single", 0.99), ("formats", 1), ("lines", 0.8), ("pages", 0.85), ("crops", 0.96), ("sums", 0.85)],
)
def test_real_handwriting(folder, least, reader, shared):
    rows = (
        line.split("\t") for line in (shared / "handwriting" / "LABELS.tsv").read_text("utf-8").splitlines()
    )
    labels, right = {shared / "handwriting" / row[0]: row[1] for row in rows}, []
    for file in filter(Path.is_file, (shared / "handwriting" / folder).rglob("*")):
        digits = re.sub("[ .?-]", "", read_picture(file, reader).text)
        right.append(digits.split() == labels.get(file, file.name.split("_")[0]).split("-"))
    assert np.mean(right) >= least


def test_greek_letters_are_seldom_sure_digits_and_can_be_taught(reader, shared):
    greek = shared / "handwriting" / "greek"
    readings = [read_picture(file, reader) for file in greek.glob("*/*/*")]
    assert np.mean([any(not found.doubtful for found in reading.digits) for reading in readings]) < 0.2
    files = sorted(greek.glob("test/*/*"))
    assert (
        np.mean(mlp_tui.train(greek / "train").predict(files) == [file.parent.name for file in files]) > 0.9
    )
