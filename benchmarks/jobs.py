"""The work that the libraries race on."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

DATASETS = ("banknote", "wine_quality", "covertype", "mnist", "higgsml", "dimuon")
POPULAR = ("scikit-learn", "PyTorch")
FRAMEWORKS = (*POPULAR, "mantissa C", "mantissa NumPy")
JAX = ("JAX",)
KERAS = ("Keras",) if find_spec("keras") else ()  # It joins if it is installed.
MADE_UP = "made-up"


@dataclass(frozen=True)
class Job:
    """Unless `classic`, a softmax head and cross-entropy."""

    name: str
    data: str = MADE_UP
    hidden: tuple[int, ...] = (64, 32)
    activation: str = "relu"
    batch: int = 32
    rate: float = 0.01
    momentum: float = 0.0
    adam: bool = False
    epochs: int = 5
    rows: int | None = None  # By default the dataset's class-balanced subset.
    classic: bool = False  # Sigmoid outputs, squared error and small uniform weights.
    pixels: bool = False  # The images are handed over as bytes.
    answers: int = 0  # If set, what is timed is predicting this many rows.


@dataclass(frozen=True)
class Section:
    title: str
    rivals: tuple[str, ...]  # The ratio is to the fastest of these.
    target: float
    jobs: tuple[Job, ...]
    onlookers: tuple[str, ...] = ()  # Timed too.
    avx2: bool = False  # Every library is held to AVX2, as on most laptops.


_ONLINE = Job("bytes", "mnist", (100,), "sigmoid", 1, 0.1, epochs=3, rows=60_000, classic=True, pixels=True)
_PROTOCOL = tuple(Job(name, name, (300, 200, 100) if name == "higgsml" else (64, 32)) for name in DATASETS)
_ODD = Job("", rows=4096, epochs=3, rate=0.05)
_UNTUNED = (
    *(replace(_ODD, name=f"width {width:,}", hidden=(width, width)) for width in (7, 33, 130)),
    replace(_ODD, name="width 1,000", hidden=(1000, 1000), epochs=1),
    replace(_ODD, name="five layers", hidden=(90, 70, 50, 30, 20)),
    replace(_ODD, name="batch 1", batch=1, rate=0.01, epochs=1),
    *(replace(_ODD, name=f"batch {batch}", batch=batch) for batch in (5, 100, 512)),
    replace(_ODD, name="tanh", activation="tanh"),
    replace(_ODD, name="momentum", momentum=0.9, rate=0.01),
    replace(_ODD, name="wide, batch 512", hidden=(1000, 1000), activation="tanh", batch=512, epochs=1),
    replace(_ODD, name="wide, momentum", data="mnist", hidden=(800, 400), batch=128, momentum=0.9, epochs=1),
)
_PREDICTIONS = tuple(
    replace(job, name=f"{job.name}, {label}", answers=rows)
    for rows, label in ((1, "one row"), (100_000, "100,000 rows"))
    for job in _PROTOCOL
    if job.name in ("covertype", "mnist", "higgsml")
)

SECTIONS = {
    "online": Section(
        "Online SGD on MNIST", JAX, 7, (_ONLINE, replace(_ONLINE, name="floats", pixels=False))
    ),
    "datasets": Section("Batch 32 on six datasets", FRAMEWORKS, 2, _PROTOCOL, JAX + KERAS),
    "adam": Section(
        "The same with Adam", POPULAR, 2, tuple(replace(j, adam=True, rate=0.001) for j in _PROTOCOL)
    ),
    "avx2": Section("The same with SGD and only AVX2", POPULAR, 2, _PROTOCOL, avx2=True),
    "large": Section(
        "The same with SGD on 20,000 rows", JAX, 1, tuple(replace(j, rows=20_000) for j in _PROTOCOL)
    ),
    "shapes": Section("Other shapes", FRAMEWORKS, 1, _UNTUNED, JAX),
    "predict": Section("Prediction", FRAMEWORKS, 1, _PREDICTIONS),
}


def arrays_for(job: Job) -> tuple[NDArray[Any], ...] | None:
    """X, y, X_test, y_test, or None if the dataset is absent. Too few rows are repeated."""
    from mlp_tui import datasets

    if job.data == MADE_UP:
        X, y, X_test, y_test = _made_up()
    elif not datasets.is_present(job.data):
        return None
    elif job.pixels:
        images = datasets.load(job.data)
        X, y, X_test, y_test = (
            images.train.inputs,
            images.train.labels,
            images.test.inputs,
            images.test.labels,
        )
    else:
        X, y, X_test, y_test = _named(job.data, balanced=job.rows is None)
    chosen = np.resize(np.random.default_rng(0).permutation(len(X)), job.rows) if job.rows else slice(None)
    return X[chosen], y[chosen], X_test[:10_000], y_test[:10_000]


@cache
def _named(name: str, balanced: bool) -> tuple[NDArray[Any], ...]:
    from mlp_tui import datasets

    return datasets.arrays(name, balanced)


def _made_up() -> tuple[NDArray[Any], ...]:
    """Forty normal numbers a row, put into five classes by a random network."""
    random = np.random.default_rng(0)
    X = random.standard_normal((6096, 40), np.float32)
    y = (np.tanh(X @ random.standard_normal((40, 12)) / 4) @ random.standard_normal((12, 5))).argmax(axis=1)
    return X[:4096], y[:4096], X[4096:], y[4096:]
