"""Folders of pictures, numpy archives, pixel tables and EMNIST."""

import gzip
import io
import shutil
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

import mlp_tui
from mlp_tui.cli.predict import predict
from mlp_tui.errors import MlpError
from mlp_tui.handwriting import read_picture
from mlp_tui.options import Options
from mlp_tui.paths import READER
from mlp_tui.pictures import drawings
from mlp_tui.pictures.drawings import drawings_in, save_drawing
from mlp_tui.readers.catalogue import load_dataset, mnist_test
from mlp_tui.readers.images import folder as folder_reader
from mlp_tui.rebuild.samples import draw
from mlp_tui.runs import retesting

SYMBOLS = {
    "cross": [[(1, 1), (9, 9)], [(9, 1), (1, 9)]],
    "dash": [[(1, 5), (9, 5)]],
    "equals": [[(1, 3), (9, 3)], [(1, 7), (9, 7)]],
    "square": [[(1, 1), (9, 1), (9, 9), (1, 9), (1, 1)]],
    "triangle": [[(5, 1), (9, 9), (1, 9), (5, 1)]],
}


def sketch(name, seed):
    """Dark on light, of any size and anywhere on the page."""
    random = np.random.default_rng(seed)
    image, scale, corner = Image.new("L", (160, 140), 230), random.uniform(5, 9), random.uniform(8, 40, 2)
    for stroke in SYMBOLS[name]:
        points = (stroke + random.normal(0, 0.2, (len(stroke), 2))) * scale + corner
        ImageDraw.Draw(image).line(points.ravel().tolist(), 40, int(random.integers(3, 6)))
    return image


def write_folder(folder, seeds):
    for name in SYMBOLS:
        (folder / name).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            sketch(name, seed).save(folder / name / f"{seed}.png")
    return str(folder)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A folder of four pictures a class, and the network that it gives, saved and opened again."""
    folder = tmp_path_factory.mktemp("own")
    mlp_tui.train(write_folder(folder / "symbols", range(4)), output=folder / "own.mlp")
    return folder / "symbols", mlp_tui.load(folder / "own.mlp")


@pytest.fixture(scope="module")
def digits():
    test = mnist_test().test
    return test.inputs[:400].reshape(-1, 28, 28), test.labels[:400]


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


def test_copies_stay_on_one_side_of_the_split(tmp_path):
    write_folder(tmp_path, range(4))
    for file in list(tmp_path.glob("*/*")):
        shutil.copy(file, file.with_stem(f"{file.stem} copy"))
    data = load_dataset(str(tmp_path))
    assert (len(data.train), len(data.test)) == (30, 10)
    assert not {row.tobytes() for row in data.train.inputs} & {row.tobytes() for row in data.test.inputs}


def scribble(seed):
    image = Image.new("L", (90, 90), 255)
    ImageDraw.Draw(image).line(np.random.default_rng(seed).uniform(12, 78, 14).tolist(), 0, 3)
    return image


NEAR_COPIES = {
    "saved again": lambda image, file: image.save(file.with_suffix(".jpg"), quality=60),
    "resized": lambda image, file: image.resize((70, 70)).save(file),
    "turned": lambda image, file: image.rotate(2, Image.Resampling.BILINEAR, fillcolor=255).save(file),
}


def write_scribbles(folder, seeds, save=lambda image, file: image.save(file), ending=""):
    for seed in seeds:
        (folder / "ab"[seed % 2]).mkdir(parents=True, exist_ok=True)
        save(scribble(seed), folder / "ab"[seed % 2] / f"{seed}.{ending}png")


def seeds_of(part):
    return sorted(int(file.name.partition(".")[0]) for file in part.files)


@pytest.mark.parametrize("way", NEAR_COPIES)
def test_near_copies_stay_on_one_side_too(way, tmp_path):
    write_scribbles(tmp_path, range(16))
    write_scribbles(tmp_path, range(16), NEAR_COPIES[way], "copy.")
    data = load_dataset(str(tmp_path))
    assert len(data.test) == 8 and not set(seeds_of(data.train)) & set(seeds_of(data.test))


def test_a_near_copy_in_the_test_folder_is_scored_by_neither_train_nor_evaluate(tmp_path):
    write_scribbles(tmp_path / "train", range(8))
    write_scribbles(tmp_path / "test", range(6, 12), NEAR_COPIES["saved again"])
    with pytest.warns(UserWarning) as notes:
        model = mlp_tui.train(tmp_path, epochs=1)
    assert model.report["test_examples"] == 4 and "near copies" in str(notes[0].message)
    assert seeds_of(retesting.evaluate(model, Options(tmp_path)).part) == [8, 9, 10, 11]


def test_noisy_copies_in_an_archive_stay_on_one_side(digits, tmp_path):
    noise = np.random.default_rng(0).normal(0, 6, (3, *digits[0].shape))
    images = (digits[0] + noise).clip(0, 255).astype(np.uint8).reshape(-1, 28, 28)
    np.savez(tmp_path / "set.npz", x=images, y=np.tile(digits[1], 3))
    data, origin = load_dataset(str(tmp_path / "set.npz")), {}
    for number, image in enumerate(images):
        origin[image.tobytes()] = number % 400
    train, test = ({origin[row.tobytes()] for row in part.inputs} for part in (data.train, data.test))
    assert not train & test and len(set(data.test.groups)) < 0.35 * len(data.test)


def test_the_frames_of_a_film_are_still_split_and_the_score_is_qualified(tmp_path):
    frames = [scribble(seed).rotate(turn / 2, 2, fillcolor=255) for seed in (0, 1) for turn in range(40)]
    np.savez(tmp_path / "film.npz", x=np.array(frames), y=np.arange(80) // 40)
    data = load_dataset(str(tmp_path / "film.npz"))
    assert len(data.test) == 20 and "frames of a film" in data.warnings[0]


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


ARCHIVES = {
    "keras": lambda x, y: {"x_train": x[:300], "y_train": y[:300], "x_test": x[300:], "y_test": y[300:]},
    "medmnist": lambda x, y: {"train_images": np.stack([x] * 3, -1), "train_labels": y[:, None]},
    "flat fractions": lambda x, y: {"X": x.reshape(400, -1) / 255, "y": np.eye(10)[y]},
    "counted last": lambda x, y: {"X": np.stack([x] * 3).transpose(2, 3, 0, 1), "y": y[:, None]},
    "on transparency": lambda x, y: {"x": np.stack([0 * x] * 3 + [x], -1), "y": y},
    "unlabelled test": lambda x, y: {"x_train": x, "y_train": y, "x_test": x[:5]},
    "unnamed": lambda x, y: {"arr_0": x[:, None].astype(np.int64), "arr_1": y.astype("S1")},
}


def examples(data):
    parts = data.train, data.test
    return {
        (row.tobytes(), data.classes[label])
        for p in parts
        for row, label in zip(p.inputs, p.labels, strict=True)
    }


def expected(digits):
    return {(image.tobytes(), str(label)) for image, label in zip(*digits, strict=True)}


@pytest.mark.parametrize("layout", ARCHIVES)
def test_an_archive_gives_the_same_images_however_it_is_laid_out(layout, digits, tmp_path):
    np.savez_compressed(tmp_path / "set.npz", **ARCHIVES[layout](*digits))
    data = load_dataset(str(tmp_path / "set.npz"))
    assert examples(data) == expected(digits)
    assert data.split.kind == ("given" if layout == "keras" else "random")


def test_black_and_white_images_learn_and_predict_alike_in_any_type(digits, tmp_path):
    ink, answers = digits[0] > 127, []
    for kind in (np.uint8, bool, np.float32):
        np.savez(tmp_path / "set.npz", x=ink.astype(kind), y=digits[1])
        model = mlp_tui.train(tmp_path / "set.npz", epochs=2)
        answers.append(model.predict_proba(ink.astype(kind)))
    assert np.allclose(answers[0], answers[1], atol=1e-5) and np.allclose(answers[0], answers[2], atol=1e-5)


def test_a_second_archive_gives_the_test_images_and_the_first_is_never_scored(digits, tmp_path):
    images, labels = digits
    np.savez(tmp_path / "a.npz", x=images[:300], y=labels[:300])
    np.savez(tmp_path / "b.npz", x=images[300:], y=labels[300:])
    model = mlp_tui.train(tmp_path / "a.npz", test=tmp_path / "b.npz", epochs=5)
    assert retesting.held_out(model).scores["test_accuracy"] == model.report["test_accuracy"]
    assert model.report["test_examples"] == 100
    with pytest.raises(MlpError, match="learned from"):
        retesting.evaluate(model, Options(shutil.copy(tmp_path / "a.npz", tmp_path / "c.npz")))


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"weights": np.ones(3)}, "holds weights"),
        ({"x": np.ones((4, 8, 8)), "y": np.arange(3)}, "4 images but 3 labels"),
        ({"x": np.ones((4, 5)), "y": np.arange(4)}, "not images"),
        ({"x": -np.ones((4, 8, 8)), "y": np.arange(4)}, "from 0 to 255"),
        ({"x": np.full((4, 8, 8), np.nan), "y": np.arange(4)}, "no gaps"),
        ({"x": np.ones((4, 8, 8)), "y": np.arange(4) / 3}, "needs one label"),
        ({"x": np.ones((4, 8, 8)), "y": np.array([{}] * 4)}, "Python objects"),
    ],
)
def test_an_archive_of_something_else_says_so(arrays, words, tmp_path):
    np.savez(tmp_path / "set.npz", **arrays)
    with pytest.raises(MlpError, match=words):
        load_dataset(str(tmp_path / "set.npz"))


@pytest.mark.parametrize(
    ("shape", "labels", "words"),
    [
        ((10**6, 99, 99), "|u1", "2,048 MB, the limit"),
        ((1000, 1000, 1000), "|u1", "256 pixels a side"),
        ((10**6 + 1, 8, 8), "|u1", "limit is 1,000,000"),
        ((10**6, 8, 8), "<U240", "labels .* 256 MB"),
    ],
)
def test_an_archive_is_refused_by_its_headers_and_a_damaged_one_is_named(shape, labels, words, tmp_path):
    with zipfile.ZipFile(tmp_path / "vast.npz", "w") as archive:
        for name, kind, size in (("x.npy", "|u1", shape), ("y.npy", labels, shape[:1])):
            with archive.open(name, "w") as file:
                header = {"descr": kind, "fortran_order": False, "shape": size}
                np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(MlpError, match=words):
        load_dataset(str(tmp_path / "vast.npz"))
    (tmp_path / "cut.npz").write_bytes((tmp_path / "vast.npz").read_bytes()[:200])
    with pytest.raises(MlpError, match="damaged"):
        load_dataset(str(tmp_path / "cut.npz"))


def pixel_table(images, labels, header, separator=",", label_last=False):
    rows = [[str(label), *map(str, image.ravel())] for image, label in zip(images, labels, strict=True)]
    rows = [["label", *(header.format(n, n // 28, n % 28) for n in range(784))], *rows] if header else rows
    return "\r\n".join(separator.join(row[1:] + row[:1] if label_last else row) for row in rows).encode()


@pytest.mark.parametrize(
    "style", [("pixel{0}",), ("{1}x{2}", ";"), ("",), ("pixel_{1}_{2}", "\t", True)], ids=str
)
def test_a_pixel_table_is_images(style, digits, tmp_path):
    (tmp_path / "train.csv.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + pixel_table(*digits, *style), 1))
    assert examples(load_dataset(str(tmp_path / "train.csv.gz"))) == expected(digits)


def test_a_pixel_table_may_have_a_title_an_index_and_its_columns_in_any_order(digits, tmp_path):
    rows = pd.read_csv(io.BytesIO(pixel_table(*digits, "pixel{0}")))
    (tmp_path / "saved.csv").write_text(
        f"My digits\n\n{rows[sorted(rows)].to_csv(lineterminator=chr(10))},,,\n"
    )
    assert examples(load_dataset(str(tmp_path / "saved.csv"))) == expected(digits)


@pytest.mark.parametrize("levels", [1, 255])
def test_pixels_from_0_to_1_are_scaled_alike_in_every_piece_of_a_table(levels, digits, tmp_path, monkeypatch):
    monkeypatch.setattr("mlp_tui.readers.images.pixel_table.CELLS_AT_ONCE", 5000)
    fractions = np.rint(digits[0][:30] / 255 * levels) / levels
    fractions[:10] = fractions[:10].round()
    (tmp_path / "train.csv").write_bytes(pixel_table(fractions, digits[1][:30], "pixel{0}"))
    images = np.rint(255 * fractions).astype(np.uint8)
    assert examples(load_dataset(str(tmp_path / "train.csv"))) == expected((images, digits[1][:30]))


def test_rows_of_pixels_without_labels_are_answered(digits, tmp_path):
    lines = pixel_table(digits[0][:3], digits[1][:3], "pixel{0}").splitlines()
    (tmp_path / "test.csv").write_bytes(b"\n".join(line.partition(b",")[2] for line in lines))
    output = (
        CliRunner().invoke(predict, [str(READER), str(tmp_path / "test.csv")], catch_exceptions=False).stdout
    )
    assert [line.split(",")[:2] for line in output.splitlines()[1:]] == [["1", "7"], ["2", "2"], ["3", "1"]]
    with pytest.raises(MlpError, match="mlp-tui predict"):
        load_dataset(str(tmp_path / "test.csv"))


def test_a_pixel_tables_network_reads_pictures(digits, tmp_path):
    (tmp_path / "train.csv").write_bytes(pixel_table(*digits, "pixel{0}"))
    model = mlp_tui.train(tmp_path / "train.csv", target="label", epochs=30)
    assert read_picture(~np.hstack([draw(3), draw(0)]), model).text == "30"
    assert (
        len(retesting.evaluate(model, Options(tmp_path / "train.csv")).part) == model.report["test_examples"]
    )


@pytest.mark.parametrize(
    "row",
    [
        b"3,0,0",
        b"3" + b",0" * 790,
        b"3" + b",x" * 784,
        b",0" * 784,
        b"NaN" + b",0" * 784,
        b"3" + b",300" * 784,
    ],
)
def test_a_bad_row_of_pixels_is_an_error(row, digits, tmp_path):
    (tmp_path / "train.csv").write_bytes(pixel_table(digits[0][:9], digits[1][:9], "pixel{0}") + b"\n" + row)
    with pytest.raises(MlpError, match=r"train\.csv"):
        load_dataset(str(tmp_path / "train.csv"))


@pytest.mark.parametrize(("mapping", "first"), [("", "A"), ("1 97 65\r\n2 66 98\r\n", "a")])
def test_emnist_is_turned_upright_and_its_letters_are_named(mapping, first, digits, tmp_path):
    images = digits[0][:4]
    for part in ("train", "test"):
        stored = struct.pack(">4I", 0x803, 4, 28, 28) + images.transpose(0, 2, 1).tobytes()
        (tmp_path / f"emnist-letters-{part}-images-idx3-ubyte").write_bytes(stored)
        (tmp_path / f"emnist-letters-{part}-labels-idx1-ubyte").write_bytes(
            struct.pack(">2I", 0x801, 4) + b"\1\2\1\2"
        )
    if mapping:
        (tmp_path / "emnist-letters-mapping.txt").write_text(mapping)
    data = load_dataset(str(tmp_path))
    assert data.classes == (first, "B") and np.array_equal(data.train.inputs.reshape(4, 28, 28), images)


def test_pictures_are_made_like_a_datasets_own_whatever_its_size_and_ground(digits, tmp_path):
    small = np.array([Image.fromarray(~image[3:25, 3:25]).resize((16, 16)) for image in digits[0]])
    np.savez(tmp_path / "small.npz", x=small, y=digits[1])
    model = mlp_tui.train(tmp_path / "small.npz")
    (found,) = read_picture(draw(0), model).digits
    assert found.text == "0" and found.pixels.shape == (16, 16) and found.pixels[0, 0] == 255
