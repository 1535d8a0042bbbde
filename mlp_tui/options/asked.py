"""What a user asked of one run, whether by command, in Python, in a lesson or in the app."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, final

from mlp_tui.errors import MlpError
from mlp_tui.options.kinds import Switch, Words
from mlp_tui.options.table import OPTIONS, Group, Option
from mlp_tui.shells import Quote, for_this_shell
from mlp_tui.text import did_you_mean

# What other libraries call our options. These are only offered as hints.
OTHER_NAMES = {
    **dict.fromkeys(("lr", "learning_rate", "learning_rate_init"), "rate"),
    **dict.fromkeys(("layers", "neurons", "units", "hidden_layer_sizes"), "hidden"),
    **dict.fromkeys(("weight_decay", "alpha"), "l2"),
    **dict.fromkeys(("iterations", "max_iter"), "epochs"),
    **dict.fromkeys(("jobs", "n_jobs"), "threads"),
    **dict.fromkeys(("y", "column"), "target"),
    "random_state": "seed",
    "early_stopping": "patience",
    "test_size": "test_share",
}


@final
class Options:
    """The data, and a checked value for each option given. Any other is None, or () if it may be repeated.

    Values may be loosely typed: 64 or "64,32" for hidden, a number or a name for a column.
    """

    def __init__(self, data: str | os.PathLike[str] = "", /, **given: Any) -> None:
        self.data = os.fspath(data)
        if not isinstance(data, str) and not os.path.dirname(self.data):  # noqa: PTH120
            self.data = f"./{self.data}"  # Path("mnist") is that folder, never the shipped dataset.
        values = {}
        for spelling, value in given.items():
            option = find_option(spelling)
            values[option.name] = _absent(option) if value is None else option.parse(value)
        self.given: Mapping[str, Any] = {
            name: values[name]
            for name in OPTIONS
            if name in values and values[name] != _absent(OPTIONS[name])
        }

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name, _absent(OPTIONS[name]))

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(name)
        return self[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Options) and (self.data, self.given) == (other.data, other.given)

    def __hash__(self) -> int:
        return hash((self.data, *self.given.items()))

    def __repr__(self) -> str:
        return f"Options({self.data!r}, **{self.given!r})"

    def changed(self, data: str | None = None, /, **changes: Any) -> Options:
        """A copy. None takes an option back."""
        return Options(self.data if data is None else data, **{**self.given, **changes})

    def only(self, *groups: Group) -> Options:
        kept = {name: value for name, value in self.given.items() if OPTIONS[name].group in groups}
        return Options(self.data, **kept)

    @property
    def recorded(self) -> dict[str, Any]:
        """Those given that can change the result."""
        return {name: value for name, value in self.given.items() if OPTIONS[name].recorded}

    def command(self, verb: str = "train", quote: Quote | None = None) -> str:
        """The command line that asks for the same, by default for the user's shell."""
        words = ["mlp-tui", verb, f"./{self.data}" if self.data.startswith("-") else self.data]
        for name, value in self.recorded.items():
            words += _words_for(OPTIONS[name], value)
        return " ".join(map(quote or for_this_shell(), words))


def find_option(spelling: str) -> Option:
    """Python writes `from_`, since `from` is a keyword."""
    name = spelling.lower().replace("-", "_").strip("_")
    if name not in OPTIONS:
        hint = did_you_mean(OTHER_NAMES.get(name, name), OPTIONS) or "`mlp-tui train --help` lists them."
        raise MlpError(f"There is no option {spelling!r}. {hint}")
    return OPTIONS[name]


def _absent(option: Option) -> tuple[()] | None:
    return () if option.kind.repeated else None


def _words_for(option: Option, value: Any) -> list[str]:
    if isinstance(option.kind, Switch):
        return [option.flag if value else option.flag.replace("--", "--no-")]
    if isinstance(option.kind, Words):  # A name may hold a comma, so each stands alone.
        return [word for item in value for word in (option.flag, item)]
    return [option.flag, option.kind.spell(value)]
