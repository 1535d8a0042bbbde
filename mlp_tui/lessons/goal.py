"""What a lesson asks of a network: only things that can be measured from its weights."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

from mlp_tui.errors import MlpError
from mlp_tui.notes import is_number
from mlp_tui.text import amount, counted


@dataclass(frozen=True)
class Condition:
    wanted: str
    found: str
    met: bool


@dataclass(frozen=True)
class Verdict:
    score: float  # The accuracy, or the RMSE.
    parameters: int
    conditions: tuple[Condition, ...]

    @property
    def passed(self) -> bool:
        return all(condition.met for condition in self.conditions)

    @property
    def why(self) -> str:
        """The conditions that it missed or, if none, those that it met."""
        telling = [each for each in self.conditions if each.met == self.passed]
        return " ".join(f"The goal is {each.wanted}, and it has {each.found}." for each in telling)


@dataclass(frozen=True)
class Goal:
    accuracy: float | None = None  # At least.
    rmse: float | None = None  # At most.
    parameters: int | None = None  # At most, in all of an ensemble's members together.
    layers: int | None = None  # At least so many hidden ones.

    @classmethod
    def from_table(cls, table: dict[str, Any]) -> Goal:
        names = [field.name for field in fields(cls)]
        if unknown := [key for key in table if key not in names]:
            raise MlpError(f"{unknown[0]!r} under [goal] is not one of {', '.join(names)}")
        if ("accuracy" in table) == ("rmse" in table):
            raise MlpError("[goal] needs either an accuracy or an rmse")
        if "accuracy" in table and not (is_number(table["accuracy"]) and 0 < table["accuracy"] <= 1):
            raise MlpError("the goal's accuracy must be a fraction, such as 0.98 for 98%")
        if "rmse" in table and not (is_number(table["rmse"]) and table["rmse"] > 0):
            raise MlpError("the goal's rmse must be a number above 0")
        for name in ("parameters", "layers"):
            if name in table and not (type(table[name]) is int and table[name] > 0):
                raise MlpError(f"the goal's {name} must be a whole number above 0")
        return cls(**table)

    def verdict(self, score: float, parameters: int, layers: int) -> Verdict:
        conditions = []
        if self.accuracy:
            wanted = f"{100 * self.accuracy:g}% right"
            conditions.append(Condition(wanted, f"{score:.2%}", score >= self.accuracy))
        if self.rmse:
            conditions.append(
                Condition(f"RMSE at most {amount(self.rmse)}", amount(score), score <= self.rmse)
            )
        if self.parameters:
            wanted = f"at most {counted(self.parameters, 'parameter')}"
            conditions.append(Condition(wanted, f"{parameters:,}", parameters <= self.parameters))
        if self.layers:
            wanted = f"at least {counted(self.layers, 'hidden layer')}"
            conditions.append(Condition(wanted, str(layers), layers >= self.layers))
        return Verdict(score, parameters, tuple(conditions))
