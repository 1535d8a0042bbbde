"""Copies of a picture never straddle the split."""

import shutil

import numpy as np
import pytest
from PIL import Image

import mlp_tui
from mlp_tui.options import Options
from mlp_tui.readers.catalogue import load_dataset
from mlp_tui.runs import retesting
from tests.readers.images.made_up import scribble, seeds_of, write_folder, write_scribbles


def test_copies_stay_on_one_side_of_the_split(tmp_path):
    write_folder(tmp_path, range(4))
    for file in list(tmp_path.glob("*/*")):
        shutil.copy(file, file.with_stem(f"{file.stem} copy"))
    data = load_dataset(str(tmp_path))
    assert (len(data.train), len(data.test)) == (30, 10)
    assert not {row.tobytes() for row in data.train.inputs} & {row.tobytes() for row in data.test.inputs}


NEAR_COPIES = {
    "saved again": lambda image, file: image.save(file.with_suffix(".jpg"), quality=60),
    "resized": lambda image, file: image.resize((70, 70)).save(file),
    "mirrored": lambda image, file: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(file),
    "turned": lambda image, file: image.rotate(2, Image.Resampling.BILINEAR, fillcolor=255).save(file),
}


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
