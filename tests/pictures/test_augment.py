import numpy as np
import pytest

import mlp_tui
from mlp_engine.augment import distort
from mlp_tui.errors import MlpError
from mlp_tui.readers.catalogue import mnist_test


def distorted(chosen, digits=True, seed=1, first=0):
    test, out = mnist_test().test, np.empty((len(chosen), 784), np.uint8)
    distort(test.inputs, test.labels, np.array(chosen, np.int32), out, 28, 28, digits, seed, first)
    return out


def test_a_distortion_depends_on_the_seed_and_the_position_alone():
    whole = distorted(range(300))
    assert np.array_equal(whole[117:], distorted(range(117, 300), first=117))
    assert (whole != distorted(range(300), seed=2)).any(axis=1).all()
    assert len(np.unique(distorted([0] * 50), axis=0)) == 50


def test_distorted_digits_stay_sparse_and_legible(reader):
    images, labels = distorted(range(2000)), mnist_test().test.labels[:2000]
    assert np.mean(images == 0) > 0.75
    assert np.mean(reader.network.answer(images)[0] == labels) > 0.95


def test_only_digits_get_scripted_strokes():
    ones = np.flatnonzero(mnist_test().test.labels == 1)[:500]

    def with_a_foot(images):
        return np.mean((images.reshape(-1, 28, 28)[:, 19:] > 127).sum(axis=2).max(axis=1) > 8)

    assert with_a_foot(distorted(ones, digits=False)) < 0.04 < 0.08 < with_a_foot(distorted(ones))


@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (13, 3), (40, 31)])
def test_any_shape_of_image_works(shape):
    images = np.full((10, shape[0] * shape[1]), 255, np.uint8)
    rows, out = np.arange(10, dtype=np.int32), np.zeros_like(images)
    distort(images, rows, rows, out, *shape, True, 1, 0)
    assert out.any()


def test_a_row_that_does_not_exist_is_refused():
    with pytest.raises(MlpError, match="must exist"):
        distorted([10_000])


def test_the_fast_recipe_reaches_98_percent():
    assert mlp_tui.train("mnist", recipe="fast").report["test_accuracy"] >= 0.98
