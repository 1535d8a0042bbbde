"""The cache of compiled code saves time, and its faults cost nothing else."""

import os
import shutil
from pathlib import Path

import pytest

import mlp_engine
from tests.engine.problems import python

SHUFFLE = """
import numpy as np
from mlp_engine import random
order = np.arange(5, dtype=np.int32)
random.Random(1).shuffle(order)
print(*order, "loaded" if random._shuffle.stats.cache_hits else "compiled")
"""
COMPILED, LOADED = "2 1 3 4 0 compiled\n", "2 1 3 4 0 loaded\n"


@pytest.fixture
def engine(tmp_path):
    """A copy of the engine that has never run."""
    source, skip = Path(mlp_engine.__file__).parent, shutil.ignore_patterns("__pycache__")
    return shutil.copytree(source, tmp_path / "mlp_engine", ignore=skip)


def shuffle(engine, **environment):
    return python("-c", SHUFFLE, PYTHONPATH=str(engine.parent), NUMBA_CACHE_DIR="", **environment)


def test_a_damaged_or_stale_cache_is_replaced(engine):
    assert shuffle(engine) == COMPILED
    (file,) = engine.glob("__pycache__/*.nbc")
    whole = file.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        file.write_bytes(damaged)
        assert shuffle(engine) == COMPILED
    assert shuffle(engine) == LOADED
    with (engine / "simd" / "vectors.py").open("a", encoding="utf-8") as helper:
        helper.write("# Changed.\n")
    assert shuffle(engine) == COMPILED


@pytest.mark.skipif(os.name == "nt", reason="the user's cache folder does not follow HOME")
def test_no_folder_is_writable(engine):
    blocked = engine / "__pycache__"
    blocked.touch()  # A file in a folder's place stops even the administrator.
    assert shuffle(engine, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == COMPILED
    assert not list(engine.parent.rglob("*.nbc"))
