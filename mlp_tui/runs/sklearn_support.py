"""Enough of scikit-learn's interface for its scorers and inspection to take a trained model."""

from abc import ABC, abstractmethod
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.problem.targets import Target


class SklearnSupport(ABC):
    target: Target

    @abstractmethod
    def predict(self, rows: Any) -> NDArray[Any]: ...

    @property
    def classes_(self) -> NDArray[Any]:
        if not self.target.names:
            raise AttributeError("A model of a quantity has no classes_.")
        return self.target.answers(np.arange(len(self.target.names)))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy or R² on every row given, learned or not."""
        from sklearn.metrics import accuracy_score, r2_score

        measure = accuracy_score if self.target.names else r2_score
        return float(measure(y, self.predict(X), sample_weight=sample_weight))

    def fit(self, *_: Any, **__: Any) -> NoReturn:
        """scikit-learn takes nothing without it."""
        raise MlpError(
            "A Model is already trained. To train one in a search, use TableClassifier or TableRegressor."
        )

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags("classifier" if self.target.names else "regressor", TargetTags(required=True))
