"""What a run reports. Nothing here changes once it is made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

if TYPE_CHECKING:
    from mlp_engine.layout import Floats
    from mlp_engine.network import Network
    from mlp_engine.settings import Settings

Status = Literal["learning", "finished", "learned", "gave up", "stopped early", "stopped", "diverged"]
Item = TypeVar("Item")
CURVE_POINTS = 512


class Score(NamedTuple):
    loss: float
    accuracy: float


class Epoch(NamedTuple):
    number: int
    train: Score | None  # From each example's answer before it was learned, so none for epoch 0.
    validation: Score | None
    test: Score | None
    rate: float


class Point(NamedTuple):
    """The training score over a stretch of an epoch."""

    epoch: float
    score: Score


class Glimpse(NamedTuple):
    """The latest example, as the network saw it and answered it before learning from it."""

    inputs: Floats
    outputs: Floats
    label: int
    guess: int
    row: int


@dataclass(frozen=True, eq=False)
class Frame:
    """A run at one moment. It carries whole curves, so a skipped frame loses nothing."""

    status: Status
    settings: Settings
    network: Network
    epoch: int  # How many are complete.
    position: int  # Examples into the next one.
    epoch_size: int
    history: tuple[Epoch, ...]
    curve: tuple[Point, ...]
    kept: Epoch  # The latest epoch, or the best one once its weights are restored.
    best: Epoch | None  # By validation loss.
    glimpse: Glimpse | None
    examples_per_second: float

    @property
    def seen(self) -> int:
        return self.epoch * self.epoch_size + self.position

    @property
    def progress(self) -> float:
        return self.seen / (self.settings.epochs * self.epoch_size) if self.settings.epochs else 1.0


def thinned(items: Sequence[Item]) -> tuple[Item, ...]:
    """Evenly spaced items and the last. The spacing only ever doubles, so a growing curve holds still."""
    spacing = 1 << (len(items) // CURVE_POINTS).bit_length()
    return (*items[:-1:spacing], *items[-1:])
