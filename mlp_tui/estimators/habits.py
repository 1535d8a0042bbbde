"""What scikit-learn expects of any estimator."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from mlp_tui.errors import MlpError

MAX_DENSE_VALUES = 1_000_000_000


@contextmanager
def unchanged_if_refused(estimator: object) -> Iterator[None]:
    """Ctrl-C is no refusal, so what was learned until then can be used."""
    before = dict(vars(estimator))
    try:
        yield
    except Exception:
        vars(estimator).clear()
        vars(estimator).update(before)
        raise


def seed_from(random_state: Any, otherwise: Any) -> Any:
    if random_state is None:
        return otherwise
    if isinstance(random_state, Integral):
        return random_state
    return int(check_random_state(random_state).randint(2**31 - 1))


def dense(sparse: Any) -> NDArray[Any]:
    if math.prod(sparse.shape) > MAX_DENSE_VALUES:
        raise MlpError(f"Sparse input is made dense, and {sparse.shape} is past {MAX_DENSE_VALUES:,} values.")
    return np.asarray(sparse.toarray())


def checked_weights(sample_weight: Any, rows: int) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, np.float64)
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise MlpError(f"sample_weight has shape {weights.shape}, but there are {rows:,} rows.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise MlpError("Each sample weight must be finite and not negative, and they cannot all be zero.")
    return weights
