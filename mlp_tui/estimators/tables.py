"""`TableClassifier` and `TableRegressor`: a raw DataFrame in, learned as `mlp_tui.train` would learn it."""

import os
import warnings
from dataclasses import make_dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from mlp_tui.errors import MlpError
from mlp_tui.estimators.habits import checked_weights, dense, seed_from
from mlp_tui.options import OPTIONS, Group, Options
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.tables.load import load_rows
from mlp_tui.runs.model import Model
from mlp_tui.runs.run import IN_MEMORY, Run
from mlp_tui.text import counted

_ABOUT_COLUMNS = ("drop", "number", "category", "missing", "threads")
_PARAMETERS = [
    name
    for name, option in OPTIONS.items()
    if name in _ABOUT_COLUMNS or (option.group in (Group.NETWORK, Group.LEARNING) and option.suits("table"))
]
# scikit-learn reads an estimator's parameters from the signature of __init__, so the options make it.
_Options: Any = make_dataclass(
    "_Options",
    [(name, Any, None) for name in (*_PARAMETERS, "random_state")],
    bases=(BaseEstimator,),
    eq=False,
    repr=False,
    kw_only=True,
)


class _TableEstimator(_Options):  # type: ignore[misc]
    """The parameters are options of `mlp-tui train`, and None leaves the choice to the recipe.

    Every row given to `fit` is for learning. Fitting sets `model_`, and `columns_` says how each was read.
    """

    _target_role: ClassVar[str]

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table = _as_table(X)
        name = getattr(y, "name", None)
        y = self._checked_labels(y, table)
        target = name if isinstance(name, str) and name.strip() else "target"
        while target in table:
            target += "_"
        labels, classes = self._labels(y)
        weights = checked_weights(sample_weight, len(y))
        if isinstance(self.class_weight, dict):
            weights = compute_sample_weight(self.class_weight, y) * (1 if weights is None else weights)
        options = self._options(target)
        dataset = load_rows(table.assign(**{target: labels}), options, tested=False)
        dataset = replace(dataset, train=replace(dataset.train, row_weights=weights))
        if classes is not None:
            dataset = replace(dataset, target=Classes.of_labels(classes))
        for note in dataset.warnings:
            warnings.warn(note, stacklevel=2)
        run = Run(options, dataset)
        frame = run.to_the_end()
        if frame.status == "diverged":
            raise MlpError("Training diverged: the weights grew without bound. Lower the rate.")
        self.model_: Model = run.model(frame)
        self.columns_, self.n_features_in_ = dataset.columns, table.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if isinstance(X, pd.DataFrame) and all(isinstance(column, str) for column in X.columns):
            self.feature_names_in_ = np.array(X.columns, object)
        if classes is not None:
            self.classes_: NDArray[Any] = classes
        return self

    def summary(self) -> str:
        check_is_fitted(self)
        return self.model_.summary()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a network file, which `mlp-tui predict` and the app can open."""
        check_is_fitted(self)
        self.model_.save(path)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.allow_nan = inputs.string = inputs.categorical = inputs.sparse = True
        return tags

    def _checked_labels(self, y: Any, table: pd.DataFrame) -> NDArray[Any]:
        """The messages are worded as scikit-learn's own, which its checks look for."""
        if y is None:
            raise MlpError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        labels: NDArray[Any] = column_or_1d(y, warn=True)
        if len(labels) != len(table):
            raise MlpError(f"X has {len(table):,} rows, but y has {len(labels):,} labels.")
        if len(table) < 2:
            raise MlpError(f"X has {counted(len(table), 'sample')}, and it takes two to learn.")
        if not table.shape[1]:
            raise MlpError(f"X has 0 feature(s) (shape={table.shape}) while a minimum of 1 is required.")
        if pd.isna(labels).any():
            raise MlpError("y holds NaN or None. Leave out the rows that have no label.")
        return labels

    def _labels(self, y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any] | None]:
        """The target's column, and the classes if there are any."""
        raise NotImplementedError

    def _options(self, target: str) -> Options:
        given = {name: getattr(self, name) for name in _PARAMETERS}
        if isinstance(self.class_weight, dict):  # As in scikit-learn. It becomes row weights.
            given["class_weight"] = None
        options = Options(
            IN_MEMORY, **given | {"seed": seed_from(self.random_state, self.seed), "target": target}
        )
        return options.changed(**{self._target_role: (*options[self._target_role], target)})

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            return _as_table(X)
        named = isinstance(X, dict) or (isinstance(X, list) and X and isinstance(X[0], dict))
        if named and not issparse(X):  # One kind of sparse matrix is a dict.
            return X
        table = _as_table(X)
        if table.shape[1] != self.n_features_in_:
            raise MlpError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return table.set_axis([column.name for column in self.columns_[:-1]], axis=1)


class TableClassifier(ClassifierMixin, _TableEstimator):  # type: ignore[misc]
    """Classes, from a table with text, dates and gaps."""

    _target_role = "category"

    def predict(self, X: Any) -> NDArray[Any]:
        chances = self.predict_proba(X)
        return np.asarray(self.classes_[chances.argmax(axis=1)])

    def predict_proba(self, X: Any) -> NDArray[Any]:
        """A column for each of `classes_`."""
        rows = self._rows(X)
        return self.model_.predict_proba(rows)

    def predict_log_proba(self, X: Any) -> NDArray[Any]:
        return np.asarray(np.log(self.predict_proba(X)))

    def _labels(self, y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Numbered here, since the reader would merge spellings that scikit-learn keeps apart."""
        check_classification_targets(y)
        classes, numbers = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise MlpError("y holds only one class, so there is nothing to tell apart.")
        return numbers, classes


class TableRegressor(RegressorMixin, _TableEstimator):  # type: ignore[misc]
    """A quantity, from a table with text, dates and gaps."""

    _target_role = "number"

    def predict(self, X: Any) -> NDArray[Any]:
        rows = self._rows(X)
        return self.model_.predict(rows)

    def _labels(self, y: NDArray[Any]) -> tuple[NDArray[Any], None]:
        values = y.astype(np.float64)
        if not np.isfinite(values).all():
            raise MlpError("y holds infinity. Leave those rows out.")
        return values, None


def _as_table(X: Any) -> pd.DataFrame:
    """With names for its columns, since a row is matched to the model by them."""
    if isinstance(X, pd.DataFrame):
        return X.set_axis(list(map(str, X.columns)), axis=1)
    rows = dense(X) if issparse(X) else X
    if not isinstance(rows, list | dict):
        rows = np.asarray(rows)
        if rows.ndim != 2:
            raise MlpError("X needs a row for each example. Reshape your data to two dimensions.")
    table = pd.DataFrame(rows)
    return table.rename(columns=lambda name: name if isinstance(name, str) else f"x{name + 1}")
