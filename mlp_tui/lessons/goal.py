"""What a lesson asks of a network: only things that can be measured from its weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from mlp_tui.errors import MlpError
from mlp_tui.options.kinds import Amount, Kind, Whole
from mlp_tui.text import amount, counted

_KINDS: dict[str, Kind] = {
    "accuracy": Amount(positive=True),
    "rmse": Amount(positive=True),
    "parameters": Whole(1),
    "layers": Whole(1),
}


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
        if unknown := [key for key in table if key not in _KINDS]:
            raise MlpError(f"{unknown[0]!r} under [goal] is not one of {', '.join(_KINDS)}")
        if ("accuracy" in table) == ("rmse" in table):
            raise MlpError("[goal] needs either an accuracy or an rmse")
        values = {}
        for name, value in table.items():
            try:
                values[name] = _KINDS[name].parse(value)
            except ValueError:
                raise MlpError(f"the goal's {name} must be {_KINDS[name].wanted}") from None
        if values.get("accuracy", 0) > 1:
            raise MlpError("the goal's accuracy must be a fraction, such as 0.98 for 98%")
        return cls(**values)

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
