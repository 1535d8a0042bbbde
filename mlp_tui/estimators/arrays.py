"""`MLPClassifier` and `MLPRegressor`: rows of numbers in, and nothing done that was not asked for."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from mlp_tui.errors import MlpError
from mlp_tui.estimators.base import Array, ArrayEstimator
from mlp_tui.estimators.habits import unchanged_if_refused
from mlp_tui.problem.targets import Classes, Quantity, Target


class MLPClassifier(ClassifierMixin, ArrayEstimator):  # type: ignore[misc]
    """A multilayer perceptron for rows of numbers. Scale them first, as for any such classifier.

    No rows are held back and no run stops early unless `validation` and `patience` say so.
    With an `image_shape`, each row is a picture's pixels from 0 to 255, which are divided by 255.

    Fitting sets `classes_`, `network_`, `n_iter_` (epochs run), `loss_curve_`, and with a validation
    share `validation_loss_curve_` and `validation_scores_`.
    """

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """One more epoch on these rows, at a constant rate. The first call must list all the `classes`."""
        with unchanged_if_refused(self):
            first = not self.__sklearn_is_fitted__()
            inputs, y = self._examples(X, y, first)
            if first and classes is None:
                raise MlpError("The first call to partial_fit must list all the classes, with classes=.")
            known = self.classes_ if classes is None else np.unique(classes)
            if not first and not np.array_equal(known, self.classes_):
                raise MlpError(f"classes={known} is not the same as on the first call, {self.classes_}.")
            if not (listed := np.isin(y, known)).all():
                raise MlpError(f"y holds {np.unique(y[~listed])}, which is not among the classes {known}.")
            if first:
                self._start(self._learn_target(known, None)[0], self._settings())
            self._one_more_epoch(inputs, np.searchsorted(known, y), sample_weight)
        return self

    def predict(self, X: Any) -> Array:
        guesses, _ = self._answer(X)
        return self.classes_[guesses]

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`. Outputs other than a softmax's are scaled to sum to 1."""
        _, outputs = self._answer(X)
        return self._model.probabilities(outputs)

    def predict_log_proba(self, X: Any) -> Array:
        return np.asarray(np.log(self.predict_proba(X)))

    def _learn_target(self, y: Array, weights: Array | None) -> tuple[Target, Array]:
        classes, labels = _numbered(y)
        if len(classes) < 2:
            raise MlpError("y holds only one class, so there is nothing to tell apart.")
        self.classes_: Array = classes
        return Classes.of_labels(classes), labels


@dataclass(eq=False, repr=False, kw_only=True)
class MLPRegressor(RegressorMixin, ArrayEstimator):  # type: ignore[misc]
    """`MLPClassifier`'s twin for a quantity. It standardises y, so its losses are shares of y's variance."""

    head: str = "linear"
    loss: str = "squared"
    optimizer: str = "adam"  # Plain descent on a squared error diverges as soon as X is badly scaled.
    rate: float = 0.001

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """One more epoch on these rows, at a constant rate. The first call settles y's scale."""
        with unchanged_if_refused(self):
            first = not self.__sklearn_is_fitted__()
            inputs, y = self._examples(X, y, first)
            if first:
                self._start(self._learn_target(y, None)[0], self._settings())
            self._one_more_epoch(inputs, y, sample_weight)
        return self

    def predict(self, X: Any) -> Array:
        _, outputs = self._answer(X)
        return self._model.target.guesses(outputs)

    def _learn_target(self, y: Array, weights: Array | None) -> tuple[Target, Array]:
        values = y.astype(np.float64)
        return Quantity.fitted("y", values, weights), values


def _numbered(y: Array) -> tuple[Array, Array]:
    """The classes in order, and each label's position among them. Small integers need no sorting."""
    if y.dtype.kind not in "iu" or y.min() < 0 or y.max() > 10_000:
        return np.unique(y, return_inverse=True)
    present = np.bincount(y.astype(np.intp, copy=False)) > 0
    return np.flatnonzero(present).astype(y.dtype), y if present.all() else (np.cumsum(present) - 1)[y]
