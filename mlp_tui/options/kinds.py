"""The kinds of value that an option takes: how each is read, from text or from Python, and written back."""

import math
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from mlp_tui import paths

_TRUTHS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


class Kind(ABC):
    metavar = "NAME"
    repeated = False  # Whether the option may be given several times, and so holds a tuple.

    @property
    @abstractmethod
    def wanted(self) -> str:
        """What a value must be, as the end of a sentence."""

    @abstractmethod
    def parse(self, value: Any) -> Any:
        """The value in its one proper form. Raises ValueError if it is not what is `wanted`."""

    def spell(self, value: Any) -> str:
        """Text that `parse` turns back into the value."""
        return str(value)


@dataclass(frozen=True)
class Whole(Kind):
    low: int = 0
    high: int | None = None
    metavar = "N"

    @property
    def wanted(self) -> str:
        span = f"of {self.low} or more" if self.high is None else f"from {self.low} to {self.high:,}"
        return f"a whole number {span}"

    def parse(self, value: Any) -> int:
        if isinstance(value, str):
            value = int(re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", value))
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise ValueError
        if int(value) < self.low or (self.high is not None and int(value) > self.high):
            raise ValueError
        return int(value)


@dataclass(frozen=True)
class Amount(Kind):
    """A number from 0, or just above it if `positive`, up to but without `below`."""

    below: float = math.inf
    positive: bool = False
    metavar = "X"

    @property
    def wanted(self) -> str:
        if self.below == math.inf:
            return "a number above 0" if self.positive else "a number of 0 or more"
        return f"a number {'above 0 and' if self.positive else 'from 0 to'} below {self.below:g}"

    def parse(self, value: Any) -> float:
        if isinstance(value, str):
            text = re.sub(r"^0,", "0.", value.strip())
            value = float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
        if isinstance(value, Real) and not isinstance(value, bool):
            with suppress(OverflowError):
                if 0 <= float(value) < self.below and (value or not self.positive):
                    return float(value)
        raise ValueError

    def spell(self, value: float) -> str:
        return repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Switch(Kind):
    """With `opposite`, the command has --no-NAME too. Without, off is the same as not given."""

    opposite: bool = True
    wanted = "true or false"

    def parse(self, value: Any) -> bool | None:
        truth = _TRUTHS.get(str(value).strip().lower())
        if truth is None:
            raise ValueError
        return truth if truth or self.opposite else None

    def spell(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Choice(Kind):
    names: tuple[str, ...]

    @property
    def wanted(self) -> str:
        return f"one of {', '.join(self.names)}"

    def parse(self, value: Any) -> Any:
        name = _word(value).strip().lower()
        if name not in self.names:
            raise ValueError
        return name


@dataclass(frozen=True)
class Choices(Kind):
    names: tuple[str, ...]
    metavar = "NAMES"
    repeated = True

    @property
    def wanted(self) -> str:
        return f"any of {', '.join(self.names)}"

    def parse(self, value: Any) -> tuple[str, ...]:
        chosen = set(",".join(_words(value)).lower().replace(",", " ").split()) - {"none"}
        if not chosen <= set(self.names):
            raise ValueError
        return tuple(name for name in self.names if name in chosen)

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value) or "none"


class Sizes(Kind):
    """Hidden layers as people type them: "64,32", "64 32", "64-32", and "none" or 0 for no hidden layer."""

    metavar = "SIZES"
    wanted = "whole numbers above 0, such as 100 or 64,32"

    def parse(self, value: Any) -> tuple[int, ...]:
        text = ",".join(_words(value)).lower().strip().strip("[]()")
        if text in ("", "0", "none"):
            return ()
        sizes = re.sub(r"[,;x×]|(?<=\d)-", " ", text).split()
        if not sizes:
            raise ValueError
        return tuple(map(Whole(1).parse, sizes))

    def spell(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value)) or "none"


@dataclass(frozen=True)
class Word(Kind):
    """Any text, such as a column's name or number."""

    metavar: str = "NAME"
    wanted = "a name or a number"

    def parse(self, value: Any) -> str:
        return _word(value)


@dataclass(frozen=True)
class Words(Kind):
    metavar: str = "NAMES"
    repeated = True
    wanted = "names or numbers"

    def parse(self, value: Any) -> tuple[str, ...]:
        return _words(value)

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


@dataclass(frozen=True)
class File(Kind):
    metavar: str = "FILE"
    wanted = "the name of a file"

    def parse(self, value: Any) -> str:
        return str(paths.typed(_word(value)))


def _word(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real | os.PathLike):
        raise ValueError
    return str(value)


def _words(value: Any) -> tuple[str, ...]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(_word, value))
    return (_word(value),)
