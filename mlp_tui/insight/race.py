"""Which options can race, and with which values. The ranking is that of `compare`."""

from typing import Any

from mlp_engine.random import unrelated_seeds
from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Group, Options
from mlp_tui.options.kinds import Amount, Sizes, Whole
from mlp_tui.options.resolving import settings_for, values_in_force
from mlp_tui.problem.dataset import Dataset
from mlp_tui.runs.comparison import Comparison, parse_variations

USUAL_RUNS, MOST_RUNS = 5, 8
_FIRST = ("rate", "hidden", "activation", "optimizer", "momentum", "seed", "batch_size", "init", "l2")
# The first three change the validation rows or their weights, and so the axis. The rest move the finish.
_UNFIT = ("validation", "limit", "class_weight", "epochs", "patience")


def variable_options(options: Options, dataset: Dataset) -> list[str]:
    groups = (Group.LEARNING,) if options["from"] else (Group.NETWORK, Group.LEARNING)
    names = [
        name
        for name in dict.fromkeys([*_FIRST, *OPTIONS])
        if OPTIONS[name].group in groups and OPTIONS[name].suits(dataset.kind) and name not in _UNFIT
    ]
    if dataset.features != 2:
        names = [name for name in names if name != "inputs"]
    return [name for name in names if dataset.classes or name != "loss"]


def line_up(options: Options, dataset: Dataset, name: str, typed: str = "") -> Comparison:
    """With the values `typed` as for --vary, or else with some around the present one."""
    if options.validation == 0:  # There would be nothing to rank by.
        options = options.changed(validation=None)
    values = parse_variations([f"{name}={typed}"])[name] if typed else _around(options, dataset, name)
    if not 1 <= len(values) <= MOST_RUNS:
        raise MlpError(f"A race has 1 to {MOST_RUNS} runs. For more, use mlp-tui compare.")
    return Comparison(options, {name: values}, dataset=dataset)


def _around(options: Options, dataset: Dataset, name: str) -> list[Any]:
    option = OPTIONS[name]
    present = values_in_force(options, dataset)[name]
    if name == "seed":
        return unrelated_seeds(present, USUAL_RUNS)
    known = [] if present is None else [present]
    values = [each for each in dict.fromkeys([*known, *option.stops]) if _works(options, dataset, name, each)]
    if not (known and present in values and isinstance(option.kind, Amount | Whole | Sizes)):
        return values[:MOST_RUNS]
    values.sort(key=sum if isinstance(option.kind, Sizes) else None)
    if len(values) >= 2 * USUAL_RUNS:  # Neighbouring notches would hardly differ.
        values = values[values.index(present) % 2 :: 2]
    first = max(0, min(values.index(present) - USUAL_RUNS // 2, len(values) - USUAL_RUNS))
    return values[first : first + USUAL_RUNS]


def _works(options: Options, dataset: Dataset, name: str, value: Any) -> bool:
    try:
        settings_for(options.changed(**{name: value}), dataset)
    except MlpError:
        return False
    return True
