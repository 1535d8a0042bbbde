import gzip
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mlp_tui import MlpError
from mlp_tui.readers.images.idx import read_idx, read_idx_folder
from tests.formats.damage import damaged

IMAGES, LABELS = np.arange(72, dtype=np.uint8).reshape(6, 3, 4), np.array([1, 7, 26, 26, 7, 1], np.uint8)
stacks = arrays(np.uint8, array_shapes(min_dims=3, max_dims=3))
packers = st.sampled_from([bytes, gzip.compress])


def idx(array):
    return struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape) + array.tobytes()


def write_folder(folder, spelling="{part}-{kind}-idx{n}-ubyte", pack=bytes, test="t10k", labels=LABELS):
    for part in ("train", test):
        for kind, array in (("images", IMAGES), ("labels", labels)):
            path = folder / spelling.format(part=part, kind=kind, n=array.ndim)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(pack(idx(array)))
    return folder


@given(stacks, packers)
def test_valid_files_round_trip(stored, images, pack):
    assert np.array_equal(read_idx(stored(pack(idx(images))), 3), images)


@given(damaged(st.builds(lambda images, pack: pack(idx(images)), stacks, packers)))
def test_damaged_files_are_whole_or_refused(stored, content):
    path = stored(content)
    try:
        images = read_idx(path, 3)
    except MlpError as error:
        assert str(path) in str(error)
    else:
        assert idx(images) == (gzip.decompress(content) if content[0] else content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("spelling", "test"),
    [
        ("{part}-{kind}-idx{n}-ubyte", "t10k"),
        ("{part}-{kind}-idx{n}-ubyte.gz", "t10k"),
        ("{part}-{kind}.idx{n}-ubyte", "t10k"),
        ("{part}_{kind}.IDX{n}_UBYTE.GZ", "Test"),
        ("kuzushiji-49-{part}-{kind}-idx{n}-ubyte", "test"),
        ("{part}-{kind}.idx", "test"),
        ("{part}-{kind}-idx{n}-ubyte/{part}-{kind}.idx{n}-ubyte", "t10k"),
        ("raw/{part}-{kind}-idx{n}-ubyte", "t10k"),
    ],
)
def test_every_spelling_reads_the_same_gzipped_or_not(tmp_path, spelling, test, pack):
    (tmp_path / "._train-images-idx3-ubyte").write_bytes(b"what macOS adds to a zip")
    dataset = read_idx_folder(write_folder(tmp_path, spelling, pack, test))
    assert (dataset.classes, dataset.inputs.shape) == (("1", "7", "26"), (3, 4))
    for part in (dataset.train, dataset.test):
        assert np.array_equal(part.inputs, IMAGES.reshape(6, 12)) and list(part.labels) == [0, 1, 2, 2, 1, 0]


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("t10k-labels-idx1-ubyte", idx(LABELS[:5]), "6 images but .* 5 labels"),
        ("t10k-images-idx3-ubyte", idx(IMAGES.reshape(6, 4, 3)), r"\(3, 4\).*\(4, 3\)"),
        ("t10k-images-idx3-ubyte", idx(IMAGES)[:-1], "cut short"),
        ("t10k-images-idx3-ubyte", idx(IMAGES) + b"\0", "longer"),
        ("t10k-images-idx3-ubyte", gzip.compress(idx(IMAGES), mtime=0)[:-9], "incomplete gzip"),
        ("t10k-images-idx3-ubyte", b"<html>404 Not Found</html>", "not an IDX file"),
        ("other-t10k-images-idx3-ubyte", idx(IMAGES), "several datasets"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(tmp_path, name, content, named):
    (write_folder(tmp_path) / name).write_bytes(content)
    with pytest.raises(MlpError, match=named):
        read_idx_folder(tmp_path)


@pytest.mark.parametrize("count", [2**32 - 1, 2_000_000, 0])
def test_a_header_that_claims_too_much_allocates_nothing(stored, count):
    path = stored(struct.pack(">4I", 0x803, count, 28, 28) + bytes(784))
    tracemalloc.start()
    try:
        with pytest.raises(MlpError, match=f"{count * 784:,} bytes"):
            read_idx(path, 3)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_folder_trains_and_its_test_files_alone_can_be_scored(cli, tmp_path):
    trained = cli("train", write_folder(tmp_path / "set"), "--json").json
    for file in (tmp_path / "set").glob("train-*"):
        file.unlink()
    assert cli("evaluate", trained["model"], "set", "--json").json["confusion"] == trained["confusion"]
    assert "train-images-idx3-ubyte" in cli("train", "set").error()
    (tmp_path / "set" / "t10k-images-idx3-ubyte").write_bytes(idx(IMAGES.reshape(6, 4, 3)))
    assert "has 3x4 pixels" in cli("evaluate", trained["model"], "set").error()


def test_one_class_is_refused(cli, tmp_path):
    assert "one class" in cli("train", write_folder(tmp_path, labels=LABELS * 0)).error()
