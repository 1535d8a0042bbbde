"""Tables of pixels, and EMNIST."""

import gzip
import io
import struct

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image

import mlp_tui
from mlp_tui.cli.predict import predict
from mlp_tui.errors import MlpError
from mlp_tui.handwriting import read_picture
from mlp_tui.options import Options
from mlp_tui.paths import READER
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.rebuild.samples import draw
from mlp_tui.runs import retesting
from tests.readers.images.made_up import examples, expected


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
