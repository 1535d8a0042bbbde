"""What is predicted: classes, or a quantity. Each knows its head, its answers and its scores."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from mlp_engine.settings import Settings
from mlp_tui.errors import MlpError
from mlp_tui.notes import Notes, damaged, note, noted_list
from mlp_tui.problem.scores import Scores, class_scores, quantity_scores
from mlp_tui.text import amount

Array = NDArray[Any]
_LEAST_CHANCE = 1e-12
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")


class Target(ABC):
    """Labels are what a `Part` holds: positions among the classes, or values in the quantity's own units."""

    task: ClassVar[str]
    names: tuple[str, ...]  # Of the classes.

    @abstractmethod
    def with_head(self, recipe: Settings) -> Settings:
        """The recipe, with an output layer and a loss that suit this target."""

    @abstractmethod
    def head_for(self, loss: str, usual: str) -> str:
        """The output layer for a loss that the user chose."""

    @abstractmethod
    def for_engine(self, labels: Array) -> tuple[Array, int | None]:
        """The labels and the number of classes, as `Examples` takes them."""

    @abstractmethod
    def guesses(self, outputs: Array) -> Array:
        """The label that each row of a network's outputs stands for."""

    @abstractmethod
    def answers(self, guesses: Array) -> Array:
        """Labels as the user wrote them."""

    @abstractmethod
    def spell(self, label: Any) -> str: ...

    @abstractmethod
    def mistakes(self, labels: Array, guesses: Array) -> NDArray[np.intp]:
        """The rows worth looking at."""

    @abstractmethod
    def scores(
        self, labels: Array, outputs: Array, groups: Array | None = None, drifting: bool = False
    ) -> Scores: ...

    @abstractmethod
    def error(self, labels: Array, outputs: Array) -> float:
        """One number for how wrong the outputs are: the log loss, or the RMSE."""

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def to_notes(self) -> Notes: ...


@dataclass(frozen=True)
class Classes(Target):
    names: tuple[str, ...]
    bits: bool = False  # Whether a class is a row of a truth table's outputs, each to be learned apart.
    named: bool = True  # False if a file named no classes, so that they are merely numbered.
    textual: bool = False  # Whether labels such as "1" were given to Python as text, and so stay text.
    task = "classes"

    @classmethod
    def of_labels(cls, distinct: Array) -> Classes:
        """From Python's own labels, in order."""
        labels = distinct.tolist()
        names = (
            f"{label:.0f}" if isinstance(label, float) and label.is_integer() else str(label)
            for label in labels
        )
        return cls(tuple(names), textual=isinstance(labels[0], str))

    def with_head(self, recipe: Settings) -> Settings:
        return recipe

    def head_for(self, loss: str, usual: str) -> str:
        rivals = len(self.names) > 2 and not self.bits
        return "softmax" if loss == "cross-entropy" and usual == "sigmoid" and rivals else usual

    def for_engine(self, labels: Array) -> tuple[Array, int]:
        return labels, len(self.names)

    def guesses(self, outputs: Array) -> Array:
        count = outputs.shape[1]
        if count < len(self.names):  # Each output is one bit of the class's number.
            return np.asarray((outputs > 0.5) @ (1 << np.arange(count)[::-1]), np.int32)
        return np.asarray(outputs.argmax(axis=1), np.int32)

    def probabilities(self, outputs: Array) -> Array:
        """A column for each class; each row sums to 1."""
        chances, count = np.clip(outputs, 0, 1), outputs.shape[1]
        if count < len(self.names):
            bits = np.arange(len(self.names))[:, None] >> np.arange(count)[::-1] & 1
            return np.asarray(np.where(bits, chances[:, None], 1 - chances[:, None]).prod(axis=2))
        chances += 1e-30  # Outputs that are all 0 share equally.
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def answers(self, guesses: Array) -> Array:
        return np.asarray(self._values[guesses])

    @cached_property
    def _values(self) -> Array:
        """The classes as numbers or truth values, where that loses nothing of how they were written."""
        if not self.textual:
            if all(map(_WHOLE.fullmatch, self.names)):
                return np.array([int(name) for name in self.names])
            if self.names[-2:] == ("?", "??") and all(map(_WHOLE.fullmatch, self.names[:-2])):
                return np.array([*map(int, self.names[:-2]), "?", "??"], object)  # The shipped reader's.
            if all(_WHOLE.fullmatch(name) or _FRACTION.fullmatch(name) for name in self.names):
                return np.array([float(name) for name in self.names])
            if sorted(map(str.lower, self.names)) == ["false", "true"]:
                return np.array([name.lower() == "true" for name in self.names])
        return np.array(self.names)

    def spell(self, label: Any) -> str:
        return self.names[int(label)]

    def mistakes(self, labels: Array, guesses: Array) -> NDArray[np.intp]:
        return np.flatnonzero(guesses != labels)

    def scores(
        self, labels: Array, outputs: Array, groups: Array | None = None, drifting: bool = False
    ) -> Scores:
        return class_scores(
            self.names, labels, self.guesses(outputs), self.probabilities(outputs), groups, drifting
        )

    def error(self, labels: Array, outputs: Array) -> float:
        chances = self.probabilities(outputs)[np.arange(len(labels)), labels]
        return float(-np.log(chances.clip(_LEAST_CHANCE)).mean(dtype=np.float64))

    def describe(self) -> str:
        return f"classes: {', '.join(self.names)}"

    def to_notes(self) -> Notes:
        return {"classes": self.names if self.named else None, "textual_classes": self.textual}


@dataclass(frozen=True)
class Quantity(Target):
    """The network learns (value − centre) / scale, so that one rate suits prices and probabilities alike."""

    name: str
    centre: float = 0.0
    scale: float = 1.0
    usual: float = 0.0  # The mean of the training rows, which the baseline always answers.
    bounds: tuple[float, ...] = ()  # If some values were wild, they are learned as the nearer of these.
    task = "number"
    names = ()

    @classmethod
    def fitted(cls, name: str, values: Array, weights: Array | None = None) -> Quantity:
        mean = float(np.average(values, weights=weights))
        return cls(name, mean, math.sqrt(np.average((values - mean) ** 2, weights=weights)) or 1.0, mean)

    def rmse(self, loss: float) -> float:
        """The engine's mean squared error, in the quantity's own units."""
        return self.scale * math.sqrt(loss)

    def with_head(self, recipe: Settings) -> Settings:
        if recipe.head == "step":
            raise MlpError("A perceptron only says yes or no. For a straight line, use --hidden none.")
        return replace(recipe, head="linear", loss="squared")

    def head_for(self, loss: str, usual: str) -> str:
        if loss != "squared":
            raise MlpError(f"{self.name} is a quantity, and {loss} is a loss for classes. Use squared.")
        return usual

    def for_engine(self, labels: Array) -> tuple[Array, None]:
        if self.bounds:
            labels = labels.clip(self.bounds[0], self.bounds[1])
        return (labels - self.centre) / self.scale, None

    def guesses(self, outputs: Array) -> Array:
        return outputs[:, 0].astype(np.float64) * self.scale + self.centre

    def answers(self, guesses: Array) -> Array:
        return guesses

    def spell(self, label: Any) -> str:
        return amount(float(label))

    def mistakes(self, labels: Array, guesses: Array) -> NDArray[np.intp]:
        """Every row, the largest error first."""
        return np.argsort(-np.abs(guesses - labels), kind="stable")

    def scores(
        self, labels: Array, outputs: Array, groups: Array | None = None, drifting: bool = False
    ) -> Scores:
        return quantity_scores(labels, self.guesses(outputs), self.usual, groups, drifting)

    def error(self, labels: Array, outputs: Array) -> float:
        return math.sqrt(((self.guesses(outputs) - labels) ** 2).mean())

    def describe(self) -> str:
        return f"predicts: {self.name}"

    def to_notes(self) -> Notes:
        return {"quantity": asdict(self)}


def target_from_notes(notes: Notes, outputs: int, head: str) -> Target:
    """For a network with that output layer."""
    if quantity := note(notes, "quantity", dict, None):
        centre, scale, usual = (note(quantity, key, float) for key in ("centre", "scale", "usual"))
        bounds = noted_list(quantity, "bounds", float)
        if outputs != 1 or scale <= 0 or len(bounds) not in (0, 2):
            raise damaged("quantity")
        return Quantity(note(quantity, "name", str), centre, scale, usual, bounds)
    listed = noted_list(notes, "classes", str)
    names = listed or tuple(str(number) for number in range(max(2, outputs)))
    as_bits = head != "softmax" and len(names) == 2 ** min(outputs, 16)
    if not (len(set(names)) == len(names) > 1 and (len(names) == outputs or as_bits)):
        raise MlpError("Its classes do not fit its layers. Get a fresh copy of the file.")
    return Classes(names, as_bits, bool(listed), note(notes, "textual_classes", bool, False))
