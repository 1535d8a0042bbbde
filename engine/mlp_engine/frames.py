"""What a run reports. Nothing here changes once it is made."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mlp_engine.history import Curve, Epoch, History, Point, Score
from mlp_engine.layout import Floats
from mlp_engine.network import Network
from mlp_engine.settings import Settings

__all__ = ["Epoch", "Frame", "Glimpse", "Point", "Score", "Status"]

Status = Literal["learning", "finished", "learned", "gave up", "stopped early", "stopped", "diverged"]


class Glimpse(NamedTuple):
    """The latest example, as the network saw it and answered it before learning from it."""

    inputs: Floats
    outputs: Floats
    label: float  # This and the guess are an int for a class.
    guess: float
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
    history: History
    curve: Curve
    kept: Epoch  # The latest epoch, or the best one once its weights are restored.
    best: Epoch | None  # By validation loss.
    glimpse: Glimpse | None
    examples_per_second: float
    members: tuple["Frame", ...] = ()  # Of an ensemble, whose `network` and `glimpse` are the first one's.

    @property
    def networks(self) -> tuple[Network, ...]:
        return tuple(member.network for member in self.members) or (self.network,)

    @property
    def seen(self) -> int:
        return self.epoch * self.epoch_size + self.position

    @property
    def progress(self) -> float:
        return self.seen / (self.settings.epochs * self.epoch_size) if self.settings.epochs else 1.0
