"""Recipes: settings that are known to work, which options then override."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from mlp_engine.settings import Settings

if TYPE_CHECKING:
    from mlp_tui.problem.dataset import Dataset

# Each recipe is the function of its name in that module, which is imported when it is needed.
RECIPES = {
    "classic": "textbook",
    "perceptron": "textbook",
    "playground": "textbook",
    "fast": "images",
    "accurate": "images",
    "pictures": "images",
    "table": "tables",
    "titanic": "tables",
    "xor_net": "tables",
    "tabular_mlp": "tables",
    "higgs_mlp": "tables",
}


def follow(name: str, dataset: Dataset) -> Settings:
    settings: Settings = getattr(import_module(f"{__name__}.{RECIPES[name]}"), name)(dataset)
    return settings
