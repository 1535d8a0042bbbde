"""Dials for a run's options, shared by the playground and the Train screen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mlp_engine.settings import Settings
from mlp_tui.errors import MlpError
from mlp_tui.options import Options, layer_sizes
from mlp_tui.ui.widgets.dials import Dial

RATES = (0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0)
EPOCHS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000)


@dataclass(frozen=True)
class Tuning:
    """`settings` holds the recipe's values, for options that are not set. `change` takes options by name."""

    options: Options
    settings: Settings
    change: Callable[..., None]

    def value(self, name: str) -> Any:
        chosen = getattr(self.options, name)
        return getattr(self.settings, name, None) if chosen is None else chosen

    def set(self, name: str, value: Any) -> None:
        replace(self.settings, **{name: value})  # Refuses a typed value that no run could have.
        self.change(**{name: value})

    def dial(self, label: str, name: str, notches: Sequence[Any], about: str) -> Dial:
        parse = _PARSERS.get(type(notches[-1]))
        return Dial(label, self.value(name), notches, partial(self.set, name), about, shown, parse)

    def rate(self) -> Dial:
        return self.dial("Rate", "rate", RATES, "How far each step moves the weights.")

    def activation(self) -> Dial:
        choices = ("sigmoid", "tanh", "relu", "linear", "step")
        return self.dial("Activation", "activation", choices, "What a hidden neuron does with its sum.")

    def epochs(self) -> Dial:
        return self.dial("Epochs", "epochs", EPOCHS, "Passes over the training examples.")

    def batch(self) -> Dial:
        return self.dial(
            "Batch", "batch_size", (1, 8, 16, 32, 64, 128, 256), "Examples in each update; 1 is online."
        )

    def l2(self) -> Dial:
        return self.dial(
            "L2", "l2", (0.0, 1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1), "Pulls weights towards 0."
        )


def shown(value: Any) -> str:
    match value:
        case bool():
            return "on" if value else "off"
        case tuple():
            return ", ".join(map(str, value)) or "none"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:g}"
    return str(value)


def number(text: str) -> float:
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e30:
        raise MlpError(f"{text!r} is not a number.")
    return value


def whole_number(text: str) -> int:
    digits = "".join(text.replace(",", "").replace("_", "").split())
    if not digits.isdecimal() or len(digits) > 18:
        raise MlpError(f"{text!r} is not a whole number.")
    return int(digits)


_PARSERS: dict[type, Callable[[str], Any]] = {float: number, int: whole_number, tuple: layer_sizes}
