"""Images in numpy archives."""

import shutil
import zipfile

import numpy as np
import pytest

import mlp_tui
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.runs import retesting
from tests.readers.images.made_up import examples, expected

ARCHIVES = {
    "keras": lambda x, y: {"x_train": x[:300], "y_train": y[:300], "x_test": x[300:], "y_test": y[300:]},
    "medmnist": lambda x, y: {"train_images": np.stack([x] * 3, -1), "train_labels": y[:, None]},
    "flat fractions": lambda x, y: {"X": x.reshape(400, -1) / 255, "y": np.eye(10)[y]},
    "counted last": lambda x, y: {"X": np.stack([x] * 3).transpose(2, 3, 0, 1), "y": y[:, None]},
    "on transparency": lambda x, y: {"x": np.stack([0 * x] * 3 + [x], -1), "y": y},
    "unlabelled test": lambda x, y: {"x_train": x, "y_train": y, "x_test": x[:5]},
    "unnamed": lambda x, y: {"arr_0": x[:, None].astype(np.int64), "arr_1": y.astype("S1")},
}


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
