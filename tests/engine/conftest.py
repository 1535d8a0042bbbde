import pytest

from mlp_engine import committee, ensemble, runner, threads


@pytest.fixture
def use_threads(monkeypatch):
    """Set the number of threads. With several, even the smallest batch is shared."""

    def use(count):
        monkeypatch.setattr(threads, "CORES", count)
        for threshold in ("THREAD_SWEEP", "THREAD_BATCH", "THREAD_EXAMPLES"):
            monkeypatch.setattr(runner, threshold, 1)
        for module in (committee, ensemble):
            monkeypatch.setattr(module, "THREAD_SWEEP", 1)

    return use
