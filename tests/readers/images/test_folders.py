"""Folders of pictures."""

import shutil

import numpy as np
import pytest
from PIL import Image

import mlp_tui
from mlp_tui.errors import MlpError
from mlp_tui.handwriting import read_picture
from mlp_tui.options import Options
from mlp_tui.pictures import drawings
from mlp_tui.pictures.drawings import drawings_in, save_drawing
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.readers.images import folder as folder_reader
from mlp_tui.rebuild.samples import draw
from mlp_tui.runs import retesting
from tests.readers.images.made_up import SYMBOLS, seeds_of, sketch, write_folder, write_scribbles


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A folder of four pictures a class, and the network that it gives, saved and opened again."""
    folder = tmp_path_factory.mktemp("own")
    mlp_tui.train(write_folder(folder / "symbols", range(4)), output=folder / "own.mlp")
    return folder / "symbols", mlp_tui.load(folder / "own.mlp")


def test_a_handful_of_pictures_teaches_any_symbols_to_every_interface(own, tmp_path):
    _, model = own
    others = write_folder(tmp_path, range(10, 14))
    assert retesting.evaluate(model, Options(others)).scores["test_accuracy"] == 1
    files = [tmp_path / name / "10.png" for name in SYMBOLS]
    for pictures in (files, [sketch(name, 20) for name in SYMBOLS], np.array([Image.open(f) for f in files])):
        assert model.predict(pictures).tolist() == list(SYMBOLS)
    assert [read_picture(file, model).text for file in files] == list(SYMBOLS)
    assert model.predict(~np.asarray(sketch("cross", 5))).tolist() == ["cross"]
    assert read_picture(np.zeros((28, 28), np.uint8), model).symbols == ()


def test_several_symbols_in_a_photo_are_read_in_order(own):
    row = np.hstack([sketch(name, 3) for name in ("triangle", "cross", "square")])
    assert read_picture(row, own[1]).text == "triangle cross square"


def test_pictures_that_were_learned_are_never_scored_wherever_they_are_moved(own, tmp_path):
    folder, model = own
    assert len(retesting.held_out(model).part) == 5
    grown = write_folder(shutil.copytree(folder, tmp_path / "copy"), [7])
    result = retesting.evaluate(model, Options(grown))
    assert len(result.part) == 10 and "never saw" in result.warnings[-1]
    assert len(retesting.evaluate(model, Options(grown), every_row=True).part) == 25


@pytest.mark.parametrize(
    ("train", "test"),
    [("Training Set", "test_set"), ("unpacked/train", "unpacked/val"), ("seg_train/seg_train", "seg_test/x")],
)
def test_train_and_test_folders_are_found_however_they_are_named_and_wrapped(train, test, tmp_path):
    write_scribbles(tmp_path / train, range(4))
    write_scribbles(tmp_path / test, range(4, 6))
    (tmp_path / test / "a").rename(tmp_path / test / "A")
    for test_only in (False, True):
        data = load_dataset(str(tmp_path), test_only)
        assert data.classes == ("a", "b") and seeds_of(data.test) == [4, 5] and not data.warnings


def test_classes_on_one_side_only_and_unused_folders_are_named(tmp_path):
    for part, seeds in {"train": range(4), "test": [4], "valid": [6]}.items():
        write_scribbles(tmp_path / part, seeds)
    assert load_dataset(Options(tmp_path / "train", test=tmp_path / "test")).classes == ("a", "b")
    shutil.copytree(tmp_path / "valid" / "a", tmp_path / "test" / "c")
    unused, untested, untaught = load_dataset(str(tmp_path)).warnings
    assert "'valid'" in unused and "nothing of: 'b'" in untested and "mistakes: 'c'" in untaught
    shutil.rmtree(tmp_path / "test" / "a")
    with pytest.raises(MlpError, match="Name the classes alike"):
        load_dataset(str(tmp_path))


def test_what_is_only_part_of_a_dataset_or_still_packed_is_refused_for_what_it_is(tmp_path):
    write_scribbles(tmp_path / "set", [0])
    np.save(tmp_path / "x.npy", np.ones(3))
    shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")
    (tmp_path / "x.parquet").mkdir()
    refusals = {"set/a/0.png": "one picture", "x.npy": "one array", "set.zip": "Unpack", "x.parquet": "parts"}
    (tmp_path / "data" / "MNIST" / "raw").mkdir(parents=True)
    (tmp_path / "data" / "MNIST" / "raw" / "t10k-images-idx3-ubyte").touch()
    for name, words in (refusals | {"data": "Give .*MNIST"}).items():
        with pytest.raises(MlpError, match=words):
            load_dataset(str(tmp_path / name))


def test_files_that_cannot_be_used_are_named_and_those_of_the_system_are_not(tmp_path):
    write_folder(tmp_path, range(3))
    for name in ("notes.txt", ".DS_Store", "Thumbs.db"):
        (tmp_path / "cross" / name).write_text("words")
    Image.new("L", (50, 50), 255).save(tmp_path / "dash" / "nothing.png")
    (tmp_path / "empty").mkdir()
    data = load_dataset(str(tmp_path))
    assert data.classes == tuple(SYMBOLS) and len(data.warnings) == 3
    for words, warning in zip(
        ("notes.txt is not", "nothing.png is blank", "empty"), data.warnings, strict=True
    ):
        assert words in warning


def test_train_and_test_folders_are_a_given_split(tmp_path):
    train, test = write_folder(tmp_path / "train", range(2)), write_folder(tmp_path / "test", [1, 5])
    for data in (load_dataset(str(tmp_path)), load_dataset(Options(train, test=test))):
        assert (len(data.train), len(data.test), data.split.kind) == (10, 5, "given")
        assert "copies" in data.warnings[0]
    with pytest.raises(MlpError, match="all training images too"):
        load_dataset(Options(train, test=train))


def test_folders_with_too_little_or_too_much_are_refused(tmp_path, monkeypatch):
    with pytest.raises(MlpError, match="no subfolders of pictures"):
        load_dataset(str(tmp_path))
    with pytest.raises(MlpError, match="two different pictures"):
        load_dataset(write_folder(tmp_path, [0]))
    monkeypatch.setattr(drawings, "MAX_FILES", 4)
    with pytest.raises(MlpError, match="more than 4 files"):
        load_dataset(str(tmp_path))


def test_photos_of_things_are_merely_scaled(tmp_path):
    random = np.random.default_rng(0)
    for name, shade in (("night", 0), ("noon", 120)):
        (tmp_path / name).mkdir()
        for number in range(6):
            texture = random.integers(shade, shade + 130, (30, 40, 3), np.uint8)
            Image.fromarray(texture).resize((80, 60)).save(tmp_path / name / f"{number}.jpg")
    model = mlp_tui.train(tmp_path)
    assert model.inputs.preparation.method == "scaled"
    assert read_picture(tmp_path / "night" / "0.jpg", model).text == "night"


def test_a_published_set_of_small_pictures_is_learned_as_it_is(digits, tmp_path, monkeypatch):
    monkeypatch.setattr(folder_reader, "PUBLISHED", 50)
    for number, (image, label) in enumerate(zip(digits[0][:60], digits[1], strict=False)):
        (tmp_path / str(label)).mkdir(exist_ok=True)
        Image.fromarray(image).save(tmp_path / str(label) / f"{number}.png")
    data = load_dataset(str(tmp_path), test_only=True)
    assert {row.tobytes() for row in data.test.inputs} == {image.tobytes() for image in digits[0][:60]}


def test_any_name_is_a_class_and_never_a_path(tmp_path):
    names = [
        "a",
        "A",
        "..",
        "../up",
        "/",
        "a\\b",
        "CON",
        "nul.txt",
        ".hidden",
        "50%25",
        "α",
        "?",
        "Thumbs.db",
        "x.",
    ]
    files = [save_drawing(tmp_path / "pad", name, draw(3, 28)) for name in names * 2]
    assert all(file.parent.parent == tmp_path / "pad" for file in files)
    assert {name: len(kept) for name, kept in drawings_in(tmp_path / "pad").items()} == dict.fromkeys(
        names, 2
    )
    spellings = {file.parent.name.casefold() for file in files}
    assert len(spellings) == len(names) and not spellings & {"con", "nul.txt", "x."}
    for name, pixels in ((" ", draw(3)), ("a\x1b", draw(3)), ("a" * 41, draw(3)), ("a", 0 * draw(3))):
        with pytest.raises(MlpError):
            save_drawing(tmp_path / "pad", name, pixels)


def test_three_drawings_a_class_are_enough_to_read_the_next(tmp_path):
    def pad(name, seed):
        return ~np.asarray(sketch(name, seed).resize((28, 28)).point(lambda shade: 255 * (shade > 200)))

    names = ("cross", "triangle", "dash")
    for name in names:
        for seed in range(3):
            save_drawing(tmp_path, name, pad(name, seed))
    model = mlp_tui.train(tmp_path)
    assert tuple(read_picture(pad(name, 9), model).text for name in names) == names
