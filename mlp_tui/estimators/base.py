"""Fitting rows of numbers, which is the same for classes and for a quantity."""

import math
import os
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from mlp_engine.examples import Examples
from mlp_engine.network import Network
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from mlp_tui.errors import MlpError
from mlp_tui.estimators.habits import checked_weights, dense, seed_from, unchanged_if_refused
from mlp_tui.problem.inputs import Inputs, Numbers, Pixels
from mlp_tui.problem.targets import Target
from mlp_tui.runs.model import Model

Array = NDArray[Any]
_CHECKS: dict[str, Any] = {
    "dtype": [np.float32, np.float64],
    "ensure_all_finite": False,
    "accept_sparse": "csr",
}
_ONE_EPOCH: dict[str, Any] = {
    "epochs": 1,
    "schedule": "constant",
    "validation": 0.0,
    "patience": None,
    "goal": None,
}


@dataclass(eq=False, repr=False)
class ArrayEstimator(BaseEstimator):  # type: ignore[misc]
    """A parameter with the name of a field of the engine's `Settings` is that setting."""

    hidden: int | tuple[int, ...] = (64, 32)
    activation: str = "relu"
    _: KW_ONLY
    head: str = "softmax"
    init: str = "auto"
    head_init: str = "auto"
    loss: str = "cross-entropy"
    optimizer: str = "sgd"
    rate: float = 0.01
    schedule: str = "constant"
    momentum: float = 0.0
    l2: float = 0.0
    dropout: float = 0.0
    batch_size: int = 32
    epochs: int = 100
    seed: int = 0
    random_state: Any = None  # scikit-learn's name for the seed, and the one that counts if it is set.
    shuffle: bool = True
    validation: float = 0.0
    patience: int | None = None
    goal: float | None = None
    augment: bool = False
    image_shape: tuple[int, int] | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train a new network. After Ctrl-C, what was learned so far can be used."""
        with unchanged_if_refused(self):
            settings = self._settings()
            inputs, y = self._examples(X, y, first=True)
            weights = checked_weights(sample_weight, len(y))
            if len(y) <= settings.batch_size and settings.shuffle and not settings.validation:
                inputs, y, weights = _as_one_batch(inputs, y, weights)
            target, labels = self._learn_target(y, weights)
            self._start(target, settings)
            self._train(inputs, labels, weights, settings)
        return self

    def summary(self) -> str:
        """A line for each layer, with its size and its number of parameters."""
        check_is_fitted(self)
        return self._model.summary()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a network file, which `mlp_tui.load` and the app can open."""
        check_is_fitted(self)
        self._model.save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _learn_target(self, y: Array, weights: Array | None) -> tuple[Target, Array]:
        raise NotImplementedError

    def _settings(self) -> Settings:
        values = {name: getattr(self, name) for name in _SETTINGS}
        values["hidden"] = tuple(values["hidden"]) if np.iterable(self.hidden) else (self.hidden,)
        values["seed"] = seed_from(self.random_state, self.seed)
        return _checked_settings(**values)

    def _start(self, target: Target, settings: Settings) -> None:
        self.network_ = Network.create(self.n_features_in_, len(target.names) or None, settings)
        self._model = Model((self.network_,), self._describe_inputs(), target)
        self.n_iter_ = 0
        self.loss_curve_: list[float] = []
        self.validation_loss_curve_: list[float] = []
        self.validation_scores_: list[float] = []
        self._optimizer: Any = None

    def _describe_inputs(self) -> Inputs:
        if self.image_shape is None:
            return Numbers(self.n_features_in_, columns=tuple(getattr(self, "feature_names_in_", ())))
        shape = tuple(np.ravel(self.image_shape).tolist())
        is_grey = len(shape) >= 2 and shape[2:] in ((), (1,))
        if not is_grey or min(shape) < 1 or math.prod(shape) != self.n_features_in_:
            raise MlpError(
                f"image_shape is the height and width of grey pictures, and {self.image_shape} "
                f"does not fit rows of {self.n_features_in_:,} pixels."
            )
        return Pixels((int(shape[0]), int(shape[1])))

    def _one_more_epoch(self, inputs: Array, labels: Array, sample_weight: Any) -> None:
        settings = self._settings()
        before = self.network_.parameters.copy()
        settings = replace(settings, seed=settings.seed + self.n_iter_, **_ONE_EPOCH)
        try:
            self._train(inputs, labels, checked_weights(sample_weight, len(labels)), settings)
        except MlpError:
            self.network_.parameters[:] = before
            raise

    def _train(self, inputs: Array, labels: Array, weights: Array | None, settings: Settings) -> None:
        model = self._model
        shape = model.inputs.shape if isinstance(model.inputs, Pixels) else None
        examples = Examples(inputs, *model.target.for_engine(labels), weights)
        trainer = Trainer(self.network_, settings, examples, None, shape, optimizer=self._optimizer)
        try:
            trainer.run()
        finally:
            self._optimizer, self.n_iter_ = trainer.optimizer, self.n_iter_ + trainer.epoch
            history = trainer.history[1:]
            held_back = [epoch.validation for epoch in history if epoch.validation]
            self.loss_curve_ = self.loss_curve_ + [epoch.train.loss for epoch in history if epoch.train]
            self.validation_loss_curve_ = self.validation_loss_curve_ + [score.loss for score in held_back]
            # A quantity is standardised, so 1 − loss is R² against the spread of all the rows.
            scores = [1 - score.loss if score.accuracy is None else score.accuracy for score in held_back]
            self.validation_scores_ = self.validation_scores_ + scores
        if trainer.status == "diverged":
            raise MlpError("Training diverged: the weights grew without bound. Scale X, or lower the rate.")

    def _examples(self, X: Any, y: Any, first: bool) -> tuple[Array, Array]:
        """scikit-learn's checks take longer than a small fit, so plain arrays leave them to the engine."""
        classifying = isinstance(self, ClassifierMixin)
        plain_labels = (
            type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in ("iubU" if classifying else "iu")
        )
        if first and plain_labels and _is_plain(X) and len(X) == len(y):
            self.n_features_in_: int = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        elif first or not (plain_labels and self._fits(X) and len(X) == len(y)):
            X, y = validate_data(self, X, y, reset=first, y_numeric=not classifying, **_CHECKS)
            if classifying:
                check_classification_targets(column_or_1d(y))
        return self._for_engine(X), y

    def _answer(self, X: Any) -> tuple[Array, Array]:
        if not (hasattr(self, "network_") and self._fits(X)):
            check_is_fitted(self)
            X = validate_data(self, X, reset=False, **_CHECKS)
        return self._model.answer(self._for_engine(X))

    def _fits(self, X: Any) -> bool:
        return _is_plain(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_")

    def _for_engine(self, X: Any) -> Array:
        """To the engine, bytes are pixels. Here only `image_shape` makes them so."""
        rows: Array = X if isinstance(X, np.ndarray) else dense(X.astype(np.float32))
        if self.image_shape is None:
            return rows.astype(np.float32) if rows.dtype == np.uint8 else rows
        if rows.dtype != np.uint8 and not ((rows >= 0) & (rows <= 255) & (np.round(rows) == rows)).all():
            raise MlpError("With an image_shape, the inputs are pixels: whole numbers from 0 to 255.")
        return rows.astype(np.uint8, copy=False)


_SETTINGS = [each.name for each in fields(ArrayEstimator) if each.name in Settings.__dataclass_fields__]
_checked_settings = lru_cache(maxsize=32, typed=True)(Settings)


def _is_plain(X: Any) -> bool:
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"


def _as_one_batch(inputs: Array, y: Array, weights: Array | None) -> tuple[Array, Array, Array]:
    """A single batch has no order, so a row of weight 2 is exactly that row twice, and 0 is its absence."""
    weights = np.ones(len(y)) if weights is None else weights
    inputs = inputs[weights > 0]
    y = y[weights > 0]
    weights = weights[weights > 0]
    rows = np.column_stack([inputs, np.unique(y, return_inverse=True)[1]])
    _, first, copies = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return inputs[first], y[first], np.bincount(copies, weights)
