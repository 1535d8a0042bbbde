"""The options of a run as dials. They come from the table of options, so a new one needs nothing here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from mlp_tui.errors import MlpError
from mlp_tui.options import OPTIONS, Group, Option, Options
from mlp_tui.options.kinds import Amount, Sizes, Whole
from mlp_tui.problem.dataset import Dataset
from mlp_tui.ui.state.bench import Bench

_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64, 100, 128, 200, 256, 400, 512, 800)
_DEPTHS = range(11)
_DEPTH, _WIDTH = "  Depth", "  Width"


@dataclass(frozen=True)
class Dial:
    """Its callables raise MlpError at a value that will not do."""

    label: str
    shown: str
    about: str
    turn: Callable[[int], object]
    enter: Callable[[str], object] | None = None  # Takes a typed value.
    reset: Callable[[], object] | None = None  # Only if it differs from the recipe.
    typed: str = ""  # The value, as it would be typed.


def option_dials(bench: Bench) -> list[Dial]:
    if (dataset := bench.dataset) is None:
        return []
    try:
        values = _in_force(bench.options, dataset)
    except MlpError:  # Starting says what is wrong. The dials are what mends it.
        values = _in_force(Options(bench.options.data), dataset) | dict(bench.options.given)
    dials = []
    for option in OPTIONS.values():
        built = bench.options["from"] and option.group is Group.NETWORK
        if option.suits(dataset.kind) and not built:
            dials.append(_dial(bench, option, values[option.name]))
            if isinstance(option.kind, Sizes):
                dials += _shape_dials(bench, option, values[option.name])
    return dials


def dial_named_in(text: str) -> str | None:
    """The label of the first dial that a sentence names, with its capital."""
    labels = {label.strip(): label for label in (_DEPTH, _WIDTH, *(each.label for each in OPTIONS.values()))}
    found = re.search(rf"\b({'|'.join(sorted(labels, key=len, reverse=True))})\b", text)
    return labels[found[1]] if found else None


def onward(value: Any, stops: Sequence[Any], step: int, ordered: bool) -> list[Any]:
    """The stops that lie that way, the nearest first. Amounts end, and other choices go round."""
    if ordered and value is not None:
        beyond = [stop for stop in stops if (_size(stop) > _size(value)) == (step > 0) and stop != value]
        return beyond[::step]
    turned = list(stops)[::step]
    at = turned.index(value) if value in turned else -1
    return turned[at + 1 :] + turned[: max(0, at)]


def _size(value: Any) -> Any:
    return (len(value), value) if isinstance(value, tuple) else value


@lru_cache(maxsize=4)
def _in_force(options: Options, dataset: Dataset) -> dict[str, Any]:
    from mlp_tui.options.resolving import values_in_force

    return values_in_force(options, dataset.limited(options.limit))


def _set(bench: Bench, option: Option, value: Any) -> None:
    options = bench.options
    if option.name == "recipe":  # What adjusted one recipe would spoil another.
        options = options.only(Group.READING, Group.SPLITTING).changed(
            limit=options.limit, inputs=options.inputs
        )
    options = options.changed(**{option.name: value})
    if bench.dataset and value is not None:
        _in_force(options, bench.dataset)
    bench.change(options)


def _set_first_that_works(bench: Bench, option: Option, values: Sequence[Any]) -> None:
    faults = []
    for value in values:
        try:
            return _set(bench, option, value)
        except MlpError as error:
            faults.append(error)
    if faults:
        raise faults[0]
    return None


def _dial(bench: Bench, option: Option, value: Any) -> Dial:
    def turn(step: int) -> None:
        stops = onward(value, option.stops, step, isinstance(option.kind, Amount | Whole | Sizes))
        # An option that is off by default goes off again past the end of its dial.
        _set_first_that_works(bench, option, stops or ([None] if off_by_default else []))

    given = option.name in bench.options.given
    off_by_default = (
        given and bench.dataset is not None and _is_off(option, bench.options.data, bench.dataset)
    )
    typed = "" if value is None else option.kind.spell(value)
    return Dial(
        option.label,
        f"{value:,}" if type(value) is int else typed or "–",
        option.help,
        turn,
        lambda text: _set(bench, option, text.strip() or None),
        partial(_set, bench, option, None) if given else None,
        typed,
    )


def _shape_dials(bench: Bench, option: Option, hidden: tuple[int, ...]) -> list[Dial]:
    depth, width = len(hidden), hidden[0] if hidden else 4

    def deepen(layers: Sequence[Any]) -> None:
        _set_first_that_works(bench, option, [(width,) * count for count in layers[:1]])

    def widen(sizes: Sequence[Any]) -> None:
        _set_first_that_works(bench, option, [(size,) * max(1, depth) for size in sizes[:1]])

    return [
        Dial(
            _DEPTH,
            str(depth),
            "How many hidden layers. With none, the network draws one straight line.",
            lambda step: deepen(onward(depth, _DEPTHS, step, ordered=True)),
        ),
        Dial(
            _WIDTH,
            str(width) if hidden else "–",
            "Neurons in each hidden layer.",
            lambda step: widen(onward(width, _WIDTHS, step, ordered=True)),
            lambda text: widen([text]),
            typed=str(width),
        ),
    ]


def _is_off(option: Option, data: str, dataset: Dataset) -> bool:
    """Whether the option has no value unless it is given one."""
    return _in_force(Options(data), dataset)[option.name] is None
