"""Compiled code has no bounds checks, so everything is checked on the way there."""

import numba
import numpy as np
import pytest

from mlp_engine.errors import MlpError
from mlp_engine.examples import Examples, unlabelled
from mlp_engine.network import Layer, Network
from mlp_engine.optimizers import Optimizer
from mlp_engine.runner import Runner
from mlp_engine.settings import Settings
from mlp_engine.sweep import sweep
from mlp_engine.training import Trainer
from tests.engine.problems import pictures, python, table, trained, trainer_for

SETTINGS = Settings((5,), epochs=1)
ROWS, LABELS = table(40, 19, 3).inputs.astype(np.float32), table(40, 19, 3).labels


def read_only(rows):
    return np.frombuffer(rows.tobytes(), rows.dtype).reshape(rows.shape)


def misaligned(rows):
    return np.frombuffer(bytearray(b"x" + rows.tobytes()), rows.dtype, offset=1).reshape(rows.shape)


def strided(rows):
    return np.repeat(rows, 2, axis=1)[::-1].copy()[::-1, ::2]


def big_endian(rows):
    return rows.astype(rows.dtype.newbyteorder(">"))


@pytest.fixture
def network():
    return Network.create(19, 3, SETTINGS)


@pytest.mark.parametrize("rows", [ROWS, pictures(40, 19, 3).inputs], ids=["floats", "bytes"])
@pytest.mark.parametrize("form", [read_only, misaligned, strided, big_endian, np.asfortranarray])
def test_any_memory_layout_gives_the_same_run_without_compiling_again(rows, form):
    expected = trained(Examples(rows, LABELS, 3), SETTINGS).network
    compilations = len(sweep.signatures)
    network = trained(Examples(form(rows), read_only(LABELS), 3), SETTINGS).network
    assert np.array_equal(network.parameters, expected.parameters)
    assert np.array_equal(network.predict(form(rows)), expected.predict(rows))
    assert len(sweep.signatures) == compilations


def test_read_only_rows_may_be_the_first_that_a_process_meets():
    code = """
from tests.engine.problems import *
from mlp_engine.course import pursue
train, test = pictures(20, 5, 2), pictures(9, 5, 2)
train.inputs.flags.writeable = False
print(trained(train, Settings(), test=test).status, "readonly" in str(pursue.signatures))
"""
    assert python("-c", code).split() == ["finished", "False"]


@pytest.mark.parametrize("kind", [np.float16, np.float64, np.int64, bool, object])
def test_any_kind_of_number(network, kind):
    rows = (ROWS > 0).astype(np.float32)
    assert np.array_equal(network.predict(rows.astype(kind)), network.predict(rows))


@pytest.mark.parametrize(
    "rows",
    [
        ROWS[:, :18],
        ROWS.T,
        ROWS[0],
        ROWS[None],
        ROWS[:, :0],
        ROWS + 1j,
        3,
        None,
        [],
        [[1], [1, 2]],
        [["a"] * 19],
    ],
)
def test_anything_but_rows_of_the_right_length_is_refused(network, rows):
    with pytest.raises(MlpError, match="rows of"):
        network.predict(rows)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e300])
@pytest.mark.parametrize("column", [0, 18])
@pytest.mark.parametrize("threads", [1, 2])
def test_what_is_not_finite_is_refused_by_its_row(network, use_threads, threads, value, column):
    use_threads(threads)
    bad = Examples(ROWS.astype(float), LABELS, 3)
    bad.inputs[30, column] = value
    for attempt in (
        lambda: network.predict(bad.inputs),
        lambda: Trainer(network, SETTINGS, bad),
        lambda: Trainer(network, SETTINGS, Examples(ROWS, LABELS, 3), test=bad),
    ):
        with pytest.raises(MlpError, match="Row 31 "):
            attempt()


def test_no_rows(network):
    assert network.predict(ROWS[:0]).shape == (0, 3)
    with pytest.raises(MlpError, match="no examples"):
        Trainer(network, SETTINGS, Examples(ROWS[:0], [], 3))


def test_one_row_of_one_number_can_be_learned():
    trainer = trained(Examples(np.ones((1, 1)), [1], 2), Settings(rate=0.5))
    assert trainer.kept.train.accuracy == 1


@pytest.mark.parametrize(
    "labels", [LABELS[1:], LABELS[:, None], LABELS - 1, LABELS + 1, LABELS + 0.5, LABELS + np.int64(2**32)]
)
def test_labels_must_fit(labels):
    with pytest.raises(MlpError, match=r"[Ll]abel"):
        Examples(ROWS, labels, 3)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda net: Trainer(net, SETTINGS, Examples(ROWS, LABELS, 5)), "does not fit"),
        (lambda net: net.answer(ROWS, classes=7), "does not fit"),
        (lambda net: Trainer(net, SETTINGS, table(9, 19, 3), test=table(99, 19, 4)), "Labels"),
        (lambda net: Trainer(net, SETTINGS, table(9, 19, 3), test=table(9, 20, 3)), "rows of 19"),
        (
            lambda net: Trainer(net, SETTINGS, table(9, 19, 3), optimizer=Optimizer("sgd", np.zeros(16))),
            "optimizer",
        ),
        (lambda net: Trainer(net, Settings(augment=True), pictures(9, 19, 3), image_shape=(5, 5)), "images"),
        (lambda net: Trainer(net, SETTINGS, table(9, 19, 3), held_back=[9]), "from 0 to 8"),
        (lambda net: Trainer(net, SETTINGS, table(9, 19, 3), held_back=[-1]), "from 0 to 8"),
        (lambda net: Trainer(net, SETTINGS, table(9, 19, 3), held_back=range(9)), "no examples"),
        (lambda net: Trainer(net, SETTINGS, Examples(ROWS, LABELS, None)), "squared"),
        (lambda net: Trainer(net, Settings(loss="squared"), Examples(ROWS, LABELS, None)), "one output"),
        (
            lambda net: Trainer(net, SETTINGS, Examples(ROWS, LABELS, 3, np.eye(40)[0]), held_back=[1]),
            "weight",
        ),
        (lambda net: Trainer(net, SETTINGS, table(9, 19, 3)).adjust(epochs=3), "not epochs"),
        (lambda _: Examples(ROWS, LABELS * np.nan, None), "finite"),
        (lambda _: Examples(ROWS, LABELS, 3, [1, 2]), "one weight"),
        (lambda _: Examples(ROWS, LABELS, 3, LABELS - 1), "negative"),
        (lambda _: Examples(ROWS, LABELS, 3, LABELS * 0), "all zero"),
        (lambda _: Network.create(19, 1, SETTINGS), "one class"),
        (lambda _: Network(0, [Layer(2, "relu")]), "inputs or neurons"),
        (lambda _: Network(2, []), "layers"),
        (lambda _: Network(2, [Layer(2, "softmax"), Layer(2, "relu")]), "activation"),
        (lambda _: Network(2, [Layer(2, "relu", np.nan)]), "steepness"),
        (lambda _: Network(2, [Layer(2, "relu")], np.float16), "float32 or float64"),
        (lambda _: Network(99_999, [Layer(99_999, "relu")]), "limit"),
        (lambda _: trainer_for(table(9999, 1, 2), Settings((99_999,), batch_size=9999)), "too large"),
    ],
)
def test_parts_that_do_not_fit_each_other(network, attempt, message):
    with pytest.raises(MlpError, match=message):
        attempt(network)


@pytest.mark.parametrize(
    "setting",
    [
        {"rate": np.nan},
        {"rate": 0},
        {"batch_size": 0},
        {"hidden": (2.5,)},
        {"momentum": 1},
        {"patience": 2},
        {"dropout": 1},
        {"beta2": 1},
        {"members": 0},
        {"optimizer": "lion"},
        {"shrink": -1},
    ],
)
def test_impossible_settings(setting):
    with pytest.raises(MlpError, match=f"(?i){next(iter(setting)).split('_')[0]}"):
        Settings(**setting)


OVERRUNS = """
import numba, numpy as np
from mlp_engine.compiled import routine
from mlp_engine.simd.vectors import load, store

@routine
def copy(matrix, row, column):
    store(matrix, 0, 0, load(matrix, row, column))

run = numba.njit(lambda matrix, row, column: copy(matrix, row, column))
for row, column in (1, 16), (2, 0), (1, 17):
    try:
        run(np.zeros((9, 32))[:2], row, column)
        print("inside")
    except IndexError:
        print("caught")
"""


def test_bounds_checking_reaches_vector_loads():
    assert python("-c", OVERRUNS, NUMBA_BOUNDSCHECK="1").split() == ["inside", "caught", "caught"]


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
def test_bounds_checking_catches_overruns_in_the_real_sweep(network):
    with pytest.raises(IndexError):
        source = unlabelled(ROWS, network.shape, ROWS.dtype)._replace(order=np.array([40], np.int32))
        Runner(network.shape, network.parameters, 1).answer(source)
    network.parameters = network.parameters[:-1]
    with pytest.raises(IndexError):
        network.predict(ROWS)
