import pytest

import mlp_tui
from mlp_tui.paths import READER


@pytest.fixture(scope="session")
def reader():
    return mlp_tui.load(READER)
