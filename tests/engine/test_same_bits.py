"""A seed gives the same weights at any pace, on any number of threads and on any CPU."""

import itertools
import pickle
import platform
from concurrent.futures import ThreadPoolExecutor

import llvmlite.binding
import numpy as np
import pytest

from mlp_engine import runner
from mlp_engine.settings import Settings
from tests.engine.problems import RUNS, digest, last_loss, python, start, table, trained


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize("chunks", [[1], [7, 0, 150, -5, 33]])
def test_any_chunking(name, chunks):
    whole, chunked = start(name), start(name)
    for chunk in itertools.takewhile(lambda _: chunked.status == "learning", itertools.cycle(chunks)):
        chunked.advance(chunk)
        chunked.frame()
    assert digest(chunked) == digest(whole)
    assert (chunked.history, chunked.curve) == (whole.history, whole.curve)


@pytest.mark.parametrize("name", RUNS)
def test_any_number_of_threads(name, use_threads):
    digests = set()
    for threads in (1, 2, 5):
        use_threads(threads)
        digests.add(digest(start(name)))
    assert len(digests) == 1


def test_threads_that_keep_giving_up(use_threads, monkeypatch):
    expected = digest(start("batches"))
    use_threads(2)
    monkeypatch.setattr(runner, "_patience", lambda _: 1)
    assert digest(start("batches")) == expected


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="needs an x86 CPU")
def test_avx2_gives_the_same_bits_as_this_cpu():
    if not llvmlite.binding.get_host_cpu_features()["avx2"]:
        pytest.skip("needs AVX2")
    other = python("-m", "tests.engine.problems", NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx2,+fma")
    assert other.split() == [digest(start(name)) for name in RUNS]


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="needs an x86 CPU")
@pytest.mark.parametrize(
    "cpu", [{"NUMBA_ENABLE_AVX": "0"}, {"NUMBA_CPU_NAME": "nehalem", "NUMBA_CPU_FEATURES": "-avx,-fma"}]
)
def test_older_cpus_differ_only_by_rounding(cpu):
    code = "from tests.engine.problems import *; print(*map(last_loss, RUNS))"
    losses = list(map(float, python("-c", code, **cpu).split()))
    assert losses == pytest.approx([last_loss(name) for name in RUNS], rel=1e-4)


def test_an_answer_does_not_depend_on_the_other_rows(use_threads):
    examples = table(500, 33, 5)
    network = trained(examples, Settings((130, 17), epochs=1)).network
    alone = np.vstack([network.predict(row[None]) for row in examples.inputs])
    for threads in (1, 2):
        use_threads(threads)
        assert np.array_equal(network.predict(examples.inputs), alone)


def test_threads_can_ask_one_network_at_once():
    examples = table(400, 33, 5)
    network = trained(examples, Settings((300,), epochs=1)).network
    questions = list(examples.inputs.reshape(-1, 4, 33)) * 10
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(network.predict, questions))
    assert np.array_equal(np.vstack(answers), np.tile(network.predict(examples.inputs), (10, 1)))


def test_a_pickled_network_is_the_same():
    network = trained(table(50, 5, 3), Settings(epochs=1)).network
    again = pickle.loads(pickle.dumps(network))
    assert np.array_equal(again.parameters, network.parameters)
    assert again.parameters.ctypes.data % 64 == 0
