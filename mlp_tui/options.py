"""What a user asks of a run, whether by command, in Python, in a lesson or in the app."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

from mlp_tui import paths
from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import TableOptions
from mlp_tui.text import shell_word, shortened


@dataclass(frozen=True)
class Options:
    """None leaves the choice to the recipe. The names are those of the command's options."""

    data: str
    recipe: str | None = None
    hidden: tuple[int, ...] | None = None
    activation: str | None = None
    init: str | None = None
    loss: str | None = None
    rate: float | None = None
    schedule: str | None = None
    momentum: float | None = None
    l2: float | None = None
    batch_size: int | None = None
    epochs: int | None = None
    stop_after: int | None = None
    limit: int | None = None
    seed: int | None = None
    validation: float | None = None
    patience: int | None = None
    augment: bool | None = None
    noise: float | None = None
    inputs: tuple[str, ...] = ()
    table: TableOptions = TableOptions()  # noqa: RUF009

    @classmethod
    def parse(cls, data: str | os.PathLike[str], given: Mapping[str, Any]) -> "Options":
        """From loosely typed values: 64 or "64,32" for hidden, a number or a name for a column."""
        kinds = {field.name: str(field.type) for field in (*fields(cls)[1:-1], *fields(TableOptions))}
        values = {}
        for spelling, value in given.items():
            name = spelling.lower().replace("-", "_")
            if name not in kinds:
                close = get_close_matches(name, kinds, 1)
                raise MlpError(
                    f"There is no option {spelling!r}." + (f" Did you mean {close[0]}?" if close else "")
                )
            if value is not None:
                values[name] = _converted(name, kinds[name], value)
        table = {field.name: values.pop(field.name) for field in fields(TableOptions) if field.name in values}
        source = os.fspath(data)
        if not isinstance(data, str) and not os.path.dirname(source):  # noqa: PTH120
            source = f"./{source}"  # Path("mnist") is that folder, never the shipped dataset.
        return cls(source, **values, table=TableOptions(**table))

    def command(self, verb: str = "train") -> str:
        """The command line that asks for the same."""
        words = ["mlp-tui", verb, f"./{self.data}" if self.data.startswith("-") else self.data]
        for name, value in (vars(self) | vars(self.table)).items():
            flag = name.replace("_", "-")
            if name in ("data", "table") or value is None or (name == "balanced" and not value):
                continue
            if name == "hidden":
                words += ["--hidden", ",".join(map(str, value)) or "none"]
            elif isinstance(value, bool):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                for item in value if isinstance(value, tuple) else [value]:
                    words += [f"--{flag}", str(item)]
        return " ".join(map(shell_word, words))


def layer_sizes(text: str) -> tuple[int, ...]:
    """Hidden sizes as people type them: "64,32", "64 32", "64-32", and "none" or 0 for no hidden layer."""
    words = text.lower().strip().strip("[]()")
    if words in ("", "0", "none"):
        return ()
    sizes = re.sub(r"[,;x×]|(?<=\d)-", " ", words).split()
    if not sizes or not all(size.isdecimal() and int(size[:20]) > 0 for size in sizes):
        raise MlpError(f"Hidden sizes are whole numbers above 0, such as 100 or 64,32, not {text!r}.")
    return tuple(int(size[:20]) for size in sizes)


def _converted(name: str, kind: str, value: Any) -> Any:
    if name == "hidden":
        return layer_sizes(",".join(_words(name, value)))
    if name == "inputs":
        return tuple(",".join(_words(name, value)).lower().replace(",", " ").split())
    if kind.startswith("tuple"):
        return _words(name, value)
    if name in ("recipe", "activation", "init", "loss", "schedule"):
        return _word(name, value).lower()
    if name in ("test", "labels", "test_labels"):
        return str(paths.typed(_word(name, value)))
    if kind.startswith("str"):
        return _word(name, value)
    wanted, convert, noun = {
        "bool": (bool, bool, "true or false"),
        "int": (Integral, int, "a whole number"),
        "float": (Real, float, "a number"),
    }[kind.split()[0]]
    with suppress(OverflowError):
        if isinstance(value, wanted) and isinstance(value, bool) == (wanted is bool):
            return convert(value)
    raise MlpError(f"{name} must be {noun}, not {shortened(repr(value), 30)}.")


def _words(name: str, value: Any) -> tuple[str, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(_word(name, item) for item in (value if several else [value]))


def _word(name: str, value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real | os.PathLike):
        raise MlpError(f"{name} takes a name or a number, not a {type(value).__name__}.")
    return str(value)
