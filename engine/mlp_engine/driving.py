"""What a single network's training and an ensemble's have in common, and the one way to slice them."""

import time
from abc import ABC, abstractmethod
from dataclasses import replace

from mlp_engine import threads
from mlp_engine.errors import MlpError
from mlp_engine.frames import Epoch, Frame, Status
from mlp_engine.history import History
from mlp_engine.layout import Indices
from mlp_engine.network import Network
from mlp_engine.optimizers import Optimizer
from mlp_engine.settings import Settings
from mlp_engine.trace import Trace

ADJUSTABLE = ("rate", "l2", "momentum", "dropout")
SLICE_SECONDS = 0.25  # Of `run`: short enough for Ctrl-C to be heard.


class Training(ABC):
    """A run that can be driven. How its work is cut into calls never changes the weights.

    In an ensemble, examples are counted for one member, and `network`, `order`, `validation_rows`
    and `trace` are the first member's.
    """

    settings: Settings
    networks: tuple[Network, ...]  # Trained in place.
    optimizers: tuple[Optimizer, ...]
    order: Indices  # The rows that are learned from, as this epoch visits them.
    validation_rows: Indices
    status: Status
    epoch: int  # How many are complete.
    position: int  # Examples into the next one.
    seconds: float = 0.0  # Spent learning. A single network's long scoring sweeps are left out.
    _pace: float = 0.0  # Examples a second in the latest slice, with all the work between epochs.

    @property
    def network(self) -> Network:
        return self.networks[0]

    @property
    def epoch_size(self) -> int:
        return len(self.order)

    @property
    def seen(self) -> int:
        return self.epoch * self.epoch_size + self.position

    @property
    def examples_per_second(self) -> float:
        return self.seen / self.seconds if self.seen and self.seconds else 0.0

    def examples_in(self, seconds: float) -> int:
        """About how many examples can be learned in that time."""
        cautious = min(1e6, 1e9 / self.network.parameter_count) / len(self.networks)
        return max(1, int(min((self._pace or cautious) * seconds, 2**60)))

    def run(self) -> None:
        """Train to the end."""
        while self.status == "learning":
            threads.stop_if_cancelled()
            self.advance_for(SLICE_SECONDS)

    def advance(self, examples: int) -> None:
        """Learn that many examples, rounded up to whole batches, but stop at the end of the epoch."""
        if self.status == "learning" and examples >= 1:
            self.learn_until(self.seen + min(int(examples), self.epoch_size - self.position))

    def advance_for(self, seconds: float, most: int | None = None) -> None:
        """Learn for about that long, across epochs. `most` caps the examples, rounded up to whole batches."""
        goal = self.settings.epochs * self.epoch_size if most is None else self.seen + int(most)
        began = now = time.perf_counter()
        while self.status == "learning" and self.seen < goal:
            seen, earlier = self.seen, now
            self.learn_until(min(goal, seen + self.examples_in(began + seconds - now)))
            now = time.perf_counter()
            self._pace = (self.seen - seen) / max(now - earlier, 1e-6)
            if now - began >= 0.8 * seconds:
                return

    def adjust(self, **changes: float) -> None:
        """Change any of the ADJUSTABLE settings, from the next update on."""
        for name in changes:
            if name not in ADJUSTABLE:
                raise MlpError(f"Only {', '.join(ADJUSTABLE)} can change during a run, not {name}.")
        self.settings = replace(self.settings, **changes)  # type: ignore[arg-type]

    @abstractmethod
    def learn_until(self, seen: int) -> None:
        """Go on, across epochs, to the end of the batch in which that many examples have been seen."""

    @property
    @abstractmethod
    def history(self) -> History:
        """Epoch 0, from before any learning, and each complete one."""

    @property
    @abstractmethod
    def kept(self) -> Epoch:
        """The latest epoch, or the best one once its weights are restored."""

    @property
    @abstractmethod
    def best(self) -> Epoch | None:
        """By validation loss."""

    @abstractmethod
    def frame(self) -> Frame: ...

    @abstractmethod
    def trace(self) -> Trace:
        """How the next example would be learned on its own. Nothing changes."""
