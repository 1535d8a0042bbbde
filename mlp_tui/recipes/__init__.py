"""Recipes: settings that are known to work, which options then override."""

from dataclasses import replace
from importlib import import_module

from mlp_engine.settings import Settings
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Dataset

# Each recipe is the function of its name in that module.
RECIPES = {
    "classic": "textbook",
    "perceptron": "textbook",
    "playground": "textbook",
    "fast": "digits",
    "accurate": "digits",
    "table": "tables",
    "titanic": "tables",
    "xor_net": "tables",
    "tabular_mlp": "tables",
    "higgs_mlp": "tables",
}
DEFAULT_VALIDATION = 0.1


def settings_for(options: Options, dataset: Dataset) -> Settings:
    name = options.recipe or dataset.recipe
    if name not in RECIPES:
        raise MlpError(f"There is no recipe {name!r}. Choose from {', '.join(RECIPES)}.")
    recipe: Settings = getattr(import_module(f"{__name__}.{RECIPES[name]}"), name)(dataset)
    changes = {
        key: value for key, value in vars(options).items() if value is not None and hasattr(recipe, key)
    }
    if options.init:
        changes["head_init"] = options.init
    if options.hidden and recipe.head == "step":
        raise MlpError("A perceptron has no hidden layer. Leave --hidden out, or use the recipe classic.")
    if options.loss == "cross-entropy" and recipe.head == "sigmoid":
        changes["head"] = "softmax" if len(dataset.classes) > 2 and dataset.kind != "gate" else "sigmoid"
    if options.validation == 0 and options.patience is None:
        changes["patience"] = None
    if options.patience and options.validation is None and not recipe.validation:
        changes["validation"] = DEFAULT_VALIDATION
    return replace(recipe, **changes)
