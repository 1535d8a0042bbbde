"""The engine as a scikit-learn classifier."""

import os
from dataclasses import fields, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlp_engine.examples import Examples
from mlp_engine.network import Network
from mlp_engine.settings import Settings
from mlp_engine.training import Trainer
from mlp_tui.errors import MlpError
from mlp_tui.runs.model import Model

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data
except ModuleNotFoundError as error:
    raise ImportError("MLPClassifier needs scikit-learn: pip install scikit-learn") from error

# `stop_after` repeats an interrupted command, so it is no parameter here.
_setting_values = attrgetter(*(field.name for field in fields(Settings) if field.name != "stop_after"))
_FLOATS = [np.float32, np.float64]


class MLPClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A multilayer perceptron for rows of numbers. Scale them first, as for any such classifier.

    The parameters are the fields of `mlp_engine.settings.Settings`, and nothing happens that they do not
    ask for: no rows are held back and no run stops early unless `validation` and `patience` say so.
    With an `image_shape`, each row is a picture's pixels from 0 to 255, which are divided by 255.

    Fitting sets `classes_`, `network_`, `n_iter_` (epochs run), `loss_curve_`, and with a validation
    share `validation_loss_curve_` and `validation_scores_`.
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] = (64, 32),
        activation: str = "relu",
        *,
        head: str = "softmax",
        init: str = "auto",
        head_init: str = "auto",
        loss: str = "cross-entropy",
        rate: float = 0.01,
        schedule: str = "constant",
        momentum: float = 0.0,
        l2: float = 0.0,
        batch_size: int = 32,
        epochs: int = 100,
        seed: int = 0,
        shuffle: bool = True,
        validation: float = 0.0,
        patience: int | None = None,
        goal: float | None = None,
        augment: bool = False,
        image_shape: tuple[int, int] | None = None,
    ) -> None:
        self.hidden, self.activation, self.head = hidden, activation, head
        self.init, self.head_init, self.loss = init, head_init, loss
        self.rate, self.schedule, self.momentum, self.l2 = rate, schedule, momentum, l2
        self.batch_size, self.epochs = batch_size, epochs
        self.seed, self.shuffle = seed, shuffle
        self.validation, self.patience, self.goal = validation, patience, goal
        self.augment, self.image_shape = augment, image_shape

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network. After Ctrl-C, what was learned so far can be used."""
        settings = self._settings()
        inputs, y = self._examples(X, y, first=True)
        classes, labels = _numbered(y)
        self._start(classes, settings)
        self._train(inputs, labels, settings)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """One more epoch on these rows, at a constant rate. The first call must list all the `classes`."""
        first = not self.__sklearn_is_fitted__()
        settings = self._settings()
        inputs, y = self._examples(X, y, first)
        if first and classes is None:
            raise MlpError("The first call to partial_fit must list all the classes, with classes=.")
        known = self.classes_ if classes is None else np.unique(classes)
        if not first and not np.array_equal(known, self.classes_):
            raise MlpError(f"classes={known} is not the same as on the first call, {self.classes_}.")
        if not (listed := np.isin(y, known)).all():
            raise MlpError(f"y holds {np.unique(y[~listed])}, which is not among the classes {known}.")
        if first:
            self._start(known, settings)
        whole_run: dict[str, Any] = {
            "schedule": "constant",
            "validation": 0.0,
            "patience": None,
            "goal": None,
        }
        epoch = replace(settings, epochs=1, seed=settings.seed + self.n_iter_, **whole_run)
        self._train(inputs, np.searchsorted(known, y), epoch)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        inputs = self._inputs(X)
        return self.classes_[self.network_.answer(inputs, len(self.classes_))[0]]

    def predict_proba(self, X: Any) -> NDArray[np.floating[Any]]:
        """A column for each of `classes_`. Outputs other than a softmax's are scaled to sum to 1."""
        inputs = self._inputs(X)
        return self._model.probabilities(self.network_.predict(inputs))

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

    def _settings(self) -> Settings:
        hidden, *others = _setting_values(self)
        return _checked_settings(tuple(hidden) if np.iterable(hidden) else (hidden,), *others)

    def _start(self, classes: NDArray[Any], settings: Settings) -> None:
        if len(classes) < 2:
            raise MlpError("y holds only one class, so there is nothing to tell apart.")
        self.network_ = Network.create(self.n_features_in_, len(classes), settings)
        self.classes_: NDArray[Any] = classes
        self._model = Model(self.network_, tuple(map(str, classes.tolist())), self.image_shape)
        self.n_iter_ = 0
        self.loss_curve_: list[float] = []
        self.validation_loss_curve_: list[float] = []
        self.validation_scores_: list[float] = []
        self._velocity: NDArray[Any] | None = None

    def _train(self, inputs: NDArray[Any], labels: NDArray[Any], settings: Settings) -> None:
        examples = Examples(inputs, labels, len(self.classes_))
        trainer = Trainer(self.network_, settings, examples, None, self.image_shape, velocity=self._velocity)
        try:
            trainer.run()
        finally:
            self._velocity = trainer.velocity if settings.momentum else None
            self.n_iter_ += trainer.epoch
            self.loss_curve_ += [epoch.train.loss for epoch in trainer.history if epoch.train]
            held_back = [epoch.validation for epoch in trainer.history[1:] if epoch.validation]
            self.validation_loss_curve_ += [score.loss for score in held_back]
            self.validation_scores_ += [score.accuracy for score in held_back]
        if trainer.status == "diverged":
            del self.network_
            raise MlpError("Training diverged: the weights grew without bound. Scale X, or lower the rate.")

    def _examples(self, X: Any, y: Any, first: bool) -> tuple[NDArray[Any], NDArray[Any]]:
        """scikit-learn's checks take longer than a small fit, so plain arrays leave them to the engine."""
        plain_labels = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iubU"
        if first and plain_labels and _is_plain(X) and len(X) == len(y):
            self.n_features_in_: int = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        elif first or not (plain_labels and self._fits(X) and len(X) == len(y)):
            X, y = validate_data(self, X, y, reset=first, dtype=_FLOATS, ensure_all_finite=False)
            check_classification_targets(column_or_1d(y))
        return self._for_engine(X), y

    def _inputs(self, X: Any) -> NDArray[Any]:
        if not (self.__sklearn_is_fitted__() and self._fits(X)):
            check_is_fitted(self)
            X = validate_data(self, X, reset=False, dtype=_FLOATS, ensure_all_finite=False)
        return self._for_engine(X)

    def _fits(self, X: Any) -> bool:
        return _is_plain(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_")

    def _for_engine(self, X: NDArray[Any]) -> NDArray[Any]:
        """To the engine, bytes are pixels. Here only `image_shape` makes them so."""
        if self.image_shape is None:
            return X.astype(np.float32) if X.dtype == np.uint8 else X
        if X.dtype != np.uint8 and not ((X >= 0) & (X <= 255) & (np.round(X) == X)).all():
            raise MlpError("With an image_shape, the inputs are pixels: whole numbers from 0 to 255.")
        return X.astype(np.uint8, copy=False)


@lru_cache(maxsize=32, typed=True)
def _checked_settings(*values: Any) -> Settings:
    return Settings(*values)


def _is_plain(X: Any) -> bool:
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"


def _numbered(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The classes in order, and each label's position among them. Small integers need no sorting."""
    if y.dtype.kind not in "iu" or y.min() < 0 or y.max() > 10_000:
        return np.unique(y, return_inverse=True)
    present = np.bincount(y.astype(np.intp, copy=False)) > 0
    return np.flatnonzero(present).astype(y.dtype), y if present.all() else (np.cumsum(present) - 1)[y]
