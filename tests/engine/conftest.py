import pytest

from mlp_engine import runner, threads


@pytest.fixture
def use_threads(monkeypatch):
    """Set the number of threads. With several, even the smallest batch is shared."""

    def use(count):
        monkeypatch.setattr(threads, "MOST", count)
        for threshold in ("SHARED_BATCH", "SHARED_SCORING", "SHARED_SWEEP"):
            monkeypatch.setattr(runner, threshold, 0)

    return use
