"""From a recipe and the options that override it to the engine's settings."""

from dataclasses import replace
from typing import Any

from mlp_engine.settings import Settings
from mlp_tui.errors import MlpError
from mlp_tui.options.asked import Options
from mlp_tui.options.recipes import follow
from mlp_tui.options.table import OPTIONS, Group
from mlp_tui.problem.dataset import Dataset

DEFAULT_VALIDATION = 0.1


def recipe_settings(options: Options, dataset: Dataset) -> Settings:
    """What the recipe would do if no option overrode it."""
    return dataset.target.with_head(follow(options.recipe or dataset.recipe, dataset))


def settings_for(options: Options, dataset: Dataset) -> Settings:
    recipe = recipe_settings(options, dataset)
    if options.hidden and recipe.head == "step":
        raise MlpError("A perceptron has no hidden layer. Leave --hidden out, or use the recipe classic.")
    given = {name: value for name, value in options.given.items() if hasattr(recipe, name)}
    return replace(recipe, **_implied(options, recipe, dataset) | given)


def values_in_force(options: Options, dataset: Dataset) -> dict[str, Any]:
    """For each option, what was asked, or else what the recipe or the reader chose, or else None."""
    chosen = vars(settings_for(options, dataset)) | dict(dataset.defaults)
    chosen |= {"recipe": dataset.recipe, "class_weight": "none"}
    return {name: options.given.get(name, chosen.get(name, options[name])) for name in OPTIONS}


def departures(options: Options, dataset: Dataset) -> dict[str, Any]:
    """The options that make this run differ from its recipe on its data."""
    usual = values_in_force(Options(options.data, recipe=options.recipe), dataset)
    given = options.only(Group.NETWORK, Group.LEARNING).given
    given = {**given, **{name: options[name] for name in dataset.defaults if name in options.given}}
    return {name: value for name, value in given.items() if value != usual[name]}


def _implied(options: Options, recipe: Settings, dataset: Dataset) -> dict[str, Any]:
    """What has to change along with the options given, unless it is given too."""
    changes: dict[str, Any] = {}
    if options.init:
        changes["head_init"] = options.init
    if options.loss:
        changes["head"] = dataset.target.head_for(options.loss, recipe.head)
    if options.optimizer not in (None, recipe.optimizer):  # One optimiser's rate and L2 ruin the other.
        if options.optimizer == "adam":
            changes |= {"rate": 0.001 if dataset.kind in ("images", "table") else 0.01, "momentum": 0.0}
        else:
            changes |= {"rate": 0.02, "momentum": 0.9, "l2": 0.0, "shrink": 0.0}
    if options.validation == 0:
        changes["patience"] = None
    if options.patience and not recipe.validation:
        changes["validation"] = DEFAULT_VALIDATION
    return changes
