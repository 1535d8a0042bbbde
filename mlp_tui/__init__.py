"""Watch a neural network learn. The names here load on first use, so that the command starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlp_tui.errors import MlpError
from mlp_tui.windows import check_runtime

if TYPE_CHECKING:
    from mlp_tui import datasets
    from mlp_tui.api import compare, train
    from mlp_tui.estimators.arrays import MLPClassifier, MLPRegressor
    from mlp_tui.estimators.tables import TableClassifier, TableRegressor
    from mlp_tui.runs.model import Model, load

__all__ = [
    "MLPClassifier",
    "MLPRegressor",
    "MlpError",
    "Model",
    "TableClassifier",
    "TableRegressor",
    "compare",
    "datasets",
    "load",
    "train",
]
_HOMES = {
    "train": "api",
    "compare": "api",
    "load": "runs.model",
    "Model": "runs.model",
    "MLPClassifier": "estimators.arrays",
    "MLPRegressor": "estimators.arrays",
    "TableClassifier": "estimators.tables",
    "TableRegressor": "estimators.tables",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("mlp_tui.datasets")
    if name == "__version__":
        return import_module("importlib.metadata").version("mlp-tui")
    if name not in _HOMES:
        raise AttributeError(f"module 'mlp_tui' has no attribute {name!r}")
    check_runtime()
    return getattr(import_module(f"mlp_tui.{_HOMES[name]}"), name)
