"""A few real digits."""

import pytest

from mlp_tui.readers.catalogue import mnist_test


@pytest.fixture(scope="module")
def digits():
    test = mnist_test().test
    return test.inputs[:400].reshape(-1, 28, 28), test.labels[:400]
